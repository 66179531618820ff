package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync"
	"time"

	"natter/robot/audio/pcm"
	"natter/tools/standin/provider"
	"natter/tools/standin/room"
)

// Each wait runs from the request's arrival.
const (
	toTranscribe, toFirstToken, toFirstAudio = 300 * time.Millisecond, 300 * time.Millisecond, 200 * time.Millisecond
	perToken                                 = 10 * time.Millisecond
	modelsAlone                              = toTranscribe + toFirstToken + toFirstAudio
)

var token = regexp.MustCompile(` ?\w+|[^\w ]`)

// gateway serves one conversation, at an exact pace.
type gateway struct {
	*httptest.Server
	mutex   sync.Mutex
	remark  *remark
	reply   string
	uploads []string
	// heardOut says that an upload has reached the remark's last word.
	heardOut bool
	// chats is every request for a reply.
	chats []byte
}

func newGateway() *gateway {
	g, routes := &gateway{remark: &remark{}}, http.NewServeMux()
	routes.HandleFunc("POST /v1/audio/transcriptions", g.transcribe)
	routes.HandleFunc("POST /v1/chat/completions", g.chat)
	routes.HandleFunc("POST /v1/audio/speech", speak)
	routes.Handle("/v1/listen", g.deepgram())
	g.Server = httptest.NewServer(routes)
	return g
}

// expect begins a turn.
func (g *gateway) expect(r *remark, reply string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.remark, g.reply, g.uploads, g.heardOut = r, reply, nil, false
}

// turn returns what is being said and answered, and the transcripts so far.
func (g *gateway) turn() (r *remark, reply string, transcripts []string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.remark, g.reply, g.uploads
}

func (g *gateway) missedTheEnd() bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return !g.heardOut
}

// transcribe finds the visitor's sound in the upload, and gives only the words that the upload spans.
func (g *gateway) transcribe(w http.ResponseWriter, request *http.Request) {
	due := time.Now().Add(toTranscribe)
	upload, err := readUpload(request)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r, _, _ := g.turn()
	words, whole := "", false
	if at, found := room.Locate(r.sound, upload); found {
		words, whole = r.between(-at, len(upload)-at), r.upTo(len(upload)-at).words == r.upTo(math.MaxInt).words
	}
	g.mutex.Lock()
	g.uploads, g.heardOut = append(g.uploads, words), g.heardOut || whole
	g.mutex.Unlock()
	time.Sleep(time.Until(due))
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]string{"text": words})
}

// readUpload leaves out the digital silence with which Pipecat pads it.
func readUpload(request *http.Request) ([]int16, error) {
	file, _, err := request.FormFile("file")
	if err != nil {
		return nil, err
	}
	upload, err := room.ReadWAV(file)
	for len(upload) > 0 && upload[len(upload)-1] == 0 {
		upload = upload[:len(upload)-1]
	}
	return upload, err
}

func (g *gateway) chat(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body) // A contestant may hang up on a reply that it no longer wants.
	due := time.Now().Add(toFirstToken)
	_, reply, _ := g.turn()
	g.mutex.Lock()
	g.chats = append(g.chats, body...)
	g.mutex.Unlock()
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(choice string) {
		time.Sleep(time.Until(due))
		fmt.Fprintf(w, `data: {"id":"1","object":"chat.completion.chunk","created":0,"model":"paced","choices":[{"index":0,%s}]}`+"\n\n", choice)
		_ = http.NewResponseController(w).Flush()
		due = due.Add(perToken)
	}
	for _, text := range token.FindAllString(reply, -1) {
		send(fmt.Sprintf(`"delta":{"content":%q}`, text))
	}
	send(`"delta":{},"finish_reason":"stop"`)
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// speak sends all the sound at once, so that nobody's buffering counts against it.
func speak(w http.ResponseWriter, request *http.Request) {
	due := time.Now().Add(toFirstAudio)
	var asked struct {
		Input  string
		Format string `json:"response_format"`
	}
	if err := json.NewDecoder(request.Body).Decode(&asked); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	voice := provider.Babble(asked.Input)
	body := pcm.EncodeWAV(voice)
	if asked.Format == "pcm" {
		// That is played at 24 kHz, which only makes the babble quicker.
		body = pcm.Append(nil, voice)
	}
	time.Sleep(time.Until(due))
	w.Header().Set("Content-Type", "audio/"+asked.Format)
	_, _ = w.Write(body)
}
