// Package bargein knows when the microphone may hold the robot's own sound, and so whether a voice may interrupt. It
// cancels the echo where it can. Where it cannot, it closes the gate, which makes the ears deaf while the robot speaks.
//
// The reference is the copy of what the speaker plays, which the canceller needs.
package bargein

import (
	"cmp"
	"time"

	"natter/robot/ears/echo"
)

// Time is counted in frames.
const (
	frameSize = echo.FrameSize
	frameTime = echo.FrameTime
	// memoryFrames is how many levels are kept.
	memoryFrames = 1024
)

// These say why the ears use the gate, and do not cancel the echo.
const (
	NoReference = "there is no copy of what the speaker plays"
	Failing     = "the echo is not being cancelled"
	tooLate     = "the echo may come over 1.5 s late, which is too late to cancel"
)

const (
	// reach is the latest echo that the canceller is sure to find.
	reach = 1500 * time.Millisecond
	// A voice whose sound has not been played after referenceFrames has no reference.
	referenceFrames = int64(1500 * time.Millisecond / frameTime)
	// A sound stands out from the room at loudRatio times its level.
	loudRatio = 1.7
)

// Heard is what the rest of the ears made of a frame.
type Heard struct {
	// The RMS of the microphone, of what is left after cancelling, and of the room.
	Mic, Left, Floor float64
	// Voice says that it sounds like a near voice, and Capturing that a person has begun to talk.
	Voice, Capturing bool
}

// State is what is known of the robot's own sound in a frame.
type State struct {
	Stage Stage
	// EchoAge counts the frames of echo since it was found.
	EchoAge int64
	// Gated says that the gate is closed. Talking says that the robot is talking, so a person would be interrupting.
	Gated, Talking bool
	// Inaudible says that the speaker does not reach the microphone, so what might have been echo was not.
	Inaudible bool
	// EchoFound says that the canceller has just found an echo that was new, or had moved.
	EchoFound bool
	// EchoUnconfirmed says that the latest speech's echo has yet to turn up where the canceller expects it.
	EchoUnconfirmed bool
	// ChimeDue says that a chime's echo may come.
	ChimeDue bool
	// EchoLength is the most frames that the echo can fill. It is counted only during a capture.
	EchoLength int64
}

// InEcho reports whether there is echo for the canceller.
func (s *State) InEcho() bool {
	return s.Stage != NoEcho
}

// InRawEcho reports whether there may be echo that is not yet cancelled.
func (s *State) InRawEcho() bool {
	return s.Stage == Unexplained || s.Stage == Settling
}

// Guard follows one speaker and one microphone. Each frame goes to Cancel, and then to Observe.
type Guard struct {
	// CannotCancel is why the echo cannot be cancelled at all. Forced is why the caller wants the gate anyway.
	CannotCancel, Forced string

	// frame numbers the next frame.
	frame int64
	own   ownSound
	gate  gate
	state State

	noReference, tooLate bool
	// deafUntil covers the echo of what was played before a restart or a break, of which there is no copy.
	deafUntil int64
}

// New returns a guard that knows nothing of the echo.
func New() *Guard {
	return &Guard{own: ownSound{canceller: echo.New()}}
}

// Canceller returns the echo's canceller.
func (g *Guard) Canceller() *echo.Canceller {
	return g.own.canceller
}

// Played takes the next samples that went to the speaker.
func (g *Guard) Played(samples []int16) {
	g.own.played(g.frame, samples)
}

// VoiceStarted says that the robot has begun to speak, with a voice whose sound may be late by lag. A second call before
// VoiceEnded corrects a first that came early.
func (g *Guard) VoiceStarted(lag time.Duration) {
	g.gate.start(g.frame, echo.Frames(lag))
}

// VoiceEnded says that the voice has finished. Its sound may still be on the way.
func (g *Guard) VoiceEnded() {
	g.gate.end(g.frame)
}

