package ears

import (
	"testing"
	"time"

	"natter/robot/ears/bargein"
)

// The voice reports that it is done while its sound is still on the way.
func TestWithNoReferenceTheRobotNeverHearsItself(t *testing.T) {
	replies := []string{"Yes.", answer, "Nice to meet you, Tom."}
	for seed := range uint64(6) {
		r := newRoom(seed, 24, 200+float64(seed%5)*50)
		level, buffer := 2300+4100*r.random.Float64(), naoBuffer*int(1+seed%2)
		lag, stated := func() float64 { return 0.2 + 0.3*r.random.Float64() }, naoLag
		if seed >= 3 {
			lag, stated = func() float64 { return 0.8 * float64(seed-2) }, 0
		}
		at := 1.0
		for i := range replies {
			at = r.robotSays(at, say(t, robot, replies[(i+int(seed))%len(replies)]), level, lag(), stated) + 2
		}
		wantKinds(t, r.listen(buffer))
		if cause := r.ears.GateCause(); cause != bargein.NoReference {
			t.Errorf("the gate's cause is %q", cause)
		}
	}
}

func TestMotorsDoNotOpenTheGateOnALateVoice(t *testing.T) {
	r := newRoom(4, 12, 300)
	r.add(1.1, r.hiss(2), 1500)
	r.robotSays(1, say(t, robot, answer), 2300, 1.7, 1760*time.Millisecond)
	wantKinds(t, r.listen(naoBuffer))
}

func TestTheGateOpensATailAfterTheRealEnd(t *testing.T) {
	for name, shut := range map[string]func(*Ears){
		"imposed":    func(e *Ears) { e.ForceGate("a test") },
		"overloaded": func(e *Ears) { e.Shed(1) },
	} {
		r := newRoom(8, 13, 300)
		shut(r.ears)
		end := r.robotPlays(1, say(t, robot, answer), 4000, 0.9)
		r.add(4, say(t, person, "No, wait a moment."), 9000)
		r.add(end+0.4, say(t, person, question), 1500)
		var opened int64
		r.ears.Watch = func(frame *Frame) {
			if frame.Gated {
				opened = frame.End
			}
		}
		events := r.listen(frameSize)
		wantBetween(t, name+": the opening", opened, end+0.52, end+0.7)
		wantKinds(t, events, Onset, Utterance)
		wantBetween(t, name+": the start of speech that began in the tail", events[1].Start, end-0.1, end+0.4)
	}
}

func TestPlayedSilenceIsAReferenceUntilTheVoiceEnds(t *testing.T) {
	for want, copied := range map[string]bool{"": true, bargein.NoReference: false} {
		r := newRoom(23, 13, 300)
		r.robotPlays(0.5, say(t, robot, question), 4000, 0.1)
		r.cues = append(r.cues, cue{5, func(e *Ears) { e.VoiceStarted(0) }})
		r.add(5.2, r.hiss(1), 1200)
		if reply := say(t, robot, question); copied {
			r.robotPlays(7.5, reply, 4000, 0.1)
		} else {
			r.robotSays(7.5, reply, 4000, 0.1, 0)
		}
		var cause string
		r.ears.Watch = func(*Frame) { cause = max(cause, r.ears.GateCause()) }
		wantKinds(t, r.listen(frameSize))
		if cause != want {
			t.Errorf("the gate's cause was %q, want %q", cause, want)
		}
	}
}
