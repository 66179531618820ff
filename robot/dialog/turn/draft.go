package turn

import (
	"reflect"
	"slices"
	"time"

	"natter/robot/ears/endpoint"
	"natter/robot/model"
	"natter/robot/text"
)

const (
	// ShortestPause is enough to start a draft. Once more than wastePerTurn of a draft has been thrown
	// away for each turn, each further one makes the pause that is needed pauseStep longer, up to longestDraftPause.
	ShortestPause, pauseStep, longestDraftPause = 32 * time.Millisecond, 32 * time.Millisecond, 384 * time.Millisecond
	wastePerTurn                                = 0.7
	// Each draft uploads the whole utterance so far. Once mostSentEarly has gone, the rest waits for the endpoint.
	mostSentEarly = 12 * time.Second
	draftPieces   = 2048
)

// drafts decides when a pause is worth starting on.
type drafts struct {
	current *draft
	// wasted counts those that were thrown away, and sent is the sound that this capture's have uploaded.
	wasted int
	sent   time.Duration
	// told is what the ears were last told.
	told endpoint.Clues
}

// after returns how long a pause must last to start a draft, or zero if none may start.
func (d *drafts) after(turns int) time.Duration {
	if d.current != nil || d.sent >= mostSentEarly {
		return 0
	}
	overspent := max(d.wasted-int(float64(turns+1)*wastePerTurn), 1) - 1
	return min(ShortestPause+time.Duration(overspent)*pauseStep, longestDraftPause)
}

// draft is the work begun in a pause, in case that is the turn's end. It only keeps results. If the turn then
// makes the very same calls it is given them. So a draft can make things happen sooner, but not differently.
// Only the case and punctuation of its question may differ, if it asked with interim words.
type draft struct {
	utterance Utterance
	stopped   time.Duration

	// Each call is zero once the turn has taken it over.
	transcription Call
	heard         Outcome
	heardAt       time.Duration
	ending        text.Ending

	ask      Ask
	language text.Language
	answer   []Outcome
	answerAt time.Duration
	whole    bool
	splitter *text.Splitter
	prepared bool
}

// EarlyAfter returns how long a silence must last to be reported as a Pause, or zero if none is wanted.
func (m *Machine) EarlyAfter() time.Duration {
	c := m.talk
	if !m.config.Early || m.hearing.NoDrafts || m.hold.on() || c == nil {
		return 0
	}
	if !c.listening.capturing || c.listening.overReply || c.dictation.waits() || !c.caps.allowsDraft() {
		return 0
	}
	return c.drafts.after(c.caps.turns)
}

// Drafts reports whether a draft is open, and how many of the conversation's have been thrown away.
func (m *Machine) Drafts() (open bool, thrownAway int) {
	if m.talk == nil {
		return false, 0
	}
	return m.talk.drafts.current != nil, m.talk.drafts.wasted
}

func (m *Machine) startDraft(utterance Utterance) {
	if after := m.EarlyAfter(); after == 0 || utterance.Ended < after {
		return
	}
	c := m.talk
	c.caps.chargeDay()
	c.drafts.sent += utterance.Began
	c.drafts.current = &draft{utterance: utterance, stopped: m.now - utterance.Ended, transcription: m.newCall()}
	m.emit(Transcribe{c.drafts.current.transcription})
}

// keepForDraft reports whether the result was a draft's.
func (m *Machine) keepForDraft(result Result) bool {
	switch d := m.talk.drafts.current; {
	case d == nil:
		return false
	case result.Call == d.transcription && d.heard == nil:
		m.keepWords(d, result.Outcome)
	case result.Call == d.ask.Call && !d.whole:
		m.keepAnswer(d, result.Outcome)
	default:
		return false
	}
	return true
}

func (m *Machine) keepWords(d *draft, outcome Outcome) {
	if guess, is := outcome.(Guessed); is {
		m.draftAnswer(d, guess.Transcript)
		return
	}
	d.heard, d.heardAt = outcome, m.now
	heard, _ := outcome.(Transcribed)
	if heard.Streamed {
		m.talk.drafts.sent = 0
	}
	m.draftAnswer(d, heard.Transcript)
}

