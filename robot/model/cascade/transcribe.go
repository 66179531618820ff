package cascade

import (
	"bytes"
	"context"
	"encoding/json"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"slices"
	"strings"

	"natter/robot/audio/pcm"
	"natter/robot/model"
	"natter/robot/model/retry"
	"natter/robot/model/wire"
	"natter/robot/text"
)

// scores are the worst that a transcript may have and still be trusted.
type scores struct{ logProbability, noSpeech float64 }

// usualScores and maxCompressionRatio are Whisper's own thresholds. A sneeze passes them, and the ears too, and
// comes out as "Bye." or "Thank you.". Said clearly, those words score far better, so they must meet courtesyScores.
var usualScores, courtesyScores = scores{-1, 0.6}, scores{-0.6, 0.05}

const maxCompressionRatio = 2.4

// Transcribe returns the words in an utterance.
func (s *session) Transcribe(ctx context.Context, speech []int16) (model.Transcript, error) {
	if len(speech) == 0 {
		return model.Transcript{}, ctx.Err()
	}
	x := &transcribing{endpoint: s.cascade.transcription, languages: s.options.Languages, speech: speech}
	var call exchange = x
	if x.endpoint.dialect.Streaming != nil {
		call = uploading{x}
	}
	err := x.endpoint.call(ctx, call)
	return x.transcript, err
}

type transcribing struct {
	endpoint   *endpoint
	languages  []string
	speech     []int16
	transcript model.Transcript
}

// fields returns the form's text, asking for scores in whichever way the model gives them.
func (t *transcribing) fields() (fields [][2]string, optional []string) {
	e := t.endpoint
	format := "json"
	// A local server that needs no model's name is nearly always Whisper.
	whisper := e.model == "" || strings.Contains(strings.ToLower(e.model), "whisper")
	if e.dialect.BareTranscripts {
		format = ""
	} else if whisper && e.takes("response_format") {
		format, optional = "verbose_json", append(optional, "response_format")
	}
	if strings.HasPrefix(e.model, "gpt-") && e.takes("include") {
		fields, optional = append(fields, [2]string{"include[]", "logprobs"}), append(optional, "include")
	}
	// Other models take one language or none, and with none they tell it from the sound.
	if strings.HasPrefix(e.model, "gpt-transcribe") && len(t.languages) > 0 && e.takes("languages") {
		optional = append(optional, "languages")
		for _, code := range t.languages {
			fields = append(fields, [2]string{"languages[]", code})
		}
	} else if len(t.languages) == 1 {
		fields = append(fields, [2]string{"language", t.languages[0]})
	}
	return append(fields, [2]string{"model", e.model}, [2]string{"response_format", format}), optional
}

func (t *transcribing) request() (request, error) {
	// Writes to a bytes.Buffer cannot fail.
	var written bytes.Buffer
	form := multipart.NewWriter(&written)
	fields, optional := t.fields()
	for _, field := range fields {
		if field[1] != "" {
			_ = form.WriteField(field[0], field[1])
		}
	}
	_, _ = form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition("file", "speech.wav")},
		"Content-Type":        {"audio/wav"},
	})
	soundAt := written.Len()
	_ = form.Close()
	body := [][]byte{written.Bytes()[:soundAt], pcm.EncodeWAV(t.speech), written.Bytes()[soundAt:]}
	return request{contentType: form.FormDataContentType(), body: body, optional: optional}, nil
}

func (t *transcribing) read(response *http.Response, _ *retry.Watchdog) error {
	body, err := readJSONBody(response)
	if err != nil {
		return err
	}
	var answer transcriptionAnswer
	err = json.Unmarshal(body, &answer)
	if present(answer.Error) {
		return wire.ParseRefusal(answer.Error)
	}
	if err != nil || answer.Text == nil {
		return &garbled{"it is not a transcript in JSON, but " + mediaType(response)}
	}
	words := []rune(text.Transcribed(*answer.Text))
	kept, worst := string(words[:min(len(words), maxTranscriptRunes)]), usualScores
	if slices.ContainsFunc(t.languages, func(code string) bool { return text.Language{Code: code}.Invented(kept, false) }) {
		worst = courtesyScores
	}
	t.transcript = model.Transcript{Text: kept, Doubtful: answer.doubtful(worst) || len(words) > maxTranscriptRunes, Language: answer.Code()}
	return nil
}

type transcriptionAnswer struct {
	Text     *string
	Segments []struct {
		NoSpeech         float64 `json:"no_speech_prob"`
		LogProbability   float64 `json:"avg_logprob"`
		CompressionRatio float64 `json:"compression_ratio"`
	}
	Logprobs []struct{ Logprob float64 }
	Error    json.RawMessage
	wire.HeardAs
}

// doubtful needs every segment to be poor: real speech is often followed by a poor one for silence.
func (a *transcriptionAnswer) doubtful(worst scores) bool {
	for _, s := range a.Segments {
		if s.NoSpeech <= worst.noSpeech && s.LogProbability >= worst.logProbability && s.CompressionRatio <= maxCompressionRatio {
			return false
		}
	}
	var sum float64
	for _, token := range a.Logprobs {
		sum += token.Logprob
	}
	return len(a.Segments) > 0 || sum < worst.logProbability*float64(len(a.Logprobs))
}
