package wake

import (
	"slices"
	"testing"

	"natter/robot/audio/pcm"
	"natter/tools/rig/toolbox"
	"natter/tools/standin/room"
)

func mustLoad(t testing.TB, path string) *Model {
	t.Helper()
	model, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func count(d *Detector, sound []int16, piece int) (wakes int) {
	for samples := range slices.Chunk(sound, piece) {
		if d.Hear(samples, false) {
			wakes++
		}
	}
	return wakes
}

func TestFiresOnceForItsOwnWordAlone(t *testing.T) {
	for _, name := range []string{"alexa", "hey_mycroft", "okay_nabu"} {
		model := mustLoad(t, toolbox.WakeModel(t, name))
		twice := say(t, 0.3, 30, model.Phrase, "Where is the library?", model.Phrase+", what time is it?")
		for _, piece := range []int{1, 512, 4001} {
			if wakes := count(model.NewDetector(), twice, piece); wakes != 2 {
				t.Errorf("%s, in pieces of %d: %d wakes, want 2", name, piece, wakes)
			}
		}
		other := slices.Concat(make([]int16, 5*pcm.Rate), say(t, 1, 300, "Hello robot", "Okay, now hey, my craft is an elixir"))
		if wakes := count(model.NewDetector(), other, 512); wakes != 0 {
			t.Errorf("%s woke for silence or other words", name)
		}
	}
}

func TestHearsAWordThatIsDrawnOutOrHurried(t *testing.T) {
	model, silence := mustLoad(t, toolbox.WakeModel(t, "alexa")), make([]int16, pcm.Rate)
	// At each of these speeds, only one of the listeners is sure.
	for _, wordsAMinute := range []string{"100", "260"} {
		word := room.Voice{"espeak-ng", "--stdout", "-v", "en-gb", "-s", wordsAMinute, "--"}.MustSay(t, "Alexa")
		if wakes := count(model.NewDetector(), slices.Concat(silence, word, silence), 512); wakes != 1 {
			t.Errorf("at %s words a minute: %d wakes, want 1", wordsAMinute, wakes)
		}
	}
}

func TestAHigherCutoffAsksMoreOfTheListeners(t *testing.T) {
	for _, c := range []struct {
		cutoff, plain, fast float32
		want                bool
	}{
		{0.9, 0.98, 0, true}, {0.9, 0, 0.98, true}, {0.9, 0.85, 0.85, true}, {0.9, 0.92, 0.2, false},
		{0.7, 0.92, 0.2, true}, {0.97, 0.98, 0, false}, {0.97, 0.85, 0.85, false}, {0.996, 255.0 / 256, 255.0 / 256, true},
	} {
		if model := (Model{mostDoubt: mostDoubtFor(c.cutoff)}); model.fires(c.plain, c.fast, false) != c.want {
			t.Errorf("wrong for %+v", c)
		}
	}
}

func TestAWordAfterAPauseNeedsLessButNoLessThanTheCutoff(t *testing.T) {
	model := Model{mostDoubt: mostDoubtFor(0.9)}
	if model.fires(0.95, 0, false) || !model.fires(0.95, 0, true) || model.fires(0.9, 0, true) {
		t.Error("one listener must need between 0.9 and 0.95 after a pause, and more without one")
	}
}

func TestReverberationIsTakenOutAndAnOnsetIsKept(t *testing.T) {
	for _, hop := range []int{160, 320, 480} {
		r := newReverb(0.25, hop)
		if onset := r.suppress(&[bands]float32{100})[0]; onset != 100 {
			t.Errorf("with a hop of %d, an onset of 100 became %v", hop, onset)
		}
		for range reverbSamples/hop - 1 {
			r.suppress(&[bands]float32{100})
		}
		if tail := r.suppress(&[bands]float32{20, 20}); tail[0] != 2 || tail[1] != 20 {
			t.Errorf("with a hop of %d, a tail and a new sound of 20 became %v", hop, tail[:2])
		}
	}
}

func TestResetMakesItAsNewAndNothingAllocates(t *testing.T) {
	d, sound := mustLoad(t, toolbox.WakeModel(t, "alexa")).NewDetector(), say(t, 0.3, 30, "Alexa")
	firesAt := func() (at int) {
		for at < len(sound) && !d.Hear(sound[at:at+1], false) {
			at++
		}
		return at
	}
	first := firesAt()
	allocations := testing.AllocsPerRun(2, func() {
		d.Reset()
		d.Hear(sound[:first-999], false)
		d.Reset()
		if again := firesAt(); again != first || first == len(sound) {
			t.Errorf("it fired at %d of %d, and after a reset at %d", first, len(sound), again)
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
