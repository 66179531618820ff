// Package ears decides when a person starts and stops talking, even over the robot's own voice: samples
// in, decisions out. It does no I/O, keeps time by counting samples, and does not allocate while listening.
package ears

import (
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/ears/bargein"
	"natter/robot/ears/echo"
	"natter/robot/ears/endpoint"
	"natter/robot/ears/fans"
	"natter/robot/ears/speech"
)

// The ears decide once a frame.
const frameSize, frameTime = echo.FrameSize, echo.FrameTime

// Event is a decision.
type Event = endpoint.Event

// Kind says which decision.
type Kind = endpoint.Kind

// These are defined by the stages, and repeated so that callers need only this package.
const (
	Onset     = endpoint.Onset
	BargeIn   = endpoint.BargeIn
	Utterance = endpoint.Utterance
	Noise     = endpoint.Noise

	MaxUtterance  = endpoint.MaxUtterance
	VoiceOverRoom = speech.VoiceOverRoom
)

// Frame is what the ears made of 32 ms.
type Frame struct {
	// End is its position, as in an Event.
	End int64
	// Clean is the microphone after echo cancelling.
	Clean []int16
	// Heard is the microphone's RMS, Level is Clean's, and Floor is that of the room's steady noise.
	Heard, Level, Floor float64
	// Chance is how likely it is that somebody is talking. Over the robot's sound, only a near voice counts.
	Chance float32
	// Robot says that the robot's own sound may be in the microphone, and Gated that the ears are deaf.
	Robot, Gated bool
	// Wake says that the wake word has just been heard.
	Wake bool
}

type guard = bargein.Guard

// Ears listens to one microphone.
type Ears struct {
	// The guard takes what the robot plays and says (Played, VoiceStarted, VoiceEnded, ExpectLag), and reports whether
	// a person can be heard over that (Deaf, GateCause). Only the ears call Cancel and Observe.
	*guard
	// Watch, if set, sees each frame, which is valid only during the call.
	Watch func(*Frame)
	// WakeWord, if set, decides each frame's Wake.
	WakeWord WakeDetector

	mic    [frameSize]int16
	raw    [frameSize]float32
	filled int
	// frame numbers the frame being filled.
	frame int64
	now   Frame
	clean [frameSize]int16
	// past is a ring of recent frames, without the echo or the fans.
	past [endpoint.MemoryFrames][frameSize]int16

	fans      *fans.Filter
	detector  *speech.Detector
	loudness  speech.Loudness
	segmenter endpoint.Segmenter
	// cancelled and moment are what the stages made of the newest frame.
	cancelled    *echo.Frame
	moment       endpoint.Moment
	crowd        crowd
	wheels, neck speech.Wheels
	// voiceEvidence is the running evidence of a voice while the wheels turn.
	voiceEvidence float32
	// shed counts the stages that were dropped to save time: the canceller, and then the detector.
	shed int
	// These are what SetButton gave.
	byButton, buttonDown bool
	// talk has a bit for each of the latest frames that WakeWord heard, which is set if somebody was talking.
	talk uint64
	// afterWord says that a wake word ended at wordEnd, and that nothing has been forgotten since.
	afterWord bool
	wordEnd   int64
}

// New returns ears that know nothing of the room.
func New() *Ears {
	e := &Ears{guard: bargein.New(), fans: fans.New(), detector: speech.New()}
	e.SetEndpoint(600 * time.Millisecond)
	return e
}

// Hear takes the microphone's next samples, in pieces of any size, and calls decide for each decision.
func (e *Ears) Hear(samples []int16, decide func(Event)) {
	for len(samples) > 0 {
		n := copy(e.mic[e.filled:], samples)
		samples = samples[n:]
		e.filled += n
		if e.filled < frameSize {
			return
		}
		event := e.step()
		e.frame, e.filled = e.frame+1, 0
		e.now.End = e.frame * frameSize
		if e.Watch != nil {
			e.Watch(&e.now)
		}
		e.report(event, decide)
	}
}

