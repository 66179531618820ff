// Package turn decides whose turn it is. It is a pure state machine: events in, effects out, with no
// I/O, clock or goroutine.
//
// A conversation's state has a few owners, none of which knows of the others: caps, listening, permit, history,
// breaker, hold, and a reply with its speech. The Machine's methods pass news between them, and emit the effects.
package turn

import (
	"cmp"
	"time"

	"natter/robot/base/action"
	"natter/robot/body"
	"natter/robot/text"
)

const (
	// Both feet must be pressed within feetWindow to start a conversation.
	feetWindow = 1500 * time.Millisecond
	// One hand presses several of the head's sensors within touchSpread.
	touchSpread = 600 * time.Millisecond
)

// State is what the robot is doing.
type State int

// A conversation runs from Idle to Speak and back.
const (
	Asleep State = iota
	Idle
	Capture
	Think
	Speak
)

// String gives the name that the log and `natter status` show.
func (s State) String() string {
	return [...]string{"armed", "idle", "capture", "think", "speak"}[s]
}

// Config is fixed for a conversation.
type Config struct {
	// Language is the robot's own, in which each conversation starts. It follows a person into OtherLanguages.
	Language       text.Language   `record:"language"`
	OtherLanguages []text.Language `record:"other_languages"`
	// Greeting, if any, is said when a touch starts a conversation.
	Greeting string `record:"greeting"`
	Limits   Limits `record:"limits"`
	// Early lets work on a reply start in a pause.
	Early bool `record:"early"`
	// Judge lets the model say, in such a start, that the person has not finished. It needs a model that answers in text.
	Judge bool `record:"judge"`
	// ShortFirstLine lets the voice start on a clause of two words. Older recordings were made without it.
	ShortFirstLine bool `record:"short_first_line"`
	// StaysAfterGoodbye leaves a farewell to the model, which cannot end the conversation either.
	StaysAfterGoodbye bool `record:"stays_after_goodbye"`
	// Nudge is the silence after which the robot prompts the person once. Zero is never.
	Nudge time.Duration `record:"nudge"`
	// Rate is the speed of speech, if that is set. Muted says that the voice takes its time, but makes no sound.
	Rate  float64 `record:"rate"`
	Muted bool    `record:"muted"`
	// Written says that replies are read once they are whole, so a wait needs no holding phrase.
	Written bool `record:"written"`
}

// Machine takes turns. One goroutine must own it.
type Machine struct {
	config    Config
	now       time.Duration
	effects   []Effect
	state     State
	bodyReady bool
	allowance Allowance
	lastCall  Call
	voice     voice
	// A sensor's last press counts until this time.
	pressedUntil map[body.Sensor]time.Duration

	abilities action.Abilities
	hearing   Hearing
	// personSounding lasts from an Onset to its end, even while the robot is asleep.
	personSounding bool
	// running is the action under way, if there is one.
	running *runningAction
	notes   notes
	hold    hold

	// talk is nil while the robot is asleep, so nothing of one conversation can reach the next.
	talk *conversation
}

// New returns a sleeping machine, with no body and no allowance.
func New(config Config) *Machine {
	return &Machine{config: config, pressedUntil: map[body.Sensor]time.Duration{}}
}

// State returns the current state.
func (m *Machine) State() State {
	return m.state
}

// Step takes an event, and the time on a clock that never goes back. The effects are to be carried
// out in order, before the next Step.
func (m *Machine) Step(now time.Duration, event Event) []Effect {
	m.now, m.effects = now, m.effects[:0]
	m.notes = m.notes.freshAt(now)
	m.enforceActionDeadline()
	m.enforceToolDeadline()
	if m.talk != nil {
		m.enforceDeadlines()
	} else if m.hold.isStale(now) {
		m.release()
	}
	m.dropLapsedDraft()
	m.handle(event)
	for m.talk != nil && m.advance() {
		continue
	}
	m.dropLapsedDraft()
	m.reportClues()
	m.reportVoicing()
	if state := m.talk.state(); state != m.state {
		m.state = state
		m.emit(Enter{state})
	}
	return m.effects
}

