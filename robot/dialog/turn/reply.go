package turn

import (
	"errors"
	"time"

	"natter/robot/model"
	"natter/robot/text"
)

// A stream that pauses for streamPause gives up a sentence that it was holding.
const streamPause = 400 * time.Millisecond

var errNoWords = errors.New("the model's reply had no words to say")

// replyKind says who caused a reply.
type replyKind int

const (
	// An answer is to a person's words, a briefing to another program's, and a nudge to a silence.
	answer replyKind = iota
	briefing
	nudge
	// A person may answer the greeting or the operator's line, so these join the history.
	greetingLine
	dictatedLine
	// natter's own notices do not join it. One that nobody caused does not put off the idle limit either.
	notice
	unpromptedNotice
)

// reply is what the robot is about to say, or is saying.
type reply struct {
	kind replyKind
	// question is empty unless the model is asked. It is made of so many pieces of what was heard.
	question string
	pieces   int
	// context is what the model was given with the question.
	context notes

	stream  stream
	speech  speech
	rounds  rounds
	tools   toolCalls
	usage   model.Usage
	failure error
	// silent says that the model chose not to answer.
	silent bool
}

// stream is one call to the model. A reply makes another after each round of actions.
type stream struct {
	// call is zero once no more will come.
	call     Call
	splitter *text.Splitter
	// firstLine is the first of the reply's lines that comes from this call.
	firstLine int
	// flushAt is when the splitter gives up the sentence that it holds, or zero.
	flushAt time.Duration
	// spoken is the words of the model's own sound.
	spoken string
	// calls open a round once the stream is complete.
	calls []model.ToolCall
	// judge says that the model was told of the mark, and unanswered that it gave nothing else.
	judge, unanswered bool
	// prepared says that the voice has been told what the first line may be.
	prepared bool
}

func (r *reply) isPaused() bool {
	return r != nil && r.speech.paused
}

func (r *reply) isUnprompted() bool {
	return r != nil && (r.kind == briefing || r.kind == nudge)
}

// stands reports whether further words are a new turn, and not more of the question that the reply answers.
func (r *reply) stands() bool {
	return r != nil && (r.isUnprompted() || r.kind == dictatedLine || r.rounds.hasActed() || r.speech.wasHeard())
}

// Answering returns the words that the reply under way answers. A notice or a nudge answers none.
func (m *Machine) Answering() string {
	if r := m.talk.replying(); r != nil && r.kind != nudge {
		return r.question
	}
	return ""
}

func (m *Machine) openReply(r *reply) {
	m.talk.reply, m.talk.lastProgress, m.talk.owesGreeting = r, m.now, false
	m.talk.permit.beginReply()
}

// announce says words that are not the model's, if there are any. A hold allows only the operator's.
func (m *Machine) announce(kind replyKind, sentences ...string) {
	if sentences[0] != "" && m.bodyReady && (kind == dictatedLine || !m.hold.on()) {
		m.openReply(&reply{kind: kind})
		m.addLines(sentences...)
	}
}

// takeQuestion opens a reply to all that was heard, in place of any reply to a part of it.
func (m *Machine) takeQuestion() {
	c := m.talk
	if c.reply != nil {
		m.stopReply()
		m.rememberLines()
		c.tookBack = false
	}
	question, language := m.question(c.listening.heard)
	c.language, c.nudged = language, false
	m.openReply(&reply{question: question, pieces: len(c.listening.heard)})
}

func (m *Machine) answer() {
	m.takeQuestion()
	c, question := m.talk, m.talk.reply.question
	if language, isGoodbye := m.goodbye(question, c.language); isGoodbye {
		c.closing, c.language = Goodbye, language
		m.addLines(language.Phrases.Goodbye)
		return
	}
	// The answer to "stop" cannot move the robot. Nor can that to "no, stop there", if those words stopped the wheels.
	if m.isStop(question) || c.permit.justStopped() && m.addsStop(question, nil) {
		c.permit.refuse("the person said stop")
	}
	m.ask()
}

func (m *Machine) ask() {
	c, r := m.talk, m.talk.reply
	r.stream = stream{splitter: m.newSplitter(c.language, m.roomLeft()), firstLine: len(r.speech.lines)}
	soFar, _ := m.messages(written)
	// A briefing is to be passed on, and context is not, so the two are kept apart.
	if len(soFar) == 0 && r.kind != briefing {
		r.context = m.notes
	}
	ask := Ask{
		History: c.history.asking(asked(r.question, r.context), soFar), Language: m.config.named(c.language),
		Spent: len(r.rounds.list) >= toolRounds || r.isUnprompted(), Judge: c.judge.sits(),
	}
	r.stream.judge = ask.Judge
	// A robot that nobody has woken is offered no actions. In a conversation they stay on offer even during a
	// briefing, since a realtime provider has to connect again when they change.
	if c.closing != Briefed {
		ask.Abilities = m.abilities
	}
	if !m.adoptAnswer(ask) {
		ask.Call = m.newCall()
		r.stream.call = ask.Call
		m.emit(ask)
	}
}

func (m *Machine) newSplitter(language text.Language, room int) *text.Splitter {
	splitter := text.NewMixedSplitter(m.config.Languages(), language, room)
	if m.config.ShortFirstLine {
		splitter.AllowShortFirstLine()
	}
	return splitter
}

// roomLeft returns how many more characters the reply may have.
func (m *Machine) roomLeft() int {
	return m.config.Limits.ReplyChars - m.talk.reply.speech.characters()
}

