package cascade

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/model"
	"natter/robot/model/retry"
	"natter/tools/standin/provider"
)

func events(deltas ...string) provider.Answer {
	var events string
	for _, delta := range deltas {
		events += `data: {"choices":[{"delta":` + delta + "}]}\n\n"
	}
	return raw(200, "text/event-stream", events+stop)
}

func withResults(calls []model.ToolCall) model.Prompt {
	var uses []model.ToolUse
	for _, call := range calls {
		uses = append(uses, model.ToolUse{ToolCall: call, Result: model.Done})
	}
	return offering(uses...)
}

func TestSignedCallsGoBackWithTheirSignatures(t *testing.T) {
	for _, signing := range []provider.Signing{provider.LikeGemini, provider.LikeOpenRouter} {
		for _, id := range []string{"a", "tool/with an odd+id"} {
			withRig(t, id, provider.OpenAI, nil, func(r *rig) {
				r.server.SetSigning(signing)
				r.server.Queue(provider.Chat, provider.Answer{Calls: []provider.Call{{ID: id, Name: "drive", Arguments: forward}, {Name: "see"}}})
				r.server.QueueReplies("There.", "Again.", "Elsewhere.")
				prompt := withResults(r.wantActs(offering(), "", "drive"+forward, "see{}"))
				r.wantActs(prompt, "There.")
				prompt.History = append(prompt.History, model.Message{Role: model.Robot, Text: "There."}, model.Message{Role: model.Person, Text: "More."})
				r.wantActs(prompt, "Again.")
				r.wantRequests(provider.Chat, 3)

				// Another provider's calls have no signature, and go as words.
				r.wantActs(offering(used("other", "see", "{}", model.Done)), "Elsewhere.")
				r.wantRequests(provider.Chat, 5)
			})
		}
	}
}

func TestFieldsThatNatterDoesNotKnowGoBackToo(t *testing.T) {
	withRig(t, "", provider.Local, nil, func(r *rig) {
		r.server.Queue(provider.Chat, events(`{"reasoning_content":"I "}`, `{"reasoning_content":"will."}`,
			`{"tool_calls":[{"id":"a","function":{"name":"see","seal":1}}]}`, `{"tool_calls":[{"late":{"big":12345678901234567890},"none":null}]}`))
		prompt := withResults(r.wantActs(offering(), "", "see{}"))
		sent, _ := json.Marshal(chatMessages(prompt, nil, &r.session.(*session).extras)[2])
		want := `{"content":null,"reasoning_content":"I will.","role":"assistant","tool_calls":[` +
			`{"function":{"arguments":"{}","name":"see","seal":1},"id":"a","late":{"big":12345678901234567890},"type":"function"}]}`
		if string(sent) != want {
			r.Fatalf("sent %s", sent)
		}
	})
}

func TestOldExtrasMakeWay(t *testing.T) {
	var store extrasStore
	for i := range 100 {
		store.put(fmt.Sprint(i), extras{bytes: maxExtraBytes / 2})
	}
	if len(store.byID) != 4 || store.get("99").bytes == 0 {
		t.Fatalf("it holds %v", store.order)
	}
}

func TestContentMayBeAListOfParts(t *testing.T) {
	for _, parts := range []string{
		`[{"type":"thinking","thinking":[{"type":"text","text":"Hmm"}]},{"type":"text","text":"H"},{"type":"text","text":"i"}]`,
		`[{"type":"reasoning","text":"Hmm"},{"text":"Hmm","thought":true},{"type":"reference","reference_ids":[1]},"Hi",null]`,
		`{"type":"output_text","text":"Hi"}`, `[{"type":"refusal","refusal":"Hi"}]`,
	} {
		withRig(t, "", provider.Local, nil, func(r *rig) {
			r.server.Queue(provider.Chat, events(`{"content":[]}`, `{"content":`+parts+`}`), raw(200, "application/json", `{"choices":[{"message":{"content":`+parts+`}}]}`))
			r.wantReply("Hi")
			r.wantReply("Hi")
		})
	}
}

