package ears

import (
	"time"

	"natter/robot/ears/speech"
)

const (
	// Motors mask speech, and a stop is cheap. So the evidence of a voice is a weighted sum of the networks'
	// chance, Silero's, and the harmonics that the motors lack.
	anyoneWeight, sileroWeight, harmonicsWeight = 0.7, 0.3, 3
	// The wheels stop once its mean, in which each new frame has newShare, is over startling.
	newShare, stopEvidence = 0.6, 0.76
)

// SetWheels says whether the wheels turn, and how long they have kept their speed. The networks then know that
// a new sound is likely to be the motors.
func (e *Ears) SetWheels(steady time.Duration, turning bool) {
	e.wheels = speech.Wheels{Turning: turning, Steady: steady}
}

// SetTurning says whether the head is turning.
func (e *Ears) SetTurning(turning bool) {
	if turning != e.neck.Turning {
		e.neck = speech.Wheels{Turning: turning}
	}
}

// motors gives the neck to the networks as they know wheels, since its whine can start like a word.
func (e *Ears) motors() speech.Wheels {
	if e.wheels.Turning || !e.neck.Turning {
		return e.wheels
	}
	e.neck.Steady += frameTime
	return e.neck
}

// VoiceWhileMoving reports whether the wheels turn, and the newest frames may hold anybody's voice.
func (e *Ears) VoiceWhileMoving() bool {
	return e.wheels.Turning && e.voiceEvidence > stopEvidence
}

func (e *Ears) noteVoiceEvidence(chances speech.Chances) {
	if !e.wheels.Turning {
		e.voiceEvidence = 0
		return
	}
	// A gliding whine has new harmonics too, so they count only as far as the networks suspect a voice.
	harmonics := min(chances.Harmonics, chances.Anyone)
	evidence := anyoneWeight*chances.Anyone + sileroWeight*chances.Silero + harmonicsWeight*harmonics
	e.voiceEvidence += newShare * (evidence - e.voiceEvidence)
}
