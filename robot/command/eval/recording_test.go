package eval

import (
	"context"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"natter/robot/app/config"
	"natter/robot/app/loop"
	"natter/robot/audio/pcm"
	"natter/robot/dialog/turn"
	"natter/robot/host/usage"
	"natter/robot/model"
	"natter/robot/text"
	"natter/tools/standin/room"
)

const question = "What is your name?"

// scripted is a provider, and each of its sessions. Like a cascade, it connects when the first is opened.
type scripted struct {
	reply                                 string
	sessions, connections, transcriptions int
}

func (s *scripted) Open(model.Options) model.Session {
	s.sessions++
	if s.sessions == 1 {
		s.connections++
	}
	return s
}

func (s *scripted) Close() { s.sessions-- }

func (s *scripted) Transcribe(context.Context, []int16) (model.Transcript, error) {
	s.transcriptions++
	return model.Transcript{Text: question}, nil
}

func (s *scripted) Reply(_ context.Context, _ model.Prompt, emit func(model.Delta)) (model.Usage, error) {
	emit(model.Delta{Text: s.reply})
	return model.Usage{}, nil
}

// ask has a file for each count of utterances that the ears are to have found. All hold the question.
func ask(t *testing.T, provider *scripted, utterances ...int) (trials []*Trial) {
	speech := room.Visitor.MustSay(t, question)
	wav := pcm.EncodeWAV(slices.Concat(make([]int16, pcm.Rate), speech, make([]int16, pcm.Rate)))
	set := &Set{Dir: folder(t, map[string]string{"name.wav": string(wav)})}
	var sounds []*Sound
	for _, count := range utterances {
		set.Samples, sounds = append(set.Samples, Sample{File: "name.wav", Words: question, Expected: noAction}), append(sounds, &Sound{Utterances: count})
	}
	ledger, err := usage.Open(filepath.Join(set.Dir, "usage.json"), usage.DefaultCaps(), time.Now, func(error) {})
	if err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	english, _ := text.ParseLanguage("en")
	r := &run{
		set: set, provider: provider, ledger: ledger, settings: &config.Config{Conversation: config.Conversation{Endpoint: 600 * time.Millisecond}},
		robot: loop.Config{Job: loop.Job{Turn: turn.Config{Language: english, Limits: turn.DefaultLimits()}}},
	}
	r.tryRecordings(t.Context(), sounds, func(trial *Trial) bool {
		trials = append(trials, trial)
		return true
	})
	return trials
}

func TestTheFilesShareOneConnection(t *testing.T) {
	provider := &scripted{reply: "Nat."}
	if trials := ask(t, provider, 1, 1); trials[1].Result != Passed || provider.connections != 1 || provider.sessions != 0 {
		t.Errorf("%+v gave %+v", provider, trials[1])
	}
}

func TestAReplyWithNothingInItIsNoRightAnswer(t *testing.T) {
	if got := ask(t, &scripted{reply: "<think>Who am I?</think>"}, 1)[0]; got.Result != Failed || got.Chosen != noReply {
		t.Errorf("%+v", got)
	}
}

func TestSpeechInTooManyPiecesIsNeitherPaidForNorScored(t *testing.T) {
	provider := &scripted{reply: "Nat."}
	if got := ask(t, provider, maxUtterances+1)[0]; got.Result != NotMeasured || got.Score != nil || provider.transcriptions != 0 {
		t.Errorf("%+v gave %+v", provider, got)
	}
}
