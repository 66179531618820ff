package endpoint

import (
	"slices"
	"testing"
	"time"

	"natter/robot/ears/bargein"
	"natter/robot/ears/speech"
	"natter/robot/text"
)

const finished, unknown, unfinished = -8, 0, 3

// said is a second of speech, and then a silence of which the prosody networks have this opinion.
func said(more float32, silence time.Duration) []Moment {
	pause := stretch(int(silence/frameTime), 0, 0, bargein.State{})
	for i := range pause {
		pause[i].More = more
	}
	return slices.Concat(stretch(32, 1, 1, bargein.State{}), pause)
}

// waits returns the silence that ended each utterance.
func waits(p Patience, stretches ...[]Moment) (all []time.Duration) {
	for _, event := range segmentWith(p, stretches...) {
		if event.Kind == Utterance {
			all = append(all, time.Duration((event.At-event.LastSound)/frameSize)*frameTime)
		}
	}
	return all
}

func TestTheSignsAddUpToOneWait(t *testing.T) {
	for name, c := range map[string]struct {
		more  float32
		clues Clues
		want  float64
	}{
		"no sign":                           {unknown, Clues{}, 0.6},
		"a voice that has finished":         {finished, Clues{}, 0.37},
		"a voice that has not":              {unfinished, Clues{}, 1.48},
		"a question":                        {unknown, Clues{Ending: text.Complete}, 0.37},
		"a question in an unfinished voice": {unfinished, Clues{Ending: text.Complete}, 0.74},
		"'and' in a finished voice":         {finished, Clues{Ending: text.Unfinished}, 1.48},
		"'and' in an unfinished voice":      {unfinished, Clues{Ending: text.Unfinished}, 1.7},
		"nothing to say yet":                {finished, Clues{Pending: true}, 1.2},
		"the model's opinion":               {finished, Clues{Judged: true}, 2.76},
	} {
		wait := func(endpoint time.Duration) time.Duration {
			return waits(Patience{Endpoint: endpoint, Clues: c.clues}, said(c.more, 7*time.Second))[0]
		}
		if got := wait(600 * time.Millisecond).Seconds(); got < c.want-0.02 || got > c.want+0.04 {
			t.Errorf("%s: got %.2f s, want %.2f", name, got, c.want)
		}
		for endpoint := 400 * time.Millisecond; endpoint <= 3*time.Second; endpoint += 200 * time.Millisecond {
			if got := wait(endpoint); got <= wait(endpoint-200*time.Millisecond) || got < endpoint-mostSaved || got > endpoint+mostAdded+frameTime {
				t.Errorf("%s: an endpoint of %v waits %v", name, endpoint, got)
			}
		}
	}
}

func TestTheNetworksAreAskedAgainAsASilenceGrows(t *testing.T) {
	breath := said(finished, 3*time.Second)
	for i := 32 + 8; i < len(breath); i++ {
		breath[i].More = unfinished
	}
	if got := waits(Patience{Endpoint: 600 * time.Millisecond}, breath); len(got) != 1 || got[0] < time.Second {
		t.Errorf("got %v", got)
	}
}

func TestAPersonWhoPausesIsGivenLongerForAWhile(t *testing.T) {
	fluent := slices.Repeat(said(unknown, 4*time.Second), 12)
	for name, pause := range map[string]time.Duration{"nearly cut off": 550 * time.Millisecond, "cut off": time.Second} {
		got := waits(Patience{Endpoint: 600 * time.Millisecond}, said(unknown, pause), fluent)
		next, last := got[len(got)-11], got[len(got)-1]
		if got[0] > 610*time.Millisecond || next < 730*time.Millisecond || last > 650*time.Millisecond {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAnEarlyStartComesSoonerIfTheVoiceSoundsFinished(t *testing.T) {
	for more, want := range map[float32]time.Duration{finished: frameTime, -1: 2 * frameTime, unfinished: 4 * frameTime} {
		s, moments := &Segmenter{Patience: Patience{Endpoint: time.Second}}, said(more, time.Second)
		at := slices.IndexFunc(moments, func(m Moment) bool {
			m.Spoke, m.NearBefore = 1, *s.at(s.now - speech.Hindsight)
			m.Silero = m.NearBefore
			s.Step(m)
			_, likely := s.LikelyEnd()
			return likely
		})
		if got := time.Duration(at+1-32) * frameTime; got != want {
			t.Errorf("at odds of %v it came after %v, not %v", more, got, want)
		}
	}
}
