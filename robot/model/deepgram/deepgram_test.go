package deepgram

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/host/usage"
	"natter/robot/model"
	"natter/robot/model/cascade"
	"natter/robot/model/service"
	"natter/tools/rig/till"
	standin "natter/tools/standin/deepgram"
)

func init() { slog.SetDefault(slog.New(slog.DiscardHandler)) }

const word, pause = pcm.Rate / 2, pcm.Rate / 5

// say returns sound in which each word is a number, and the last is followed by a pause.
func say(words ...int16) (sound []int16) {
	for _, number := range words {
		sound = append(sound, slices.Repeat([]int16{number}, word)...)
	}
	return append(sound, make([]int16, pause)...)
}

// hear gives each word that ends within the stretch.
func hear(s standin.Stretch) string {
	var words []string
	for i := max(s.From, word-1); i < len(s.Sound); i++ {
		if number := s.Sound[i]; number != 0 && s.Sound[i-word+1] == number {
			words = append(words, fmt.Sprint(number))
		}
	}
	return strings.Join(words, " ")
}

type rig struct {
	*testing.T
	*standin.Server
	client  *service.Client
	till    *till.Till
	session model.Session
	tape    *pcm.Tape
	sound   []int16
	guess   atomic.Pointer[string]
}

func newRig(t *testing.T, quirks standin.Quirks, stage service.Stage, languages ...string) *rig {
	t.Parallel()
	r := &rig{T: t, Server: &standin.Server{Hear: hear}, till: till.New(nil)}
	r.SetQuirks(quirks)
	server := httptest.NewServer(r.Server)
	t.Cleanup(server.Close)
	stage.Provider, stage.BaseURL = "deepgram", strings.Replace(server.URL, "http", "ws", 1)+"/v1/listen"
	client, err := Service.New(service.Config{
		Transcription: stage, Chat: service.Stage{BaseURL: server.URL}, Services: service.List{cascade.Local, Service}, Language: "en", Meter: r.till.Meter,
		Key: func(variable string) string {
			return map[string]string{"DEEPGRAM_API_KEY": standin.Key, "OLD": "old"}[variable]
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	r.client, r.session = client, client.Open(model.Options{Languages: languages})
	t.Cleanup(func() {
		r.session.Close()
		r.await("every socket was closed", func(got standin.Tally) bool { return got.Open == 0 })
		if wrong := r.Tally().Mistakes; wrong != nil {
			t.Error(wrong)
		}
	})
	return r
}

func (r *rig) await(what string, holds func(standin.Tally) bool) {
	r.Helper()
	for end := time.Now().Add(10 * time.Second); !holds(r.Tally()); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(end) {
			r.Fatalf("it never happened that %s: %+v", what, r.Tally())
		}
	}
}

func (r *rig) begin(words ...int16) {
	r.tape, r.sound = new(pcm.Tape), nil
	r.session.(model.Listener).Overhear(r.tape)
	r.goOn(words...)
}

func (r *rig) goOn(words ...int16) {
	r.tape.Add(say(words...))
	r.sound = append(r.sound, say(words...)...)
	r.tape.MarkSpoken(len(r.sound) - pause)
}

func (r *rig) finish() func(context.Context) (model.Transcript, error) {
	finish := r.session.(model.Listener).Finish(r.sound)
	return func(ctx context.Context) (model.Transcript, error) {
		return finish(ctx, func(guess model.Transcript) { r.guess.Store(&guess.Text) })
	}
}

func (r *rig) want(words string, uploads int) {
	r.Helper()
	got, err := r.finish()(r.Context())
	if err != nil || got.Text != words || got.Doubtful || r.Tally().Uploads != uploads {
		r.Fatalf("got %+v, %v after %+v; want %q and %d uploads", got, err, r.Tally(), words, uploads)
	}
}

func (r *rig) wantBill(samples int) {
	r.Helper()
	r.session.Close()
	r.till.Want(r, usage.Dollars{usage.Transcription: 5800 * pcm.Duration(samples).Minutes()}, 0.001)
}

func TestTheStreamGoesOnAfterAPause(t *testing.T) {
	r := newRig(t, standin.Quirks{}, service.Stage{})
	r.await("a socket was ready ahead of the first turn", func(got standin.Tally) bool { return got.Open == 1 })
	r.begin(1, 2)
	r.await("the sound went as it was spoken", func(got standin.Tally) bool { return got.Streamed == len(r.sound) })
	r.want("1 2", 0)
	r.want("1 2", 0)
	r.goOn(3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
	r.want("1 2 3 4 5 6 7 8 9 10 11 12", 0)
	if got := r.Tally(); got.Sockets != 1 || got.Finalizes != 2 || got.Streamed != len(r.sound) || got.Query.Get("endpointing") != "false" {
		t.Errorf("it sent %+v", got)
	}
	r.wantBill(len(r.sound))
}

func TestAWordThatAFinalizeCutsInTwoIsUploaded(t *testing.T) {
	const frame = pcm.Rate * 32 / 1000
	r := newRig(t, standin.Quirks{}, service.Stage{})
	r.Hear = func(s standin.Stretch) string {
		if s.From == 0 && s.Sound[len(s.Sound)-1] == 2 {
			r.await("the stream's words were a guess", func(standin.Tally) bool { return r.guess.Load() != nil })
			return "fifteen"
		}
		return [...]string{"teen", "fifth", "teen"}[s.Sound[s.From]]
	}
	r.tape, r.sound = new(pcm.Tape), nil
	r.session.(model.Listener).Overhear(r.tape)
	add := func(sound int16, samples int) {
		more := slices.Repeat([]int16{sound}, samples)
		r.tape.Add(more)
		r.sound = append(r.sound, more...)
		if sound != 0 {
			r.tape.MarkSpoken(len(r.sound))
		}
	}
	add(1, word)
	add(0, frame)
	r.want("fifth", 0)
	add(2, 4*frame)
	r.want("fifteen", 1)
	if got := *r.guess.Load(); got != "fifth teen" {
		t.Errorf("it guessed %q", got)
	}
	r.begin(1)
	r.want("fifth", 1)
}

func TestAFailedSocketFallsBackToAnUpload(t *testing.T) {
	for name, quirks := range map[string]standin.Quirks{
		"refused": {SocketStatus: http.StatusTooManyRequests}, "lost": {DropAfter: 9 * word}, "silent": {Mute: true}, "slow": {Delay: 1500 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, quirks, service.Stage{})
			r.begin(1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
			r.want("1 2 3 4 5 6 7 8 9 10", 1)
			r.SetQuirks(standin.Quirks{})
			r.begin(11)
			r.want("11", 1)
		})
	}
}

func TestAnUploadIsCharged(t *testing.T) {
	r := newRig(t, standin.Quirks{SocketStatus: http.StatusServiceUnavailable}, service.Stage{})
	r.begin(1, 2)
	r.want("1 2", 1)
	r.wantBill(len(r.sound))
}

func TestLateWordsDoNotJoinTheNextUtterance(t *testing.T) {
	r := newRig(t, standin.Quirks{Delay: 150 * time.Millisecond}, service.Stage{})
	r.begin(1, 2)
	abandoned, cancel := context.WithCancel(t.Context())
	first := r.finish()
	r.await("the words were asked for", func(got standin.Tally) bool { return got.Finalizes == 1 })
	cancel()
	if _, err := first(abandoned); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	r.begin(3)
	second := r.finish()
	r.await("it had its socket", func(got standin.Tally) bool { return got.Finalizes == 2 })
	r.begin(4)
	if got, err := second(t.Context()); got.Text != "3" {
		t.Errorf("got %+v, %v", got, err)
	}
	r.want("4", 0)
}

func TestASocketThatTimesOutIsReplaced(t *testing.T) {
	r := newRig(t, standin.Quirks{Idle: 20 * time.Millisecond}, service.Stage{})
	r.await("it timed out", func(got standin.Tally) bool { return got.Sockets == 1 && got.Open == 0 })
	r.SetQuirks(standin.Quirks{})
	r.begin(1)
	r.want("1", 0)
}

func TestANoiseIsNeverSent(t *testing.T) {
	r := newRig(t, standin.Quirks{}, service.Stage{})
	r.session.(model.Listener).Overhear(pcm.NewTape(say(7)))
	r.await("a socket was open", func(got standin.Tally) bool { return got.Open == 1 })
	r.begin(1)
	r.want("1", 0)
	if got := r.Tally(); got.Sockets != 1 || got.Streamed != len(r.sound) {
		t.Errorf("it sent %+v", got)
	}
}

func TestLanguagesAndDoubt(t *testing.T) {
	r := newRig(t, standin.Quirks{Doubt: 0.5}, service.Stage{}, "en", "de")
	r.begin(1)
	streamed, _ := r.finish()(t.Context())
	uploaded, _ := r.session.Transcribe(t.Context(), r.sound)
	streamed.Streamed = !streamed.Streamed
	if want := (model.Transcript{Text: "1", Doubtful: true, Language: "de"}); streamed != want || uploaded != want {
		t.Errorf("got %+v and %+v", streamed, uploaded)
	}
}

func TestFaultsNameTheirCures(t *testing.T) {
	for cure, given := range map[string]struct {
		status   int
		stage    service.Stage
		language string
	}{
		"set OLD to a valid key":   {stage: service.Stage{KeyEnv: "OLD"}, language: "en"},
		"NONE is not set":          {stage: service.Stage{KeyEnv: "NONE"}, language: "en"},
		"add credit":               {status: http.StatusPaymentRequired, language: "en"},
		"set `transcription.model": {stage: service.Stage{Model: "nova-9"}, language: "en"},
		"set `language`":           {language: "cy"},
	} {
		t.Run(cure, func(t *testing.T) {
			r := newRig(t, standin.Quirks{Status: given.status}, given.stage, given.language)
			r.begin(1)
			if _, err := r.finish()(t.Context()); !model.Lasts(err) || !strings.Contains(err.Error(), cure) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"type":"Results","start":1e300,"channel":{"alternatives":[]}}`))
	f.Add([]byte(`{"type":"SpeechStarted","channel":[0,1]}`))
	f.Add([]byte(`{"results":{"channels":[{}]}}`))
	f.Fuzz(func(t *testing.T, message []byte) {
		_, _ = protocol{}.Decode(message)
		if result, err := (protocol{}).DecodeUpload(message); (result == nil) == (err == nil) {
			t.Errorf("got %v and %v", result, err)
		}
	})
}
