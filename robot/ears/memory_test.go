package ears

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"natter/tools/rig/expect"
)

// continued is the same room a moment later.
func (r *room) continued(seconds float64) *room {
	next := newRoom(r.random.Uint64(), seconds, 300)
	next.ears, next.played = r.ears, make([]float64, len(next.sound))
	return next
}

func TestRestartedEarsDependOnlyOnTheirMemory(t *testing.T) {
	// The first room ends within a frame, an utterance and the robot's sentence.
	before := newRoom(17, 4.01, 300)
	before.robotPlays(0.5, say(t, robot, answer), 4000, 0.2)
	before.add(3, say(t, person, objection), 1500)
	before.listen(naoBuffer)
	before.ears.ForceGate("a test")
	memory := before.ears.Memory()

	r := before.continued(7)
	r.robotPlays(1, say(t, robot, answer), 4000, 0.2)
	r.add(3, say(t, person, objection), 1500)
	var traces [2][]string
	for i, e := range []*Ears{before.ears, New()} {
		e.Watch = func(f *Frame) {
			features, _ := e.Features()
			traces[i] = append(traces[i], fmt.Sprint(f.End, f.Heard, f.Level, f.Floor, f.Chance, f.Robot, f.Gated, features))
		}
		expect.NoError(t, e.Restart(memory))
		r.ears = e
		events := r.listen(naoBuffer)
		wantKinds(t, events, BargeIn, Utterance)
		wantBetween(t, "the interruption", events[0].At, 3, 3.5)
		traces[i] = append(traces[i], fmt.Sprint(events, r.utterance, crc32.ChecksumIEEE(e.Memory()[:len(memory)-crc32.Size])))
	}
	if len(traces[0]) < 200 || !slices.Equal(traces[0], traces[1]) {
		t.Errorf("the traces differ, or are short: %d and %d lines", len(traces[0]), len(traces[1]))
	}
}

func TestRestartedEarsCancelAtOnce(t *testing.T) {
	for _, lag := range []float64{0.05, 1.3} {
		before := newRoom(18, 7.01, 300)
		before.robotPlays(0.5, say(t, robot, question), 5000, lag)
		before.listen(naoBuffer)
		expect.NoError(t, before.ears.Restart(before.ears.Memory()))

		r := before.continued(5)
		r.robotPlays(0.2, say(t, robot, "Bees make honey all summer long."), 5000, lag)
		r.ears.Watch = func(f *Frame) {
			if f.Gated && seconds(f.End) > 0.4 || f.Heard > 4000 && f.Level > f.Heard/3 {
				t.Errorf("%v s late, at %.2f s: %.0f of %.0f is left, gated %v", lag, seconds(f.End), f.Level, f.Heard, f.Gated)
			}
		}
		wantKinds(t, r.listen(naoBuffer))
	}
}

func TestTheEchoFromBeforeARestartIsNotAPerson(t *testing.T) {
	for _, reference := range []bool{true, false} {
		r := newRoom(19, 6, 300)
		sound := say(t, robot, question)
		if reference {
			r.robotPlays(0.5, sound, 4000, 1)
		} else {
			r.robotSays(0.5, sound, 4000, 0.6, naoLag)
		}
		r.cues = append(r.cues, cue{r.cues[1].at + 0.1, func(e *Ears) { expect.NoError(t, e.Restart(e.Memory())) }})
		wantKinds(t, r.listen(naoBuffer))
	}
}

func TestABadMemoryIsRefusedAndChangesNothing(t *testing.T) {
	r := newRoom(20, 1, 300)
	r.listen(frameSize)
	good := r.ears.Memory()
	changed := func(at int) []byte {
		data := slices.Clone(good)
		data[at]++
		return data
	}
	for cause, data := range map[string][]byte{"missing": nil, "other ears": changed(len(memoryMagic)), "damaged": changed(99), "cut short": good[:99]} {
		if err := r.ears.Restart(data); err == nil || !strings.Contains(err.Error(), cause) || !bytes.Equal(r.ears.Memory(), good) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}

func FuzzRestart(f *testing.F) {
	e := New()
	f.Add(e.Memory())
	f.Add([]byte(memoryMagic + "\x02"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if e.Restart(data) == nil && len(data) != len(e.Memory()) {
			t.Errorf("%d bytes were taken", len(data))
		}
	})
}
