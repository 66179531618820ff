package record

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/body"
	"natter/robot/dialog/core"
	"natter/robot/dialog/turn"
	"natter/robot/ears"
	"natter/robot/host/store"
)

const (
	// queueSize lets the disk stall for about 8 s, in 0.5 MB.
	queueSize    = 512
	closeTimeout = 5 * time.Second
	recheckEvery = 10 * time.Second
)

var (
	errSlowDisk = errors.New("the disk cannot keep up: stop whatever else writes to it, or use a faster one")
	errStopped  = errors.New("natter was stopped")
)

// entry travels by value, so that sound needs no allocation.
type entry struct {
	at, lag time.Duration
	// what is a *beginning, an event, a decision or an ending, or nil for sound.
	what                 any
	track, shed, samples int
	button               body.Button
	echoMoved, turning   bool
	block                [pcm.BlockSize]int16
}

// beginning opens a recording.
type beginning struct {
	header
	clock clockWatch
}

// ending closes a recording, which is cut short if there is a cause.
type ending struct{ cause error }

// Recorder is a core.Recorder that keeps each conversation in a folder. The core's goroutine must own it.
type Recorder struct {
	settings Settings
	date     Calendar
	library  *library
	warner   *warner
	// The last place in queue is reserved for an ending, so that it never blocks. Close closes the queue.
	queue   chan entry
	written chan struct{}

	open bool
	now  time.Duration
	lost int64
	// waiting is a header that is held back until the first input gives its Origin.
	waiting *beginning
}

// Open returns a recorder whose recordings in dir stay within maxBytes. It deletes none. date gives each one's name.
// warn is told why recording has stopped, and nil once it works again. It is called from any goroutine, one call at a
// time, and must not block.
func Open(dir string, maxBytes int64, settings Settings, date Calendar, warn func(error)) *Recorder {
	return open(&library{dir: dir, maxBytes: maxBytes, free: store.FreeBytes, recheck: recheckEvery}, settings, date, warn)
}

func open(s *library, settings Settings, date Calendar, warn func(error)) *Recorder {
	r := &Recorder{settings: settings, date: date, library: s, warner: &warner{warn: warn}, queue: make(chan entry, queueSize), written: make(chan struct{})}
	go func() {
		defer close(r.written)
		s.writeAll(r.queue, r.warner)
	}()
	return r
}

// Close ends any recording, and waits a while for the disk. The core must have stopped.
func (r *Recorder) Close() {
	r.end(errStopped)
	close(r.queue)
	select {
	case <-r.written:
	case <-time.After(closeTimeout):
	}
}

// Use gives the settings of the conversations to come.
func (r *Recorder) Use(settings Settings) {
	r.settings = settings
}

// Begin starts a recording.
func (r *Recorder) Begin(earsMemory []byte, machine turn.Memory) {
	watch := watchClock(r.date)
	r.waiting = &beginning{clock: watch, header: header{
		Format: formatName, Version: formatVersion, Started: watch.start.Format(startedLayout), WallClock: watch.stored(),
		Settings: r.settings, Machine: machine, Ears: earsMemory,
	}}
}

// Input records an input, of at most pcm.BlockSize samples.
func (r *Recorder) Input(in *core.Input) {
	r.now = max(r.now, in.At)
	if r.waiting != nil {
		r.waiting.Origin = r.now
		r.open, r.waiting = r.post(&entry{what: r.waiting}), nil
	}
	e := entry{lag: in.Lag, shed: in.Shed, echoMoved: in.EchoMoved, turning: in.Turning && !in.Played, button: in.Button}
	if in.Played {
		e.track = speaker
	}
	if in.Event != nil {
		e.what = in.Event
	} else {
		e.samples = copy(e.block[:], in.Samples)
	}
	r.add(&e)
	if !r.open && !in.Played {
		r.lost += int64(e.samples)
	}
}

// Lost returns how many of the microphone's samples were not recorded because the disk was too slow.
func (r *Recorder) Lost() int64 {
	return r.lost
}

// Problem says why recording has stopped, if it has. Any goroutine may call it.
func (r *Recorder) Problem() error {
	r.warner.mu.Lock()
	defer r.warner.mu.Unlock()
	return r.warner.last
}

// Decided records a decision of the ears.
func (r *Recorder) Decided(event ears.Event) {
	r.add(&entry{what: event})
}

// Effect records a decision of the machine.
func (r *Recorder) Effect(effect turn.Effect) {
	r.add(&entry{what: stored(effect)})
}

// End completes the recording.
func (r *Recorder) End() {
	r.end(nil)
}

func (r *Recorder) add(e *entry) {
	if r.open && !r.post(e) {
		r.end(errSlowDisk)
	}
}

func (r *Recorder) post(e *entry) bool {
	if len(r.queue) >= queueSize-1 {
		r.warner.set(errSlowDisk)
		return false
	}
	e.at = r.now
	r.queue <- *e
	return true
}

func (r *Recorder) end(cause error) {
	if r.open {
		r.open = false
		r.queue <- entry{at: r.now, what: ending{cause}}
	}
}

// warner calls warn each time that the problem changes.
type warner struct {
	mu   sync.Mutex
	warn func(error)
	last error
}

func (a *warner) set(err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if err != nil {
		err = fmt.Errorf("recording has stopped: %w", err)
	}
	if fmt.Sprint(err) != fmt.Sprint(a.last) {
		a.last = err
		a.warn(err)
	}
}
