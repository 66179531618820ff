// Package endpoint cuts the stream into utterances: it decides when a person has started, when they have
// finished, and whether it is worth transcribing. Its times are frame numbers, and each end is exclusive.
package endpoint

import (
	"time"

	"natter/robot/ears/bargein"
	"natter/robot/ears/echo"
	"natter/robot/ears/speech"
)

const frameSize, frameTime = echo.FrameSize, echo.FrameTime

// MemoryFrames holds the longest utterance.
const MemoryFrames = 1024

const (
	// An onset needs onsetFrames of evidence. A frame that is certainly speech gives 1, and one at onsetChance gives 0. A
	// barge-in, over the robot's voice, is counted in the same way from a higher chance.
	onsetChance, onsetFrames     = 0.4, 1
	bargeInChance, bargeInFrames = 0.72, 0.8
	// An utterance ends with its last frame above holdChance. It starts with its first above hintChance, if no
	// pause of hintFrames follows.
	holdChance, hintChance, hintFrames = 0.45, 0.2, int64(600*time.Millisecond/frameTime) + 1
	// Silero knows far more voices than the networks do, so it has this share in finding the end, unless an echo
	// would mislead it.
	sileroShare = 0.3
	// Each barge-in that proves to be noise makes the next need two more frames of evidence, and Silero's agreement, as
	// the same motors will run again. Four true barge-ins undo that.
	mostFalseAlarms = 4
	// An onset looks back over reachFrames.
	reachFrames   = int64(1200 * time.Millisecond / frameTime)
	preRollFrames = int64(480 * time.Millisecond / frameTime)
	// The network goes on hearing an echo for lingerFrames after it is cancelled.
	lingerFrames = 3
)

// Moment is what the segmenter is told of a frame.
type Moment struct {
	speech.Chances
	bargein.State
	// OverRoom is how many times louder than the steady noise it is.
	OverRoom float32
}

// overRobot includes the pauses between the robot's sentences.
func (m *Moment) overRobot() bool {
	return m.InEcho() || m.Talking && !m.Inaudible
}

// withSilero returns the second opinion with Silero's share. Only the networks tell a near voice from a far one.
func (m *Moment) withSilero() float32 {
	nearShare := m.Near / max(m.Near, m.Anyone, 1e-6)
	return (1-sileroShare)*m.NearBefore + sileroShare*m.Silero*nearShare
}

// Segmenter follows one stream.
type Segmenter struct {
	Patience

	// now numbers the next frame.
	now int64
	// near holds each frame's chance of the person's voice: the network's first opinion, and then its second.
	near [MemoryFrames]float32
	// levels holds each frame's OverRoom or, from its start, the levels of a talk button's press.
	levels [MemoryFrames]float32
	// These are when each of these last ended: the robot's sound, the gate, a chime's echo, and uncancelled echo.
	robotEnd, gateEnd, chimeEnd, rawEchoEnd int64
	// foundEnd is when the network will have forgotten the echo that was last found.
	foundEnd int64
	// sileroEnd is when Silero's chance was last leastSilero or more. That can be before a late onset is decided.
	sileroEnd int64
	// oldest is the first frame that a new utterance may include.
	oldest int64
	// firstOnset is the first that may start one.
	firstOnset  int64
	falseAlarms float32
	// lastEnd is where the sound of the last utterance ended.
	lastEnd int64

	capturing bool
	capture   capture
	// overlong says that a talk button is still down, after the longest utterance.
	overlong bool
}

// Capturing reports whether an utterance is under way.
func (s *Segmenter) Capturing() bool {
	return s.capturing
}

// Forget drops the utterance under way and the person's habits, and keeps the frames before one out of later utterances.
func (s *Segmenter) Forget(before int64) {
	s.capturing, s.falseAlarms, s.oldest = false, 0, before
	s.habit, s.lastEnd = 0, 0
}

// NoOnsetBefore keeps the frames before one from starting an utterance. One that starts later may still include them.
func (s *Segmenter) NoOnsetBefore(frame int64) {
	s.firstOnset = frame
}

