package bargein

import "time"

const (
	// TailFrames is how long the gate stays closed after the real end of the sound.
	TailFrames = int64((600*time.Millisecond + frameTime - 1) / frameTime)
	// latestFrames is the longest that the voice may take to reach the microphone.
	latestFrames = int64(3 * time.Second / frameTime)
	// A frame that is arrivalJump times louder than all before it is taken as the voice's arrival. Any earlier sound was
	// motors.
	arrivalJump = 2.5
)

// gate works out when the microphone may hold the robot's voice, from the voice's reports that it started and ended.
//
// Those reports come before the sound. If the sound starts 400 ms after its report, the gate expects it to end 400 ms late
// too.
type gate struct {
	used, speaking, closed bool
	startedAt, endedAt     int64
	// worstLag is the voice's own estimate. soundEnd is when its sound last really ended.
	worstLag, soundEnd int64

	arrived   bool
	arrivedAt int64
	peak      float64
	// unheard is set when the last speech never reached the microphone, as with headphones.
	unheard bool
}

// start measures the lag anew, unless the last speech's sound is still arriving.
func (g *gate) start(frame, worstLag int64) {
	if g.speaking || !g.closed {
		g.startedAt, g.arrived, g.peak = frame, false, 0
	}
	g.used, g.speaking, g.closed, g.worstLag = true, true, true, worstLag
}

func (g *gate) end(frame int64) {
	if g.speaking {
		g.speaking, g.endedAt = false, frame
	}
}

// observe takes the microphone's level, and the level that stands out from the room. With a reference,
// it need not wait for a sound that has not arrived.
func (g *gate) observe(frame int64, level, loud float64, reference bool) {
	if !g.closed {
		return
	}
	if level > loud && frame < g.startedAt+latestFrames {
		if level > g.peak*arrivalJump {
			g.arrived, g.arrivedAt = true, frame
		}
		g.peak = max(g.peak, level)
	}
	if g.speaking {
		g.soundEnd = frame
		return
	}
	// Loud motors can make the voice seem to arrive early. So the lag is never taken as so far under the worst that the
	// tail would not cover the rest, and the room's ringing.
	lag := g.worstLag
	if g.arrived {
		lag = max(g.arrivedAt-g.startedAt, g.worstLag-TailFrames/2)
	}
	g.soundEnd = g.endedAt + lag
	awaited := !reference && !g.arrived && !g.unheard && frame < g.startedAt+latestFrames
	if frame >= g.soundEnd+TailFrames && !awaited {
		g.closed, g.unheard = false, !g.arrived
	}
}
