package wake

import (
	"math"

	"natter/robot/audio/dsp"
	"natter/robot/audio/pcm"
)

// These are the settings of TFLite Micro's audio front end that every microWakeWord model is trained with.
const (
	windowSize          = 30 * pcm.Rate / 1000
	fftSize             = 512
	bands               = 40
	lowestHz, highestHz = 125, 7500
)

// spectrum is the first half of that front end. It measures the power in each mel band.
type spectrum struct {
	fft     *dsp.FFT
	window  [windowSize]int32
	filters [bands]filter

	signal [fftSize]float32
	re, im [fftSize / 2]float32
	power  [bands]float32
}

// filter is a triangle over some bins of the spectrum.
type filter struct {
	first   int
	weights []float32
}

func newSpectrum() *spectrum {
	s := &spectrum{fft: dsp.NewFFT(fftSize)}
	for i := range s.window {
		s.window[i] = int32(math.Round(2048 * (1 - math.Cos(2*math.Pi*(float64(i)+0.5)/windowSize))))
	}
	mel := func(hz float64) float64 { return math.Log1p(hz / 700) }
	for bin := range s.re {
		place := (bands + 1) * (mel(float64(bin)*pcm.Rate/fftSize) - mel(lowestHz)) / (mel(highestHz) - mel(lowestHz))
		for band := range s.filters {
			if filter, weight := &s.filters[band], float32(1-math.Abs(place-float64(band+1))); weight > 0 {
				filter.first, filter.weights = bin-len(filter.weights), append(filter.weights, weight)
			}
		}
	}
	return s
}

// measure takes one window of sound. Its result lasts until the next call.
func (s *spectrum) measure(sound *[windowSize]int16) *[bands]float32 {
	for i, sample := range sound {
		s.signal[i] = float32(int32(sample) * s.window[i] >> 12)
	}
	re, im := s.re[:], s.im[:]
	s.fft.Forward(re, im, s.signal[:])
	dsp.Multiply(re, re, re)
	dsp.Multiply(im, im, im)
	dsp.AddScaled(re, im, 1)
	for band := range s.filters {
		filter := &s.filters[band]
		s.power[band] = dsp.Dot(filter.weights, re[filter.first:])
	}
	return &s.power
}

// normaliser is the second half. It makes the features that a model takes: each band's level, over its recent level.
// The original works in whole numbers. This rounds down where it does, since that decides the features of faint sound.
type normaliser struct {
	gain, log *curve
	// noise follows each band's level, with 10 more bits.
	noise [bands]uint32
}

func newNormaliser() *normaliser {
	return &normaliser{gain: newCurve(gainFor), log: newCurve(func(x float64) float64 { return 64 * math.Log(8*x) })}
}

// feature takes the steady noise out of a band's level, divides by that noise, and returns the logarithm.
func (n *normaliser) feature(band int, power float32) float32 {
	// The original's filters multiply the power by 4096, and its FFT divides the amplitude by 512.
	level := uint32(int32(float32(math.Sqrt(float64(power))) / 8))
	// These are fractions of 14 bits: even bands follow at 0.025 a step and odd ones at 0.06, and 0.05 of a level is always left.
	const whole, left = 1 << 14, 819
	rate := [2]uint32{409, 983}[band&1]
	fine := level << 10
	noise := uint32((uint64(fine)*uint64(rate) + uint64(n.noise[band])*uint64(whole-rate)) / whole)
	n.noise[band] = noise
	level = max((fine-min(noise, fine))>>10, level*left/whole)

	ratio := uint32(uint64(level) * uint64(uint32(int32(n.gain.at(noise)+0.5))) >> 6)
	// A ratio below 2, which has 12 bits of fraction, is squashed.
	if ratio < 2<<12 {
		ratio = ratio * ratio >> 20
	} else {
		ratio = ratio>>6 - 64
	}
	if ratio == 0 {
		return 0
	}
	return float32(int32(n.log.at(ratio)+0.5)) / 25.6
}

// gainFor is a power law. Like the original, it takes a parabola through the ends and the middle of each octave.
func gainFor(noise float64) float64 {
	law := func(x float64) float64 { return (1 << 21) * math.Pow(x/128+80, -0.95) }
	octave := math.Exp2(math.Logb(noise))
	a, b, c, t := law(octave), law(1.5*octave), law(2*octave), noise/octave-1
	return a + t*(4*b-3*a-c) + t*t*2*(a-2*b+c)
}

// curve is a function of a whole number, sampled 16 times an octave, since logarithms and powers are slow.
type curve [32*16 + 1]float32

func newCurve(function func(float64) float64) *curve {
	var c curve
	for i := range c {
		c[i] = float32(function(math.Ldexp(1+float64(i%16)/16, i/16)))
	}
	return &c
}

func (c *curve) at(x uint32) float32 {
	// A float's exponent is the octave, and the first four bits of its fraction are the sample.
	const rest = 23 - 4
	place := math.Float32bits(float32(int32(min(max(x, 1), math.MaxInt32)))) - math.Float32bits(1)
	i, between := place>>rest, float32(int32(place%(1<<rest)))/(1<<rest)
	return c[i] + (c[i+1]-c[i])*between
}