func (m *Machine) handle(event Event) {
	switch event := event.(type) {
	case Allowance:
		m.allowance = event
		if m.talk != nil {
			m.talk.caps.tighten(event, m.now)
		}
	case Configure:
		if m.talk == nil {
			m.config = event.Config
		}
	case Wake:
		m.hold.renew(m.now)
		m.begin("")
	case WakePhrase:
		m.wakeByPhrase(event)
	case WakeWord:
		m.wakeByWord()
	case Approach:
		m.begin(cmp.Or(m.config.Greeting, m.config.Language.Phrases.Hello))
	case Typed:
		m.typed(event.Text)
	case Brief:
		m.brief(event)
	case Inform:
		m.inform(event.Text)
	case Sleep:
		m.sleep()
	case Abort:
		m.abort()
	case Hold:
		m.beginHold()
	case Release:
		m.release()
	case Dictate:
		m.hold.renew(m.now)
		m.dictate(event.Text)
	case Do:
		m.hold.renew(m.now)
		m.do(event)
	case Abilities:
		m.abilities = event.Abilities
	case Hearing:
		m.hearing = event
		if event.Deaf {
			m.stopForSound(deafCause)
		}
	case Touch:
		m.stopWheels(Touched)
		m.touched(event.Sensor)
	case BodyReady:
		m.bodyReady = true
	case BodyLost:
		m.loseBody()
	case Spoke:
		m.spoke(event.Report)
	case Onset:
		m.onset(event.Pressed)
	case VoiceWhileMoving:
		m.stopForSound(VoiceHeard)
	case Noise:
		if m.endCapture() {
			m.emit(Discard{Why: ShortSound})
		}
	case Utterance:
		if m.endCapture() {
			m.transcribe(event)
		}
	case Pause:
		m.startDraft(event.Utterance)
	case WentOn:
		m.wentOn()
	case Result:
		m.deliver(event)
	}
}

// deliver is the one place where stale results are dropped.
func (m *Machine) deliver(result Result) {
	if acted, is := result.Outcome.(Acted); is {
		m.acted(result.Call, acted.Outcome)
	}
	if m.talk == nil || result.Call == 0 || m.keepForDraft(result) {
		return
	}
	if reply := m.talk.reply; reply != nil && reply.stream.call == result.Call {
		m.streamed(result.Outcome)
	} else if clip := m.talk.listening.awaited(result.Call); clip != nil {
		m.transcribed(clip, result.Outcome)
	}
}

func (m *Machine) touched(sensor body.Sensor) {
	if sensor != body.Head {
		m.pressedUntil[sensor] = m.now + feetWindow
		if m.now < min(m.pressedUntil[body.LeftFoot], m.pressedUntil[body.RightFoot]) {
			m.begin(m.config.Greeting)
		}
		return
	}
	if m.now < m.pressedUntil[sensor] {
		return
	}
	m.pressedUntil[sensor] = m.now + touchSpread
	switch {
	case m.talk == nil:
		m.begin(m.config.Greeting)
	case m.hold.on():
		// No answer is coming that the touch could call off, and the operator needs the person's words.
		m.cutReply()
	default:
		m.interrupt()
	}
}

// loseBody keeps the conversation, which goes on if the body is back before it falls idle.
func (m *Machine) loseBody() {
	m.stopWheels(deafCause)
	m.dropEverything()
	m.bodyReady, m.personSounding, m.voice.ownUntil, m.voice.otherUntil = false, false, 0, 0
}

func (m *Machine) emit(effect Effect) {
	m.effects = append(m.effects, effect)
}

func (m *Machine) newCall() Call {
	m.lastCall++
	return m.lastCall
}