// draftAnswer asks with the words. If it has asked with interim ones, it keeps that call unless they were wrong.
func (m *Machine) draftAnswer(d *draft, transcript model.Transcript) {
	c := m.talk
	clip := c.listening.newClip(d.utterance, d.stopped, m.voice.echoUntil)
	clip.transcript = &transcript
	question, language := m.question(append(slices.Clone(c.listening.heard), clip.piece()))
	_, isGoodbye := m.goodbye(question, language)
	d.ending = language.EndingOf(clip.words())
	// A reply that stands joins the history when the turn ends, so a draft could never be used.
	if d.ending == text.Unfinished || c.listening.lastCall() != 0 || m.objection(clip) != "" || isGoodbye || c.reply.stands() {
		m.dropAnswer(d)
		return
	}
	if last := len(d.ask.History) - 1; d.ask.Call != 0 && language == d.language && text.SameWords(d.ask.History[last].Text, question) {
		d.ask.History = slices.Clone(d.ask.History) // The call may still be reading the old one.
		d.ask.History[last].Text = question
		return
	}
	m.dropAnswer(d)
	c.judge.appointed = m.config.Judge
	d.ask = Ask{
		Call: m.newCall(), History: c.history.asking(asked(question, m.notes), nil),
		Abilities: m.abilities, Judge: c.judge.sits(), Language: m.config.named(language),
	}
	d.language, d.splitter = language, m.newSplitter(language, m.config.Limits.ReplyChars)
	m.emit(Draft{d.ask})
}

func (m *Machine) keepAnswer(d *draft, outcome Outcome) {
	if d.splitter.Full() {
		return
	}
	if len(d.answer) == draftPieces {
		m.dropAnswer(d)
		return
	}
	if len(d.answer) == 0 {
		d.answerAt = m.now
	}
	d.answer = append(d.answer, outcome)
	var lines []string
	switch outcome := outcome.(type) {
	case Streamed:
		lines = d.splitter.Push(outcome.Text)
	case Completed:
		lines, d.whole = d.splitter.End(), true
	case Failed:
		d.whole = true
	}
	if !d.prepared {
		d.prepared = m.prepare(append(lines, d.splitter.Likely()...), d.language)
	}
}

// prepare has the voice get the first of some lines ready, and reports whether there was one.
func (m *Machine) prepare(lines []string, language text.Language) bool {
	if len(lines) > 0 {
		m.emit(Prepare{Text: lines[0], Language: m.config.named(m.languageOf(lines[0], language))})
	}
	return len(lines) > 0
}

// adoptTranscription gives the turn's clip the draft's call, and its result if that has come.
func (m *Machine) adoptTranscription(clip *clip) {
	d := m.talk.drafts.current
	clip.headStart = max(clip.Ended-d.utterance.Ended, 0)
	clip.call, d.transcription = d.transcription, 0
	if d.heard != nil {
		clip.heardAt = max(d.heardAt, clip.stopped)
		m.transcribed(clip, d.heard)
	}
}

// adoptAnswer reports whether a draft has made this request, and gives the reply what has come of it.
func (m *Machine) adoptAnswer(ask Ask) bool {
	l, d, s := &m.talk.listening, m.talk.drafts.current, &m.talk.reply.stream
	if d == nil || d.ask.Call == 0 {
		return false
	}
	ask.Call = d.ask.Call
	if !reflect.DeepEqual(ask, d.ask) {
		m.dropAnswer(d)
		return false
	}
	if d.judged() {
		m.talk.judge.mistakes++
	}
	s.call, s.prepared, d.ask.Call, ask.Drafted = ask.Call, d.prepared, 0, true
	m.emit(ask)
	for _, outcome := range d.answer {
		if _, is := outcome.(Streamed); is {
			l.timing.FirstToken = max(d.answerAt-l.stopped, time.Millisecond)
		}
		if s.call != 0 {
			m.streamed(outcome)
		}
	}
	return true
}

func (m *Machine) wentOn() {
	if m.talk != nil && m.talk.listening.capturing {
		m.dropDraft()
	}
}

// dropLapsedDraft ends the work of a pause whose capture is over.
func (m *Machine) dropLapsedDraft() {
	if m.talk != nil && !m.talk.listening.capturing {
		m.dropDraft()
	}
}

// dropDraft counts each call that the turn did not take over.
func (m *Machine) dropDraft() {
	c, d := m.talk, m.talk.drafts.current
	if d == nil {
		return
	}
	if d.transcription != 0 {
		c.caps.countExtraCall()
		c.drafts.wasted++
		if d.heard == nil {
			m.emit(Cancel{d.transcription})
		}
	}
	m.dropAnswer(d)
	c.drafts.current = nil
}

func (m *Machine) dropAnswer(d *draft) {
	if d.ask.Call == 0 {
		return
	}
	m.talk.caps.countExtraCall()
	if !d.whole {
		m.emit(Cancel{d.ask.Call})
	}
	d.ask.Call = 0
	if d.prepared {
		// The voice may be a provider's, which bills for it.
		m.talk.caps.countExtraCall()
		m.emit(Prepare{})
	}
	d.answer, d.whole, d.prepared = nil, false, false
}
