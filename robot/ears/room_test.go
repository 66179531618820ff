package ears

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"
	"time"

	"natter/robot/audio/pcm"
	"natter/tools/rig/expect"
	"natter/tools/rig/toolbox"
)

// room mixes sounds over fan noise, and plays them to the ears.
type room struct {
	sound []float64
	// played is nil for a body with no reference.
	played []float64
	// The reference brings nothing, not even silence, for the samples from stall up to thaw. It then makes up for
	// that with a burst of silent samples.
	stall, thaw, burst int
	ears               *Ears
	random             *rand.Rand
	cues               []cue
	// utterance is the last that was heard.
	utterance []int16
}

type cue struct {
	at  float64
	act func(*Ears)
}

func newRoom(seed uint64, seconds, fans float64) *room {
	r := &room{sound: make([]float64, int(seconds*pcm.Rate)), random: rand.New(rand.NewPCG(seed, 0)), ears: New()}
	r.add(0, r.hiss(seconds), fans)
	return r
}

func (r *room) hiss(seconds float64) []float64 {
	sound := make([]float64, int(seconds*pcm.Rate))
	for i := 1; i < len(sound); i++ {
		sound[i] = 0.8*sound[i-1] + r.random.NormFloat64()
	}
	return sound
}

// add mixes a sound in at an RMS level, and returns when it ends.
func (r *room) add(at float64, sound []float64, level float64) float64 {
	var power float64
	for _, x := range sound {
		power += x * x / float64(len(sound))
	}
	gain := level / math.Sqrt(power)
	for i, x := range sound {
		if j := int(at*pcm.Rate) + i; j < len(r.sound) {
			r.sound[j] += x * gain
		}
	}
	return at + float64(len(sound))/pcm.Rate
}

// robotSays has the voice report at once, while its sound comes late and rings on. It returns when
// the direct sound ends.
func (r *room) robotSays(at float64, sound []float64, level, lag float64, statedLag time.Duration) float64 {
	length := float64(len(sound)) / pcm.Rate
	r.add(at+lag, reverberate(sound), level)
	r.cues = append(r.cues, cue{at, func(e *Ears) { e.VoiceStarted(statedLag) }}, cue{at + length, (*Ears).VoiceEnded})
	return at + lag + length
}

// robotPlays is robotSays through a speaker that distorts, with a reference.
func (r *room) robotPlays(at float64, sound []float64, level, lag float64) float64 {
	if r.played == nil {
		r.played = make([]float64, len(r.sound))
	}
	copy(r.played[int(at*pcm.Rate):], sound)
	distorted := make([]float64, len(sound))
	for i, x := range sound {
		distorted[i] = math.Tanh(x / 32768)
	}
	return r.robotSays(at, distorted, level, lag, 0)
}

func samplesOf(sound []float64) []int16 {
	samples := make([]int16, len(sound))
	for i, x := range sound {
		samples[i] = pcm.Clip(float32(x))
	}
	return samples
}

// reverberate adds a tail that falls by 60 dB in about 0.8 s.
func reverberate(dry []float64) []float64 {
	wet := append(slices.Clone(dry), make([]float64, pcm.Rate/2)...)
	for _, delay := range []int{479, 593, 709} {
		comb, decay := make([]float64, len(wet)), math.Pow(0.001, float64(delay)/pcm.Rate/0.8)
		for i := delay; i < len(comb); i++ {
			comb[i] = comb[i-delay] * decay
			if i-delay < len(dry) {
				comb[i] += 0.07 * dry[i-delay]
			}
			wet[i] += comb[i]
		}
	}
	return wet
}

// listen plays the room in buffers of the given size. Cues take effect between buffers, as they do
// on a robot.
func (r *room) listen(buffer int) (events []Event) {
	cues, played, heard := r.cues, samplesOf(r.played), 0
	for block := range slices.Chunk(samplesOf(r.sound), buffer) {
		if r.played != nil {
			end := heard + len(block)
			r.ears.Played(played[heard:min(max(r.stall, heard), end)])
			if heard <= r.thaw && r.thaw < end {
				r.ears.Played(make([]int16, r.burst))
			}
			r.ears.Played(played[min(max(r.thaw, heard), end):end])
		}
		heard += len(block)
		for ; len(cues) > 0 && int(cues[0].at*pcm.Rate) < heard; cues = cues[1:] {
			cues[0].act(r.ears)
		}
		r.ears.Hear(block, func(event Event) {
			events = append(events, event)
			if event.Kind == Utterance {
				r.utterance = r.ears.Speech(event)
			}
		})
	}
	return events
}

var spoken = map[string][]float64{}

// say returns words in one of espeak-ng's voices, without the silence around them.
func say(t testing.TB, voice, words string) []float64 {
	t.Helper()
	if sound, ok := spoken[voice+words]; ok {
		return sound
	}
	file, err := exec.Command(toolbox.Need(t, "espeak-ng"), "--stdout", "-v", voice, words).Output()
	expect.NoError(t, err)
	reader, err := pcm.NewWAVReader(bytes.NewReader(file))
	expect.NoError(t, err)
	samples, _ := pcm.ReadAll(reader)
	var sound []float64
	end := 0
	for _, sample := range samples {
		audible := sample > 200 || sample < -200
		if audible || len(sound) > 0 {
			sound = append(sound, float64(sample))
		}
		if audible {
			end = len(sound)
		}
	}
	spoken[voice+words] = sound[:end]
	return sound[:end]
}

func seconds(position int64) float64 {
	return float64(position) / pcm.Rate
}

func wantKinds(t *testing.T, events []Event, want ...Kind) {
	t.Helper()
	if !slices.EqualFunc(events, want, func(e Event, kind Kind) bool { return e.Kind == kind }) {
		t.Fatalf("got %+v, want the kinds %v", events, want)
	}
}

func wantBetween(t *testing.T, what string, position int64, earliest, latest float64) {
	t.Helper()
	if got := seconds(position); got < earliest || got > latest {
		t.Errorf("%s is at %.2f s, want %.2f to %.2f", what, got, earliest, latest)
	}
}

// wantNoUtterance listens to the room. The last arguments name the case in a failure.
func (r *room) wantNoUtterance(t *testing.T, buffer int, which ...any) {
	t.Helper()
	if heard := utterances(r.listen(buffer)); len(heard) > 0 {
		t.Errorf("%v: got %+v", which, heard)
	}
}
