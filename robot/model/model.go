// Package model is the one interface to whatever hears words and writes replies.
package model

import (
	"context"
	"encoding/json"
	"time"

	"natter/robot/audio/pcm"
)

// Provider starts conversations with a model.
type Provider interface {
	// Open begins a conversation. It does not block: a failure shows in the session's calls.
	Open(Options) Session
}

// Options may differ between conversations. One that is left zero is as the provider's settings have it.
type Options struct {
	// Languages are the ISO 639-1 codes of what people may speak. The first is the robot's own.
	Languages []string
	// Voice and Rate are for a model that has a voice of its own. A Rate of 1 is normal.
	Voice string
	Rate  float64
	// Temperature goes to the model that writes the replies.
	Temperature *float64
	// TextOnly says that nobody listens. A model with a voice of its own then gives its words as Text, and needs no Tape.
	TextOnly bool
	// UploadsOnly says that no utterance will be overheard, so a Listener need not get ready for one.
	UploadsOnly bool
}

// Session is one conversation's link to a provider. The caller owns the history and decides every
// turn. Calls block, may overlap, and return promptly once their context ends. Any error other than
// the context's is a *Fault.
type Session interface {
	// Transcribe returns the words in an utterance, given as samples at pcm.Rate.
	Transcribe(ctx context.Context, speech []int16) (Transcript, error)
	// Reply answers the last message, calling emit for each piece as it arrives.
	Reply(ctx context.Context, prompt Prompt, emit func(Delta)) (Usage, error)
	// Close drops the session's connections, so that an armed robot holds none.
	Close()
}

// Listener is a Session that hears an utterance while it is being spoken. No method blocks, and one
// goroutine calls them all.
type Listener interface {
	// Overhear gives an utterance as it begins, and nil once it is over. One that had no Finish came to nothing.
	Overhear(*pcm.Tape)
	// Finish returns what stands in for Transcribe of the speech, which is that utterance up to a pause. If the
	// person goes on, so does the tape, and Finish is called again. A Listener that cannot go on ends the tape,
	// and is given the utterance afresh.
	Finish(speech []int16) Finisher
}

// Finisher returns an utterance's words. Until then, it may give guess some that could yet prove wrong.
type Finisher func(ctx context.Context, guess func(Transcript)) (Transcript, error)

// Follower is a Listener whose provider keeps a copy of the conversation.
type Follower interface {
	Listener
	// Follow gives the conversation as it stands between turns: at its start, and after each. It does not block.
	Follow(Prompt)
	// CanRetract reports whether work may start in a pause just now, since Retract would leave no trace of it.
	CanRetract() bool
	// Retract takes back the last Finish and any Reply to it, once their contexts have ended.
	Retract()
}

// Transcript is what a person said.
type Transcript struct {
	Text string `record:"text"`
	// Doubtful is set when the model's own scores say that it may have heard no speech.
	Doubtful bool `record:"doubtful"`
	// Language is the ISO 639-1 code of the language that the transcriber heard, if it says.
	Language string `record:"language"`
	// Streamed is set if the sound went once, as it was spoken, however often its words are asked for.
	Streamed bool `record:"streamed"`
}

// Prompt is all that a reply is made from.
type Prompt struct {
	Instructions string
	// History starts with the person, and ends with the person or with the results of the robot's tool
	// calls. The robot has several messages in a row only after such calls.
	History []Message
	// Aside goes with the person's last message, such as passages of notes. It is the same for each round of a
	// reply, and no history keeps it.
	Aside string
	// Hint goes there too, such as the time, but only if that delays nothing. Follow can give it ahead of a turn.
	Hint  string
	Tools []Tool
	// Spent says that the reply has had all its tool rounds, and must be words.
	Spent bool
	// Held is for Follow. It says that no Reply will be asked for until the next Follow, so only transcripts are wanted.
	Held bool
	// ID numbers the answer, and Tape takes its sound, if the model has a voice of its own.
	ID   int
	Tape *pcm.Tape
}

// Tool is something that the model may ask for.
type Tool struct {
	Name, Description string
	// Parameters is a JSON Schema.
	Parameters json.RawMessage
	// Move says that it is one of the robot's built-in actions. Pictures says that its result may hold one.
	Move, Pictures bool
	// Labels are the calls that a model without tool calls can ask for.
	Labels []Label
}

// Label is one word that stands for a call with fixed arguments.
type Label struct {
	Name, Arguments string
	// Meaning is set for one of the owner's.
	Meaning string
}

// ToolCall is the model's request for a tool. None of it has been checked.
type ToolCall struct {
	ID        string `record:"id"`
	Name      string `record:"name"`
	Arguments string `record:"arguments"`
}

// Done is the result that needs no comment.
const Done = "done"

// ToolUse is a call, and what came of it.
type ToolUse struct {
	ToolCall
	// Result is exactly Done if the call succeeded, and found nothing out.
	Result string `record:"result"`
	// Picture is a JPEG, or nil.
	Picture []byte `record:"picture"`
}

// Role says who spoke.
type Role string

// The two sides of a conversation.
const (
	Person Role = "person"
	Robot  Role = "robot"
)

// Message is one side's turn.
type Message struct {
	Role Role `record:"role"`
	// Text holds only what was said aloud.
	Text string `record:"text"`
	// Context is what other programs told the robot before a person's message. A Prompt has it in Text.
	Context string `record:"context"`
	// Interrupted marks a reply that was cut off at the end of Text.
	Interrupted bool      `record:"interrupted"`
	Uses        []ToolUse `record:"uses"`
	// Answer is the ID of the Prompt whose sound this was, if any, and Played how much of it was heard.
	Answer int           `record:"answer"`
	Played time.Duration `record:"played"`
}

// Content returns the message as a model reads it.
func (m Message) Content() string {
	switch {
	case !m.Interrupted:
		return m.Text
	case m.Text == "":
		return "[interrupted]"
	}
	return m.Text + " [interrupted]"
}

// Delta is the next piece of a reply. It may end anywhere, and is not yet fit to speak.
type Delta struct {
	Text string `record:"text"`
	// Sounded is how much has just been added to the Tape. Spoken is words of that sound, in place of Text.
	Sounded time.Duration `record:"sounded"`
	Spoken  string        `record:"spoken"`
	// Silent says that the model has chosen not to answer.
	Silent bool `record:"silent"`
	// Calls come once, at the end of a reply that is whole.
	Calls []ToolCall `record:"calls"`
}

// Usage is what a reply cost, where the provider reports it.
type Usage struct {
	InputTokens  int `record:"input_tokens"`
	OutputTokens int `record:"output_tokens"`
}
