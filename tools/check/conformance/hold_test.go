package conformance

import (
	"slices"
	"testing"

	"natter/robot/audio/pcm"
	"natter/robot/model"
	"natter/tools/standin/provider"
	"natter/tools/standin/realtime"
)

func TestAHeldProviderOnlyTranscribesAndThenLearnsWhatItMissed(t *testing.T) {
	withEach(t, func(c *conversation) {
		c.open()
		c.turn("Say the word apple.", "apple")
		c.prompt.Held = true
		c.remember()
		c.On("", realtime.Answer{Words: "OK"})
		nod := model.ToolUse{ToolCall: model.ToolCall{ID: "operator_1", Name: "gesture", Arguments: `{"name":"nod"}`}, Result: model.Done}
		c.remember(c.hear("What is your favourite colour?"), model.Message{Role: model.Robot, Uses: []model.ToolUse{nod}})
		c.remember(model.Message{Role: model.Robot, Text: "It is purple."})
		c.remember(c.hear("Mine too."), model.Message{Role: model.Robot, Text: "Good."})
		if c.Provider == "openai-realtime" && c.noted("OK", realtime.Answered) > 0 || !c.isCascade() && c.noted("", realtime.Connected) > 2 {
			c.Errorf("during the hold, the provider understood %q", c.Entries())
		}
		c.prompt.Held = false
		c.remember()
		c.turn("Which colour did you name?", "purple")
		if c.server != nil && !c.isCascade() && !slices.ContainsFunc(c.Texts(realtime.History), isNodAndLine) {
			c.Errorf("the history was %q", c.Texts(realtime.History))
		}
	})
}

func isNodAndLine(said string) bool {
	return said == `robot: [action gesture {"name":"nod"}: done] It is purple.`
}

func TestAHoldOrAReleaseLosesNoUtteranceThatIsUnderWay(t *testing.T) {
	withEach(t, func(c *conversation) {
		c.needStandIn()
		c.open()
		listener, listens := c.session.(model.Listener)
		if !listens {
			c.Skip("it is given each utterance whole")
		}
		c.On("", realtime.Answer{Words: "OK"})
		c.SetTranscriber(func([]int16) string { return "Hello." })
		for _, held := range []bool{true, false} {
			speech, tape := provider.Babble("Hello"), new(pcm.Tape)
			tape.Add(speech[:len(speech)/2])
			listener.Overhear(tape)
			c.prompt.Held = held
			c.remember()
			tape.Add(speech[len(speech)/2:])
			if heard, err := listener.Finish(speech)(c.Context(), nil); err != nil || heard.Text != "Hello." {
				c.Errorf("with held %v, it heard %q: %v", held, heard.Text, err)
			}
		}
	})
}
