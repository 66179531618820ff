// Package wake hears a wake word, with a microWakeWord model.
package wake

import "math"

// Detector listens to one microphone. It is not safe for concurrent use.
type Detector struct {
	model       *Model
	spectrum    *spectrum
	plain, fast *listener

	sound  [windowSize]int16
	filled int
}

// NewDetector returns a detector that has heard only silence.
func (m *Model) NewDetector() *Detector {
	// Models learn from brisk speech, and miss a word that a caller or a room draws out. So the second listener
	// takes out more reverberation, and skips every fourth step.
	return &Detector{model: m, spectrum: newSpectrum(), plain: m.newListener(0.07, 0), fast: m.newListener(0.25, 4)}
}

// Hear takes the next samples, at 16 kHz and in pieces of any size, and reports whether the wake word ended in them.
// It fires once each time that the word is said. afterPause says that such a word would be the first after a pause. It does
// not allocate.
func (d *Detector) Hear(samples []int16, afterPause bool) (fired bool) {
	for len(samples) > 0 {
		n := copy(d.sound[d.filled:], samples)
		samples, d.filled = samples[n:], d.filled+n
		if d.filled == windowSize && d.step(afterPause) {
			fired = true
			d.plain.forgetWords()
			d.fast.forgetWords()
		}
	}
	return fired
}

// Reset makes the detector as new. It does not allocate.
func (d *Detector) Reset() {
	d.filled = 0
	d.plain.reset()
	d.fast.reset()
}

// step takes a full window of sound, and reports whether the word has just ended.
func (d *Detector) step(afterPause bool) bool {
	power := d.spectrum.measure(&d.sound)
	d.filled = copy(d.sound[:], d.sound[d.model.hop:])
	d.plain.take(power)
	d.fast.take(power)
	return d.model.fires(d.plain.best, d.fast.best, afterPause)
}

// doubtLimits bound the product of both listeners' doubts. People pause before they call, while most false wakes come in the
// middle of other talk.
type doubtLimits struct{ inTalk, afterPause float64 }

// mostDoubtFor gives powers of the cutoff's own doubt. A power of 1 would let either listener wake the robot, and so add up
// their false wakes. A power of 2 would ask as much of both, and miss what only one can hear.
func mostDoubtFor(cutoff float32) doubtLimits {
	doubt := float64(1 - cutoff)
	return doubtLimits{inTalk: math.Pow(doubt, 1.5), afterPause: math.Pow(doubt, 1.2)}
}

// fires takes each listener's chance.
func (m *Model) fires(plain, fast float32, afterPause bool) bool {
	most := m.mostDoubt.inTalk
	if afterPause {
		most = m.mostDoubt.afterPause
	}
	return float64((1-plain)*(1-fast)) < most
}
