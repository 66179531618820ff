package conformance

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"strconv"
	"strings"
	"testing"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/model"
	"natter/tools/standin/realtime"
)

const (
	capital = "What is the capital of France?"
	myName  = "What is my name?"
)

var introduction = []model.Message{{Role: model.Person, Text: "My name is Rosie."}, {Role: model.Robot, Text: "Nice to meet you."}}

func TestATurnHasWordsSoundAndUsageAndCloseLeavesNothing(t *testing.T) {
	withEach(t, func(c *conversation) {
		c.open()
		if answer := c.turn(capital, "Paris"); !c.isCascade() && answer.Played < 200*time.Millisecond {
			c.Errorf("it has %v of sound", answer.Played)
		}
		// Gemini counts an answer only once it presumes it played, so the next may carry the count.
		if c.Provider == "gemini" && c.usage == (model.Usage{}) {
			c.turn("What is the capital of Italy?", "Rome")
		}
		if c.usage.InputTokens == 0 || c.usage.OutputTokens == 0 {
			c.Errorf("the usage is %+v", c.usage)
		}
		c.session.Close()
		if c.server != nil {
			c.Until("the last connection close", func() bool { return c.server.Connections() == 0 })
			if answers := c.noted("Paris", realtime.Answered); answers != 1 {
				c.Errorf("%d answers were paid for", answers)
			}
		}
	})
}

func TestAHistoryIsKnown(t *testing.T) {
	withEach(t, func(c *conversation) {
		c.prompt.History = introduction
		c.open()
		c.turn(myName, "Rosie")
		if c.server != nil && c.noted("My name is Rosie.", realtime.History) != 1 {
			c.Error("it was not given once")
		}
	})
}

func TestAnInterruptedAnswerEndsAndTheProviderLearnsWhere(t *testing.T) {
	withEach(t, func(c *conversation) {
		const story, played = "Tell me a long story.", 300 * time.Millisecond
		c.On(story, realtime.Answer{Words: "Once upon a time there was", Rest: " a fox.", Gate: make(chan struct{})})
		c.open()
		question := c.hear(story)
		answer, err := c.reply(func(m model.Message) bool { return m.Played > played || c.isCascade() }, question)
		if !errors.Is(err, context.Canceled) && c.server != nil {
			c.Fatalf("got %v", err)
		}
		answer.Text, answer.Played, answer.Interrupted = "Once", min(answer.Played, played), true
		c.remember(question, answer)
		c.turn(capital, "Paris")
		if c.server == nil {
			return
		}
		told := c.noted("Once [interrupted]", realtime.History) + c.noted(`only: "Once"`, realtime.Told)
		for _, text := range c.Texts(realtime.Truncated) {
			// Over WebRTC the server cuts, at what it has sent.
			if kept, _ := strconv.Atoi(text); kept == int(played.Milliseconds()) || c.WebRTC {
				told++
			}
		}
		if told == 0 {
			c.Error("it was not told")
		}
	})
}

func TestAnIgnoredUtteranceGetsNoAnswerAndRunsNoTool(t *testing.T) {
	withEach(t, func(c *conversation) {
		const echo = "Please nod."
		c.On(echo, realtime.Answer{Words: "Yes", Calls: []realtime.Call{{Name: "nod", Arguments: "{}"}}})
		c.prompt.Tools = []model.Tool{nod}
		c.open()
		c.hear(echo)
		if answer := c.turn(capital, "Paris"); len(answer.Uses) > 0 && c.server != nil {
			c.Errorf("it asked for %v", answer.Uses)
		}
	})
}

var (
	nod = model.Tool{Name: "nod", Description: "Nods your head.", Parameters: []byte(`{"type":"object","properties":{}}`)}
	see = model.Tool{Name: "see", Description: "Takes a picture.", Parameters: nod.Parameters, Pictures: true}
)

// act has the model call a tool, and gives it a result.
func (c *conversation) act(tool model.Tool, words string, result model.ToolUse, word string) {
	c.On(words, realtime.Answer{Calls: []realtime.Call{{Name: tool.Name, Arguments: "{}"}}})
	c.On("", realtime.Answer{Words: word})
	question := c.hear(words)
	first := c.answer(question)
	if len(first.Uses) != 1 || first.Uses[0].Name != tool.Name {
		c.Fatalf("it asked for %v", first.Uses)
	}
	first.Uses[0].Result, first.Uses[0].Picture = result.Result, result.Picture
	second := c.answer(question, first)
	c.wantWord(second, word)
	if len(second.Uses) > 0 || c.server != nil && c.noted(result.Result, realtime.Result) != 1 {
		c.Errorf("it asked again for %v, or did not get one result", second.Uses)
	}
	first.Uses[0].Picture = nil
	c.remember(question, first, second)
}

func TestAToolIsCalledOnce(t *testing.T) {
	withEach(t, func(c *conversation) {
		c.prompt.Tools = []model.Tool{nod}
		c.open()
		c.act(nod, "Please nod, and then tell me the result.", model.ToolUse{Result: "refused: the battery is flat"}, "battery")
		c.turn(capital, "Paris")
	})
}

func (c *conversation) redPicture() []byte {
	red, file := image.NewRGBA(image.Rect(0, 0, 64, 48)), new(bytes.Buffer)
	draw.Draw(red, red.Rect, image.NewUniform(color.RGBA{R: 255, A: 255}), image.Point{}, draw.Src)
	c.Must(jpeg.Encode(file, red, nil))
	return file.Bytes()
}

