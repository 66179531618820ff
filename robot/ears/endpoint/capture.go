package endpoint

import (
	"time"

	"natter/robot/ears/speech"
)

// MaxUtterance is the longest utterance. A person who goes on starts another.
const MaxUtterance = 30 * time.Second

const (
	// An utterance is transcribed if the networks' highest chance of speech reaches speechChance. It is Clear if their
	// chance, or Silero's, reaches clearChance. If it is not, Silero's must reach leastSilero.
	speechChance, clearChance, leastSilero = 0.5, 0.8, 0.1

	postRollFrames = int64(320 * time.Millisecond / frameTime)
	longestFrames  = int64(MaxUtterance / frameTime)

	// A barge-in that ends before the robot does is transcribed only if certainFrames of it are above certainChance.
	certainChance, certainFrames = 0.8, 5
	// Speech that goes on for outlastFrames after the robot's sound is a person's.
	outlastFrames = int64(200 * time.Millisecond / frameTime)
	// The robot may still be gesturing for gestureFrames after its sound. Motors are at least motorRatio times the room's
	// noise. A sound under overMotors times their level counts as speech only if its chance reaches certainVoice.
	gestureFrames                        = int64(4 * time.Second / frameTime)
	motorRatio, overMotors, certainVoice = 1.3, 2.5, 0.995
	// An echo is found within findFrames of its start.
	findFrames = int64(450 * time.Millisecond / frameTime)
	// A robot that is interrupted as it starts has played under shortPlayFrames. The room's ringing adds up to fadeFrames.
	shortPlayFrames, fadeFrames = int64(500 * time.Millisecond / frameTime), int64(130 * time.Millisecond / frameTime)
)

// capture is the utterance under way.
type capture struct {
	start, firstSound, soundEnd int64
	// settled is where the sound ends by the network's second opinions, which have been read up to looked.
	settled, looked int64
	// These are the highest that a Moment has given during it.
	spoke, silero, peak float32
	// duringRobot says that the robot's sound was going on.
	duringRobot, bargeIn bool
	// chatter says that others are talking behind the person.
	chatter bool
	// headphones says that the robot was thought to be inaudible when it began.
	headphones bool
	// echoUnconfirmed says that the robot's echo has not been seen, so this may be it.
	echoUnconfirmed bool
	// outlasted counts the frames of speech after the robot's sound. certain counts those above certainChance during it,
	// and starts below zero if the echo has just moved.
	outlasted, certain int64
	// voiced counts the frames of speech, and echoLength the most that can be echo.
	voiced, echoLength int64
	// more is the networks' latest opinion of the pause.
	more  float32
	pause Pause
	// closeCall says that one of its pauses nearly ended it.
	closeCall bool
	// pressed says that it is a press of a talk button. It then has only a start.
	pressed bool
}

func (s *Segmenter) findSoundEnd() {
	c := &s.capture
	for ; c.looked < s.now-speech.Hindsight; c.looked++ {
		if *s.at(c.looked) > holdChance {
			c.settled = c.looked + 1
		}
	}
	c.soundEnd = c.settled
	for frame := c.looked; frame < s.now; frame++ {
		if *s.at(frame) > holdChance {
			c.soundEnd = frame + 1
		}
	}
}

func (s *Segmenter) awaitEnd(m Moment) Event {
	c := &s.capture
	s.findSoundEnd()
	s.compareWithRobot(m)
	c.spoke, c.silero, c.peak = max(c.spoke, m.Spoke), max(c.silero, m.Silero), max(c.peak, m.OverRoom)
	c.chatter = m.Chatter()
	if !s.weighPause(m) && s.now-c.start < longestFrames {
		return Event{}
	}
	return s.Finish()
}

