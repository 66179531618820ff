package live

import (
	"context"
	"errors"
	"testing"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/model"
)

var nod = []model.ToolCall{{ID: "1", Name: "nod", Arguments: "{}"}}

func TestItConnectsAtTheStartAndKeepsWhatIsSaidMeanwhile(t *testing.T) {
	withRig(t, func(r *rig) {
		r.want()
		r.follow()
		tape := new(pcm.Tape)
		tape.Add(sound("Hel"))
		r.session.Overhear(tape)
		time.Sleep(2 * defaultTimeout)
		tape.Add(sound("lo"))
		if got, err := r.session.Finish(nil)(r.Context(), nil); got.Text != "Hello" || err != nil {
			t.Fatal(got, err)
		}
		r.follow(person("Hello"), r.answer(person("Hello")))
		r.session.Overhear(new(pcm.Tape))
		r.session.Overhear(nil)
		r.turn("More")
		r.want("dial []", "hear Hello", "reply to heard Hello", "hear More", "reply to heard More")
	})
}

func TestUtterancesAreSortedIntoTheQuestionAndTheIgnored(t *testing.T) {
	for _, c := range []struct {
		heard           []string
		question, amend string
		reply           string
	}{
		{[]string{"A", "", "cough", "B"}, "A B", "amend [2 3] [] 0", "reply to heard A B"},
		{[]string{"yes", "yes"}, "yes", "amend [1] [] 0", "reply to heard yes"},
		{[]string{"B"}, "A B", "amend [1] [] 0", "reply A B"},
		{[]string{"thank you", "you"}, "thank you", "amend [1 2] [] 0", "reply thank you"},
		{[]string{"えっ", "あの", "はい"}, "あのはい", "amend [1] [] 0", "reply to heard あのはい"},
	} {
		withRig(t, func(r *rig) {
			want := []string{"dial []"}
			for _, words := range c.heard {
				r.hear(words)
				want = append(want, "hear "+words)
			}
			r.answer(person(c.question))
			r.want(append(want, c.amend, c.reply)...)
		})
	}
}

func TestTheProviderLearnsWhatWasNotHeardOrDone(t *testing.T) {
	withRig(t, func(r *rig) {
		r.hear("A")
		r.calls = nod
		r.answer(person("A"))
		r.hear("B")
		answer := r.answer(person("A B"))
		answer.Played, answer.Text, answer.Interrupted = time.Second/2, "l", true
		r.follow(person("A B"), answer)
		r.want("dial []", "hear A", "reply to heard A", "hear B", "amend [] [{1 0s }] 1", "reply to heard A B", "amend [] [{2 500ms l}] 0")
	})
}

func TestResultsReachANewConnectionAsHistoryAndNothingIsDoneTwice(t *testing.T) {
	withRig(t, func(r *rig) {
		r.calls = nod
		first := r.answer(person("Nod"))
		r.fail("reply", errClosed)
		r.calls = nod
		if second := r.answer(person("Nod"), first); len(second.Uses) > 0 || second.Text == "" {
			t.Errorf("got %+v", second)
		}
		r.want("dial []", "reply Nod", "reply result", "dial [{person Nod} {robot lala [action nod {}: done]}]", "reply "+carryOn)
	})
}

func TestRenewalWaitsForAPauseAndResumesOnlyWhatIsTrue(t *testing.T) {
	withRig(t, func(r *rig) {
		r.hear("A")
		r.set(Due)
		r.follow(person("A"), r.answer(person("A")))
		r.want("dial []", "hear A", "reply to heard A", "dial [{person A} {robot lala}] resuming")
		answer := r.answer(person("B"))
		answer.Played = 0
		r.fail("amend", nil)
		r.follow(person("B"), answer)
		r.want("reply B", "amend [] [{2 0s lala}] 0")
		r.set(Lost)
		r.hear("C")
		r.want("dial [{person A} {robot lala} {person B} {robot lala}]", "hear C")
	})
}

func TestOnlyUsableToolsThatChangeCostAConnection(t *testing.T) {
	withRig(t, func(r *rig) {
		r.tools = []model.Tool{{Name: "nod"}}
		r.answer(person("A"))
		r.tools = []model.Tool{{Name: "nod"}, {Name: "see", Pictures: true}}
		r.answer(person("B"))
		r.tools = nil
		r.answer(person("C"))
		r.want("dial []", "reply A", "amend [] [{1 0s }] 0", "reply B", "dial []", "reply C")
	})
}

