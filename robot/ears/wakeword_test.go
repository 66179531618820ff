package ears

import (
	"testing"

	"natter/robot/audio/pcm"
)

// lastPause keeps what the ears last told their wake detector.
type lastPause bool

func (l *lastPause) Hear(_ []int16, afterPause bool) bool {
	*l = lastPause(afterPause)
	return false
}

func TestTheWakeDetectorIsToldWhetherItsWordFollowsAPause(t *testing.T) {
	word, talk := say(t, person, "Alexa"), say(t, person, objection)
	for pause, want := range map[float64]lastPause{0.1: false, 2: true} {
		r := newRoom(27, 10, 300)
		end := r.add(r.add(1, talk, 2000)+pause, word, 2000)
		var told lastPause
		r.ears.WakeWord, r.sound = &told, r.sound[:int((end+0.2)*pcm.Rate)]
		if r.listen(frameSize); told != want {
			t.Errorf("after %v s of quiet, afterPause is %v", pause, told)
		}
	}
}
