package core

import (
	"testing"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/base/action"
	"natter/robot/dialog/turn"
	"natter/robot/ears"
	"natter/robot/model"
	"natter/tools/standin/room"
)

func hearBlock(c *Core, hall *room.Room) {
	samples := hall.Hear()
	c.Take(&Input{At: hall.Now(), Samples: samples})
}

// The "t" follows the silence of the "p", and is too faint to count as speech.
func TestAnEarlyStartIsMadeAgainForALastFaintConsonant(t *testing.T) {
	speech := room.Visitor.MustSay(t, "Why do volcanoes erupt?")
	for seed := range 16 {
		hall, err := room.New(room.Options{Seed: uint64(seed), Voice: room.Robot, FanLevel: 250, Reverb: 200 * time.Millisecond, Drive: 1})
		if err != nil {
			t.Fatal(err)
		}
		var sentAt time.Duration
		c := &Core{Ears: ears.New(), Machine: turn.New(turn.Config{Limits: turn.DefaultLimits(), Early: true})}
		c.Decided = func(ears.Event) {}
		c.Apply = func(effect turn.Effect) {
			if _, is := effect.(turn.Transcribe); is {
				sentAt = hall.Now()
			}
		}
		for _, event := range []turn.Event{turn.BodyReady{}, turn.Allowance{Turns: 9, Time: time.Hour}, turn.Wake{}} {
			c.Take(&Input{Event: event})
		}
		for hall.Now() < 2*time.Second {
			hearBlock(c, hall)
		}
		late := append(make([]int16, 32*seed), speech...)
		end := hall.Now() + pcm.Duration(len(late))
		hall.Visit(late, 1800)
		for hall.Now() < end+2*time.Second {
			hearBlock(c, hall)
		}
		if after := sentAt - end; after < -30*time.Millisecond || after > 300*time.Millisecond {
			t.Errorf("seed %d: the last upload began %v after the last sound", seed, after)
		}
	}
}

// A voice far off gives no Onset, so VoiceWhileMoving alone must stop the wheels, whatever else the robot is doing.
func TestAFaintVoiceStopsTheWheelsInEveryState(t *testing.T) {
	speech := room.Visitor.MustSay(t, "Mind where you are going!")
	for state, events := range map[turn.State][]turn.Event{
		turn.Asleep: nil,
		turn.Idle:   {turn.Wake{}},
		turn.Think:  {turn.WakePhrase{Request: "Where are you going?"}},
	} {
		hall, err := room.New(room.Options{Voice: room.Robot, FanLevel: 250, Reverb: 400 * time.Millisecond, Drive: 1})
		if err != nil {
			t.Fatal(err)
		}
		var onset, halted bool
		c := &Core{Ears: ears.New(), Machine: turn.New(turn.Config{Limits: turn.DefaultLimits()})}
		c.Decided = func(ears.Event) { onset = true }
		c.Apply = func(effect turn.Effect) {
			halted = halted || !onset && effect == turn.Effect(turn.Halt{Cause: turn.VoiceHeard})
		}
		give := func(events ...turn.Event) {
			for _, event := range events {
				c.Take(&Input{At: hall.Now(), Event: event})
			}
		}
		listenUntil := func(end time.Duration) {
			for hall.Now() < end {
				onset = false
				hearBlock(c, hall)
			}
		}
		give(turn.BodyReady{}, turn.Allowance{Turns: 9, Time: time.Hour}, turn.Abilities{Abilities: action.Abilities{"drive": nil}})
		give(events...)
		listenUntil(time.Second)
		give(turn.Do{Request: 1, ToolCall: model.ToolCall{Name: "drive", Arguments: `{"linear":0.5,"angular":0,"seconds":9}`}})
		listenUntil(2 * time.Second)
		if halted || c.Machine.State() != state {
			t.Fatalf("before the voice it is in %s, not %s, or has halted (%t)", c.Machine.State(), state, halted)
		}
		hall.Visit(speech, 900)
		listenUntil(3 * time.Second)
		if !halted {
			t.Errorf("in %s, no faint voice stopped the wheels", state)
		}
	}
}
