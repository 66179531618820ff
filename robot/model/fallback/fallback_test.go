package fallback

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"

	"natter/robot/audio/pcm"
	"natter/robot/model"
)

var (
	errFatal   = &model.Fault{Fatal: true, Cause: "fatal"}
	errPassing = &model.Fault{Cause: "passing"}
	question   = model.Prompt{History: []model.Message{{Role: model.Person, Text: "Nod."}}}
)

// fake is a provider, its sessions and its voice.
type fake struct {
	name  string
	notes chan string
	// fault comes in place of any result, and late after one. hold keeps a Reply going.
	fault, late error
	hold        chan struct{}
	options     model.Options
}

func (f *fake) note(what ...any)                   { f.notes <- f.name + " " + fmt.Sprint(what...) }
func (f *fake) Open(o model.Options) model.Session { f.options = o; return f }
func (f *fake) Close()                             { f.note("closes") }
func (f *fake) Follow(p model.Prompt)              { f.note("follows ", len(p.History)) }
func (f *fake) CanRetract() bool                   { return f.name == "a" }
func (f *fake) Retract()                           { f.note("retracts") }
func (f *fake) Overhear(t *pcm.Tape)               { f.note("overhears ", t != nil) }

func (f *fake) Finish([]int16) model.Finisher {
	return func(ctx context.Context, _ func(model.Transcript)) (model.Transcript, error) {
		return f.Transcribe(ctx, nil)
	}
}

func (f *fake) Transcribe(_ context.Context, speech []int16) (model.Transcript, error) {
	return model.Transcript{Text: fmt.Sprint(f.name, speech)}, f.fault
}

func (f *fake) Reply(_ context.Context, p model.Prompt, emit func(model.Delta)) (model.Usage, error) {
	if f.fault != nil {
		return model.Usage{}, f.fault
	}
	emit(model.Delta{Text: fmt.Sprint(f.name, " ", p.Spent), Calls: []model.ToolCall{{Name: "nod"}}})
	if f.hold != nil {
		<-f.hold
	}
	return model.Usage{}, f.late
}

func (f *fake) Synthesize(context.Context, model.Speech, func([]int16) error) error {
	f.note("speaks")
	return f.fault
}

type rig struct {
	*testing.T
	*session
	a, b  *fake
	notes chan string
}

func withRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		notes := make(chan string, 100)
		r := &rig{T: t, notes: notes, a: &fake{name: "a", notes: notes}, b: &fake{name: "b", notes: notes}}
		list := New(func(from, to string, cause error) { notes <- fmt.Sprint(from, " to ", to, ": ", cause) }, Member{"a", r.a, r.a}, Member{"b", r.b, r.b})
		r.session = list.Open(model.Options{}).(*session)
		test(r)
	})
}

// want checks the notes since it was last called, in any order.
func (r *rig) want(notes ...string) {
	r.Helper()
	var got []string
	for synctest.Wait(); len(r.notes) > 0; {
		got = append(got, <-r.notes)
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(notes))) {
		r.Errorf("got %q, want %q", got, notes)
	}
}

func (r *rig) reply(prompt model.Prompt) error {
	_, err := r.Reply(r.Context(), prompt, func(d model.Delta) { r.notes <- fmt.Sprint(d.Text, " ", len(d.Calls)) })
	return err
}

func TestTheNextGetsTheUtteranceAndTheHistoryForOneConversation(t *testing.T) {
	withRig(t, func(r *rig) {
		r.Follow(question)
		r.Overhear(new(pcm.Tape))
		r.a.fault = errFatal
		if got, err := r.Finish([]int16{7})(r.Context(), nil); got.Text != "b[7]" || err != nil {
			t.Errorf("got %v, %v", got, err)
		}
		r.a.fault = nil
		_, _ = r.reply(question), r.Synthesize(r.Context(), model.Speech{}, nil)
		r.want("a follows 1", "a overhears true", "a overhears false", "a to b: fatal", "a closes", "b follows 1", "b false 1", "b speaks")
		r.Close()
		r.session = r.Open(model.Options{}).(*session)
		_, _ = r.reply(question), r.Synthesize(r.Context(), model.Speech{}, nil)
		r.want("b closes", "a false 1", "a speaks")
	})
}

func TestTheMemberThatHoldsTheConversationDecidesOnEarlyStarts(t *testing.T) {
	withRig(t, func(r *rig) {
		before := r.CanRetract()
		r.Retract()
		r.a.fault = errFatal
		_ = r.reply(question)
		r.Retract()
		r.want("a retracts", "a to b: fatal", "a closes", "b false 1", "b retracts")
		if !before || r.CanRetract() {
			t.Errorf("it could retract: %v, and then %v", before, r.CanRetract())
		}
	})
}

func TestNothingIsSaidOrDoneTwice(t *testing.T) {
	withRig(t, func(r *rig) {
		r.a.late = errPassing
		if err := r.reply(question); !errors.Is(err, errPassing) {
			t.Errorf("got %v", err)
		}
		r.a.late = nil
		acted := model.Prompt{History: append(question.History[:1:1], model.Message{Role: model.Robot, Uses: []model.ToolUse{{}}})}
		_ = r.reply(acted)
		r.want("a false 1", "a false 1")
		r.a.fault = errPassing
		_ = r.reply(acted)
		r.want("a to b: passing", "a closes", "b true 0")
	})
}

func TestAReplyOutlastsATakeoverThatACoughCaused(t *testing.T) {
	withRig(t, func(r *rig) {
		r.a.hold = make(chan struct{})
		go r.reply(question) //nolint:errcheck // It cannot fail.
		r.want("a false 1")
		r.a.fault = errPassing
		_, _ = r.Transcribe(r.Context(), nil)
		r.want("a to b: passing")
		close(r.a.hold)
		r.want("a closes")
	})
}

func TestWhenAllFailTheFaultThatMayPassIsGivenAndTheFirstIsTriedAgain(t *testing.T) {
	withRig(t, func(r *rig) {
		r.a.fault, r.b.fault = errPassing, errFatal
		if err := r.reply(question); !errors.Is(err, errPassing) {
			t.Errorf("got %v", err)
		}
		r.a.fault = nil
		_, _ = r.Synthesize(r.Context(), model.Speech{}, nil), r.reply(question)
		r.want("a to b: passing", "a closes", "b speaks", "b's voice to a: fatal", "a speaks", "b to a: fatal", "b closes", "a false 1")
	})
}

func TestAFallbackGetsAllTheOptionsButTheVoice(t *testing.T) {
	withRig(t, func(r *rig) {
		r.session = r.Open(model.Options{Voice: "Puck", Rate: 0.8}).(*session)
		r.a.fault = errFatal
		if err := r.reply(question); err != nil || r.a.options.Voice != "Puck" || r.b.options.Voice != "" || r.b.options.Rate != 0.8 {
			t.Errorf("got %+v and %+v, %v", r.a.options, r.b.options, err)
		}
	})
}