func TestALocalServerMayRefuseToSkipReasoning(t *testing.T) {
	for message, status := range map[string]int{`invalid think value: "none"`: 400, `"x" does not support thinking`: 400, "Unexpected reasoning effort none": 500} {
		withRig(t, message, provider.Local, nil, func(r *rig) {
			r.server.Refuse("reasoning_effort", &provider.Error{Status: status, Message: message})
			r.server.QueueReplies("Hi", "Hi")
			r.wantReply("Hi")
			r.wantReply("Hi")
			r.wantRequests(provider.Chat, 3)
		})
	}
}

func TestOutputThatTheServerCannotParseIsAskedForAgain(t *testing.T) {
	withRig(t, "", provider.Groq, nil, func(r *rig) {
		r.server.Queue(provider.Chat, provider.Answer{Error: provider.OutputParseFailed}, provider.Answer{LateError: provider.OutputParseFailed}, provider.Answer{Text: "Hi"})
		r.wantReply("Hi")
	})
}

func TestAVoicesUsedUpAllowanceLasts(t *testing.T) {
	for message, requests := range map[string]int{"Rate limit reached on tokens per day (TPD). Please try again in 9m38.016s.": 1, "Slow down.": 2 * retry.MaxAttempts} {
		withRig(t, message, provider.Groq, nil, func(r *rig) {
			r.server.SetStanding(provider.Speech, provider.Answer{Error: &provider.Error{Status: 429, Message: message}})
			for range 2 {
				if fault := r.wantFault(r.use(provider.Speech), false, "rate limit", "espeak-ng"); !fault.Busy {
					r.Fatalf("%v is not Busy", fault)
				}
			}
			r.wantRequests(provider.Speech, requests)
		})
	}
}

func TestAKeyNeverGoesToAnotherVendor(t *testing.T) {
	const google = "generativelanguage.googleapis.com/v1beta/openai"
	for _, c := range []struct {
		provider, address, key string
		refused                bool
	}{
		{"groq", google, "gsk_1", true}, {"groq", google, "", true}, {"groq", "OpenRouter.ai./api/v1", "k", true},
		{"groq", "api.mistral.ai:443", "k", true}, {"openai", google, "gsk_1", true}, {"openai", google, "sk-proj-1", true},
		{"openai", google, "AQ.1", false}, {"openai", "api.deepseek.com", "sk-1", false}, {"groq", "proxy.example.com", "gsk_1", false},
		{"groq", "box.ai", "gsk_1", false}, {"groq", "", "sk-or-1", false}, {"local", google, "gsk_1", false},
	} {
		_, err := New(Config{Chat: Stage{Provider: c.provider, BaseURL: c.address}, Key: func(string) string { return c.key }})
		if (err != nil) != c.refused {
			t.Errorf("%+v gave %v", c, err)
		}
	}
	for _, address := range []string{"", "proxy.example.com/openai/v1"} {
		withRig(t, "a misplaced key", provider.Groq, func(c *Config) { c.Chat.BaseURL = address }, func(r *rig) {
			r.key = "sk-ant-1"
			r.wantFault(r.use(provider.Chat), true, "rename it to ANTHROPIC_API_KEY")
			r.wantRequests(provider.Chat, 0)
		})
	}
	withRig(t, "a changed key", provider.OpenAI, func(c *Config) { c.Chat.BaseURL = google }, func(r *rig) {
		r.key = "gsk_1"
		r.wantFault(r.use(provider.Chat), true, "is Google's, but OPENAI_API_KEY is for Groq")
	})
}

func TestSeveralWAVsAreAllPlayed(t *testing.T) {
	first := pcm.EncodeWAV(utterance[:1000])
	second := pcm.EncodeWAV(utterance[1000:])
	withEachDialect(t, func(r *rig) {
		r.server.Queue(provider.Speech, raw(200, "application/octet-stream", string(first)+string(second)))
		if got, err := r.speak("Hello."); err != nil || !slices.Equal(got, utterance) {
			r.Fatalf("got %d samples, %v", len(got), err)
		}
	})
}

