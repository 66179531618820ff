package ears

import (
	"math"
	"slices"
	"testing"
	"time"

	"natter/robot/audio/pcm"
)

// motor has harmonics where a voice does.
func motor(seconds, pitch float64) []float64 {
	sound := make([]float64, int(seconds*pcm.Rate))
	for i := range sound {
		for k := 1.0; k <= 12; k++ {
			sound[i] += math.Sin(2*math.Pi*pitch*k*float64(i)/pcm.Rate+k*k) / math.Sqrt(k)
		}
	}
	return sound
}

func TestAVoiceStopsTheWheelsAndARoutesMotorsDoNot(t *testing.T) {
	const starts, turns, speaks = 1, 2.5, 4.0
	r := newRoom(1, 5, 250)
	for _, step := range []struct{ at, seconds, pitch float64 }{{starts, turns - starts, 130}, {turns, 3, 175}} {
		r.add(step.at, motor(step.seconds, step.pitch), 500)
		r.add(step.at, r.hiss(step.seconds), 600)
	}
	r.add(speaks, say(t, "en+f3", "Stop!"), 1800)
	for block := range slices.Chunk(samplesOf(r.sound), frameSize/2) {
		steady := seconds(r.ears.now.End) - starts
		if steady >= turns-starts {
			steady -= turns - starts
		}
		r.ears.SetWheels(time.Duration(steady*float64(time.Second)), steady >= 0)
		r.ears.Hear(block, func(Event) {})
		if r.ears.VoiceWhileMoving() {
			wantBetween(t, "the stop", r.ears.now.End, speaks, speaks+0.3)
			return
		}
	}
	t.Error("the voice was never noticed")
}

func TestAnExpectedNeckIsNotAPersonButAVoiceOverItIs(t *testing.T) {
	const turns = 2.0
	whine := make([]float64, 3*pcm.Rate)
	for i := range whine {
		at := float64(i) / pcm.Rate
		for k := 1.0; k <= 5; k++ {
			whine[i] += math.Sin(k*(2*math.Pi*620*at+3*math.Sin(2*math.Pi*7*at))) / k
		}
	}
	for expected, onset := range map[bool]float64{false: turns, true: turns + 1} {
		r := newRoom(1, 6, 250)
		r.add(turns, whine, 700)
		r.add(turns+1, say(t, person, question), 1800)
		r.cues = append(r.cues, cue{turns - 0.1, func(e *Ears) { e.SetTurning(expected) }})
		wantBetween(t, "the first onset", r.listen(frameSize)[0].At, onset, onset+0.5)
	}
}

func TestTheVoiceDeafensUntilItsEchoIsCancelled(t *testing.T) {
	r := newRoom(1, 6, 250)
	r.robotPlays(1, say(t, "en-us", "Off I go across the room and past the table to the far window where the sun comes in."), 4000, 0.1)
	var deaf []float64
	r.ears.Watch = func(frame *Frame) {
		if r.ears.Deaf() {
			deaf = append(deaf, seconds(frame.End))
		}
	}
	before := r.ears.VoiceDeafens()
	r.listen(frameSize)
	if !before || r.ears.VoiceDeafens() || len(deaf) == 0 || deaf[0] < 1 || deaf[len(deaf)-1] > 3.5 {
		t.Errorf("the voice deafens: %v at first, and %v at last; the ears were deaf at %.2f", before, r.ears.VoiceDeafens(), deaf)
	}
}