func (m *Machine) streamed(outcome Outcome) {
	l, r := &m.talk.listening, m.talk.reply
	switch outcome := outcome.(type) {
	case Streamed:
		l.mark(&l.timing.FirstToken, m.now)
		r.stream.flushAt, r.stream.calls, r.silent = m.now+streamPause, outcome.Calls, r.silent || outcome.Silent
		sentences := r.stream.splitter.Push(outcome.Text)
		if r.stream.splitter.Retracted() {
			m.dropReasoning()
		}
		m.addLines(sentences...)
		if m.takeSound(outcome.Delta) || r.stream.splitter.Full() {
			m.cancelStream()
			m.endStream(nil)
		} else if m.config.Early && !r.stream.prepared && len(r.speech.lines) == 0 && !l.busy() {
			// Only the next piece can show that a full stop ends the line, but the voice need not wait for that.
			r.stream.prepared = m.prepare(r.stream.splitter.Likely(), m.talk.language)
		}
	case Completed:
		r.usage.InputTokens += outcome.InputTokens
		r.usage.OutputTokens += outcome.OutputTokens
		r.speech.completeTape(r.stream.call)
		m.endStream(r.stream.calls)
	case Failed:
		// The sentences that are whole are still said.
		m.addLines(r.stream.splitter.Stalled()...)
		r.stream.call, r.failure = 0, outcome.Err
		m.emit(Problem{r.failure})
	}
}

// dropReasoning takes back the call's lines so far, which have turned out to be the model's reasoning.
func (m *Machine) dropReasoning() {
	r := m.talk.reply
	if r.speech.handed > r.stream.firstLine {
		m.withdrawLines()
	}
	r.speech.keepFirst(r.stream.firstLine)
}

func (m *Machine) endStream(calls []model.ToolCall) {
	r := m.talk.reply
	r.stream.call = 0
	m.addLines(r.stream.splitter.End()...)
	switch {
	case len(calls) > 0:
		r.rounds.open(calls, len(r.speech.lines))
	case r.gaveOnlyMark():
		r.stream.unanswered = true
	case len(r.speech.lines)+len(r.rounds.list) == 0 && !r.silent:
		r.failure = errNoWords
		m.emit(Problem{r.failure})
	}
}

func (m *Machine) cancelStream() {
	if s := &m.talk.reply.stream; s.call != 0 {
		m.emit(Cancel{s.call})
		s.call = 0
	}
}

func (m *Machine) stopReply() {
	m.cancelStream()
	m.hush()
}

// advanceReply feeds the voice, and reports whether the reply is over.
func (m *Machine) advanceReply() bool {
	c, r := m.talk, m.talk.reply
	if r.isPaused() {
		m.gate(m.refusesPauses())
		r.speech.resume()
		c.lastProgress = m.now
	}
	if s := &r.stream; s.call != 0 && s.flushAt != 0 && m.now >= s.flushAt {
		s.flushAt = 0
		m.addLines(s.splitter.Stalled()...)
	}
	if r.stream.unanswered {
		m.askWithoutJudge()
	}
	if r.rounds.acting {
		m.advanceRound()
	}
	if r.tools.running != nil && !m.config.Written {
		m.holdOn()
	}
	// A voice that deafens the ears waits for the wheels to stop.
	if !m.travelling() || !m.hearing.Gates {
		m.handOutLines()
	}
	if r.stream.call != 0 || r.rounds.acting || r.speech.unfinished() {
		return false
	}
	m.record(r.failure != nil)
	switch {
	case r.isUnprompted() && model.Lasts(r.failure) && c.closing == "":
		m.close(Fault)
	case r.kind != answer:
		// Nobody asked, so nobody is asked to try again.
	case r.failure != nil:
		m.failTurn(r.failure)
	case r.silent && len(r.rounds.list) == 0:
		c.caps.countEmptyTurn()
	default:
		c.caps.countAnswer()
	}
	return true
}

// failTurn tells the person, and ends the conversation unless trying again may help.
func (m *Machine) failTurn(err error) {
	c := m.talk
	c.caps.countEmptyTurn()
	switch {
	case c.closing != "" || m.hold.on():
	case model.Lasts(err) || c.caps.tooManyEmpty():
		m.close(Fault)
	default:
		m.announce(notice, c.language.Phrases.TryAgain)
	}
}

// record ends the reply, and puts what was really said into the history.
func (m *Machine) record(interrupted bool) {
	c, r := m.talk, m.talk.reply
	r.tools.shorten()
	messages, rest := m.messages(said)
	if last := robotMessage(rest, said); last.Text != "" || last.Answer != 0 || interrupted || len(messages) == 0 {
		last.Interrupted = interrupted
		messages = append(messages, last)
	}
	m.rememberLines()
	c.reply = nil
	c.listening.forgetWords()
	c.permit.endReply(r.kind == answer)
	if r.isUnprompted() {
		c.caps.briefed(m.now)
	} else if r.kind != unpromptedNotice {
		c.caps.renewIdle(m.now)
	}
	exchange := Exchange{
		Person: r.question, Dictated: r.kind == dictatedLine,
		Robot: model.Message{Role: model.Robot, Text: join(r.speech.lines, said), Interrupted: interrupted},
	}
	switch {
	case r.failure != nil && exchange.Robot.Text == "" && len(r.rounds.list) == 0 && !exchange.Dictated:
		// The person is asked to repeat a question that failed, so it is not kept.
		return
	case r.question != "":
		exchange.Timing, exchange.Usage = c.listening.timing, r.usage
		c.history.add(asked(r.question, r.context), messages...)
		m.notes = m.notes.without(r.context)
	case (r.kind == greetingLine || r.kind == dictatedLine) && exchange.Robot.Text != "":
		c.history.addSaid(exchange.Robot)
	}
	m.rememberActions()
	if r.kind == nudge {
		exchange.Person, exchange.Nudge = "", true
	}
	m.emit(exchange)
}
