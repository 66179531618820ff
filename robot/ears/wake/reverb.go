package wake

import "natter/robot/audio/pcm"

const (
	// reverbSamples is how long after a sound its reverberation is taken out.
	reverbSamples = 50 * pcm.Rate / 1000
	// leastKept is the share of a band's power that is always left.
	leastKept = 0.1
)

// reverb takes out late reverberation, which fills the gaps between a word's sounds.
type reverb struct {
	// share is how much of each band's power the room is taken to return.
	share float32
	// past is a ring of the latest steps' power.
	past   [][bands]float32
	oldest int
	dry    [bands]float32
}

func newReverb(share float32, hop int) reverb {
	return reverb{share: share, past: make([][bands]float32, reverbSamples/hop)}
}

// suppress takes the next step's power. Its result lasts until the next call.
func (r *reverb) suppress(power *[bands]float32) *[bands]float32 {
	past := &r.past[r.oldest]
	for band, heard := range power {
		r.dry[band] = max(heard-r.share*past[band], leastKept*heard)
	}
	*past, r.oldest = *power, (r.oldest+1)%len(r.past)
	return &r.dry
}
