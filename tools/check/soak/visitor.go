package main

import (
	"fmt"
	"strings"
	"time"

	"natter/robot/audio/pcm"
	"natter/tools/standin/room"
)

const (
	visitorLevel = 1800
	// politePause outlasts a speak gate's tail, which is meant to swallow what comes sooner.
	politePause = 1300 * time.Millisecond
	// A robot that has been idle for ignoredAfter is not going to answer.
	ignoredAfter = 3 * time.Second
	// longestTurn covers the longest reply.
	longestTurn = 150 * time.Second
)

type exchange struct{ question, reply string }

var (
	smallTalk = []exchange{
		{"What is your name?", "People call me Nat."},
		{"Where is the cafe?", "It is on the ground floor."},
		{"How old is this building?", "Nearly two hundred years."},
		{"Do you like music?", "Yes. Drums are my favourite."},
	}
	lectures = []exchange{
		{"Why do volcanoes erupt?", "Deep under the ground, rock melts and gathers gas. The pressure grows for years. " +
			"At last the crust gives way, and it all comes out at once."},
		{"Tell me something about whales.", "The blue whale is the largest animal that has ever lived. Its heart is as big as a small car. " +
			"It feeds on tiny shrimps, and needs four tonnes of them a day. Its song carries across an ocean."},
		{"I would like to know how a steam engine works.", "A fire boils water, and the steam pushes a piston. A rod turns that push into " +
			"the turning of a wheel. Then a valve lets the steam out, and it starts again."},
	}
	// The longest that natter takes, each way.
	epic = exchange{
		"We came here on the early train with my sister and her two children who had never seen the sea before and then we walked " +
			"along the old harbour wall as far as the lighthouse where a kind fisherman showed them how to mend a net while his dog " +
			"slept in the sun and after lunch it began to rain so hard that everybody ran into this museum for shelter and now they " +
			"are tired and would love to hear a story about some animal so do you know one?",
		strings.Repeat("A small red fox lived all alone at the far edge of a very dark and very quiet wood. ", 13) + "The end.",
	}
)

func (t *trial) pick(from []exchange) exchange { return from[t.random.IntN(len(from))] }

// settle waits until the robot has rested, in silence, for a polite pause.
func (t *trial) settle() {
	busy := t.Now()
	t.Expect("the robot fell silent", longestTurn, func() bool {
		if sounds, _ := t.stage.Timeline(); !t.Natter.Resting() {
			busy = t.Now()
		} else if len(sounds) > 0 {
			busy = max(busy, min(sounds[len(sounds)-1].End, t.Now()))
		}
		return t.Now()-busy >= politePause
	})
}

// approach leaves the robot listening.
func (t *trial) approach() {
	if t.status().State == "armed" {
		t.Check(t.wake())
		// In the day, seconds can pass before the log says so, and the robot would seem to ignore the question.
		t.Expect("the robot woke", longestTurn, func() bool { return t.Natter.State() != "armed" })
		t.settle()
	}
}

// say returns when the visitor will have finished.
func (t *trial) say(e exchange) (finished time.Duration) {
	speech := t.Speech(room.Visitor, e.question)
	finished = t.Now() + pcm.Duration(len(speech))
	if t.Err == nil {
		t.vendor.expect(e, speech)
		t.note("visitor: %.60s", e.question)
		t.Check(t.stage.Visit(speech, visitorLevel))
	}
	return finished
}

// sounded returns when the robot first sounded after a moment, and for how long in all.
func (t *trial) sounded(since time.Duration) (first, total time.Duration) {
	sounds, _ := t.stage.Timeline()
	for i := len(sounds) - 1; i >= 0 && sounds[i].Start >= since; i-- {
		first, total = sounds[i].Start, total+sounds[i].End-sounds[i].Start
	}
	return first, total
}

// awaitVoice returns once the robot sounds after a moment, or has shown that it will not.
func (t *trial) awaitVoice(since time.Duration) {
	busy := since
	t.Expect("the robot answered or gave up", longestTurn, func() bool {
		if !t.Natter.Resting() {
			busy = max(busy, t.Now())
		}
		first, _ := t.sounded(since)
		return first > 0 || t.Now()-busy >= ignoredAfter
	})
}

// talk puts a question, and returns when the robot has done whatever it does about it.
func (t *trial) talk(e exchange) (finished time.Duration) {
	t.approach()
	finished = t.say(e)
	t.awaitVoice(finished)
	t.settle()
	return finished
}

// ask wants every word of the question heard, and the whole reply said aloud. It returns how long the
// visitor waited for that, or 0 after a miss.
func (t *trial) ask(e exchange, when string) (waited time.Duration) {
	reply, before := t.Speech(room.Robot, e.reply), len(t.Natter.Log("turn"))
	finished := t.talk(e)
	if t.Err != nil {
		return 0
	}
	t.tally.asked++
	first, total := t.sounded(finished)
	switch turns := t.Natter.Log("turn")[before:]; {
	case len(turns) != 1:
		t.miss("%s, a question led to %d turns", when, len(turns))
	case turns[0].Text("person") != e.question || turns[0].Text("robot") != e.reply:
		t.miss("%s, natter heard %.80q and said %.80q", when, turns[0].Text("person"), turns[0].Text("robot"))
	case total < pcm.Duration(len(reply))*2/3:
		t.miss("%s, a reply of %v sounded for %v", when, pcm.Duration(len(reply)), total)
	default:
		t.tally.answered++
		return first - finished
	}
	return 0
}

// chat is a turn with nothing wrong.
func (t *trial) chat(e exchange) {
	if waited := t.ask(e, "with no fault"); waited > 0 {
		t.tally.read(turnTime, waited.Seconds())
	}
}

func (t *trial) recovered(fault fmt.Stringer, took time.Duration) {
	t.note("recovered in %v", took)
	t.tally.recovery.add(took, fault)
	if took > recoveryLimit {
		t.miss("recovery from %q took %v", fault, took)
	}
}

// leave waits for the end of a conversation.
func (t *trial) leave(limit time.Duration) {
	t.Expect("the conversation ended", limit, func() bool { return t.Natter.State() == "armed" })
	t.settle()
}
