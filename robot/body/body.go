// Package body is the interface to a robot's microphone, voice, touch sensors and lights.
package body

import (
	"context"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/text"
)

// Body is one robot's hardware. No method but Run blocks, and all may be called before Run.
type Body interface {
	// Run drives the hardware until ctx ends or the input does, and then returns nil, leaving the
	// robot silent. It recovers from lost hardware by itself. An error is one that only a person can
	// mend, and says how.
	Run(ctx context.Context, senses Senses) error
	// Show signals the state to the people nearby.
	Show(mood Mood)
	Voice
}

// Voice speaks lines in the order given, and reports on each through Senses.Spoke.
type Voice interface {
	// Say queues a line. At most MaxQueuedLines are unfinished at once.
	Say(line Line)
	// Hush stops the sound as fast as it can and drops all queued lines. Each call is answered by one
	// Hushed report, once the voice has stopped. Lines given after the call are spoken after that.
	Hush()
	// Lag is the least time to allow between a report and the sound it describes reaching Senses.Hear.
	Lag() time.Duration
}

// Preparer is a Voice that can make a line's sound before it is given the line.
type Preparer interface {
	// Prepare makes no sound, and does not block. It drops what it had prepared, as a line with no text does.
	Prepare(line Line)
}

// Waiter is a Body with no eyes to show that it is thinking, which makes a sound when an answer is long in coming.
type Waiter interface {
	// ShowWaiting says whether a person is waiting for the robot. It is called several times a second.
	ShowWaiting(waiting bool)
}

// Facer is a Body that can turn its head to a speaker.
type Facer interface {
	// Face says how long ago a person began and ended speaking, with the robot silent. Zeros mean nobody.
	Face(began, ended time.Duration)
	// Turning reports whether the neck's motor may be in the newest sound.
	Turning() bool
}

// MaxQueuedLines bounds a voice's queue.
const MaxQueuedLines = 4

// Clocked is a body whose time is the sound it has heard, and not the machine's.
type Clocked interface {
	Now() time.Duration
}

// Senses receives what a body notices. Its methods may be called from any goroutine. They may block
// briefly, so call them with no lock held and never from within a Body method other than Run.
type Senses interface {
	// Hear takes the next samples from the microphone, at pcm.Rate. It does not keep the slice.
	Hear(samples []int16)
	// HearAll is Hear for a body that may have several microphones.
	HearAll(sound Sound)
	// Played takes the next samples that went to the speaker, as the reference for cancelling their
	// echo. They come at the speaker's own pace, silence included, and no later than their echo comes
	// to Hear. A body that cannot know them never calls it. It does not keep the slice.
	Played(samples []int16)
	Touched(sensor Sensor)
	// Saw comes whenever the view changes, from a body that was given Options.People.
	Saw(view View)
	Spoke(report Report)
	// Ready says that the body can now hear and speak; Lost, that it no longer can. A lost voice has
	// dropped its lines, and does not report on them. Ready comes again if the way that it speaks changes.
	Ready(description string)
	Lost(cause error)
}

// Discard is Senses that drops everything. Embed it to take only some.
type Discard struct{}

//revive:disable:exported
func (Discard) Hear([]int16)   {}
func (Discard) HearAll(Sound)  {}
func (Discard) Played([]int16) {}
func (Discard) Touched(Sensor) {}
func (Discard) Saw(View)       {}
func (Discard) Spoke(Report)   {}
func (Discard) Ready(string)   {}
func (Discard) Lost(error)     {}

//revive:enable:exported

// Sound is at most pcm.BlockSize samples from each of a body's microphones, at pcm.Rate.
type Sound struct {
	// Samples are interleaved, and end on the last channel. The channels are in no known order.
	Samples  []int16
	Channels int
	// Fallback, if set, is why the body gives only its best microphone.
	Fallback string
	// Trouble, if set, is why the sound has gaps, and how to mend that.
	Trouble string
	Button  Button
}

// Button is how a talk button stood during some sound. Where there is one, it decides the turns.
type Button int

// While the button is up, the sound is silence.
const (
	NoButton Button = iota
	ButtonUp
	ButtonDown
)

// Talkback is a Body with a talk button, which tells whoever pressed it when nothing came of that.
type Talkback interface {
	HeardNoWords()
}

// OnPhone says which of the robot's parts a phone stands in for.
type OnPhone struct{ Microphone, Speaker bool }

// Roaming is Senses for a body whose sound can move to a phone and back.
type Roaming interface {
	Senses
	// Move says that another microphone, and perhaps speaker, is about to take over. It returns once the turn
	// under way has been dropped. A move back from the phone ends the conversation.
	Move(to OnPhone)
	// Press comes before the sound of each press of a talk button. It stops the wheels, and returns once a
	// conversation is open to hear that sound, if one can be.
	Press()
	// Wake starts a conversation unless one is open, and returns once its mood has been shown.
	Wake()
	// Late says whether sound reaches Hear too late for a voice or a talk button to stop the wheels.
	Late(late bool)
}

// Sensor is something that a person can press.
type Sensor int

// A button or the Enter key counts as the head. Elsewhere, such as a hand, only stops the wheels.
const (
	Head Sensor = iota
	LeftFoot
	RightFoot
	Elsewhere
)

// Mood is the state, as people see it.
type Mood int

// The moods, in the order of a turn. Troubled is Resting, with a problem that keeps the robot from talking.
const (
	Resting Mood = iota
	Troubled
	Listening
	Hearing
	Thinking
	Speaking
)

// Conversing reports whether a conversation is open.
func (m Mood) Conversing() bool { return m > Troubled }

// Line is one sentence to speak.
type Line struct {
	// ID is above zero, and never used twice.
	ID int
	// Text is plain words. A voice must not let any of it act as markup or as an option.
	Text string
	// Language is that of the text. The zero value stands for the robot's own.
	Language text.Language
	// Tape, if set, is played From a time on, in place of speaking the text.
	Tape *pcm.Tape
	From time.Duration
}

// OtherLine is the ID in reports on what another program says with the robot's voice.
const OtherLine = -1

// Stage is how far a voice has got.
type Stage int

// A line reports Started, any number of Progressed, then Finished; or Failed at any point.
// A voice that has to guess reports Started early, and again when it knows. Hushed belongs to no line.
const (
	Started Stage = iota
	Progressed
	Finished
	Failed
	Hushed
)

// Report says how far a voice has got with a line.
type Report struct {
	Stage Stage `record:"stage"`
	Line  int   `record:"line"`
	// Said is how many bytes of the line's text have been spoken. It may be an estimate that falls
	// inside a word or a character.
	Said int `record:"said"`
	// Played takes its place for a Tape, and counts from the tape's start.
	Played time.Duration `record:"played"`
	// Err is why the line Failed.
	Err error `record:"err"`
}