func TestASignInPageIsNamed(t *testing.T) {
	for name, answer := range map[string]provider.Answer{
		"page":       raw(200, "text/html; charset=utf-8", "Welcome"),
		"unlabelled": raw(200, "application/octet-stream", "\n<!DOCTYPE html><title>Sign in</title>"),
		"511":        raw(511, "text/plain", "Sign in"),
		"redirect":   {Handler: http.RedirectHandler("http://portal.test/login?then=/v1/chat/completions", http.StatusFound).ServeHTTP},
	} {
		withRig(t, name, provider.OpenAI, nil, func(r *rig) {
			for _, endpoint := range endpoints {
				r.server.SetStanding(endpoint, answer)
				r.wantFault(r.use(endpoint), false, "captive portal")
				r.wantRequests(endpoint, 1)
			}
		})
	}
}

func TestAQuotationStaysOutOfAFault(t *testing.T) {
	withEachDialect(t, func(r *rig) {
		for _, endpoint := range endpoints {
			for _, answer := range []provider.Answer{
				{Error: &provider.Error{Status: 500, Message: "Failed to parse input at pos 3: Anna"}},
				{LateError: &provider.Error{Message: `Invalid text "Anna"`}}, raw(400, "text/plain", "Anna"),
				raw(422, "application/json", `{"detail":[{"loc":["body","input"],"msg":"Value error, Anna"}]}`),
				raw(400, "application/json", `{"error":{"failed_generation":"Anna"}}`),
			} {
				r.server.SetStanding(endpoint, answer)
				if fault := r.wantFault(r.use(endpoint), false); strings.Contains(fault.Error(), "Anna") || !strings.Contains(fault.Withheld, "Anna") {
					r.Fatalf("got %#v", fault)
				}
			}
		}
	})
}

// drip sends a start, and then a piece every tenth of a second for ever.
func drip(contentType, start, piece string) provider.Answer {
	return provider.Answer{Handler: func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		for _, _ = io.WriteString(w, start); ; _, _ = io.WriteString(w, piece) {
			_ = http.NewResponseController(w).Flush()
			select {
			case <-time.After(100 * time.Millisecond):
			case <-r.Context().Done():
				return
			}
		}
	}}
}

func TestWhatNobodyHearsEarnsNoTime(t *testing.T) {
	const timeout = 3 * time.Second
	within := func(name string, endpoint provider.Endpoint, answer provider.Answer) {
		withRig(t, name, provider.Local, func(c *Config) { c.Timeout = timeout }, func(r *rig) {
			r.server.Queue(endpoint, answer)
			start := time.Now()
			if fault := r.wantFault(r.use(endpoint), false, "`timeout`"); time.Since(start) > timeout*5/4 {
				r.Fatalf("%v came after %v", fault, time.Since(start))
			}
		})
	}
	event := func(content string) string {
		return fmt.Sprintf("data: {\"choices\":[{\"delta\":{\"content\":%q}}]}\n\n", content)
	}
	for start, piece := range map[string]string{
		"<think>": "Well, well. ", "[THINK]": "hm ", "": "\n", " ": " ", "Hello. <think>": "hm ", "Hello": "\n", "```\n": "code\n", ".": ".", "😀": "😀", "*": "-",
	} {
		within(start+piece, provider.Chat, drip("text/event-stream", event(start), event(piece)))
	}
	header := pcm.EncodeWAV(nil)
	within("bytes", provider.Speech, drip("audio/wav", string(header), "x"))
	within("samples", provider.Speech, drip("audio/wav", string(header), strings.Repeat("xx", 50)))
	within("silence", provider.Speech, drip("audio/wav", string(header), strings.Repeat("\x00\x00", pcm.Rate/10)))
	within("spaces", provider.Transcription, drip("application/json", "", " "))
}

func TestSlowWordsAndSlowSpeechAreWaitedFor(t *testing.T) {
	withRig(t, "", provider.Local, func(c *Config) { c.Timeout = 3 * time.Second }, func(r *rig) {
		long := strings.Repeat("on and ", 20) + "on."
		r.server.Queue(provider.Chat, provider.Answer{Text: long, Gap: 800 * time.Millisecond})
		r.wantReply(long)
		r.server.SetVoice(func(string) []int16 { return slices.Repeat([]int16{3000}, 20*pcm.Rate) })
		r.server.Queue(provider.Speech, provider.Answer{Gap: 180 * time.Millisecond})
		if _, err := r.speak(long); err != nil {
			r.Fatal(err)
		}
	})
}