func TestAPictureIsSeenOrNeverAskedFor(t *testing.T) {
	withEach(t, func(c *conversation) {
		c.prompt.Tools = []model.Tool{nod, see}
		c.open()
		if !c.Sees {
			c.needStandIn()
			c.turn(capital, "Paris")
			if c.noted("see", realtime.Tool) > 0 || c.noted("nod", realtime.Tool) == 0 {
				c.Errorf("it was offered %q", c.Texts(realtime.Tool))
			}
			return
		}
		c.act(see, "Take a picture, and tell me its colour.", model.ToolUse{Result: "done: here it is", Picture: c.redPicture()}, "red")
		if pictures := c.noted("", realtime.Picture); c.server != nil && pictures != 1 {
			c.Errorf("it got %d pictures", pictures)
		}
	})
}

func TestAPictureOutlastsItsConnection(t *testing.T) {
	withEach(t, func(c *conversation) {
		c.needStandIn()
		if !c.Sees {
			c.Skip("it takes no pictures")
		}
		c.prompt.Tools = []model.Tool{see}
		c.On("Look.", realtime.Answer{Calls: []realtime.Call{{Name: see.Name, Arguments: "{}"}}})
		c.On("", realtime.Answer{Words: "red"})
		c.open()
		question := c.hear("Look.")
		first := c.answer(question)
		first.Uses[0].Result, first.Uses[0].Picture = "done: here it is", c.redPicture()
		c.server.Drop()
		c.wantWord(c.answer(question, first), "red")
		if c.noted("", realtime.Picture) != 1 {
			c.Error("it answered without the picture")
		}
	})
}

func TestAnAnswerThatIsStoppedBeforeItsFirstWordIsAFault(t *testing.T) {
	withEach(t, func(c *conversation) {
		c.needStandIn()
		c.open()
		for unfinished, cause := range map[realtime.Unfinished]string{realtime.Filtered: "content filter", realtime.CutOff: "before it said anything"} {
			before := c.noted("", realtime.Answered)
			c.On("Tell me.", realtime.Answer{Unfinished: unfinished})
			question, err := c.transcribe("Tell me.")
			if err == nil {
				_, err = c.reply(nil, question)
			}
			if err == nil || model.Lasts(err) || !strings.Contains(err.Error(), cause) || c.noted("", realtime.Answered) != before+1 {
				c.Errorf("%s gave %v, after %d answers", unfinished, err, c.noted("", realtime.Answered)-before)
			}
			c.remember()
		}
		c.turn(capital, "Paris")
	})
}

func TestADropOrAnExpiryLosesNothing(t *testing.T) {
	withEach(t, func(c *conversation) {
		c.needStandIn()
		c.open()
		c.turn("My name is Rosie.", "Hi")
		for _, end := range []func(){c.server.Drop, c.server.Expire} {
			known := func() int { return c.noted("My name is Rosie.", realtime.History) + c.noted("", realtime.Resumed) }
			before := known()
			end()
			// What a lost connection had heard is heard again.
			c.SetTranscriber(func([]int16) string { return myName })
			c.turn(myName, "Rosie")
			if known() == before {
				c.Error("the new connection knows nothing of the old")
			}
		}
	})
}

func TestFatalTroublesNameACureAndAreNotTriedAgainAtOnce(t *testing.T) {
	t.Parallel()
	for _, trouble := range []realtime.Trouble{realtime.BadKey, realtime.NoQuota, realtime.NoSuchModel} {
		t.Run(string(trouble), func(t *testing.T) {
			withEach(t, func(c *conversation) {
				c.needStandIn()
				attempt := func() *model.Fault {
					c.open()
					c.SetTranscriber(func([]int16) string { return capital })
					question, err := c.transcribe(capital)
					if err == nil {
						_, err = c.reply(nil, question)
					}
					fault, _ := errors.AsType[*model.Fault](err)
					if fault == nil || !fault.Fatal || fault.Cure == "" || strings.Contains(fault.Error(), realtime.Key[len(realtime.Key)-6:]) {
						c.Fatalf("got %#v", err)
					}
					return fault
				}
				c.SetTrouble(trouble)
				first := attempt()
				// Were it tried, it would work.
				c.SetTrouble("")
				if second := attempt(); first.Repeated || !second.Repeated {
					c.Errorf("got %#v and %#v", first, second)
				}
			})
		})
	}
}

func TestAnUtteranceIsHeardWhileItIsSpoken(t *testing.T) {
	withEach(t, func(c *conversation) {
		c.needStandIn()
		c.open()
		follower, follows := c.session.(model.Follower)
		if !follows {
			c.Skip("a cascade takes only whole utterances")
		}
		speech, tape := c.Speak("Hello"), new(pcm.Tape)
		c.SetTranscriber(func(heard []int16) string { return strconv.FormatBool(len(heard) > len(speech)*3/4) })
		c.On("true", realtime.Answer{Words: "Hi"})
		tape.Add(speech[:len(speech)/2])
		follower.Overhear(tape)
		c.Until("a connection", func() bool { return c.server.Connections() > 0 })
		tape.Add(speech[len(speech)/2:])
		if whole, err := follower.Finish(speech)(c.Context(), nil); whole.Text != "true" || err != nil {
			c.Errorf("got %v, %v", whole, err)
		}
	})
}
