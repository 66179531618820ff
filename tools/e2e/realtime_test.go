package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"natter/robot/audio/pcm"
	"natter/tools/standin/nao"
	"natter/tools/standin/provider"
	"natter/tools/standin/realtime"
	"natter/tools/standin/realtime/transports"
)

// realtimeStandIn speaks in the robot's voice, and hears the words that were last stored.
func (s *session) realtimeStandIn(transport transports.Transport) (transports.StandIn, *atomic.Value) {
	standIn, words := transport.Start(s.T), new(atomic.Value)
	words.Store("")
	// Once made, it is kept. Making it within a reply can take longer than natter waits for one.
	s.voice(longStory)
	standIn.Script().SetTranscriber(func([]int16) string { return words.Load().(string) })
	standIn.Script().SetVoice(s.voice)
	return standIn, words
}

func noted(script *realtime.Script, text string, kinds ...realtime.Kind) bool {
	return slices.ContainsFunc(script.Entries(), func(e realtime.Entry) bool {
		return slices.Contains(kinds, e.Kind) && strings.Contains(e.Text, text)
	})
}

func TestANAOConversesThroughEachTransport(t *testing.T) {
	t.Parallel()
	for _, transport := range transports.All {
		t.Run(transport.Name, func(t *testing.T) {
			v := newBootedVisit(t, provider.Local, nao.Options{})
			standIn, words := v.realtimeStandIn(transport)
			script := standIn.Script()
			calls := []realtime.Call{{Name: "look", Arguments: `{"direction":"left"}`}}
			if transport.Sees {
				calls = append(calls, realtime.Call{Name: "see", Arguments: `{"camera":"front"}`})
			}
			script.On("A story.", realtime.Answer{Words: longStory})
			script.On("Look left.", realtime.Answer{Calls: calls})
			script.On("Again.", realtime.Answer{Words: "No."})
			script.On("", realtime.Answer{Words: "Nice."})
			ask := func(question string) {
				v.awaitSilence()
				words.Store(question)
				// So little is played that its echo may not have been found, and is then awaited for nearly this long.
				gap := make([]int16, pcm.Count(2*time.Second))
				v.play(append(gap, v.speech(question)...))
			}
			command := v.onRobot("", append(standIn.Args, "--allow", "camera", "--log-transcripts")...)
			command.Env = append(command.Env, standIn.Env...)
			v.start(command)
			if up := v.await("voice up"); up.Text("provider") != transport.Provider || up.Text("model") == "" || up.Text("voice") == "default" {
				t.Errorf("it logged %v", up)
			}
			v.awaitActions()
			if open := standIn.Connections(); open > 0 {
				t.Errorf("a sleeping robot has %d connections", open)
			}
			v.wake()

			ask("A story.")
			v.await("state speak")
			v.eventually("the story was heard", func() bool { return len(v.events(nao.SoundStart)) > 0 })
			v.check(v.robot.Touch("FrontTactilTouched"))
			if turn := v.await("turn"); turn.Text("interrupted") != "true" || strings.Contains(turn.Text("robot"), "wood") {
				t.Errorf("it logged %v", turn)
			}
			v.awaitSilence()
			sounds := len(v.events(nao.SoundStart))
			ask("Look left.")
			if turn := v.await("turn"); turn.Text("robot") != "Nice." || turn.Text("tokens_out") == "0" {
				t.Errorf("it logged %v", turn)
			}
			if !noted(script, "", realtime.Truncated, realtime.Deleted) && !noted(script, "heard", realtime.Told) {
				t.Error("the provider was not told of the interruption")
			}
			if actions := v.natter.Log("action"); len(actions) != len(calls) || len(script.Texts(realtime.Result)) != len(calls) ||
				len(script.Texts(realtime.Picture)) != len(calls)-1 || v.state().Angles["HeadYaw"] <= 0 {
				t.Errorf("it did %v, and its head is at %v", actions, v.state().Angles["HeadYaw"])
			}

			v.eventually("the answer was heard", func() bool { return len(v.events(nao.SoundStart)) > sounds })
			standIn.Drop()
			ask("Again.")
			if turn := v.await("turn"); turn.Text("robot") != "No." || !noted(script, "Look left.", realtime.History) && !noted(script, "", realtime.Resumed) {
				t.Errorf("the conversation was lost: %v", turn)
			}
			if environment := v.bridgeEnvironment(); strings.Contains(environment, realtime.Key) || strings.Contains(environment, "AWS_") {
				t.Error("the bridge has a secret")
			}
			v.operate("sleep")
			v.await("conversation ended")
			v.eventually("no connection was left", func() bool { return standIn.Connections() == 0 })
			if log := fmt.Sprint(v.natter.Log("")); strings.Contains(log, realtime.Key) || len(v.natter.Log("turn failed")) > 0 {
				t.Error("the log holds a key or a failure")
			}
		})
	}
}

func (v *visit) bridgeEnvironment() string {
	environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", v.bridge().Pid))
	v.check(err)
	return string(environment)
}
