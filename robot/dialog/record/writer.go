package record

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/body"
	"natter/robot/dialog/turn"
	"natter/robot/host/store"
)

const (
	// A crash loses at most flushEvery, and a power cut syncEvery.
	flushEvery = 250 * time.Millisecond
	syncEvery  = 5 * time.Second
	// lastLineRoom is kept back for saying why a recording was cut short.
	lastLineRoom = 4 << 10
	// No body delays a track by more than maxSkew. One that is further behind has had a gap, which is filled with
	// silence.
	maxSkew  = 5 * pcm.Rate / 2
	wavStart = 44
)

var silence [2 * pcm.BlockSize]byte

// output is a file and its buffer, which keeps the first error.
type output struct {
	*bufio.Writer
	file *os.File
}

// writer writes one recording.
type writer struct {
	encoder
	library *library
	dir     string
	room    int64
	clock   clockWatch
	// The lines come after any tracks, so that they are flushed after the sound they point to.
	outputs []output
	// unwritten says that the last input was sound which is not kept.
	unwritten bool
	voice     voiceWatch
	length    [len(tracks)]int64
	bytes     [2 * pcm.BlockSize]byte

	origin, now, flushed, synced time.Duration
}

func newWriter(s *library, dir string, room int64, h *beginning) (*writer, error) {
	w := &writer{library: s, dir: dir, room: room - lastLineRoom, origin: h.Origin, clock: h.clock}
	w.textOnly = h.TextOnly
	names := []string{tracks[mic] + ".wav", tracks[speaker] + ".wav", eventsFile}
	if w.textOnly {
		names = names[len(tracks):]
	}
	var err error
	for i, name := range names {
		file, failed := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		w.outputs, err = append(w.outputs, output{bufio.NewWriterSize(file, 16<<10), file}), cmp.Or(err, failed)
		if name != eventsFile {
			_, _ = w.outputs[i].Write(pcm.EncodeWAV(nil))
		}
	}
	w.put("{")
	w.fields(reflect.ValueOf(h.header))
	err = cmp.Or(err, w.endLine(2*wavStart), w.flush(), w.sync())
	if err != nil {
		// It holds no sound yet.
		_ = w.close()
		_ = os.RemoveAll(dir)
		return nil, err
	}
	store.SyncFolder(dir)
	store.SyncFolder(s.dir)
	return w, nil
}

func (w *writer) write(e *entry) (err error) {
	w.now = e.at - w.origin
	switch _, isEvent := e.what.(turn.Event); {
	case isEvent:
		err = w.record("input", e.what, e.lag)
	case e.what != nil && w.unwritten:
		// A decision must follow an input, so a tick stands for the sound.
		err = cmp.Or(w.record("input", turn.Tick{}, 0), w.record("decision", e.what, 0))
	case e.what != nil:
		err = w.record("decision", e.what, 0)
	case !w.textOnly:
		err = w.sound(e)
	}
	w.unwritten = w.textOnly && e.what == nil
	err = cmp.Or(err, w.noteVoice(w.now))
	w.watchVoice(e)
	if err == nil && w.now-w.flushed >= flushEvery {
		w.flushed, err = w.now, w.flush()
	}
	if err == nil && w.now-w.synced >= syncEvery {
		w.synced, err = w.now, cmp.Or(w.noteClock(), w.flush(), w.sync(), w.library.checkDisk())
	}
	return err
}

// record writes an input or a decision.
func (w *writer) record(key string, what any, lag time.Duration) error {
	w.startLine()
	w.kind(key, what)
	if key == "input" {
		w.seconds("lag", lag)
	}
	return w.endLine(0)
}

// watchVoice shows an entry to the watch for the robot's voice.
func (w *writer) watchVoice(e *entry) {
	if spoke, is := e.what.(turn.Spoke); is && spoke.Stage == body.Started {
		w.voice.expect(w.now)
	} else if e.what == nil && e.track == mic {
		w.voice.hear(w.now, e.block[:e.samples])
	}
}

