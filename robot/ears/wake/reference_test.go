package wake

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"flag"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"natter/robot/audio/pcm"
	"natter/tools/rig/toolbox"
	"natter/tools/standin/room"
)

var moreModels = flag.String("models", "", "a folder of more models to test and time")

var voice = room.Espeak("en-gb")

// say returns phrases at a share of the voice's level, with a second before and after each, over some hiss.
func say(t testing.TB, gain, hiss float64, phrases ...string) []int16 {
	sound := make([]int16, pcm.Rate)
	for _, phrase := range phrases {
		sound = slices.Concat(sound, voice.MustSay(t, phrase), make([]int16, pcm.Rate))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i, sample := range sound {
		sound[i] = pcm.Clip(float32(gain*float64(sample) + hiss*random.NormFloat64()))
	}
	return sound
}

// published lists the files of the makers' models, and of any more that the flag names.
func published(t testing.TB, extension string) []string {
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(toolbox.WakeModel(t, "alexa")), "*"+extension))
	if *moreModels != "" {
		err := filepath.WalkDir(*moreModels, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == extension {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

// gap sums up how far two lists of numbers are apart.
func gap(a, b []float32) (mean, worst float64) {
	for i := range a {
		apart := math.Abs(float64(a[i] - b[i]))
		mean, worst = mean+apart/float64(len(a)), max(worst, apart)
	}
	return mean, worst
}

func TestAgreesWithTheMakersPackage(t *testing.T) {
	paths := published(t, ".tflite")
	phrases := []string{"Alexa", "Hey Mycroft", "Okay Nabu", "Hey Jarvis", "Okay computer, where is the library?"}
	sound := slices.Concat(say(t, 1, 0, phrases...), say(t, 0.01, 2, phrases...), say(t, 0.5, 200, phrases...), say(t, 4, 20, phrases...))
	raw, _ := binary.Append(nil, binary.LittleEndian, sound)
	script := exec.Command(toolbox.Need(t, "wake/python"), append([]string{"testdata/makers_answers.py"}, paths...)...)
	script.Stdin = bytes.NewReader(raw)
	output, err := script.Output()
	if err != nil {
		t.Fatal(err)
	}
	var want struct{ Features, Chances [][]float32 }
	if err := json.Unmarshal(output, &want); err != nil {
		t.Fatal(err)
	}

	theirs := slices.Concat(want.Features...)
	spectrum, normaliser, ours := newSpectrum(), newNormaliser(), make([]float32, len(theirs))
	for i := range want.Features {
		for band, power := range spectrum.measure((*[windowSize]int16)(sound[i*pcm.Rate/100:])) {
			ours[i*bands+band] = normaliser.feature(band, power)
		}
	}
	// Features run from 0 to 26, and a network takes them in steps of 0.1.
	mean, worst := gap(ours, theirs)
	t.Logf("features differ by %.3f on average, and %.1f at most", mean, worst)
	if mean > 0.1 {
		t.Error("that is too much")
	}

	for i, path := range paths {
		data, _ := os.ReadFile(path)
		network, err := parseNetwork(data)
		if err != nil {
			t.Errorf("%s: %v", path, err)
			continue
		}
		run := func(features []float32) (chances []float32) {
			stream, size := network.NewStream(), network.InputShape[1]*bands
			for ; len(features) >= size; features = features[size:] {
				chances = append(chances, stream.Run(features[:size]))
			}
			return chances
		}
		alone, worstAlone := gap(run(theirs), want.Chances[i])
		whole, worstWhole := gap(run(ours), want.Chances[i])
		t.Logf("%s: on their features, chances differ by %.4f (%.3f at most); on ours, by %.4f (%.3f)", path, alone, worstAlone, whole, worstWhole)
		if alone > 0.002 || whole > 0.01 {
			t.Error("that is too much")
		}
	}
}
