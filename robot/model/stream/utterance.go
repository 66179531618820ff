package stream

import (
	"errors"
	"slices"

	"natter/robot/audio/pcm"
	"natter/robot/model"
)

// These are in samples.
const (
	// tail is sent after the last sound of speech, as in an upload. The rest of a pause is sent only if the person goes on.
	tail = pcm.Rate * 320 / 1000
	// rounding allows for the error in a server's times.
	rounding = pcm.Rate / 50
	// A silence shorter than wordGap may be inside a word, as before a "t".
	wordGap = pcm.Rate * 160 / 1000
)

// maxFinals is far more than the longest utterance has.
const maxFinals = 128

var errFlood = errors.New("the server sent too many results")

// utterance is how far one tape has got on its socket. Its positions are in samples.
type utterance struct {
	tape *pcm.Tape
	// over is set once the person has stopped, and lost once the socket is of no use. awaited counts the calls that wait for words.
	over, lost bool
	awaited    int

	// A Finalize is due at askedTo, if that is beyond finalizedAt, where the last one was sent.
	sent, askedTo, finalizedAt int
	// unanswered holds where each Finalize was sent, until its answer comes.
	unanswered []int
	// pausedAt is where the speech stopped before the last Finalize, until it goes on. torn is set if it went on so soon
	// that the Finalize may have cut a word in two. Final words are never revised, so only an upload can mend that.
	pausedAt int
	torn     bool

	// finals reach to finalTo, and interim follows them.
	finals  []Result
	finalTo int
	interim Result
}

func (u *utterance) done() bool { return u.lost || u.over && u.awaited == 0 }

func (u *utterance) ask(to int) {
	u.askedTo, u.pausedAt = to, u.tape.Spoken()
	u.awaited++
}

// followPause follows the pause in which the last Finalize was asked for.
func (u *utterance) followPause() {
	switch spoken := u.tape.Spoken(); {
	case u.pausedAt == 0:
	case spoken <= u.askedTo+rounding:
		u.pausedAt = spoken
	default:
		u.torn, u.pausedAt = u.torn || spoken-u.pausedAt <= wordGap, 0
	}
}

// next returns how far the sound should be sent, and whether a Finalize follows it.
func (u *utterance) next() (to int, finalize bool) {
	u.followPause()
	if u.askedTo > u.finalizedAt {
		return u.askedTo, true
	}
	length, _ := u.tape.Length()
	if spoken := u.tape.Spoken(); spoken > u.finalizedAt && !u.over {
		return min(spoken+tail, length), false
	}
	return 0, false
}

// guess returns the words so far, final or not, if they cover the speech.
func (u *utterance) guess() (_ model.Transcript, covers bool) {
	if u.lost || u.interim.Text == "" || pcm.Count(u.interim.End) < u.tape.Spoken() {
		return model.Transcript{}, false
	}
	return Join(append(slices.Clone(u.finals), u.interim)...), true
}

func (u *utterance) take(r Result) error {
	if !r.Final {
		u.interim = r
		return nil
	}
	if len(u.finals) == maxFinals {
		return errFlood
	}
	u.interim, u.finalTo = Result{}, max(u.finalTo, pcm.Count(r.End))
	if r.Text != "" {
		u.finals = append(u.finals, r)
	}
	if r.Asked && len(u.unanswered) > 0 {
		u.finalTo, u.unanswered = max(u.finalTo, u.unanswered[0]), u.unanswered[1:]
	}
	return nil
}
