package loop

import (
	"time"

	"natter/robot/audio/pcm"
	"natter/robot/body"
	"natter/robot/ears"
)

// ownVoice says that the robot's voice is in the room while it is on, and then until quietFrom.
type ownVoice struct {
	on        bool
	quietFrom time.Duration
}

// faceSpeaker gives the body the part of an utterance that can only have been a person.
func (l *Loop) faceSpeaker(event ears.Event) {
	if event.Kind != ears.Utterance || !event.Clear || event.Overlapped || l.ownVoice.on || l.ears.onPhone {
		return
	}
	began := min(pcm.Duration(event.At-event.FirstSound), l.core.Now()-l.ownVoice.quietFrom)
	if ended := pcm.Duration(event.At - event.LastSound); began > ended {
		l.face(began, ended)
	}
}

func (l *Loop) face(began, ended time.Duration) {
	if head, can := l.config.Body.(body.Facer); can {
		head.Face(began, ended)
	}
}

func (l *Loop) headTurning() bool {
	head, can := l.config.Body.(body.Facer)
	return can && head.Turning()
}
