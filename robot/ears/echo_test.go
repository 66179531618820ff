package ears

import (
	"math"
	"slices"
	"testing"

	"natter/robot/audio/pcm"
	"natter/robot/ears/bargein"
	"natter/tools/rig/expect"
)

const objection = "No, I meant the one in Africa."

// interrupted has the robot talk from 1 s to 15 s, after which the trouble may spoil its echo.
func interrupted(t *testing.T, seed uint64, level, lag float64, trouble func([]float64)) *room {
	r := newRoom(seed, 14, 0)
	r.robotPlays(1, slices.Concat(say(t, robot, answer), say(t, robot, question), say(t, robot, answer)), level, lag)
	if trouble != nil {
		trouble(r.sound)
	}
	r.add(0, r.hiss(14), 300)
	r.add(10, say(t, person, objection), 1500)
	return r
}

func TestAQuieterPersonIsHeardOverTheRobot(t *testing.T) {
	const at = 5 * pcm.Rate
	for name, c := range map[string]struct {
		level, lag float64
		trouble    func([]float64)
	}{
		"no delay":      {4000, 0, nil},
		"a long delay":  {4000, 1.5, nil},
		"clipping":      {12000, 0.1, nil},
		"a stall":       {4000, 0.1, func(s []float64) { copy(s[at+naoBuffer:], s[at:]); clear(s[at:][:naoBuffer]) }},
		"a lost buffer": {4000, 0.3, func(s []float64) { copy(s[at:], s[at+naoBuffer:]) }},
		"more volume": {2300, 0.1, func(s []float64) {
			for i := at; i < len(s); i++ {
				s[i] *= 2.5
			}
		}},
		"drift": {4000, 0.1, func(s []float64) {
			for i := range len(s) - 100 {
				whole, part := math.Modf(float64(i) * 1.00012)
				s[i] = s[int(whole)]*(1-part) + s[int(whole)+1]*part
			}
		}},
		"a turning head": {4000, 0.1, func(s []float64) {
			for i := len(s) - 1; i > at; i-- {
				s[i] += 0.4 * s[i-60] * min(float64(i-at)/pcm.Rate, 1)
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := interrupted(t, 9, c.level, c.lag, c.trouble)
			events := r.listen(naoBuffer)
			wantKinds(t, events, BargeIn, Utterance)
			wantBetween(t, "the interruption", events[0].At, 10, 10.5)
			wantBetween(t, "the start", events[1].Start, 9, 9.95)
			if level := pcm.Level(r.utterance); level > 1700 || r.ears.GateCause() != "" {
				t.Errorf("the utterance's level is %.0f, and the gate's cause %q", level, r.ears.GateCause())
			}
		})
	}
}

func TestAnAnswerRightAfterTheRobotIsAPersons(t *testing.T) {
	for _, level := range []float64{0, 2300, 6400} {
		r := newRoom(10, 11, 300)
		start := r.robotPlays(1, say(t, robot, answer), level, 0.2) + 0.15
		r.add(start, say(t, person, "Coffee, please."), 1500)
		heard := utterances(r.listen(naoBuffer))
		if len(heard) != 1 || heard[0].Overlapped || seconds(heard[0].Start) > start {
			t.Errorf("level %v: got %+v for speech at %.2f s", level, heard, start)
		}
	}
}

func TestWithHeadphonesAnyVoiceInterrupts(t *testing.T) {
	for start, latest := range map[float64]float64{1.5: 2.7, 4: 4.3} {
		r := newRoom(11, 8, 100)
		r.robotPlays(1, say(t, robot, answer), 0, 0)
		r.add(start, say(t, person, objection), 1000)
		events := r.listen(frameSize)
		wantKinds(t, events, BargeIn, Utterance)
		wantBetween(t, "the interruption", events[0].At, start, latest)
		wantBetween(t, "the start", events[1].Start, start-0.6, start)
		if events[1].Overlapped {
			t.Error("it was taken for the robot")
		}
	}
}

func TestAVoiceInterruptsAfterHeadphonesGoIn(t *testing.T) {
	r := newRoom(11, 14, 100)
	r.robotPlays(0.5, say(t, robot, question), 4000, 0.1)
	r.robotPlays(5, say(t, robot, answer), 0, 0)
	r.add(8.5, say(t, person, objection), 1000)
	events := r.listen(frameSize)
	wantKinds(t, events, BargeIn, Utterance)
	wantBetween(t, "the interruption", events[0].At, 8.5, 8.8)
}

func TestWithHeadphonesAFirstWordIsHeardOnceItEnds(t *testing.T) {
	for reply, start := range map[string]float64{answer: 1.8, "Is it two or three?": 2.4} {
		r := newRoom(11, 5, 100)
		r.robotPlays(1, say(t, robot, reply), 0, 0)
		r.add(start, say(t, person, "Stop."), 1000)
		if heard := utterances(r.listen(frameSize)); len(heard) != 1 || heard[0].Overlapped || seconds(heard[0].Start) > start {
			t.Errorf("%.12s: got %+v", reply, heard)
		}
	}
}

// A scrap of the robot's voice can seem to be in a person's, who paused it by starting at the same moment.
func TestWithHeadphonesAPersonWhoStartsWithTheRobotIsHeard(t *testing.T) {
	for i, voice := range []string{person, robot, "en-us", "en+m3"} {
		for _, scrap := range []int{1500, 2500, 3500} {
			r := newRoom(uint64(i), 9, 300)
			r.robotPlays(0.5, say(t, robot, question), 0, 0)
			r.robotPlays(5, say(t, robot, "Oh, I know.")[:scrap], 0, 0)
			r.add(4.97, say(t, voice, "And all of my brothers are older."), 2000)
			if heard := utterances(r.listen(frameSize)); len(heard) != 1 {
				t.Errorf("%s, after %d samples: got %+v", voice, scrap, heard)
			}
		}
	}
}

func TestAShortFirstReplysLateEchoIsNotAWord(t *testing.T) {
	for _, reply := range []string{"Yes.", "Rosie.", "Hello there.", "Hi. I am Rosie."} {
		for _, lag := range []float64{0.1, 0.7, 1.2} {
			r := newRoom(16, 6, 300)
			r.robotPlays(1, say(t, robot, reply), 4000, lag)
			if events := r.listen(frameSize); len(events) > 0 {
				t.Errorf("%q, %v s late: got %+v", reply, lag, events)
			}
		}
	}
}

func TestAnEchoThatComesAfterAllIsNotTranscribed(t *testing.T) {
	reply := say(t, robot, "Bees make honey all summer long.")
	for _, lag := range []float64{0.1, 1.3} {
		// It may be cut short by the pause that it causes.
		for _, length := range []int{len(reply), 3000, 5000, 7000} {
			r := newRoom(21, 9, 300)
			r.robotPlays(0.5, say(t, robot, question), 0, 0)
			r.robotPlays(4, reply[:length], 4000, lag)
			r.wantNoUtterance(t, naoBuffer, length, lag)
		}
	}
}

func TestAnEchoThatMovesBetweenRepliesIsNotTranscribed(t *testing.T) {
	for _, lag := range []float64{1.22, 1.4} {
		r := newRoom(22, 9, 300)
		r.robotPlays(0.5, say(t, robot, question), 5000, 1.3)
		r.robotPlays(5, say(t, robot, "Once upon a time."), 5000, lag)
		r.wantNoUtterance(t, naoBuffer, lag)
	}
}

func TestAGapInTheReferenceDoesNotMakeTheRobotAPerson(t *testing.T) {
	r := newRoom(15, 8, 300)
	r.robotPlays(1, say(t, robot, answer), 4000, 0.1)
	wantKinds(t, r.listen(frameSize))
	r.ears.Hear(samplesOf(r.sound[:pcm.Rate]), func(Event) {})
	wantKinds(t, r.listen(frameSize))
}

// A frozen sound server holds up the end of a reply, and its copy too, while what it has already played still echoes.
func TestAReplyThatStallsNearItsEndIsNotTranscribed(t *testing.T) {
	for _, c := range []struct {
		reply     string
		rest, lag float64
		burst     int
	}{
		{"People call me Nat.", 0.3, 0.1, 0}, {"People call me Nat.", 0.4, 0.3, 0}, {"People call me Nat.", 0.9, 1, 0},
		{"It is on the ground floor.", 0.1, 0.3, 0}, {"It is on the ground floor.", 0.08, 0.3, 4 * pcm.Rate},
	} {
		r, reply := newRoom(26, 14, 300), say(t, robot, c.reply)
		cut := len(reply) - int(c.rest*pcm.Rate)
		r.stall = 5*pcm.Rate + cut
		r.thaw, r.burst = r.stall+4*pcm.Rate, c.burst
		r.robotPlays(0.5, say(t, robot, question), 4000, c.lag)
		r.robotPlays(5, reply[:cut], 4000, c.lag)
		// The voice has long since said that it is done.
		reports := r.cues
		r.robotPlays(seconds(int64(r.thaw)), reply[cut:], 4000, c.lag)
		r.cues = reports
		r.wantNoUtterance(t, naoBuffer, c)
	}
}

// A NAO goes on speaking while its bridge is restarted, and the new reference starts too late for the last of that.
func TestTheEndOfAReplyThatOutlivesItsStreamsIsNotTranscribed(t *testing.T) {
	r := newRoom(28, 12, 300)
	r.robotPlays(0.5, say(t, robot, answer)[:3*pcm.Rate], 4000, 0.1)
	r.add(3.5, reverberate(say(t, robot, "Gas.")), 4000)
	r.cues = append(r.cues, cue{3.5, (*Ears).StreamsBroke})
	r.add(6, say(t, person, objection), 2000)
	events := r.listen(frameSize)
	wantKinds(t, events, Onset, Utterance)
	wantBetween(t, "the onset", events[0].At, 6, 6.3)
}

func TestAnEchoTooLateToCancelIsRecognised(t *testing.T) {
	for _, buffer := range []int{frameSize, 2 * naoBuffer} {
		r := newRoom(12, 9, 300)
		r.robotPlays(1, say(t, robot, question), 4000, 3.5)
		if heard := utterances(r.listen(buffer)); len(heard) != 1 || !heard[0].Overlapped {
			t.Errorf("buffers of %d gave %+v", buffer, heard)
		}
	}
}

func TestAnEchoThatCannotBeCancelledClosesTheGate(t *testing.T) {
	r := interrupted(t, 13, 4000, 0.1, func(s []float64) {
		for i := range s {
			s[i] = 0.4*s[i] + math.Abs(s[i])*math.Sin(float64(i)/9)
		}
	})
	events := r.listen(naoBuffer)
	if cause := r.ears.GateCause(); cause != bargein.Failing || len(events) > 0 && seconds(events[len(events)-1].At) > 9 {
		t.Errorf("the gate's cause is %q, after %+v", cause, events)
	}
}

func TestARememberedPathCancelsSooner(t *testing.T) {
	early := func(path []byte) (left float64, learnt []byte) {
		r := newRoom(14, 8, 100)
		r.robotPlays(1, say(t, robot, answer), 5000, 0.1+float64(len(path)%7)/100)
		if path != nil {
			expect.NoError(t, r.ears.RecallEchoPath(path))
		}
		r.ears.Watch = func(frame *Frame) {
			if at := seconds(frame.End); at > 1.6 && at < 2.6 {
				left += frame.Level * frame.Level
			}
		}
		r.listen(frameSize)
		return left, r.ears.EchoPath()
	}
	cold, path := early(nil)
	if warm, _ := early(path); warm > cold/3 {
		t.Errorf("it left %.1f dB less", 10*math.Log10(cold/warm))
	}
}

func TestWithHeadphonesAWordIsHeardDuringAndAfterAShortFirstReply(t *testing.T) {
	// The second voice has the robot's pitch, so its words can seem to be an echo.
	for _, voice := range []string{person, "en+m3"} {
		for _, reply := range []string{"Yes.", "Hello there."} {
			for _, after := range []float64{-0.2, 0.1, 0.6} {
				r := newRoom(11, 5, 200)
				start := r.robotPlays(1, say(t, robot, reply), 0, 0) + after
				r.add(start, say(t, voice, "Blue."), 1500)
				if heard := utterances(r.listen(frameSize)); len(heard) != 1 || seconds(heard[0].Start) > start {
					t.Errorf("%s, %v s after %q: got %+v", voice, after, reply, heard)
				}
			}
		}
	}
}

func TestAPersonWhoHidesTheFirstEchoIsHeard(t *testing.T) {
	for _, reply := range []string{"Yes.", "Hello! I am Rosie. What is your name?"} {
		r := newRoom(11, 6, 200)
		r.robotPlays(1, say(t, robot, reply), 3000, 0.15)
		r.add(1.1, say(t, person, objection), 1500)
		if heard := utterances(r.listen(frameSize)); len(heard) != 1 || seconds(heard[0].Start) > 1.1 {
			t.Errorf("%q: got %+v", reply, heard)
		}
	}
}

func TestARepeatIsApartFromAnEchoThatHasComeButNotFromOneThatStalled(t *testing.T) {
	sentence := say(t, robot, "The cat is on the table.")
	for _, stalled := range []bool{false, true} {
		r := newRoom(23, 12, 0)
		end := r.robotPlays(1, slices.Concat(say(t, robot, question), sentence), 4000, 0.1)
		if stalled {
			clear(r.sound[int(end*pcm.Rate)-len(sentence):])
		}
		r.add(0, r.hiss(12), 300)
		r.add(end+0.9, sentence, 2000)
		if heard := utterances(r.listen(naoBuffer)); len(heard) != 1 || heard[0].Apart == stalled {
			t.Errorf("stalled %v: got %+v", stalled, heard)
		}
	}
}

// A flush takes back sound that the ears were told of, and moves the echo of what follows.
func TestWhatAFlushLeavesIsNotTranscribed(t *testing.T) {
	for name, c := range map[string]struct {
		reply                string
		before, after, heard float64
	}{
		"a little sooner, and cut": {"Once upon a time.", 0.3, 0.2, 0.3},
		"one word, much sooner":    {"Yes.", 1.2, 0.3, 1},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRoom(23, 9, 300)
			r.robotPlays(0.5, say(t, robot, question), 4000, c.before)
			reply := say(t, robot, c.reply)
			r.robotPlays(5.5, reply[:int(c.heard*float64(len(reply)))], 4000, c.after)
			copy(r.played[5.5*pcm.Rate:], reply)
			r.wantNoUtterance(t, naoBuffer)
		})
	}
}

