package ears

import (
	"math/bits"
	"time"
)

const (
	// A detector fires up to leadFrames after its word has ended, when the next word may have begun. It may also fire
	// early, so sound within tailFrames of that may be the rest of its own word.
	leadFrames = int64(416 * time.Millisecond / frameTime)
	tailFrames = int64(128 * time.Millisecond / frameTime)
	// A wake word fills the last wordFrames. It followed a pause if the second before that held at most strayFrames of speech.
	wordFrames, strayFrames = time.Second / frameTime, 3
)

// WakeDetector listens for a wake word.
type WakeDetector interface {
	// Hear takes the next samples, and reports whether the word has just been said. It does not keep the slice.
	Hear(samples []int16, afterPause bool) (fired bool)
}

// listenForWakeWord keeps from the detector every frame that may hold the robot's own sound, even once that is cancelled.
func (e *Ears) listenForWakeWord() {
	e.now.Wake = false
	if e.WakeWord == nil || e.now.Robot {
		return
	}
	e.talk <<= 1
	if e.now.Chance > 0.5 {
		e.talk |= 1
	}
	afterPause := bits.OnesCount64(e.talk>>wordFrames) <= strayFrames
	// A model hears better without the fans. That sound comes late, so its newest part straddles two frames.
	before, now := e.newestCleaned()
	first, second := e.WakeWord.Hear(before, afterPause), e.WakeWord.Hear(now, afterPause)
	e.now.Wake = first || second
}

// FollowWakeWord comes after Forget, when the wake word has just been heard. The end of that word starts no utterance,
// but one that follows at once is given its lead, so that its first word is whole.
func (e *Ears) FollowWakeWord() {
	next := e.nextFrame()
	e.segmenter.NoOnsetBefore(next + tailFrames)
	e.afterWord, e.wordEnd = true, next*frameSize
}

// startOf returns where an utterance's sound is taken from. After a Restart, that can be below zero.
func (e *Ears) startOf(utterance Event) int64 {
	if e.afterWord && utterance.Start == e.wordEnd {
		return utterance.Start - leadFrames*frameSize
	}
	return utterance.Start
}
