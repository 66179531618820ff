package wake

import (
	"natter/robot/audio/pcm"
	"natter/robot/ears/wake/tflite"
)

// Two listeners may be surest of one word this many samples apart.
const holdSamples = 320 * pcm.Rate / 1000

// listener runs the network on one stream of spectra.
type listener struct {
	reverb     reverb
	normaliser *normaliser
	stream     *tflite.Stream
	// It skips one step in skipEvery, or none if that is zero.
	skipEvery, steps int
	// features gathers the network's next input, and chances holds its latest answers. Both have a fixed capacity.
	features, chances []float32
	// best is the highest recent mean of those answers. It is kept for hold steps, of which age have passed.
	best      float32
	age, hold int
}

func (m *Model) newListener(reverbShare float32, skipEvery int) *listener {
	return &listener{
		reverb: newReverb(reverbShare, m.hop), normaliser: newNormaliser(), stream: m.network.NewStream(),
		skipEvery: skipEvery, hold: holdSamples / m.hop,
		features: make([]float32, 0, m.network.InputShape[1]*bands), chances: make([]float32, 0, m.window),
	}
}

func (l *listener) reset() {
	l.steps, l.features = 0, l.features[:0]
	clear(l.reverb.past)
	clear(l.normaliser.noise[:])
	l.forgetWords()
}

func (l *listener) forgetWords() {
	l.stream.Reset()
	l.chances, l.best, l.age = l.chances[:0], 0, 0
}

// take hears one step.
func (l *listener) take(power *[bands]float32) {
	power = l.reverb.suppress(power)
	l.steps, l.age = l.steps+1, l.age+1
	if l.skipEvery > 0 && l.steps%l.skipEvery == 0 {
		return
	}
	for band := range power {
		l.features = append(l.features, l.normaliser.feature(band, power[band]))
	}
	if len(l.features) < cap(l.features) {
		return
	}
	if len(l.chances) == cap(l.chances) {
		l.chances = append(l.chances[:0], l.chances[1:]...)
	}
	l.chances, l.features = append(l.chances, l.stream.Run(l.features)), l.features[:0]
	var sum float32
	for _, chance := range l.chances {
		sum += chance
	}
	if mean := sum / float32(cap(l.chances)); mean >= l.best || l.age > l.hold {
		l.best, l.age = mean, 0
	}
}
