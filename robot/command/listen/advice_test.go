package listen

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"natter/robot/audio/pcm"
	"natter/robot/ears"
	"natter/robot/ears/wake"
	"natter/tools/rig/toolbox"
)

func TestAWakeWordThatIsNotHeardIsRemarkedOn(t *testing.T) {
	model, err := wake.Load(toolbox.WakeModel(t, "alexa"))
	if err != nil {
		t.Fatal(err)
	}
	for words, missed := range map[string]bool{"Alexa": false, "Good morning": true} {
		var advice bytes.Buffer
		pause := make([]int16, 2*pcm.Rate)
		listener, mic := ears.New(), stream(slices.Concat(pause, speak(t, "en-gb", words), pause))
		listener.WakeWord = model.NewDetector()
		if err := Run(listener, mic, nil, Advice(&advice, listener, mic, nil)); err != nil || strings.Contains(advice.String(), "not heard") != missed {
			t.Errorf("%q gave %q and %v", words, &advice, err)
		}
	}
}
