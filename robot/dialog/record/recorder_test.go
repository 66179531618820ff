package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"natter/robot/audio/pcm"
	"natter/robot/dialog/core"
	"natter/robot/dialog/turn"
	"natter/robot/host/clock"
	"natter/tools/rig/expect"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func samplesIn(t *testing.T, dir, name string) []int16 {
	reader, err := pcm.NewWAVReader(strings.NewReader(readFile(t, dir, name)))
	expect.NoError(t, err)
	samples, err := pcm.ReadAll(reader)
	expect.NoError(t, err)
	return samples
}

func TestAChangeOfMicrophonesAndATurningHeadAreKept(t *testing.T) {
	r := newRobot(t)
	r.give(turn.Wake{})
	r.core.Take(&core.Input{At: r.now, Samples: make([]int16, 8), EchoMoved: true, Turning: true})
	r.quiet(100 * ms)
	r.give(turn.Sleep{})
	var moved []int
	_, err := mustRead(t, r.stop()[0]).play(func(s *step) {
		if s.input.EchoMoved && s.input.Turning {
			moved = append(moved, len(s.input.Samples))
		}
	})
	if err != nil || !slices.Equal(moved, []int{8}) {
		t.Errorf("the marked blocks have lengths %v: %v", moved, err)
	}
}

func (r *robot) wantWarnings(want ...string) {
	r.Helper()
	if !slices.EqualFunc(r.warnings, want, func(err error, part string) bool { return strings.Contains(fmt.Sprint(err), part) }) {
		r.Errorf("the warnings are %q, want %q", r.warnings, want)
	}
}

func (r *robot) awaitWarnings(count int) {
	for got := 0; got < count; time.Sleep(ms) {
		r.mu.Lock()
		got = len(r.warnings)
		r.mu.Unlock()
	}
}

