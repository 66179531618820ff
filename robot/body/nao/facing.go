package nao

import (
	"time"

	"natter/proto"
	"natter/robot/host/health"
)

// Face implements body.Facer.
func (r *robot) Face(began, ended time.Duration) {
	r.post(func(s *sound) { s.link.send(proto.Face{Began: began.Seconds(), Ended: ended.Seconds()}) })
}

// Turning implements body.Facer.
func (r *robot) Turning() bool {
	until := r.turningUntil.Load()
	return until != nil && time.Now().Before(*until)
}

// noteFacing tells the doctor what turns the head to a speaker.
func noteFacing(notes health.Notes, turner string) {
	switch turner {
	case "natter":
		notes.OK("facing", "natter turns the head to whoever speaks")
	case "robot":
		notes.OK("facing", "the robot's own tracking of people is on, so natter leaves the head to it")
	default:
		notes.Warn("facing", "the head will not turn to whoever speaks, as NAOqi's ALSoundLocalization is not running", "restart the robot")
	}
}
