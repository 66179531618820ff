package loop

import (
	"slices"
	"testing"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/body"
	"natter/robot/dialog/turn"
	"natter/robot/ears"
)

// head notes when each person began, and its sound is a second late.
type head struct {
	scriptedBody
	began []time.Duration
}

func (*head) Turning() bool { return false }

func (h *head) Face(began, _ time.Duration) { h.began = append(h.began, began) }
func (*head) Lag() time.Duration            { return time.Second }

func TestOnlyAPersonHeardAfterTheRobotsVoiceIsFaced(t *testing.T) {
	pass := func(s *rig, length time.Duration) { s.take(&input{at: s.core.Now() + length, event: turn.Tick{}}) }
	spokeUntil := func(ago time.Duration) func(*rig, *ears.Event) {
		return func(s *rig, _ *ears.Event) { s.apply(turn.Voicing{}); pass(s, ago) }
	}
	for name, c := range map[string]struct {
		change func(*rig, *ears.Event)
		want   []time.Duration
	}{
		"a question":         {func(*rig, *ears.Event) {}, []time.Duration{3 * time.Second}},
		"an interruption":    {spokeUntil(2500 * time.Millisecond), []time.Duration{1500 * time.Millisecond}},
		"within the echo":    {spokeUntil(1200 * time.Millisecond), nil},
		"over the voice":     {func(s *rig, _ *ears.Event) { s.apply(turn.Voicing{On: true}); pass(s, time.Minute) }, nil},
		"noise":              {func(_ *rig, e *ears.Event) { e.Kind = ears.Noise }, nil},
		"doubtful":           {func(_ *rig, e *ears.Event) { e.Clear = false }, nil},
		"perhaps the robot":  {func(_ *rig, e *ears.Event) { e.Overlapped = true }, nil},
		"heard by the phone": {func(s *rig, _ *ears.Event) { s.move(body.OnPhone{Microphone: true}) }, []time.Duration{0}},
	} {
		t.Run(name, func(t *testing.T) {
			robot := new(head)
			s := newRig(t, Config{Body: robot})
			t.Cleanup(s.ears.file.Close)
			pass(s, time.Hour)
			event := ears.Event{Kind: ears.Utterance, Clear: true, LastSound: pcm.Rate * 5 / 2, At: pcm.Rate * 3}
			c.change(s, &event)
			s.core.Decided(event)
			if !slices.Equal(robot.began, c.want) {
				t.Errorf("it faced speech that began %v ago, want %v", robot.began, c.want)
			}
		})
	}
}
