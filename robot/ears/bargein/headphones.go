package bargein

import "time"

const (
	// The speaker is taken to be inaudible in any of four cases. The first is that leastPlayedFrames of sound are
	// followed by echoWaitFrames with no echo. The second is that unmatchedFrames of speech are heard with no trace of the
	// played sound in them.
	leastPlayedFrames = int64(400 * time.Millisecond / frameTime)
	echoWaitFrames    = farthestFrames + 2
	unmatchedFrames   = int64(700 * time.Millisecond / frameTime)
	// The third is that a single word is heard, and then a pause of wordPauseFrames. The robot does not pause so long, so
	// the word was not its echo. The fourth is that speech goes on for far longer than the sound that was played.
	shortestWordFrames = int64(130 * time.Millisecond / frameTime)
	wordPauseFrames    = int64(400 * time.Millisecond / frameTime)
	// An echo is also lost when the sound stalls, and the rest of that reply would pass for a word. So none of the cases
	// holds after a loss until scrapFrames have been played with no echo.
	scrapFrames = int64(time.Second / frameTime)
	// The canceller is sure to find an echo that reaches loudEchoRatio times the room's noise.
	loudEchoRatio = 4
)

// headphones decides whether the speaker cannot reach the microphone at all. It runs while no echo has been found.
type headphones struct {
	// inaudible is set while the speaker seems not to reach the microphone.
	inaudible bool
	// wasAudible says that the echo was cancelled earlier in the conversation.
	wasAudible bool
	// playedFrames and voiced count the frames of sound played, and of speech heard since.
	playedFrames, voiced int64
	// traced says that a search saw an echo. A voice on top of it can keep it from being cancelled.
	traced bool
	// These count frames since a search last saw an echo: of sound played, of waiting once enough was played, and of
	// speech heard.
	playedSinceTrace, waited, unmatched int64
	// lastUnmatched is the latest frame of that speech, and loud says that some of it reached loudEchoRatio.
	lastUnmatched int64
	loud          bool
}

func (h *headphones) recheck() {
	*h = headphones{}
}

// noteCancelled drops the evidence too. If the echo is later lost, the sound played until then must not count as having had
// none.
func (h *headphones) noteCancelled() {
	*h = headphones{wasAudible: true}
}

func (h *headphones) trace() {
	*h = headphones{wasAudible: h.wasAudible, playedFrames: h.playedFrames, voiced: h.voiced, lastUnmatched: h.lastUnmatched, traced: true}
}

// awaitEcho takes a frame in which sound may have been played, and its echo may be due.
func (h *headphones) awaitEcho(frame int64, playing, echoDue bool, heard Heard) {
	if playing {
		h.playedFrames, h.playedSinceTrace = h.playedFrames+1, h.playedSinceTrace+1
	}
	if !echoDue && frame-h.lastUnmatched > wordPauseFrames+1 {
		h.playedFrames, h.voiced, h.unmatched, h.loud = 0, 0, 0, false
	}
	switch {
	case heard.Voice && (echoDue || h.unmatched > 0):
		h.unmatched, h.voiced, h.lastUnmatched = h.unmatched+1, h.voiced+1, frame
		h.loud = h.loud || heard.Mic >= loudEchoRatio*heard.Floor
	case h.playedSinceTrace >= leastPlayedFrames && h.unmatched == 0:
		h.waited++
	}
	// An echo lasts about as long as the sound that was played.
	tooLong, tooShort := h.voiced > h.playedFrames*3/2+ringFrames, h.playedSinceTrace > 2*max(h.unmatched, leastPlayedFrames)
	word := h.unmatched >= shortestWordFrames && frame-h.lastUnmatched > wordPauseFrames && (tooShort || h.loud && !h.traced)
	mayBeStall := h.wasAudible && h.playedSinceTrace < scrapFrames
	h.inaudible = !mayBeStall && (h.waited > echoWaitFrames || h.unmatched > unmatchedFrames || tooLong || word)
}