func TestEachConversationIsPrivateAndHoldsNothingFromBetween(t *testing.T) {
	r := newRobot(t)
	for range 3 {
		r.sound(time.Second, 30000)
		r.quiet(time.Second)
		r.give(turn.Dictate{Text: "We close at five."})
		r.speaks()
		r.give(turn.Wake{})
		r.saysGoodbye()
	}
	dirs := r.stop()
	r.wantWarnings()
	if len(dirs) != 3 {
		t.Fatalf("the recordings are %q", dirs)
	}
	for _, dir := range dirs {
		wantReplay(t, dir, nil, "(goodbye)")
		if peak := slices.Max(samplesIn(t, dir, "mic.wav")); peak < 5900 || peak > 6100 {
			t.Errorf("the loudest sample is %d", peak)
		}
	}
	expect.NoError(t, filepath.Walk(r.library.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
}

func TestRecordingsBehindALinkCountTowardsTheLimit(t *testing.T) {
	disk, link := t.TempDir(), filepath.Join(t.TempDir(), "recordings")
	expect.NoError(t, errors.Join(os.WriteFile(filepath.Join(disk, "old"), []byte("1234"), 0o600), os.Symlink(disk, link)))
	if room, err := (&library{dir: link, maxBytes: 1 << 30, free: plenty}).room(); room != 1<<30-4 {
		t.Error(room, err)
	}
}

func TestAStuckClockStillGivesNamesInOrder(t *testing.T) {
	s := &library{dir: t.TempDir(), maxBytes: 1 << 30, free: plenty}
	var made []string
	for range 11 {
		w, err := s.begin(&beginning{clock: watchClock(func() (time.Time, clock.Source) { return time.Unix(0, 0), clock.Wrong })})
		expect.NoError(t, err)
		expect.NoError(t, w.finish(nil))
		made = append(made, w.dir)
	}
	if found, _ := Find(s.dir); !slices.Equal(found, made) {
		t.Errorf("made %q, found %q", made, found)
	}
}

func TestASpeakerThatStartsLateLinesUp(t *testing.T) {
	r := newRobot(t)
	r.give(turn.Wake{})
	r.quiet(3200 * ms)
	r.core.Take(&core.Input{At: r.now, Played: true, Samples: []int16{7, 8}})
	dir := r.stop()[0]
	if played := samplesIn(t, dir, "speaker.wav"); slices.Index(played, 7) != pcm.Count(3200*ms) {
		t.Errorf("it starts at sample %d", slices.Index(played, 7))
	}
	wantReplay(t, dir, nil, "natter was stopped")
	r.wantWarnings()
}

func TestAtTheLimitRecordingStopsUntilRoomIsMade(t *testing.T) {
	const limit = 400 << 10
	r := newRobotWith(t, limit, plenty)
	r.chat()
	r.give(turn.Wake{})
	r.saysGoodbye()
	r.awaitWarnings(1)
	dirs, err := Find(r.library.dir)
	expect.NoError(t, err)
	var size int64
	expect.NoError(t, filepath.Walk(r.library.dir, func(_ string, info fs.FileInfo, err error) error {
		if !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	if len(dirs) != 1 || size > limit || size < limit*9/10 {
		t.Fatalf("%q take %d bytes", dirs, size)
	}
	wantReplay(t, dirs[0], nil, "cut short", "limits.record_megabytes")

	expect.NoError(t, os.RemoveAll(r.library.dir))
	r.give(turn.Wake{})
	r.saysGoodbye()
	wantReplay(t, r.stop()[0], nil, "(goodbye)")
	r.wantWarnings("reached their limit", "<nil>")
}

func TestANearlyFullDiskEndsTheRecording(t *testing.T) {
	var looks atomic.Int32
	r := newRobotWith(t, 1<<30, func(string) (uint64, error) { return uint64(spareBytes + 2 - looks.Add(1)), nil })
	r.chat()
	wantReplay(t, r.stop()[0], nil, "cut short at 5.", "the disk has under 50 MB free")
	r.wantWarnings("the disk has under")
}

func TestTheWarningEndsOnceRoomIsMade(t *testing.T) {
	var free atomic.Uint64
	warnings := make(chan error, 2)
	s := &library{dir: t.TempDir(), maxBytes: 1 << 30, recheck: time.Millisecond, free: func(string) (uint64, error) { return free.Load(), nil }}
	defer open(s, settings(), robotTime, func(err error) { warnings <- err }).Close()
	if err := <-warnings; !strings.Contains(fmt.Sprint(err), "recording has stopped: the disk has under") {
		t.Error(err)
	}
	free.Store(1 << 40)
	expect.NoError(t, <-warnings)
}

func TestAStalledDiskNeverHoldsUpTheCore(t *testing.T) {
	stall := make(chan struct{})
	r := newRobotWith(t, 1<<30, func(string) (uint64, error) {
		<-stall
		return 1 << 40, nil
	})
	r.give(turn.Wake{})
	r.sound(20*time.Second, 0)
	r.wantWarnings("cannot keep up")
	if lost := pcm.Duration(r.recorder.Lost()); lost < 3*time.Second || lost > 4*time.Second {
		t.Errorf("of 20 s, 16 and a bit are recorded and %v counted as lost", lost)
	}
	r.now += time.Minute
	r.give(turn.Tick{}, turn.Wake{})
	close(stall)
	dirs := r.stop()
	wantReplay(t, dirs[0], nil, "cut short at 16.", "cannot keep up")
	if last := r.warnings[len(r.warnings)-1]; len(dirs) != 1 || last == nil {
		t.Errorf("it made %q, and warned %q", dirs, r.warnings)
	}
}

func TestAFolderThatCannotBeMadeIsReportedAtOnce(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	expect.NoError(t, os.WriteFile(file, nil, 0o600))
	var warning error
	Open(file, 1<<30, settings(), robotTime, func(err error) { warning = err }).Close()
	if !strings.Contains(fmt.Sprint(warning), file) {
		t.Errorf("the warning is %v", warning)
	}
}

func TestSoundNeedsNoAllocation(t *testing.T) {
	r := newRobot(t)
	r.give(turn.Wake{})
	r.quiet(time.Second)
	in := core.Input{At: r.now, Samples: make([]int16, pcm.BlockSize), Shed: 2}
	// The count takes in the writer's goroutine.
	if n := testing.AllocsPerRun(5, func() {
		for range 20 {
			in.At += 32 * ms
			r.core.Take(&in)
		}
		for len(r.recorder.queue) > 0 {
			time.Sleep(ms)
		}
	}); n > 0 {
		t.Errorf("20 blocks take %v allocations", n)
	}
	r.stop()
}

func TestARecordingIsDatedByTheClockThatIsGiven(t *testing.T) {
	dir, noon := t.TempDir(), time.Date(2040, 1, 5, 12, 0, 0, 0, time.Local)
	r := open(&library{dir: dir, maxBytes: 1 << 30, free: plenty}, settings(), func() (time.Time, clock.Source) { return noon.UTC(), clock.Robot }, func(err error) { t.Error(err) })
	r.Begin(nil, turn.Memory{})
	r.Input(&core.Input{Event: turn.Tick{}})
	r.Close()
	if made, _ := os.ReadDir(dir); len(made) != 1 || made[0].Name() != "2040-01-05_12-00-00" {
		t.Error(made)
	}
}