// Step takes the next frame. The event's Kind is zero if nothing was decided.
func (s *Segmenter) Step(m Moment) Event {
	s.track(m)
	switch {
	case s.capturing:
		return s.awaitEnd(m)
	case m.Gated || m.InRawEcho():
		return Event{}
	}
	return s.awaitOnset(m)
}

func (s *Segmenter) at(frame int64) *float32 {
	return &s.near[frame&(MemoryFrames-1)]
}

func (s *Segmenter) track(m Moment) {
	*s.at(s.now), *s.at(s.now - speech.Hindsight) = m.Near, m.NearBefore
	if s.capturing && !m.InEcho() {
		*s.at(s.now - speech.Hindsight) = m.withSilero()
	}
	if s.falseAlarms > 0 && m.overRobot() {
		*s.at(s.now) = min(m.Near, m.Silero)
	}
	s.levels[s.now&(MemoryFrames-1)] = m.OverRoom
	s.now++
	switch {
	case m.Gated:
		s.robotEnd, s.gateEnd = s.now-bargein.TailFrames, s.now
	case m.InEcho():
		s.robotEnd = s.now
	case m.Inaudible:
		s.robotEnd, s.rawEchoEnd = s.gateEnd-bargein.TailFrames, 0
	}
	if m.Silero >= leastSilero {
		s.sileroEnd = s.now
	}
	if m.ChimeDue {
		s.chimeEnd = s.now
	}
	if m.EchoFound {
		s.foundEnd = s.now + lingerFrames - 1
	}
	if m.InRawEcho() {
		s.rawEchoEnd = s.now
	}
	if m.Gated && !s.capturing {
		s.oldest = max(s.oldest, s.robotEnd)
	}
}

// awaitOnset weighs the last second afresh each time, since the network revises its opinions, and what might
// have been echo may prove not to be.
func (s *Segmenter) awaitOnset(m Moment) Event {
	var least, needed float32 = onsetChance, onsetFrames
	from, to := max(s.now-reachFrames, s.robotEnd), s.now
	if m.overRobot() {
		// Second opinions are left out, as they would stop the robot late, and more often for motors.
		least, needed, from = bargeInChance, bargeInFrames+s.falseAlarms, s.now-speech.Hindsight
	} else if m.ChimeDue {
		// A chime's echo can fool a first opinion.
		to -= speech.Hindsight
	}
	var evidence float32
	for frame := max(from, s.oldest, s.firstOnset, s.gateEnd, s.rawEchoEnd); frame < to; frame++ {
		evidence = max(evidence+(*s.at(frame)-least)/(1-least), 0)
		if evidence >= needed {
			return s.begin(m, frame)
		}
	}
	return Event{}
}

// certainSince counts the frames since one in which the network was certain of a voice.
func (s *Segmenter) certainSince(from int64) (frames int64) {
	for frame := from; frame < s.now; frame++ {
		if *s.at(frame) > certainChance {
			frames++
		}
	}
	return frames
}

// begin starts a capture around a frame that holds speech.
func (s *Segmenter) begin(m Moment, frame int64) Event {
	first, reach := frame, 2*reachFrames
	if m.InEcho() {
		// Further back, a hint is more likely to be the robot.
		reach = reachFrames
	}
	for before := frame; before >= max(s.oldest, s.now-reach, first-hintFrames); before-- {
		if *s.at(before) > hintChance {
			first = before
		}
	}
	s.capturing, s.capture = true, capture{
		start: max(first-preRollFrames, s.oldest), firstSound: first, settled: frame + 1, soundEnd: frame + 1, looked: frame + 1,
		silero: m.Silero, peak: m.OverRoom, bargeIn: m.InEcho(), duringRobot: m.InEcho() || first < s.robotEnd, headphones: m.Inaudible,
	}
	if first < s.foundEnd {
		s.capture.certain = min(s.certainSince(s.foundEnd)-findFrames, 0)
	}
	s.findSoundEnd()
	if m.Talking {
		return Event{Kind: BargeIn}
	}
	return Event{Kind: Onset}
}
