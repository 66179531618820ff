package bargein

import (
	"slices"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/ears/echo"
)

const (
	// The robot is talking for talkFrames after its echo's last sound, which covers a pause between
	// sentences. The room rings for ringFrames of them.
	talkFrames = int64(800 * time.Millisecond / frameTime)
	ringFrames = int64(250 * time.Millisecond / frameTime)
	// farthestFrames is the latest that the canceller can find an echo.
	farthestFrames = echo.MaxDelay / frameSize
	// Cancelling has failed once the frames in which it removes under 6 dB outnumber the others by failingFrames.
	failingFrames = int64(3 * time.Second / frameTime)

	// Played sound comes in bursts of up to spreadFrames.
	spreadFrames = int64(300 * time.Millisecond / frameTime)
	audibleLevel = 30
	// Cancelling that leaves under cancelledShare of a frame's level shows that the echo is where it was.
	cancelledShare = 0.85
	peakDecay      = 0.99
)

// ownSound knows, from the copy of what was played, when the microphone holds the robot's own sound,
// and whether that is being cancelled.
type ownSound struct {
	canceller *echo.Canceller
	frame     echo.Frame
	now       int64

	everPlayed bool
	playedAt   int64
	// echoUnconfirmed says that no echo of the latest speech has been cancelled yet. It may have moved in the pause before.
	echoUnconfirmed bool
	// unseen counts the played frames whose echo was due since some echo was last cancelled.
	unseen int64
	// Until stalledUntil, an echo that has vanished may only be held up.
	stalledUntil int64
	// levels are those of the played sound. It comes in bursts, so playedEnd spreads them out again.
	levels    [memoryFrames]float64
	playedEnd int64
	// heardLevels are those of what was left after cancelling, and peak is the microphone's loudest of late.
	heardLevels [memoryFrames]float64
	peak        float64

	chime chime
	headphones
	maturity maturity

	poor    int64
	failing bool
}

func (o *ownSound) played(frame int64, samples []int16) {
	o.canceller.Played(samples)
	_, locked := o.canceller.Delay()
	// After a stall, a scrap of sound is the rest of a reply and not a chime, however late it comes.
	stalled := o.wasAudible && !locked
	for part := range slices.Chunk(samples, frameSize) {
		o.playedEnd = min(max(o.playedEnd, frame*frameSize), (frame+spreadFrames)*frameSize)
		if level := pcm.Level(part); level > audibleLevel {
			o.echoUnconfirmed = o.echoUnconfirmed || locked && frame-o.playedAt > talkFrames
			o.chime.played(len(part), !stalled && !o.playedWithin(farthestFrames+ringFrames))
			o.everPlayed, o.playedAt = true, frame
			at := o.playedEnd / frameSize % memoryFrames
			o.levels[at] = max(o.levels[at], level)
		}
		o.playedEnd += int64(len(part))
	}
}

func (o *ownSound) cancel(frame int64, mic *[frameSize]int16, wanted bool) {
	o.now, o.levels[(frame+spreadFrames+1)%memoryFrames] = frame, 0
	if wanted {
		o.canceller.Cancel(&o.frame, mic)
	} else {
		o.canceller.Pass(&o.frame, mic)
	}
}

func (o *ownSound) playedWithin(frames int64) bool {
	return o.everPlayed && o.now-o.playedAt <= frames
}

// echoLength counts the frames that were played lately enough for their echo to be arriving.
func (o *ownSound) echoLength() (frames int64) {
	for frame := max(o.now-farthestFrames-ringFrames, 0); frame <= o.now+spreadFrames; frame++ {
		if o.levels[frame%memoryFrames] > 0 {
			frames++
		}
	}
	return frames
}

// fed reports whether the reference is still arriving, even if it is only silence.
func (o *ownSound) fed() bool {
	return o.playedEnd/frameSize >= o.now-spreadFrames
}

// delayFrames returns how late the echo is. If it has not been found, that is the latest that it could be.
func (o *ownSound) delayFrames() int64 {
	switch samples, locked := o.canceller.Delay(); {
	case locked:
		return int64(samples / frameSize)
	case o.inaudible:
		return 0
	}
	return farthestFrames
}

// chimed reports that the latest sound was a chime. Until it is over, it may be the start of a voice.
func (o *ownSound) chimed() bool {
	return o.chime.alone() && !o.playedWithin(chimeEndFrames)
}

// echoDue reports whether the echo of any sound may be in this frame.
func (o *ownSound) echoDue() bool {
	return !o.inaudible && o.playedWithin(o.delayFrames()+ringFrames)
}

func (o *ownSound) talking() bool {
	return !o.chimed() && o.playedWithin(o.delayFrames()+talkFrames)
}

// echoMayBeOnset reports whether there may be echo in this frame that could be an onset.
func (o *ownSound) echoMayBeOnset() bool {
	return o.echoDue() && !o.chimed()
}

// observe returns how far the canceller can be trusted with this frame.
func (o *ownSound) observe(heard Heard, cancelling bool) Stage {
	_, locked := o.canceller.Delay()
	found, sharply := o.canceller.Found()
	if locked {
		o.noteCancelled()
		o.stalledUntil = o.now + resembleReach
	} else if found && (sharply || !o.loud && !o.inaudible) {
		o.trace()
	}
	if !locked && !o.inaudible && cancelling {
		// After a wake word, the person may be talking right through the chime.
		sign := heard
		sign.Voice = heard.Voice && !o.chime.alone()
		o.awaitEcho(o.now, o.levels[o.now%memoryFrames] > 0, o.echoMayBeOnset(), sign)
	}
	o.echoUnconfirmed = o.echoUnconfirmed && !o.inaudible && cancelling && heard.Left >= heard.Mic*cancelledShare
	o.countUnseen(heard)
	inEcho := cancelling && o.echoMayBeOnset()
	o.heardLevels[o.now%memoryFrames], o.peak = heard.Left, max(heard.Mic, o.peak*peakDecay, 1)
	// Only a loud echo shows whether cancelling works.
	if inEcho && !heard.Capturing && !heard.Voice && heard.Mic >= 4*heard.Floor+o.peak/100 {
		o.noteFailure(heard)
	}
	return o.maturity.observe(heard, locked, inEcho)
}

// countUnseen notices an echo that stops coming, as when the speaker stalls and plays the rest late. A voice
// on top of the echo hides it, so those frames count too.
func (o *ownSound) countUnseen(heard Heard) {
	if heard.Left < heard.Mic*cancelledShare {
		o.unseen = 0
	} else if o.levels[max(o.now-o.delayFrames(), 0)%memoryFrames] > 0 {
		o.unseen++
	}
}

func (o *ownSound) noteFailure(heard Heard) {
	if heard.Left > heard.Mic/2 {
		o.poor = min(o.poor+1, failingFrames)
	} else {
		o.poor = max(o.poor-1, 0)
	}
	o.failing = o.poor == failingFrames || o.failing && o.poor > 0
}
