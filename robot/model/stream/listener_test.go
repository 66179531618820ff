package stream

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/model"
)

const uploadTime = 300 * time.Millisecond

// finish has a second of speech transcribed, with a socket that never answers.
func finish(t *testing.T, u *utterance) (words, guess string, took time.Duration) {
	speech := make([]int16, pcm.Rate)
	u.tape = pcm.NewTape(speech)
	u.tape.MarkSpoken(len(speech))
	l := &Listener{current: u, config: Config{
		Upload: func(context.Context, []int16) (model.Transcript, error) {
			time.Sleep(uploadTime)
			return model.Transcript{Text: "uploaded"}, nil
		},
		Lost: func(error) {},
	}}
	began := time.Now()
	transcript, err := l.Finish(speech)(t.Context(), func(rough model.Transcript) { guess = rough.Text })
	if err != nil || u.awaited != 0 {
		t.Errorf("got %v, with %d calls still waiting", err, u.awaited)
	}
	return transcript.Text, guess, time.Since(began)
}

func TestInterimWordsAreAGuessOnlyIfTheyCoverTheSpeech(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for end, want := range map[time.Duration]string{time.Second: "one two", 900 * time.Millisecond: ""} {
			if _, got, _ := finish(t, &utterance{finals: []Result{{Text: "one"}}, interim: Result{Text: "two", End: end}}); got != want {
				t.Errorf("with words up to %v, it guessed %q", end, got)
			}
		}
	})
}

func TestATornUtteranceDoesNotWaitForItsSocket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if words, guess, took := finish(t, &utterance{torn: true}); words != "uploaded" || guess != "" || took != uploadTime {
			t.Errorf("got %q after %v, and the guess %q", words, took, guess)
		}
	})
}
