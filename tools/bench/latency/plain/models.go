package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"

	"natter/robot/audio/pcm"
)

// models is a server's base URL.
type models string

func (m models) post(ctx context.Context, path, kind string, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, string(m)+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", kind)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("%s: %s", path, response.Status)
	}
	return response.Body, nil
}

func (m models) postJSON(ctx context.Context, path string, fields map[string]any) (io.ReadCloser, error) {
	body, _ := json.Marshal(fields)
	return m.post(ctx, path, "application/json", bytes.NewReader(body))
}

func (m models) transcribe(ctx context.Context, sound []int16) (string, error) {
	var upload bytes.Buffer
	form := multipart.NewWriter(&upload)
	file, _ := form.CreateFormFile("file", "turn.wav")
	_, _ = file.Write(pcm.EncodeWAV(sound))
	form.Close()
	answer, err := m.post(ctx, "/audio/transcriptions", form.FormDataContentType(), &upload)
	if err != nil {
		return "", err
	}
	defer answer.Close()
	var transcript struct{ Text string }
	err = json.NewDecoder(answer).Decode(&transcript)
	return transcript.Text, err
}

// reply gives each sentence as soon as its last mark has streamed in.
func (m models) reply(ctx context.Context, words string, say func(string) error) error {
	stream, err := m.postJSON(ctx, "/chat/completions", map[string]any{
		"stream": true, "messages": []map[string]string{{"role": "user", "content": words}},
	})
	if err != nil {
		return err
	}
	defer stream.Close()
	lines, sentence := bufio.NewScanner(stream), ""
	for lines.Scan() {
		var chunk struct {
			Choices []struct{ Delta struct{ Content string } }
		}
		if json.Unmarshal(bytes.TrimPrefix(lines.Bytes(), []byte("data:")), &chunk) != nil || len(chunk.Choices) == 0 {
			continue
		}
		sentence += chunk.Choices[0].Delta.Content
		if strings.ContainsAny(sentence, ".?!") {
			if err := say(strings.TrimSpace(sentence)); err != nil {
				return err
			}
			sentence = ""
		}
	}
	return lines.Err()
}
