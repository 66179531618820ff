package endpoint

import (
	"slices"
	"testing"
	"time"

	"natter/robot/ears/bargein"
	"natter/robot/ears/speech"
)

// stretch is a number of frames of which the network's first opinion is near, and its later ones are later.
func stretch(frames int, near, later float32, state bargein.State) []Moment {
	return slices.Repeat([]Moment{{Chances: speech.Chances{Near: near, NearBefore: later, Silero: later}, State: state, OverRoom: 1 + 8*near}}, frames)
}

func segment(stretches ...[]Moment) []Event {
	return segmentWith(Patience{Endpoint: 600 * time.Millisecond}, stretches...)
}

// segmentWith gives the later opinions as late as the network does.
func segmentWith(patience Patience, stretches ...[]Moment) (events []Event) {
	s, moments := &Segmenter{Patience: patience}, slices.Concat(stretches...)
	later := func(frame int) float32 { return moments[max(frame, 0)].NearBefore }
	for frame, m := range moments {
		m.NearBefore, m.Spoke = later(frame-speech.Hindsight), later(frame-2*speech.Hindsight)
		if event := s.Step(m); event.Kind != 0 {
			event.At = int64(frame+1) * frameSize
			events = append(events, event)
		}
	}
	return events
}

func TestDecisions(t *testing.T) {
	var (
		alone   = bargein.State{}
		talking = bargein.State{Stage: bargein.Mature, Talking: true}
		moved   = bargein.State{Stage: bargein.Mature, Talking: true, EchoFound: true}

		quiet, reply   = stretch(40, 0, 0, alone), stretch(40, 0, 0, talking)
		syllable       = stretch(8, 1, 1, talking)
		found          = slices.Concat(stretch(1, 0, 0, moved), stretch(4, 0, 0, talking))
		motors, faint  = stretch(4, 1, 0, talking), stretch(3, 0.9, 0, talking)
		rawEcho        = stretch(15, 1, 1, bargein.State{Stage: bargein.Unexplained, Talking: true})
		withHeadphones = stretch(40, 0, 0, bargein.State{Inaudible: true, Talking: true})
		likelyWord     = stretch(10, 0.8, 0.8, alone)
		gears          = slices.Repeat([]Moment{{OverRoom: 6}}, 25)
	)
	for name, c := range map[string]struct {
		sounds [][]Moment
		want   []Kind
	}{
		"a word":                            {[][]Moment{quiet, stretch(8, 1, 1, alone), quiet}, []Kind{Onset, Utterance}},
		"a word that is known only later":   {[][]Moment{quiet, stretch(8, 0.2, 0.9, alone), quiet}, []Kind{Onset, Utterance}},
		"a knock that seemed to be a word":  {[][]Moment{quiet, stretch(4, 1, 0, alone), quiet}, []Kind{Onset, Noise}},
		"a doubtful word after the robot":   {[][]Moment{reply, quiet, likelyWord, quiet}, []Kind{Onset, Utterance}},
		"a gesture that starts like one":    {[][]Moment{reply, quiet, likelyWord, gears, quiet}, []Kind{Onset, Noise}},
		"a sure word during a gesture":      {[][]Moment{reply, quiet, stretch(10, 1, 1, alone), gears, quiet}, []Kind{Onset, Utterance}},
		"a word over the robot":             {[][]Moment{reply, syllable, reply}, []Kind{BargeIn, Utterance}},
		"motors, and fainter ones again":    {[][]Moment{reply, motors, reply, faint, reply}, []Kind{BargeIn, Noise}},
		"an echo that is not yet cancelled": {[][]Moment{quiet, rawEcho, reply}, nil},
		"what proves to have been no echo":  {[][]Moment{quiet, rawEcho, withHeadphones}, []Kind{BargeIn, Utterance}},
		"an echo that moves twice":          {[][]Moment{reply, syllable, found, syllable, reply}, []Kind{BargeIn, Noise}},
		"a sentence over one that moves":    {[][]Moment{reply, syllable, found, syllable, syllable, syllable, reply}, []Kind{BargeIn, Utterance}},
	} {
		got := segment(c.sounds...)
		if !slices.EqualFunc(got, c.want, func(e Event, kind Kind) bool { return e.Kind == kind }) {
			t.Errorf("%s: got %+v, want the kinds %v", name, got, c.want)
		}
	}
}

func TestADoubtfulSoundNeedsSomeSupportFromSilero(t *testing.T) {
	for _, c := range []struct {
		networks, silero float32
		want             Kind
	}{{0.7, 0.02, Noise}, {0.7, 0.2, Utterance}, {0.9, 0.02, Utterance}} {
		quiet, sound := stretch(40, 0, 0, bargein.State{}), stretch(10, c.networks, c.networks, bargein.State{})
		for i := range sound {
			sound[i].Silero = c.silero
		}
		if events := segment(quiet, sound, quiet); len(events) != 2 || events[1].Kind != c.want {
			t.Errorf("%+v: got %+v", c, events)
		}
	}
}

func TestTheSecondOpinionPlacesTheEnd(t *testing.T) {
	quiet := stretch(40, 0, 0, bargein.State{})
	got := segment(quiet, stretch(20, 1, 1, bargein.State{}), stretch(5, 0.9, 0, bargein.State{}), quiet)
	if len(got) != 2 || got[1].FirstSound != 40*frameSize || got[1].LastSound != 60*frameSize {
		t.Errorf("got %+v", got)
	}
}
