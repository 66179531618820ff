// Package phone wraps a robot's body, so that a phone can stand in for its microphone, or for that and its speaker.
// docs/inside/phone.md gives the socket's protocol.
package phone

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"natter/robot/body"
	"natter/robot/body/voice"
)

// Config is what a phone needs besides the robot.
type Config struct {
	// Speech is called for each phone that is to speak, and returns its voice, or why it can have none. The context ends
	// when that phone has gone.
	Speech func(context.Context) (voice.Synthesizer, error)
	// Chimes says that the robot shows a conversation's start with a sound.
	Chimes bool
	// OwnVoice says that a tuning names one of the robot's own voices, which a phone cannot have.
	OwnVoice bool
}

// Switch is a body.Body whose sound is the robot's, or that of one phone.
type Switch struct {
	body.Forward
	robot  body.Body
	config Config
	senses body.Roaming
	gate   gate
	clock  clock
	// owner is the call that has the sound, if one does.
	owner      atomic.Pointer[call]
	conversing atomic.Bool
	// tuning is the latest, for the next call. Its lock also keeps a call from taking the sound with an older one.
	tuning struct {
		sync.Mutex
		body.Tuning
	}

	mu sync.Mutex
	// running is live while calls can be taken. busy is set from a call's first moment until the robot has its sound back.
	running context.Context
	busy    bool
	calls   sync.WaitGroup
}

// New returns the body to use in the robot's place, and the Switch within it.
func New(robot body.Body, config Config) (body.Body, *Switch) {
	s := &Switch{robot: robot, config: config}
	s.Forward = s.voice
	s.clock.robot, _ = robot.(body.Clocked)
	if s.clock.robot != nil {
		return clockedSwitch{s}, s
	}
	return s, s
}

// Run takes calls for as long as the robot's body runs, if senses is a body.Roaming.
func (s *Switch) Run(ctx context.Context, senses body.Senses) error {
	roaming, can := senses.(body.Roaming)
	if !can {
		return s.robot.Run(ctx, senses)
	}
	running, stop := context.WithCancel(ctx)
	s.mu.Lock()
	s.running, s.senses, s.gate.Senses = running, roaming, senses
	s.mu.Unlock()

	err := s.robot.Run(ctx, &s.gate)
	s.mu.Lock()
	stop()
	s.mu.Unlock()
	s.calls.Wait()
	return err
}

// Show reaches the robot whoever has the sound. The end of a conversation also ends a call that has no talk button.
func (s *Switch) Show(mood body.Mood) {
	s.conversing.Store(mood.Conversing())
	owner := s.owner.Load()
	if owner != nil && !owner.byButton && owner.on.Load() && !mood.Conversing() {
		owner.end(errOver)
	}
	if s.speaker() == nil || !s.config.Chimes || !mood.Conversing() {
		s.robot.Show(mood)
	}
}

// Face implements body.Facer.
func (s *Switch) Face(began, ended time.Duration) {
	if robot, can := s.robot.(body.Facer); can {
		robot.Face(began, ended)
	}
}

// Turning implements body.Facer.
func (s *Switch) Turning() bool {
	robot, can := s.robot.(body.Facer)
	return can && robot.Turning()
}

// HeardNoWords implements body.Talkback.
func (s *Switch) HeardNoWords() {
	if owner := s.owner.Load(); owner != nil && owner.byButton {
		owner.unheard.Store(true)
	}
}

// Tune implements body.Tuner, for the robot and for any phone.
func (s *Switch) Tune(tuning body.Tuning) {
	if robot, can := s.robot.(body.Tuner); can {
		robot.Tune(tuning)
	}
	if s.config.OwnVoice {
		tuning.Voice = ""
	}
	s.tuning.Lock()
	defer s.tuning.Unlock()
	s.tuning.Tuning = tuning
	if owner := s.owner.Load(); owner != nil {
		owner.player.Tune(tuning)
	}
}

// Lag implements body.Voice.
func (s *Switch) Lag() time.Duration {
	if s.speaker() != nil {
		return phoneLag
	}
	return s.robot.Lag()
}

func (s *Switch) voice() body.Voice {
	if speaker := s.speaker(); speaker != nil {
		return speaker.player
	}
	return s.robot
}

// speaker returns the call that has the voice, if one does.
func (s *Switch) speaker() *call {
	if owner := s.owner.Load(); owner != nil && owner.parts.Speaker {
		return owner
	}
	return nil
}

var (
	errBusy       = errors.New("another phone has the robot's sound: switch its microphone off first")
	errNotRunning = errors.New("natter is starting or stopping: try again in a moment")
)

// claim admits one call at a time, and returns a context that ends when the robot's body stops.
func (s *Switch) claim() (context.Context, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.running == nil || s.running.Err() != nil:
		return nil, errNotRunning
	case s.busy:
		return nil, errBusy
	}
	s.busy = true
	s.calls.Add(1)
	return s.running, nil
}

func (s *Switch) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy = false
	s.calls.Done()
}

// reverbTime is how long the robot's voice may stay in the room after its lag.
const reverbTime = 600 * time.Millisecond

// take moves the sound to a call, and returns how long its microphone may still catch the robot's own
// speaker, of which it has no copy. Each voice keeps its lines until Move has hushed it.
func (s *Switch) take(c *call) (tail time.Duration) {
	if s.conversing.Load() && !c.byButton {
		tail = s.robot.Lag() + reverbTime
	}
	s.gate.close(c.parts)
	s.clock.leave()
	s.senses.Move(c.parts)
	s.tuning.Lock()
	defer s.tuning.Unlock()
	c.player.Tune(s.tuning.Tuning)
	s.owner.Store(c)
	return tail
}

// start has the robot listen to a call. A talk button opens conversations itself. Any other call gets one now, and ends
// with it.
func (s *Switch) start(c *call) {
	if c.parts.Speaker {
		s.senses.Ready("a phone, through the cockpit")
	} else {
		s.gate.reopen(c.parts)
	}
	if c.byButton {
		c.on.Store(true)
		return
	}
	s.senses.Wake()
	c.on.Store(true)
	if !s.conversing.Load() {
		c.end(errOver)
	}
}

func (s *Switch) giveBack() {
	s.senses.Move(body.OnPhone{})
	s.senses.Late(false)
	s.owner.Store(nil)
	s.clock.comeBack()
	s.gate.reopen(body.OnPhone{})
}
