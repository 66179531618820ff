package endpoint

import "time"

const (
	// A pause is worth an early start after one frame if the networks' odds of more to come are under surelyOver, and
	// after two if they are under probablyOver. They need wordFrames of speech to go by, and the sound must have fallen
	// to quietRatio times the room's, or it may be a last faint consonant.
	surelyOver, probablyOver, wordFrames, quietRatio = -1.7, -0.5, 8, 1.6
	// Otherwise it must last pauseFrames, and the chance of speech must fall to endChance, which seldom happens between
	// two words. People often stop after their first words, so that does not do within openingFrames.
	pauseFrames, endChance, openingFrames = 4, 0.1, int64(850 * time.Millisecond / frameTime)
	// Any pause of sureFrames is worth it, since the words may show that the person has finished.
	sureFrames = int64(288 * time.Millisecond / frameTime)
	// A last "t" or "k" comes after up to releaseFrames of silence, and can be too faint to count as speech. It still lifts
	// the chance of speech by releaseRise, to releaseChance.
	releaseFrames, releaseRise, releaseChance = int64(200 * time.Millisecond / frameTime), 0.08, 0.25
)

// inRelease reports whether the newest frame may hold the release of such a consonant.
func (s *Segmenter) inRelease() bool {
	chance, before := *s.at(s.now - 1), min(*s.at(s.now - 2), *s.at(s.now - 3))
	return s.now-s.capture.soundEnd <= releaseFrames && chance >= max(before+releaseRise, releaseChance)
}

func (s *Segmenter) worthStarting() bool {
	c := &s.capture
	spoken, silent := c.soundEnd-c.firstSound, s.now-c.soundEnd
	quiet := s.meanLevel(s.now-1, s.now) < quietRatio && spoken >= wordFrames && c.more != 0
	soundsOver := silent >= 1 && c.more < surelyOver || silent >= 2 && c.more < probablyOver
	speechStopped := silent >= pauseFrames && spoken >= openingFrames && *s.at(s.now - 1) <= endChance
	return quiet && soundsOver && !c.pause.Release || speechStopped || silent >= sureFrames
}

// LikelyEnd reports whether the present pause is probably the end of the turn, and returns the Utterance so far.
func (s *Segmenter) LikelyEnd() (Event, bool) {
	if !s.capturing || !s.worthStarting() {
		return Event{}, false
	}
	event := s.classify()
	event.At = s.now * frameSize
	return event, event.Kind == Utterance
}

// SoFar returns the Start and End of the utterance under way. Its LastSound is its Start while it may be only a noise.
func (s *Segmenter) SoFar() Event {
	start := s.capture.start * frameSize
	return Event{Start: start, LastSound: max(s.classify().LastSound, start), End: s.now * frameSize, Pressed: s.capture.pressed}
}
