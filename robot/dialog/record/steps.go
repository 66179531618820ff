package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/dialog/core"
	"natter/robot/dialog/turn"
	"natter/robot/ears"
	"natter/robot/host/logs"
)

// A recording that exceeds these is damaged.
const (
	maxLength    = 48 * time.Hour
	maxLag       = time.Minute
	maxDecisions = 1000
)

// step is an input, and the decisions that followed from it.
type step struct {
	t         time.Duration
	input     core.Input
	decisions []any
	// truncated says that the recording was cut short here, so decisions may be missing.
	truncated bool
	// voiceHeard holds the starts of the robot's voice that were worked out before the next step.
	voiceHeard []time.Duration

	// A step of sound has count samples, which start at from in its WAV. bytes is the size of the decisions' lines.
	from  int64
	count int
	bytes int
}

// recordingEnd is how a recording ends.
type recordingEnd struct {
	length time.Duration
	// cutShort is why the recording ended before the conversation, if it did.
	cutShort string
	// clock is the last word on when it began.
	clock WallClock
}

const crashCause = "natter was killed, the power was cut or the disk was full"

// walk visits each step, without its sound. A step is valid only during the visit.
func (r *Recording) walk(visit func(*step) error) (recordingEnd, error) {
	return r.steps(false, visit)
}

// skim is a quick walk, for reading what was said. It leaves out most steps of sound, and goes on past a damaged line.
func (r *Recording) skim(visit func(*step) error) (recordingEnd, error) {
	return r.steps(true, visit)
}

func (r *Recording) steps(skim bool, visit func(*step) error) (end recordingEnd, damage error) {
	end.clock = r.WallClock
	lines, err := r.openLines(skim)
	if err != nil {
		return end, err
	}
	defer lines.file.Close()
	lines.readLine() // Read has checked the header.
	var s *step
	for {
		line, err := lines.next()
		var next *step
		last := errors.Is(err, io.EOF) || line["recording"] != nil
		switch {
		case last:
			end.cutShort, err = whyCutShort(line)
			err = cmp.Or(err, end.clock.read(line))
		case err != nil:
			last = lines.err != nil
		case line["clock"] != nil:
			err = end.clock.read(line)
		case line["voice_heard"] != nil && s != nil:
			err = s.addVoiceHeard(line)
		case line["input"] != nil:
			next, err = r.readInput(line, end.length)
		default:
			err = s.addDecision(line, lines.size)
		}
		if err != nil {
			next, damage = nil, cmp.Or(damage, r.damaged(lines, err))
		}
		if damage != nil && !skim {
			return end, damage
		}
		if s != nil && (last || next != nil) {
			s.truncated = end.cutShort != ""
			if err := visit(s); err != nil {
				return end, err
			}
		}
		if last {
			return end, damage
		}
		if next != nil {
			s, end.length = next, next.t
		}
	}
}

func whyCutShort(last object) (cause string, err error) {
	var state string
	err = cmp.Or(last.get("recording", &state), last.get("cause", &cause))
	if state == "complete" {
		return "", err
	}
	return logs.Printable(cmp.Or(cause, crashCause)), err
}

func (r *Recording) readInput(line object, earliest time.Duration) (*step, error) {
	s, name := new(step), ""
	in := &s.input
	if err := cmp.Or(line.get("t", &s.t), line.get("lag", &in.Lag), line.get("input", &name)); err != nil {
		return nil, err
	}
	in.At = r.Origin + s.t
	if s.t < earliest || s.t > maxLength || in.Lag < 0 || in.Lag > maxLag {
		return nil, errors.New("its time is out of order or out of range")
	}
	if track := slices.Index(tracks[:], name); track >= 0 {
		in.Played = track == speaker
		err := cmp.Or(line.get("from", &s.from), line.get("samples", &s.count), line.get("shed", &in.Shed),
			line.get("echo_moved", &in.EchoMoved), line.get("turning", &in.Turning), line.get("button", &in.Button))
		if err == nil && (s.from < 0 || s.count < 0 || s.count > pcm.BlockSize) {
			err = errors.New("its sound is out of range")
		}
		return s, err
	}
	value, err := line.kind("input")
	in.Event, _ = value.(turn.Event)
	if err == nil && in.Event == nil {
		err = fmt.Errorf("%s is not an input", name)
	}
	return s, err
}

func (s *step) addVoiceHeard(line object) error {
	var at time.Duration
	if err := line.get("voice_heard", &at); err != nil || len(s.voiceHeard) == maxDecisions {
		return errors.New("the voice's start is out of range")
	}
	s.voiceHeard = append(s.voiceHeard, at)
	return nil
}

func (s *step) addDecision(line object, size int) error {
	decision, err := line.kind("decision")
	if err != nil {
		return err
	}
	switch decision.(type) {
	case turn.Effect, ears.Event, patience:
	default:
		return fmt.Errorf("%s is not a decision", kindOf(decision))
	}
	if s == nil || len(s.decisions) == maxDecisions || s.bytes > 2*maxLine {
		return errors.New("no input leads to this decision")
	}
	s.decisions, s.bytes = append(s.decisions, decision), s.bytes+size
	return nil
}