// compareWithRobot gathers what isPerson needs.
func (s *Segmenter) compareWithRobot(m Moment) {
	c, voice := &s.capture, m.Near > 0.5
	c.duringRobot, c.echoUnconfirmed, c.echoLength = c.duringRobot || m.Gated, m.EchoUnconfirmed, max(c.echoLength, m.EchoLength)
	if voice {
		c.voiced++
	}
	if c.headphones && m.InRawEcho() || s.now <= s.foundEnd {
		// What sounded like speech was an echo that came late or had moved. It may move again, so a person must now speak
		// for longer than it takes to find an echo.
		c.duringRobot, c.outlasted, c.certain = true, 0, -findFrames
	}
	if m.InEcho() && m.Near > certainChance {
		c.certain++
	}
	if !m.InEcho() && !m.Gated && voice {
		c.outlasted++
	}
}

// isPerson reports whether a sound that began during the robot's own is clearly not its echo. The network alone is not
// enough, as it takes an echo for a person unless that comes where the canceller expects it.
func (c *capture) isPerson() bool {
	// If too little was played to tell its echo from a voice, only length can.
	if c.headphones && c.echoLength < shortPlayFrames && c.voiced > c.echoLength+fadeFrames {
		return true
	}
	if c.echoUnconfirmed {
		return c.outlasted >= findFrames
	}
	return c.outlasted >= outlastFrames || c.certain >= certainFrames
}

// Finish ends the utterance under way, if there is one.
func (s *Segmenter) Finish() Event {
	if !s.capturing {
		return Event{}
	}
	event := s.classify()
	s.capturing, s.oldest = false, min(s.capture.soundEnd+postRollFrames, s.now)
	if event.Kind == Utterance && !event.Overlapped {
		s.learnHabit()
	}
	if s.capture.bargeIn && event.Kind == Utterance {
		s.falseAlarms = max(s.falseAlarms-0.5, 0)
	} else if s.capture.bargeIn {
		s.falseAlarms = min(s.falseAlarms+2, mostFalseAlarms)
	}
	return event
}

// mayBeMotors reports whether the sound was followed by noise that is nearly as loud, while the robot may have been
// gesturing. Gears can start like a word, but a word is followed by quiet.
func (s *Segmenter) mayBeMotors() bool {
	c := &s.capture
	if s.robotEnd <= s.chimeEnd || c.firstSound >= s.robotEnd+gestureFrames || c.chatter {
		return false
	}
	after := s.meanLevel(c.soundEnd, s.now)
	return after > motorRatio && s.meanLevel(c.firstSound, c.soundEnd) < overMotors*after
}

func (s *Segmenter) meanLevel(from, to int64) (mean float32) {
	for frame := from; frame < to; frame++ {
		mean += s.levels[frame&(MemoryFrames-1)] / float32(to-from)
	}
	return mean
}

// classify says what the capture is, if it ends now.
func (s *Segmenter) classify() Event {
	c := &s.capture
	if c.pressed {
		return s.classifyPress()
	}
	isClear := max(c.spoke, c.silero) >= clearChance
	likely := c.spoke >= speechChance && (isClear || s.sileroEnd > c.firstSound)
	isSpeech := c.spoke >= certainVoice || likely && !s.mayBeMotors()
	// Pausing the robot by mistake costs little, but a transcript of motors or of leftover echo might get an answer.
	if c.bargeIn || c.duringRobot && (c.echoUnconfirmed || c.certain < 0) {
		isSpeech = isSpeech && c.isPerson()
	}
	event := Event{
		Kind: Utterance, Start: c.start * frameSize, FirstSound: c.firstSound * frameSize,
		LastSound: c.soundEnd * frameSize, End: min(c.soundEnd+postRollFrames, s.now) * frameSize,
		Overlapped: c.duringRobot && c.outlasted < outlastFrames, Clear: isClear,
	}
	switch {
	case isSpeech:
		return event
	case c.bargeIn:
		// The network is seldom sure of one syllable over an echo.
		event.Kind, event.MayBeStop, event.Clear = Noise, true, false
		return event
	}
	return Event{Kind: Noise}
}
