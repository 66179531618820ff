package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"

	"natter/robot/audio/pcm"
	"natter/robot/host/store"
	"natter/tools/rig"
	"natter/tools/rig/toolbox"
	"natter/tools/standin/room"
)

// realModels are the Whisper and Piper of tools/gateway. They work before anything is timed, and their answers
// are kept beside the tools, so that a second run does not start them.
type realModels struct {
	ctx  context.Context
	url  string
	stop func()
}

func (m *realModels) say(voice, words string) ([]int16, error) {
	body, _ := json.Marshal(map[string]string{"voice": voice, "input": words})
	file, err := m.ask(body, "/audio/speech", "application/json", body)
	if err != nil {
		return nil, err
	}
	return room.Decode(file)
}

// transcribe keeps its answer under the speech that the sound was made from.
func (m *realModels) transcribe(speech, sound []int16) (string, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	_ = form.WriteField("language", "en")
	file, _ := form.CreateFormFile("file", "speech.wav")
	_, _ = file.Write(pcm.EncodeWAV(sound))
	form.Close()
	answer, err := m.ask(pcm.Append(nil, speech), "/audio/transcriptions", form.FormDataContentType(), body.Bytes())
	if err != nil {
		return "", err
	}
	var transcript struct{ Text string }
	err = json.Unmarshal(answer, &transcript)
	return transcript.Text, err
}

func (m *realModels) ask(key []byte, path, kind string, body []byte) ([]byte, error) {
	whisper, err := toolbox.Program("whisper", "whisper-server")
	if err != nil {
		return nil, errors.New("the speech models are missing: run `tools/setup gateway`")
	}
	kept := filepath.Join(whisper, "../../../latency", fmt.Sprintf("%x", sha256.Sum256(key)))
	if answer, err := os.ReadFile(kept); err == nil {
		return answer, nil
	}
	if err := errors.Join(m.ctx.Err(), m.start(), os.MkdirAll(filepath.Dir(kept), 0o755)); err != nil {
		return nil, err
	}
	response, err := http.Post(m.url+path, kind, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", path, answer)
	}
	return answer, store.Replace(kept, bytes.NewReader(answer), 0o644)
}

func (m *realModels) start() error {
	if m.url != "" {
		return nil
	}
	fmt.Fprintln(os.Stderr, "latency: Whisper and Piper are preparing the speech, which only a first run needs")
	url, stop, err := rig.StartGateway(m.ctx)
	if err == nil {
		m.url, m.stop = url, stop
	}
	return err
}