// noteVoice writes a line once the voice's start is known, so that even a recording with no sound has that time.
func (w *writer) noteVoice(now time.Duration) error {
	began := w.voice.onset(now)
	if began <= 0 {
		return nil
	}
	w.startLine()
	w.seconds("voice_heard", began)
	return w.endLine(0)
}

// noteClock writes a line if the clock has been set since the last look.
func (w *writer) noteClock() error {
	if !w.clock.wasSet() {
		return nil
	}
	w.startLine()
	w.fields(reflect.ValueOf(w.clock.stored()))
	return w.endLine(0)
}

func (w *writer) lines() output {
	return w.outputs[len(w.outputs)-1]
}

func (w *writer) sound(e *entry) error {
	w.startLine()
	from := w.length[e.track]
	if other := w.length[1-e.track]; other-from > maxSkew {
		from = other
	}
	w.put(`,"input":"`)
	w.put(tracks[e.track])
	w.put(`"`)
	w.number("from", from)
	w.number("samples", int64(e.samples))
	w.seconds("lag", e.lag)
	if e.shed != 0 {
		w.number("shed", int64(e.shed))
	}
	if e.echoMoved {
		w.put(`,"echo_moved":true`)
	}
	if e.turning {
		w.put(`,"turning":true`)
	}
	if e.button != body.NoButton {
		w.put(`,"button":"`)
		w.put(buttons[e.button])
		w.put(`"`)
	}
	gap, out := 2*(from-w.length[e.track]), w.outputs[e.track]
	if err := w.endLine(gap + 2*int64(e.samples)); err != nil {
		return err
	}
	for ; gap > 0; gap -= int64(len(silence)) {
		_, _ = out.Write(silence[:min(gap, int64(len(silence)))])
	}
	w.length[e.track] = from + int64(e.samples)
	_, err := out.Write(pcm.Append(w.bytes[:0], e.block[:e.samples]))
	return err
}

func (w *writer) startLine() {
	w.line, w.err = append(w.line[:0], '{'), nil
	w.seconds("t", w.now)
}

// endLine writes the line, if there is room for it and for the sound that goes with it.
func (w *writer) endLine(soundBytes int64) error {
	w.put("}\n")
	size := int64(len(w.line)) + soundBytes
	switch {
	case w.err != nil:
		return w.err
	case len(w.line) > maxLine:
		return fmt.Errorf("an event of over %d MB cannot be recorded", maxLine>>20)
	case size > w.room:
		return w.library.full()
	}
	w.room -= size
	_, err := w.lines().Write(w.line)
	return err
}

// flush also brings the WAVs' lengths up to date, so that other programs can read them after a crash.
func (w *writer) flush() (err error) {
	for i, out := range w.outputs[:len(w.outputs)-1] {
		length := w.length[i]
		err = cmp.Or(err, out.Flush())
		for _, at := range [...]int64{4, wavStart - 4} {
			// Each length counts the bytes that follow it.
			_, failed := out.file.WriteAt(binary.LittleEndian.AppendUint32(w.bytes[:0], uint32(wavStart+2*length-at-4)), at)
			err = cmp.Or(err, failed)
		}
	}
	return cmp.Or(err, w.lines().Flush())
}

func (w *writer) sync() (err error) {
	for _, out := range w.outputs {
		err = cmp.Or(err, out.file.Sync())
	}
	return err
}

// finish writes the last line. It calls the recording complete only once the sound is on the disk.
func (w *writer) finish(cause error) error {
	_ = w.noteVoice(w.now + maxVoiceDelay) // With no room for it, the time is estimated.
	err := cmp.Or(w.flush(), w.sync())
	w.startLine()
	cause = cmp.Or(cause, err)
	if cause == nil {
		w.put(`,"recording":"complete"`)
	} else {
		w.put(`,"recording":"cut_short","cause":`)
		w.plain(cause.Error())
	}
	w.clock.wasSet()
	w.fields(reflect.ValueOf(w.clock.stored()))
	w.room += lastLineRoom
	return cmp.Or(err, w.endLine(0), w.flush(), w.sync(), w.close())
}

func (w *writer) close() (err error) {
	for _, out := range w.outputs {
		err = cmp.Or(err, out.file.Close())
	}
	return err
}
