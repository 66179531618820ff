package openai

import (
	"context"
	"testing"

	"natter/robot/audio/pcm"
	"natter/robot/model"
	"natter/robot/model/live"
	"natter/tools/standin/provider"
	"natter/tools/standin/realtime"
	standin "natter/tools/standin/realtime/openai"
)

// talk drives a session as the loop does.
type talk struct {
	*rig
	model.Session
	model.Follower
	lastID int
}

func (r *rig) open() *talk {
	d, err := New(r.config)
	r.Must(err)
	session := live.New(name, d, 0).Open(model.Options{})
	r.Cleanup(session.Close)
	t := &talk{rig: r, Session: session, Follower: session.(model.Follower)}
	t.Follow(model.Prompt{Tools: tools})
	return t
}

// pause returns what waits for the words up to a pause.
func (t *talk) pause(words string) func(context.Context) (model.Transcript, error) {
	t.QueueTranscripts(words)
	tape := new(pcm.Tape)
	tape.Add(provider.Babble("Hi"))
	t.Overhear(tape)
	finish := t.Finish(nil)
	return func(ctx context.Context) (model.Transcript, error) { return finish(ctx, nil) }
}

func (t *talk) say(words string) {
	t.Helper()
	if heard, err := t.pause(words)(t.Soon()); heard.Text != words || err != nil {
		t.Fatalf("heard %q, %v", heard.Text, err)
	}
}

// ask ends the reply at its first sound, if it is to be cut short.
func (t *talk) ask(question, aside string, cutShort bool) (answer model.Delta) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Soon())
	defer cancel()
	t.lastID++
	prompt := model.Prompt{History: []model.Message{{Role: model.Person, Text: question}}, Aside: aside, Tools: tools, ID: t.lastID, Tape: new(pcm.Tape)}
	_, err := t.Reply(ctx, prompt, func(delta model.Delta) {
		answer.Spoken, answer.Calls = answer.Spoken+delta.Spoken, append(answer.Calls, delta.Calls...)
		if cutShort {
			cancel()
		}
	})
	if !cutShort {
		t.Must(err)
	}
	return answer
}

func TestAnEarlyStartThatIsTakenBackLeavesNoTrace(t *testing.T) {
	stop := []realtime.Call{{Name: "stop", Arguments: "{}"}}
	for name, c := range map[string]struct {
		answer realtime.Answer
		start  func(*talk)
	}{
		"before its words": {realtime.Answer{Words: "No"}, func(t *talk) {
			t.server.SetQuirks(standin.Quirks{LateTranscript: true})
			t.On("go", realtime.Answer{Words: "No", Gate: never})
			t.pause("go")
			t.noted(realtime.Answered, "No")
		}},
		"before it is asked for": {realtime.Answer{Words: "No", Calls: stop}, func(t *talk) { t.say("go") }},
		"in its answer":          {realtime.Answer{Words: "No", Gate: never, Calls: stop}, func(t *talk) { t.say("go"); t.ask("go", "", true) }},
		"after its answer":       {realtime.Answer{Words: "No", Calls: stop}, func(t *talk) { t.say("go"); t.ask("go", "", false) }},
		"with only calls":        {realtime.Answer{Calls: stop}, func(t *talk) { t.say("go"); t.ask("go", "", false) }},
		"with notes":             {realtime.Answer{Words: "No"}, func(t *talk) { t.say("go"); t.ask("go", "Notes.", false) }},
		"asked as text":          {realtime.Answer{Words: "No"}, func(t *talk) { t.say("go"); t.ask("News. go", "", false) }},
	} {
		t.Run(name, func(t *testing.T) {
			both(t, func(r *rig) {
				r.On("go", c.answer)
				r.On("go later", realtime.Answer{Words: "Yes"})
				t := r.open()
				c.start(t)
				t.Retract()
				if !t.CanRetract() {
					r.Error("no second start may follow")
				}
				t.say("go later")
				if answer := t.ask("go later", "", false); answer.Spoken != "Yes" || answer.Calls != nil || t.CanRetract() {
					r.Errorf("got %+v", answer)
				}
				r.holds("user: go later", "assistant: Yes")
				if kept := len(r.Texts(realtime.Connected)) == 1; kept == (name == "asked as text") || len(r.Texts(realtime.Result)) > 0 {
					r.Errorf("the stand-in saw %q", r.Entries())
				}
			})
		})
	}
}

func TestAQuestionThatIsAskedAgainIsHeardOnce(t *testing.T) {
	r := newRig(t, false)
	r.On("go", realtime.Answer{Words: "No", Calls: []realtime.Call{{Name: "stop", Arguments: "{}"}}}, realtime.Answer{Words: "Yes"})
	talk := r.open()
	talk.say("go")
	talk.ask("go", "", false)
	talk.ask("go", "", false)
	r.holds("user: go", "assistant: Yes")
}

func TestEarlyStartsLeaveHalfOfARateLimit(t *testing.T) {
	const each, allowance = 3000, 40000
	r := newRig(t, false)
	r.server.SetQuirks(standin.Quirks{Allowance: allowance, Growth: each - standin.InputTokens})
	r.On("", realtime.Answer{Words: "Yes"})
	talk, wasted := r.open(), 0
	for ; talk.CanRetract(); wasted++ {
		talk.say("go")
		talk.ask("go", "", false)
		talk.Retract()
	}
	if wasted < 2 || wasted*each > allowance/2 {
		t.Errorf("%d answers were thrown away", wasted)
	}
}

func TestARefusalForARateLimitStopsEarlyStarts(t *testing.T) {
	r := newRig(t, false)
	r.server.SetQuirks(standin.Quirks{Allowance: 1, LimitIsError: true})
	talk := r.open()
	talk.say("go")
	r.Until("no more early starts", func() bool { return !talk.CanRetract() })
}
