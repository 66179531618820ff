// Package core joins the ears to the turn machine. Its decisions depend on its inputs alone, so a
// recording of those gives the same decisions again.
package core

import (
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/body"
	"natter/robot/dialog/turn"
	"natter/robot/ears"
	"natter/robot/ears/endpoint"
)

// Input is an event or, if that is nil, some sound.
type Input struct {
	At    time.Duration
	Event turn.Event
	// Samples come from the microphone, unless Played is set. The core does not keep them.
	Samples []int16
	Played  bool
	// Lag is the body's delay in playing and hearing. Shed is how much work the ears must skip, to keep up.
	Lag  time.Duration
	Shed int
	// EchoMoved says that the microphones have changed since the last samples.
	EchoMoved bool
	// Turning says that the neck's motor may be in them.
	Turning bool
	Button  body.Button
}

// Core gives each input to the ears or the machine, and passes on the effects. One goroutine must own it.
type Core struct {
	// Ears may be nil if there is never any sound.
	Ears    *ears.Ears
	Machine *turn.Machine
	// Apply carries out an effect. It must not block, or call Take.
	Apply func(turn.Effect)
	// Decided, if set, sees each of the ears' decisions before the machine does.
	Decided func(ears.Event)
	// Recorder is optional.
	Recorder Recorder

	recording bool
	now, lag  time.Duration
	// utterance is the ears' last decision, whose sound a Transcribe asks for.
	utterance ears.Event
	// gateCause and clues are the machine's last Gate and Clues, kept to give them to new ears.
	gateCause string
	clues     endpoint.Clues
	// paused is how long the utterance under way had been silent at the last input.
	paused time.Duration
}

// Now returns the time of the latest input.
func (c *Core) Now() time.Duration {
	return c.now
}

// Speech returns the sound for the Transcribe that is being applied.
func (c *Core) Speech() []int16 {
	return c.Ears.Speech(c.utterance)
}

// Take acts on an input.
func (c *Core) Take(in *Input) {
	c.now, c.lag = max(c.now, in.At), in.Lag
	if c.recording {
		c.Recorder.Input(in)
	}
	switch {
	case in.Event != nil:
		if lost, is := in.Event.(turn.BodyLost); is {
			c.loseBody(lost)
		}
		c.step(in.Event)
	case in.Played:
		c.Ears.Played(in.Samples)
	default:
		if in.EchoMoved {
			c.Ears.EchoMoved()
		}
		c.Ears.SetButton(in.Button != body.NoButton, in.Button == body.ButtonDown)
		c.Ears.Shed(in.Shed)
		c.Ears.ExpectLag(in.Lag)
		c.Ears.SetWheels(c.Machine.Steady(c.now))
		c.Ears.SetTurning(in.Turning)
		c.Ears.Hear(in.Samples, c.decide)
		c.followPause()
		if c.Ears.VoiceWhileMoving() {
			c.step(turn.VoiceWhileMoving{})
		}
		c.step(turn.Tick{})
	}
	if c.recording && c.Machine.State() == turn.Asleep {
		c.recording = false
		c.Recorder.End()
	}
}

func (c *Core) loseBody(lost turn.BodyLost) {
	c.Ears.StreamsBroke()
	c.Ears.Forget()
	if lost.Replaced {
		_ = c.Ears.Restart(ears.New().Memory()) // They cannot refuse their own memory.
		c.Ears.ForceGate(c.gateCause)
		c.Ears.SetClues(c.clues)
	}
}

func (c *Core) decide(event ears.Event) {
	if c.recording {
		c.Recorder.Decided(event)
	}
	if c.Decided != nil {
		c.Decided(event)
	}
	c.utterance = event
	c.step(TurnEvent(event))
}

// TurnEvent returns what the machine is told of a decision of the ears.
func TurnEvent(event ears.Event) turn.Event {
	switch {
	case event.Kind == ears.Onset || event.Kind == ears.BargeIn:
		return turn.Onset{Pressed: event.Pressed}
	case event.Kind == ears.Noise && !event.MayBeStop:
		return turn.Noise{}
	}
	return utteranceOf(event)
}

// followPause tells the machine of a pause that may be the end of the turn, and when the person goes on after one.
func (c *Core) followPause() {
	before := c.paused
	pause, capturing := c.Ears.Pause()
	silent := pause.Lasted
	c.paused = silent
	if !capturing {
		c.paused = 0
		return
	}
	if (silent < before || silent > before && pause.Release) && before >= turn.ShortestPause {
		c.step(turn.WentOn{})
	}
	if after := c.Machine.EarlyAfter(); after > 0 && silent >= after {
		if event, likely := c.Ears.LikelyEnd(); likely {
			c.utterance = event
			c.step(turn.Pause{Utterance: utteranceOf(event)})
		}
	}
}

func utteranceOf(event ears.Event) turn.Utterance {
	return turn.Utterance{
		Began: pcm.Duration(event.At - event.FirstSound), Ended: pcm.Duration(event.At - event.LastSound),
		Overlapped: event.Overlapped, Apart: event.Apart, Clear: event.Clear, StopOnly: event.MayBeStop, Pressed: event.Pressed,
	}
}

func (c *Core) step(event turn.Event) {
	for _, effect := range c.stepMachine(event) {
		if c.recording {
			c.Recorder.Effect(effect)
		}
		if c.Ears != nil {
			c.TellEars(effect)
		}
		c.Apply(effect)
	}
}

// TellEars gives the ears their part of an effect, as Take does.
func (c *Core) TellEars(effect turn.Effect) {
	switch effect := effect.(type) {
	case turn.Begin:
		c.Ears.Forget()
		if effect.ByWord {
			c.Ears.FollowWakeWord()
		}
		c.paused = 0
	case turn.End:
		c.gateCause, c.clues = "", endpoint.Clues{}
		c.Ears.ForceGate("")
		c.Ears.SetClues(c.clues)
	case turn.Clues:
		c.clues = effect.Clues
		c.Ears.SetClues(c.clues)
	case turn.Gate:
		c.gateCause = effect.Cause
		c.Ears.ForceGate(effect.Cause)
	case turn.Voicing:
		if effect.On {
			c.Ears.VoiceStarted(c.lag)
		} else {
			c.Ears.VoiceEnded()
		}
	}
}
