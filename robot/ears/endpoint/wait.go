package endpoint

import (
	"math"
	"time"

	"natter/robot/ears/echo"
	"natter/robot/text"
)

// This file alone decides how long a silence must last to end a turn. Each sign that the person has more to say counts
// as so many doublings of the endpoint, and each sign that they have finished as so many halvings. The signs add up.
var byWords = [...]float64{text.Statement: 0, text.Complete: -1, text.Open: 0.4, text.Unfinished: 2}

const (
	// The networks' log odds count from usualOdds, at perOdds each, and within leastBySound and mostBySound.
	usualOdds, perOdds        = -1.45, 2.4
	leastBySound, mostBySound = -0.7, 1.3
	// Noise or chatter can hide the ends of words, so the sound then counts as at least byHidden.
	byHidden = 0.7
	// The sum is kept from leastSum to mostSum.
	leastSum, mostSum = -0.7, 1.5

	// Nothing can be said before an early start's words or answer have come, so a sum of whilePending costs no time.
	whilePending = 1.0
	// A model that has read the whole conversation is trusted beyond mostSum.
	whenJudged = 2.2

	// An utterance with a pause of over closeCall of its wait adds lesson to the habit, and one that goes on from the last
	// adds twice that. The habit falls by fading with each turn, as the next person may be quicker.
	closeCall, lesson, mostHabit, fading = 0.8, 0.3, 1.2, 0.8

	// The networks learnt from this much of each silence, so their opinion is then kept.
	askedFrames = 23
	// A person who starts again within resumeFrames had not finished.
	resumeFrames = int64(2 * time.Second / frameTime)
	// Shorter pauses are between words, so no wait is shorter unless the endpoint is.
	shortestWait = 256 * time.Millisecond
	// Whoever sets a long endpoint wants nearly all of it, and not several times as much.
	mostSaved, mostAdded = 250 * time.Millisecond, 2200 * time.Millisecond
	// A voice is faint if it never reaches faintRatio times the room's noise.
	faintRatio = 3.5
)

// Clues are what an early start has found out about the present pause. The zero value tells nothing.
type Clues struct {
	Ending text.Ending `record:"ending"`
	// Judged says that the chat model thinks that the person has not finished.
	Judged bool `record:"judged"`
	// Pending says that the words, or the start of the answer, have yet to come.
	Pending bool `record:"pending"`
}

// Patience is all that bears on a wait but the sound. Its signs count in doublings.
type Patience struct {
	// Endpoint is the wait when there is no sign either way.
	Endpoint time.Duration
	Clues    Clues
	habit    float64
}

// Wait returns the silence that ends the turn.
func (p *Patience) Wait(bySound float64) time.Duration {
	sum := min(max(bySound+byWords[p.Clues.Ending]+p.habit, leastSum), mostSum)
	switch {
	case p.Clues.Judged:
		sum = whenJudged
	case p.Clues.Pending:
		sum = max(sum, whilePending)
	}
	wait := time.Duration(float64(p.Endpoint) * math.Exp2(sum))
	return min(max(wait, p.Endpoint-mostSaved, min(p.Endpoint, shortestWait)), p.Endpoint+mostAdded)
}

// Pause is the silence in an utterance.
type Pause struct {
	Lasted, Wait time.Duration
	// BySound is above zero if the voice sounds unfinished, and below if it sounds finished.
	BySound float64
	// Release says that the newest frame may hold a last faint consonant, which an early start before it lacks.
	Release bool
}

// Pause returns how the utterance under way stands, if there is one.
func (s *Segmenter) Pause() (_ Pause, capturing bool) {
	return s.capture.pause, s.capturing
}

// weighPause reports whether the turn is over.
func (s *Segmenter) weighPause(m Moment) bool {
	c, silent := &s.capture, s.now-s.capture.soundEnd
	before := c.pause
	c.pause.Lasted = time.Duration(silent) * frameTime
	c.pause.Release = s.inRelease()
	if c.pause.Lasted < before.Lasted && before.Lasted.Seconds() > closeCall*before.Wait.Seconds() {
		c.closeCall = true
	}
	if silent <= askedFrames {
		c.more = m.More
	}
	c.pause.BySound = min(max((float64(c.more)-usualOdds)*perOdds, leastBySound), mostBySound)
	if c.more == 0 || c.duringRobot && c.outlasted < outlastFrames {
		// The networks are not running, or have heard the voice only through the robot's.
		c.pause.BySound = 0
	}
	if c.peak < faintRatio || c.chatter {
		c.pause.BySound = max(c.pause.BySound, byHidden)
	}
	c.pause.Wait = s.Wait(c.pause.BySound)
	return silent >= echo.Frames(c.pause.Wait)
}

// learnHabit follows an utterance. Within one, the networks already allow for its earlier pauses.
func (s *Segmenter) learnHabit() {
	c := &s.capture
	s.habit *= fading
	if s.lastEnd > 0 && c.firstSound-s.lastEnd <= resumeFrames {
		s.habit += 2 * lesson
	} else if c.closeCall {
		s.habit += lesson
	}
	s.habit, s.lastEnd = min(s.habit, mostHabit), c.soundEnd
}