func (e *Ears) step() Event {
	if e.byButton {
		return e.followButton()
	}
	e.judge()
	e.listenForWakeWord()
	return e.segmenter.Step(e.moment)
}

// Finish ends the utterance under way, as at the end of a recording.
func (e *Ears) Finish(decide func(Event)) {
	e.report(e.segmenter.Finish(), decide)
}

func (e *Ears) report(event Event, decide func(Event)) {
	if event.Kind == 0 {
		return
	}
	event.At = e.frame * frameSize
	decide(e.compareWithPlayed(event))
}

// compareWithPlayed asks whether an utterance that came after the robot's sound could be that sound, come late.
func (e *Ears) compareWithPlayed(event Event) Event {
	if event.Kind == Utterance && !event.Overlapped && !event.Pressed {
		from := max(event.FirstSound/frameSize-1, 0)
		event.Overlapped = e.Resembles(from, event.End/frameSize)
		event.Apart = !event.Overlapped && e.AccountedFor(from)
	}
	return event
}

// Forget drops the utterance under way, and keeps all that was heard so far out of later ones.
func (e *Ears) Forget() {
	e.RecheckHeadphones()
	e.segmenter.Forget(e.nextFrame())
	e.afterWord = false
}

// nextFrame numbers the first frame of which nothing has been heard.
func (e *Ears) nextFrame() int64 {
	return e.frame + int64(min(e.filled, 1))
}

// Features returns what each kind of network was given for the newest frame, for training.
func (e *Ears) Features() (voice, prosody []float32) {
	return e.detector.Features()
}

// judge takes the frame through each stage, and leaves the result in now and moment.
func (e *Ears) judge() {
	now, m := &e.now, &e.moment
	now.Clean, now.Heard = e.clean[:], pcm.Level(e.mic[:])
	e.cancelled = e.Cancel(&e.mic)
	robot := m.Gated || m.InRawEcho()
	e.fans.Take(e.chooseResidual(), !robot)
	e.storeCleaned()
	now.Floor = e.fans.Level()
	if e.shed < 2 {
		m.Chances = e.detector.Judge(speech.Sound{
			Echo: e.cancelled, Fans: e.fans, Heard: now.Heard, Floor: now.Floor, EchoAge: m.EchoAge, Robot: robot, Wheels: e.motors(),
			Capturing: e.segmenter.Capturing(),
		})
	} else {
		m.Chances = e.loudness.Judge(now.Level, now.Floor, m.ChimeDue)
	}
	e.noteVoiceEvidence(m.Chances)
	m.OverRoom = float32(now.Level / now.Floor)
	m.State = e.Observe(bargein.Heard{
		Mic: now.Heard, Left: now.Level, Floor: now.Floor, Voice: m.Near > 0.5, Capturing: e.segmenter.Capturing(),
	})
	now.Chance, now.Gated, now.Robot = m.Near, m.Gated, m.Gated || m.InEcho()
	if !now.Robot {
		// Silero is given amplified sound, and so overrates speech. Squaring its chance makes up for that.
		now.Chance = m.Silero * m.Silero
		e.crowd.observe(m.Chances)
	}
}

// chooseResidual sets the frame's Clean and Level, and returns that sound. It is what the canceller left, unless that is
// louder than the microphone. This happens when sound is flushed from the speaker: the canceller subtracts an echo that
// never came, and so adds an inverted copy of the robot's voice.
func (e *Ears) chooseResidual() *[frameSize]float32 {
	now := &e.now
	for i, sample := range &e.cancelled.Residual {
		now.Clean[i] = pcm.Clip(sample)
	}
	now.Level = pcm.Level(now.Clean)
	if now.Level <= now.Heard*1.1 {
		return &e.cancelled.Residual
	}
	for i, sample := range &e.mic {
		now.Clean[i], e.raw[i] = sample, float32(sample)
	}
	now.Level = now.Heard
	return &e.raw
}
