package echo

// State is what a canceller needs to carry on with both streams counted from zero. It holds no sound, and
// has a fixed size for encoding/binary.
type State struct {
	Known, Locked bool
	// Parts is the path in use if Locked, and else the one that is Known.
	Parts                                                  [partitions]spectrum
	Linear, Cubic, Doubt, Peak, Overlap, Power             float32
	Heard                                                  int32
	Delay, Drift, DelayVariance, Covariance, DriftVariance float64
	Lead                                                   int64
}

// Save fills in the state, for streams that start anew once the microphone has given pending more samples.
func (c *Canceller) Save(s *State, pending int) {
	p := &c.known
	if c.locked {
		p = &c.filter.path
	}
	ahead := c.played.end - c.mic.end - int64(pending)
	s.Known, s.Locked, s.Parts, s.Lead = c.isKnown, c.locked, p.parts, c.playedLead-ahead
	k, t := p.speaker, p.clock
	s.Linear, s.Cubic, s.Doubt, s.Peak, s.Overlap, s.Power, s.Heard = k.linear, k.cubic, k.doubt, k.peak, k.overlap, k.power, k.heard
	s.Delay, s.Drift = t.delay+float64(ahead), t.drift
	s.DelayVariance, s.Covariance, s.DriftVariance = t.delayVariance, t.covariance, t.variance
}

// Restart forgets all but the state.
func (c *Canceller) Restart(s *State) {
	// Clearing in place spares a megabyte of garbage.
	inUse, trial, blockFFT, searchFFT := c.filter, c.trial, c.work.fft, c.finder.fft
	*c, *inUse, *trial = Canceller{}, filter{}, filter{}
	c.filter, c.trial, c.work.fft, c.finder.fft, c.loudAt = inUse, trial, blockFFT, searchFFT, -tapeSize

	c.known.parts = s.Parts
	c.known.speaker = speaker{linear: s.Linear, cubic: s.Cubic, doubt: s.Doubt, peak: s.Peak, heard: s.Heard, overlap: s.Overlap, power: s.Power}
	c.known.clock = clock{delay: s.Delay, drift: s.Drift, delayVariance: s.DelayVariance, covariance: s.Covariance, variance: s.DriftVariance}
	c.filter.path, c.isKnown, c.locked = c.known, s.Known, s.Locked
	c.playedLead, c.loudLead = s.Lead, s.Lead
	for i := range c.leads {
		c.leads[i] = s.Lead
	}
}
