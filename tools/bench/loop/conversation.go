package main

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"natter/robot/audio/pcm"
	"natter/tools/rig"
	"natter/tools/standin/provider"
	"natter/tools/standin/room"
)

// raisedCaps leave only the breaker to end a conversation.
const raisedCaps = `[limits]
idle_seconds = 3600
conversation_seconds = 86400
turns = 10000
empty_turns = 100
extra_calls = 10000
daily_turns = 100000
daily_minutes = 1440
daily_dollars = 100000
`

const (
	// step is how much of a simulated room's time passes between looks at natter.
	step = 64 * time.Millisecond
	// A robot that has not begun to answer after answerLimit did not hear.
	answerLimit = 8 * time.Second
	// A visitor's sound may be acted on for this long after its end.
	reactionTime = 700 * time.Millisecond
)

// conversation is one run of natter, with one visitor. Its first error stops it.
type conversation struct {
	*bench
	rig.Run
	name, home  string
	random      *rand.Rand
	provider    *provider.Server
	transcriber room.Transcriber
	stage       rig.Stage
	// state is natter's, for the reader of its log.
	state string

	tally  tally
	visits int
	// interruptions numbers the visits made over the robot's voice, and says if the first word was transcribed.
	interruptions map[int]bool

	// These are shared with the provider, and with the reader of the log.
	visitorSpeaking                  atomic.Bool
	firstWords, falsePauses, replies atomic.Int32
}

// converse gives hold a conversation to start and talk in, and clears up after it.
func (b *bench) converse(ctx context.Context, name string, number uint64, hold func(*conversation) error) (*tally, error) {
	c := &conversation{
		bench: b, Run: rig.Run{Ctx: ctx}, name: name, home: rig.NewHome(), random: rand.New(rand.NewPCG(b.seed, number)),
		provider: provider.New(provider.Local), interruptions: map[int]bool{},
	}
	server := httptest.NewServer(c.provider)
	defer server.Close()
	c.provider.URL = server.URL + provider.Local.BasePath()
	c.provider.SetTranscriber(func(upload []int16) string {
		words := c.transcriber.Transcribe(upload)
		c.firstWords.Add(int32(strings.Count(words, firstWord)))
		return words
	})
	return &c.tally, hold(c)
}

// kept returns the path of a file to leave behind, or "" if none is wanted.
func (c *conversation) kept(suffix string) string {
	if c.keep == "" {
		return ""
	}
	return filepath.Join(c.keep, strings.NewReplacer(" ", "-", ",", "").Replace(c.name)+suffix)
}

// arguments are those that natter needs in any room.
func (c *conversation) arguments() []string {
	return []string{"--provider", "local", "--base-url", c.provider.URL, "--log-transcripts"}
}

func (c *conversation) follow(entry rig.Entry) {
	if entry.Is("state capture") && c.state == "speak" && !c.visitorSpeaking.Load() {
		c.falsePauses.Add(1)
	}
	if entry.Is("state speak") {
		c.replies.Add(1)
	}
	if entry.Is("state") {
		c.state = entry.Text("now")
	}
}

// talk visits an awake natter for a length of the stage's time, and then stops it.
func (c *conversation) talk(on rig.Stage, length time.Duration) error {
	defer func() { _ = c.Natter.Stop() }()
	c.stage, c.Clock = on, on
	c.Await("state idle")
	began := on.Now()
	for c.Err == nil && on.Now() < began+length && c.Natter.State() != "armed" {
		c.exchange()
	}
	c.tally.talk = on.Now() - began
	c.count()
	return errors.Join(c.Err, c.keepLog())
}

// exchange is a question and its answer. Two in three answers are interrupted.
func (c *conversation) exchange() {
	c.Pass(rig.Between(c.random, 500*time.Millisecond, 2*time.Second))
	interrupt, before := c.random.IntN(3) > 0, c.replies.Load()
	if interrupt {
		c.ask(pick(c.random, stories))
	} else {
		c.ask(pick(c.random, slices.Concat(replies, stories)))
	}
	c.tally.questions++
	// On a slow speaker, natter has finished a short reply before any of it is heard.
	if !c.Until(answerLimit, func() bool { return c.replies.Load() > before && c.stage.Audible() }) {
		c.tally.unanswered++
		return
	}
	if interrupt {
		c.Pass(rig.Between(c.random, 300*time.Millisecond, 5*time.Second))
		c.interrupt()
	}
	// The limit ends the wait for a robot that keeps answering itself.
	c.Until(time.Minute, func() bool { return c.Natter.State() == "idle" && !c.stage.Audible() })
}

func (c *conversation) speaking() bool {
	return c.Natter.State() == "speak" && c.stage.Audible()
}

func (c *conversation) interrupt() {
	if !c.Until(answerLimit, c.speaking) {
		return
	}
	number, before := c.visits, c.firstWords.Load()
	c.ask(pick(c.random, replies))
	c.interruptions[number] = c.Until(2*time.Second, func() bool { return c.firstWords.Load() > before })
}

// ask returns once the visitor has finished. Until the next one, whatever natter asks gets this reply.
func (c *conversation) ask(reply string) {
	words, speech, err := c.cast.question(c.random)
	if !c.Check(err) {
		return
	}
	c.transcriber.Note(words, speech)
	c.provider.SetStanding(provider.Chat, provider.Answer{Text: reply, Delay: c.thinking})
	c.visitorSpeaking.Store(true)
	c.visits++
	c.Check(c.stage.Visit(speech, rig.Between(c.random, 900.0, 2800)))
	c.Pass(pcm.Duration(len(speech)) + reactionTime)
	c.visitorSpeaking.Store(false)
}

func (c *conversation) count() {
	t := &c.tally
	t.falsePauses, t.gates, t.breakers = int(c.falsePauses.Load()), len(c.Natter.Log("ears gate")), len(c.Natter.Log("conversation ended"))
	for _, chat := range c.provider.Requests(provider.Chat) {
		if last := len(chat.Messages) - 1; last >= 0 && strings.HasSuffix(chat.Messages[last].Content, room.Garble) {
			t.selfReplies++
		}
	}
	sounds, visits := c.stage.Timeline()
	for number, firstWord := range c.interruptions {
		if number < len(visits) {
			t.noteInterruption(visits[number], firstWord, sounds)
		}
	}
}

func (c *conversation) keepLog() error {
	if c.keep == "" {
		return nil
	}
	var lines []byte
	for _, entry := range c.Natter.Log("") {
		line, _ := json.Marshal(entry)
		lines = append(append(lines, line...), '\n')
	}
	return os.WriteFile(c.kept(".log"), lines, 0o644)
}
