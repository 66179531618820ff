// Package echo removes the robot's own voice from its microphone. It does no I/O, and does not allocate
// once it is made.
package echo

import (
	"slices"
	"time"

	"natter/robot/audio/dsp"
)

// FrameSize is the samples that Cancel takes at once, and FrameTime is how long they last.
const (
	FrameSize = 2 * blockSize
	FrameTime = 32 * time.Millisecond
)

// Frames returns how many frames it takes to cover a time.
func Frames(d time.Duration) int64 {
	return int64((d + FrameTime - 1) / FrameTime)
}

// Frame is one frame of the microphone, split into the echo and the rest.
type Frame struct {
	Estimate, Residual [FrameSize]float32
	// Expected is how much echo the filter believes that it missed, as a power in each of 256 bins.
	Expected [bins]float32
	// Replaced says that a clearly better filter has just been found, so the last frames were mostly echo.
	Replaced bool
}

// Canceller follows one speaker and one microphone. Their streams need no common start or clock.
type Canceller struct {
	mic, played tape
	// loudAt is where the microphone had got to when sound was last played.
	loudAt int64
	// leads holds how far the played tape was ahead of the microphone's, in the latest frames.
	leads [16]int64
	// playedLead is the least of them, and can be relied on though both streams come in bursts.
	playedLead int64
	// loudLead is playedLead when sound was last played, for as long as its echo may come. A stall lowers playedLead, but not
	// the delay of sound that was already played.
	loudLead int64

	work   workspace
	finder finder
	// filter is in use once locked. trial tests another guess against it.
	filter, trial *filter
	locked        bool
	// known is the path when it last worked well, in this run or an earlier one.
	known   path
	isKnown bool

	search search
}

// New returns a canceller that knows nothing of the echo.
func New() *Canceller {
	return &Canceller{
		loudAt: -tapeSize, filter: new(filter), trial: new(filter),
		work: workspace{fft: dsp.NewFFT(2 * blockSize)}, finder: finder{fft: dsp.NewFFT(searchSize)},
	}
}

// Played takes the next samples that went to the speaker.
func (c *Canceller) Played(samples []int16) {
	c.played.write(samples)
	if slices.ContainsFunc(samples, func(sample int16) bool { return sample > audible || sample < -audible }) {
		// Searches that came to nothing after an earlier sound, such as a chime, must not slow those for this one.
		if c.SincePlayed() >= MaxDelay+micWindow {
			c.search.fruitless = 0
		}
		c.loudAt, c.loudLead = c.mic.end, c.playedLead
	}
}

// SetRoom takes the RMS of the room's steady noise, which would otherwise count against the filter.
func (c *Canceller) SetRoom(level float64) {
	c.search.room = float32(level * level * blockSize)
}

// SincePlayed returns how many samples were heard since sound was last played.
func (c *Canceller) SincePlayed() int64 {
	return c.mic.end - c.loudAt
}

// Delay returns how many samples the echo comes after its sound is played, once that is known.
func (c *Canceller) Delay() (samples int, locked bool) {
	return c.delayAt(max(c.playedLead, c.loudLead)), c.locked
}

func (c *Canceller) delayAt(playedLead int64) int {
	return int(c.filter.clock.delay+float64(playedLead)) + lead
}

// Found reports whether the last two searches both saw the played sound in the microphone, and whether they
// saw it more sharply than a person with a like voice could show it.
func (c *Canceller) Found() (found, sharply bool) {
	return c.search.confirmed, c.search.sharp
}

// Unlock drops the filter in use, so that the echo is sought afresh.
func (c *Canceller) Unlock() {
	c.locked = false
}

// Pass takes the microphone's next frame, and leaves it as it is.
func (c *Canceller) Pass(out *Frame, mic *[FrameSize]int16) {
	c.take(out, mic)
	c.locked, c.search.blocks = false, c.mic.end/blockSize
}

func (c *Canceller) take(out *Frame, mic *[FrameSize]int16) {
	c.mic.write(mic[:])
	c.leads[c.mic.end/FrameSize%int64(len(c.leads))] = c.played.end - c.mic.end
	c.playedLead = slices.Min(c.leads[:])
	if c.SincePlayed() >= MaxDelay+micWindow {
		c.loudLead = c.playedLead
	}
	c.mic.read(out.Residual[:], c.mic.end-FrameSize)
	clear(out.Estimate[:])
	clear(out.Expected[:])
	out.Replaced = false
}

// Cancel takes the microphone's next frame, and splits it. It looks no further ahead.
func (c *Canceller) Cancel(out *Frame, mic *[FrameSize]int16) {
	at := c.mic.end
	c.take(out, mic)
	// A gap in either stream moves the echo out of the filter's reach.
	next := c.delayAt(c.playedLead)
	c.locked = c.locked && next >= 0 && next <= MaxDelay+micWindow
	delay, _ := c.Delay()
	// The filter rests once the played sound has left it.
	filtering := c.locked && c.SincePlayed() < int64(delay+(partitions+4)*blockSize)
	for from := 0; from < FrameSize; from += blockSize {
		estimate, residual := (*block)(out.Estimate[from:]), (*block)(out.Residual[from:])
		heard := energy(residual)
		if filtering {
			c.filter.step(&c.work, &c.played, at+int64(from), residual)
			*estimate, *residual = c.filter.estimate, c.filter.residual
			dsp.AddScaled(out.Expected[:], c.filter.expected[:], 1)
		} else if c.locked {
			c.filter.clock.tick()
		}
		c.search.note(heard, energy(estimate), energy(residual))
	}
	if c.SincePlayed() < MaxDelay+micWindow {
		before := c.filter
		c.supervise()
		out.Replaced = c.filter != before
	}
}

func energy(samples *block) float32 {
	return dsp.Dot(samples[:], samples[:])
}