// StreamsBroke says that the microphone and the reference were cut off. When they are back, the end of what the robot was
// saying may be in the one and not in the other.
func (g *Guard) StreamsBroke() {
	g.deafUntil = g.frame + g.soundToCome()
}

// ExpectLag takes how late the robot's sound may be. If that is too late for the canceller, the gate is used. Otherwise
// the speaker would be taken for headphones, and its echo for a person.
func (g *Guard) ExpectLag(lag time.Duration) {
	g.tooLate = lag > reach
}

// RecheckHeadphones looks again for an echo where there seemed to be none, as the volume may have been turned up.
func (g *Guard) RecheckHeadphones() {
	g.own.recheck()
}

// Cancel splits the microphone's next frame into the echo and the rest.
func (g *Guard) Cancel(mic *[frameSize]int16) *echo.Frame {
	g.own.cancel(g.frame, mic, g.CannotCancel == "")
	return &g.own.frame
}

// Observe ends the frame that Cancel began.
func (g *Guard) Observe(heard Heard) State {
	own := &g.own
	own.canceller.SetRoom(heard.Floor)
	g.gate.observe(g.frame, heard.Mic, heard.Floor*loudRatio, own.everPlayed && g.GateCause() == "")
	if g.gate.closed {
		own.chime.voiced = true
	}
	stage := own.observe(heard, g.CannotCancel == "")
	g.noteReference()
	g.state = State{
		Stage: stage, EchoAge: own.maturity.Age, Gated: g.gated(), Talking: own.talking() && g.GateCause() == "", Inaudible: own.inaudible,
		EchoFound: own.frame.Replaced, EchoUnconfirmed: own.echoUnconfirmed, ChimeDue: own.chimed() && own.echoDue(),
	}
	if heard.Capturing {
		g.state.EchoLength = own.echoLength()
	}
	g.frame++
	return g.state
}

// GateCause returns why the ears are deaf while the robot speaks, or "" if they cancel its echo.
func (g *Guard) GateCause() string {
	cause := cmp.Or(g.CannotCancel, g.Forced)
	switch {
	case cause != "":
		return cause
	case g.tooLate:
		return tooLate
	case g.noReference:
		return NoReference
	case g.own.failing:
		return Failing
	}
	return ""
}

// Deaf reports whether a person could have gone unheard in the newest frame, because the gate is closed or there is echo
// that is not yet cancelled. A gate that is only waiting for the voice's first sound does not count.
func (g *Guard) Deaf() bool {
	awaitingVoice := g.GateCause() == "" && g.frame > g.deafUntil
	return g.state.Gated && !awaitingVoice || g.state.InRawEcho()
}

// VoiceDeafens reports whether the robot's voice would make it Deaf.
func (g *Guard) VoiceDeafens() bool {
	_, found := g.own.canceller.Delay()
	return g.GateCause() != "" || !g.own.inaudible && (!found || g.own.maturity.Settling > 0)
}

// hasReference reports whether anything was played since about when the voice started.
func (g *Guard) hasReference() bool {
	return g.own.everPlayed && g.own.playedAt >= g.gate.startedAt-referenceFrames/4
}

func (g *Guard) noteReference() {
	// If the reference has worked before and is still bringing silence, the voice may only be slow to start. What the gate
	// heard arrive may then have been motors.
	mayCome := g.gate.speaking && g.own.everPlayed && g.own.fed()
	overdue := g.gate.arrived && g.frame > g.gate.startedAt+referenceFrames && !mayCome
	if g.gate.closed && (g.hasReference() || overdue) {
		g.noReference = !g.hasReference()
	}
}

// gated reports whether the gate is closed. Even with a working canceller it is, from a voice's start until its reference
// comes, since that may never happen.
func (g *Guard) gated() bool {
	if g.frame < g.deafUntil {
		return true
	}
	if g.GateCause() == "" {
		return g.gate.closed && !g.hasReference()
	}
	return g.gate.closed || !g.gate.used && !g.own.chimed() && g.own.playedWithin(g.own.delayFrames()+TailFrames)
}
