package cascade

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/model"
	"natter/robot/model/meter"
	"natter/robot/model/retry"
	"natter/robot/model/stream"
)

// maxResultBytes bounds one message from a streaming transcriber.
const maxResultBytes = 64 << 10

// streamingSession is a session whose transcriber hears each utterance while it is being spoken.
type streamingSession struct {
	*session
	*stream.Listener
}

func (s *session) withStreaming() *streamingSession {
	return &streamingSession{s, stream.Listen(s.streamConfig())}
}

func (s *session) streamConfig() stream.Config {
	e := s.cascade.transcription
	return stream.Config{
		Protocol: e.dialect.Streaming, Dial: s.dial, Upload: s.Transcribe,
		Charge: func(sound time.Duration) { e.tab.Add(meter.Use{meter.Minutes: sound.Minutes()}) },
		Lost: func(err error) {
			slog.Warn("uploading speech, as it cannot be streamed", "cause", e.streamFault(err).Cause)
		},
	}
}

func (e *endpoint) streamFault(err error) *model.Fault {
	return e.diagnose(err, retry.NewWatchdog(context.Background(), e.timeout), e.currentKey())
}

// CheckStream tries a socket, with no upload to fall back on.
func (s *streamingSession) CheckStream(ctx context.Context) error {
	if err := stream.Check(ctx, s.streamConfig()); err != nil {
		return s.cascade.transcription.streamFault(err)
	}
	return nil
}

func (s *streamingSession) Close() {
	s.Listener.Close()
	s.session.Close()
}

func (s *session) dial(ctx context.Context) (stream.Socket, error) {
	e := s.cascade.transcription
	key := e.currentKey()
	if fault := e.checkKey(key); fault != nil {
		return nil, fault
	}
	if fault := e.caller.Holdoff.Check(key); fault != nil {
		return nil, fault
	}
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	return e.pool.Socket(ctx, e.streamingURL(s.options.Languages, true), http.Header{"Authorization": {e.authorization(key)}}, maxResultBytes)
}

func (e *endpoint) streamingURL(languages []string, socket bool) *url.URL {
	target, query := *e.base, e.dialect.Streaming.Query(e.model, languages, socket)
	// What the user wrote in the address wins.
	for name, values := range target.Query() {
		query[name] = values
	}
	target.Path, target.RawQuery = target.Path+e.dialect.Streaming.Path(), query.Encode()
	return &target
}

func (e *endpoint) authorization(key string) string {
	if e.dialect.Streaming != nil {
		return e.dialect.Streaming.Authorization(key)
	}
	return "Bearer " + key
}

// uploading is a transcription in a streaming transcriber's own protocol.
type uploading struct{ *transcribing }

func (u uploading) request() (request, error) {
	sound := pcm.EncodeWAV(u.speech)
	return request{address: u.endpoint.streamingURL(u.languages, false).String(), contentType: "audio/wav", body: [][]byte{sound}}, nil
}

func (u uploading) read(response *http.Response, _ *retry.Watchdog) error {
	body, err := readJSONBody(response)
	if err != nil {
		return err
	}
	result, err := u.endpoint.dialect.Streaming.DecodeUpload(body)
	if err != nil {
		return &garbled{err.Error()}
	}
	u.transcript = stream.Join(*result)
	return nil
}