func TestCallsAreMadeAgainUntilSomethingWasDelivered(t *testing.T) {
	withRig(t, func(r *rig) {
		r.fail("hear", errClosed, errClosed)
		r.hear("A")
		r.want("dial []", "hear A", "dial []", "hear A", "dial []", "hear A")
		r.fail("reply", errClosed)
		r.fail("spoken", errClosed)
		if answer, err := r.reply(r.Context(), person("A")); answer.Text != "lal" || !errors.Is(err, errClosed) {
			t.Errorf("got %+v, %v", answer, err)
		}
		r.want("reply to heard A", "dial []", "reply A")
	})
}

func TestASilentProviderCostsOneTimeout(t *testing.T) {
	for _, call := range []string{"dial", "hear", "amend", "reply", "spoken"} {
		withRig(t, func(r *rig) {
			r.fail(call, nil)
			start := time.Now()
			_, err := r.session.Transcribe(r.Context(), sound("cough"))
			if err == nil {
				_, err = r.reply(r.Context(), person("A"))
			}
			if fault, _ := errors.AsType[*model.Fault](err); fault == nil || !fault.Network || time.Since(start).Round(time.Second) != defaultTimeout {
				t.Errorf("%s gave %v after %v", call, err, time.Since(start))
			}
			r.turn("B")
		})
	}
}

func TestFatalFaultsBackOffAndAreNewOnce(t *testing.T) {
	fatal := &model.Fault{Fatal: true, Cause: "no", Cure: "pay"}
	for _, call := range []string{"dial", "reply"} {
		withRig(t, func(r *rig) {
			try := func(after time.Duration, repeated bool, left int) {
				t.Helper()
				r.session.Close()
				time.Sleep(after)
				r.open()
				r.follow()
				time.Sleep(5 * step)
				_, err := r.session.Transcribe(r.Context(), sound("A"))
				if err == nil {
					_, err = r.reply(r.Context(), person("A"))
				}
				if fault, _ := errors.AsType[*model.Fault](err); fault == nil || !fault.Fatal || fault.Repeated != repeated || len(r.faults[call]) != left {
					t.Errorf("%s gave %#v, with %d faults left", call, err, len(r.faults[call]))
				}
			}
			r.fail(call, fatal, fatal, fatal)
			try(0, false, 2)
			try(4*time.Second, true, 2)
			try(time.Second, true, 1)
			try(9*time.Second, true, 1)
			r.key = "another"
			try(0, false, 0)
		})
	}
}

// The fake connection fails the test if it is left waiting for results, or is told of an answer that it never gave.
func TestATurnMayBeCancelledAtAnyMoment(t *testing.T) {
	for after := time.Duration(0); after < 9*step; after += step / 2 {
		withRig(t, func(r *rig) {
			ctx, cancel := context.WithTimeout(r.Context(), after)
			defer cancel()
			start := time.Now()
			r.follow()
			r.calls = nod
			turn := []model.Message{person("A")}
			_, err := r.session.Transcribe(ctx, sound("cough"))
			for ; err == nil; err = ctx.Err() {
				answer, _ := r.reply(ctx, turn...)
				turn = append(turn, answer)
				if len(answer.Uses) == 0 {
					break
				}
			}
			if time.Since(start) > after {
				t.Errorf("a call cancelled at %v returned at %v", after, time.Since(start))
			}
			r.locked(func() { r.calls = nil })
			r.follow(turn...)
			r.turn("B")
			if r.connections() != 1 {
				t.Errorf("there are %d connections", r.connections())
			}
		})
	}
}

func TestTheVoiceKeepsOneConnectionUntilItRests(t *testing.T) {
	withRig(t, func(r *rig) {
		voice, samples := r.provider.Voice(), 0
		count := func(sound []int16) error { samples += len(sound); return nil }
		r.fail("reply", errClosed)
		if err := errors.Join(voice.Synthesize(r.Context(), model.Speech{Text: "A"}, count), voice.Synthesize(r.Context(), model.Speech{Text: "B"}, count)); err != nil || samples != 4*pcm.Rate {
			t.Errorf("got %d samples, %v", samples, err)
		}
		full := errors.New("full")
		if err := voice.Synthesize(r.Context(), model.Speech{Text: "C"}, func([]int16) error { return full }); !errors.Is(err, full) {
			t.Errorf("got %v", err)
		}
		r.want("dial []", "reply A", "dial []", "reply A", "reply B", "reply C")
		voice.Rest()
	})
}