func TestSoundThatNeverCameIsNotTakenForSpeech(t *testing.T) {
	r := newRoom(25, 7, 300)
	r.robotPlays(0.5, say(t, robot, question), 4000, 0.3)
	copy(r.played[5.5*pcm.Rate:], say(t, robot, "Once upon a time.")[:pcm.Rate/4])
	r.ears.Watch = func(f *Frame) {
		if seconds(f.End) > 5 && (f.Level > 2*f.Floor || f.Chance > 0.5) {
			t.Errorf("at %.2f s, the level is %.0f and the chance %.2f", seconds(f.End), f.Level, f.Chance)
		}
	}
	wantKinds(t, r.listen(naoBuffer))
}

func TestOneWordRightAfterAMovedEchoIsHeard(t *testing.T) {
	r := newRoom(24, 10, 300)
	r.robotPlays(0.5, say(t, robot, question), 4000, 0.3)
	start := r.robotPlays(5, say(t, robot, "Would you like some tea?"), 4000, 0.22) + 0.1
	r.add(start, say(t, person, "Yes."), 1500)
	if heard := utterances(r.listen(naoBuffer)); len(heard) != 1 || seconds(heard[0].Start) > start || seconds(heard[0].End) < start+0.3 {
		t.Errorf("got %+v for a word at %.2f s", heard, start)
	}
}
