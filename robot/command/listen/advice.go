package listen

import (
	"errors"
	"fmt"
	"io"

	"natter/robot/audio/pcm"
	"natter/robot/ears"
)

// leastShortfall allows for two recorders that were not stopped at quite the same moment.
const leastShortfall = pcm.Rate / 2

// Advice says at the end why a result may not be what was expected. The played sound may be nil.
func Advice(out io.Writer, listener *ears.Ears, mic, played *Input) Watcher {
	var sounded, echoFound, heard, crowded, woke bool
	watcher := Watcher{
		Frame: func(frame *ears.Frame) {
			sounded, woke = sounded || frame.Heard > 0, woke || frame.Wake
			_, found := listener.EchoDelay()
			echoFound, crowded = echoFound || found, crowded || listener.Crowded()
		},
		Decision: func(event ears.Event) { heard = heard || event.Kind == ears.Utterance },
	}
	watcher.Close = func() (err error) {
		say := func(format string, values ...any) {
			_, failed := fmt.Fprintf(out, "natter: "+format+"\n", values...)
			err = errors.Join(err, failed)
		}
		for _, input := range []*Input{mic, played} {
			if input != nil && pcm.CutShort(input.sound) {
				say("%q is cut short: it ends at %.2f s, sooner than its header says. Copy it again", input.name, seconds(input.samples))
			}
		}
		if played != nil && played.ended && mic.samples-played.samples > leastShortfall {
			say("%q ends at %.2f s, and the microphone at %.2f s: the robot was taken to be silent in between",
				played.name, seconds(played.samples), seconds(mic.samples))
		}
		for i, m := range mic.array.Microphones() {
			if m.Dead {
				say("microphone %d %s, so it was left out", i+1, m.Fault())
			} else if m.Clipping {
				say("microphone %d %s: lower its gain", i+1, m.Fault())
			}
		}
		switch {
		case !sounded:
			say("%q holds only silence: check that the microphone was not muted", mic.name)
		case played != nil && !echoFound:
			say("no echo of the played sound was found. Unless the robot was inaudible, " +
				"check that it is the right file, and that its sound comes 0 to 1.6 s before the microphone's")
		case !heard && crowded:
			say("the room is too loud: no voice stood out from the chatter")
		}
		if sounded && listener.WakeWord != nil && !woke {
			say("the wake word was not heard. Leave a second of quiet before and after it, or lower probability_cutoff in its .json file a little")
		}
		return err
	}
	return watcher
}
