package loop

import (
	"context"
	"sync"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/body"
	"natter/robot/dialog/turn"
	"natter/robot/ears"
	"natter/robot/model"
)

// maxRepeat is the most of a model's own voice that is played again when it resumes after a pause.
const maxRepeat = 3 * time.Second

// calls runs one conversation's requests, each on a goroutine that posts its results to the inbox.
// The turn cap bounds how many there are.
type calls struct {
	session model.Session
	inbox   *inbox
	cancels map[turn.Call]context.CancelFunc
	running sync.WaitGroup
	// tapes hold the sound of the reply under way, from a model that has its own voice.
	tapes map[turn.Call]*pcm.Tape
	// aside and hint are those of the reply under way.
	aside func() string
	hint  string

	// listener and follower are the session, if it is one. overheard is the utterance being streamed to it.
	listener  model.Listener
	follower  model.Follower
	overheard *pcm.Tape
	// overheardFrom is where it starts, among all that the ears have heard.
	overheardFrom int64
	// timeHint is the last that the follower was given.
	timeHint string
	drafts   drafts
}

func openCalls(session model.Session, inbox *inbox) *calls {
	c := &calls{session: session, inbox: inbox, cancels: map[turn.Call]context.CancelFunc{}, tapes: map[turn.Call]*pcm.Tape{}}
	c.listener, _ = c.session.(model.Listener)
	c.follower, _ = c.session.(model.Follower)
	return c
}

func (c *calls) transcribe(call turn.Call, speech []int16) {
	request := func(ctx context.Context, _ func(model.Transcript)) (model.Transcript, error) {
		return c.session.Transcribe(ctx, speech)
	}
	if c.overheard != nil {
		request = c.listener.Finish(speech)
		if _, ended := c.overheard.Length(); ended {
			c.overheard = nil
		}
	}
	c.start(call, func(ctx context.Context) (turn.Outcome, error) {
		transcript, err := request(ctx, func(guess model.Transcript) {
			c.inbox.postResult(ctx, turn.Result{Call: call, Outcome: turn.Guessed{Transcript: guess}})
		})
		return turn.Transcribed{Transcript: transcript}, err
	})
}

// overhear keeps the live copy of an utterance up to date.
func (c *calls) overhear(wanted bool, from *ears.Ears) {
	if c.listener == nil {
		return
	}
	soFar := from.SoFar()
	start := soFar.Start
	// A press is not sent until it proves to be more than a tap or silence, so that those cost nothing.
	wanted = wanted && (!soFar.Pressed || soFar.LastSound > start)
	if c.overheard != nil && (!wanted || start != c.overheardFrom) {
		c.overheard = nil
		c.listener.Overhear(nil)
	}
	switch {
	case c.overheard != nil:
		from.Extend(c.overheard)
	// An utterance that a draft has ended is given afresh only if the person goes on.
	case wanted && !c.drafts.open:
		c.overheard, c.overheardFrom = new(pcm.Tape), start
		from.Extend(c.overheard)
		c.listener.Overhear(c.overheard)
	}
}

// ask has the call's own goroutine put the aside together, and only once for all the rounds of a reply.
// Those keep their hint too, so that each round's request starts with the one before.
func (c *calls) ask(call turn.Call, prompt model.Prompt, aside func() string) {
	if prompt.History[len(prompt.History)-1].Role == model.Person {
		c.aside, c.hint = sync.OnceValue(aside), prompt.Hint
	}
	aside, prompt.Hint = c.aside, c.hint
	prompt.ID, prompt.Tape = int(call), new(pcm.Tape)
	c.tapes[call] = prompt.Tape
	c.start(call, func(ctx context.Context) (turn.Outcome, error) {
		defer prompt.Tape.End()
		prompt.Aside = aside()
		usage, err := c.session.Reply(ctx, prompt, func(delta model.Delta) {
			c.inbox.postResult(ctx, turn.Result{Call: call, Outcome: turn.Streamed{Delta: delta}})
		})
		return turn.Completed{Usage: usage}, err
	})
}

func (c *calls) line(play turn.Play) body.Line {
	tape := c.tapes[play.Tape]
	return body.Line{ID: play.Line, Tape: tape, From: tape.PauseBefore(play.From, maxRepeat)}
}

func (c *calls) start(call turn.Call, request func(context.Context) (turn.Outcome, error)) {
	ctx, cancel := context.WithCancel(context.Background())
	c.cancels[call] = cancel
	c.running.Go(func() {
		outcome, err := request(ctx)
		if err != nil {
			outcome = turn.Failed{Err: err}
		}
		c.inbox.postResult(ctx, turn.Result{Call: call, Outcome: outcome})
	})
}

func (c *calls) cancel(call turn.Call) {
	c.cancels[call]()
}

// end cancels every call. The function that it returns waits for them and closes the session, so it may block.
func (c *calls) end() (finish func()) {
	for _, cancel := range c.cancels {
		cancel()
	}
	return func() {
		c.running.Wait()
		c.session.Close()
	}
}
