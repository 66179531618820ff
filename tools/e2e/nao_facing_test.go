package e2e

import (
	"math"
	"slices"
	"strings"
	"testing"

	"natter/tools/standin/nao"
	"natter/tools/standin/provider"
)

func (v *visit) headTurns() []string {
	return slices.DeleteFunc(v.events(nao.Joint), func(joint string) bool { return !strings.HasPrefix(joint, "Head") })
}

func (v *visit) awaitHeadAt(yaw float64) {
	v.Helper()
	v.eventually("the head turned", func() bool { return math.Abs(v.state().Angles["HeadYaw"]-yaw) < 0.25 })
}

// askFromTheLeft returns when the reply is over.
func (v *visit) askFromTheLeft() {
	v.Helper()
	v.check(v.robot.PlaceVisitor(0.8))
	v.ask("Can you see me over here by the window?", "Yes, I can see you over there by the window.")
	v.await("turn")
}

func TestTheHeadFacesTheSpeakerAndNotADoorOrItsOwnVoice(t *testing.T) {
	v := newVisit(t, nao.Options{Version: "2.8", Unaware: true}, "--allow", "legs")
	v.wake()
	v.eventually("sounds were located", func() bool { return v.state().Locating })
	v.askFromTheLeft()
	v.check(v.robot.SlamDoor())
	v.awaitQuietRoom()
	v.awaitHeadAt(0.8)
	v.wantLegsUntouched()
	if turns := slices.Compact(v.headTurns()); len(turns) != 1 {
		t.Errorf("the head was sent to %q", turns)
	}
	v.operate("sleep")
	v.awaitHeadAt(0)
	v.eventually("the robot was its own again", func() bool { return v.state().Idling && !v.state().Locating })
}

func TestTheHeadIsLeftAlone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		nao.Options
		settings string
		tracked  bool
	}{
		"for the tracker":  {Options: nao.Options{Unaware: true, RealQi: true}, tracked: true},
		"without gestures": {Options: nao.Options{Unaware: true}, settings: "gestures = false"},
		"without services": {Options: nao.Options{Version: "2.5", Unaware: true, Without: []string{"ALSoundLocalization", "ALTracker"}}},
	} {
		t.Run(name, func(t *testing.T) {
			v := newBootedVisit(t, provider.Local, c.Options)
			if c.tracked {
				v.check(v.robot.TrackVisitor())
			}
			v.start(v.onRobot("sound = 'plain'\n"+c.settings, "--base-url", v.provider.URL))
			v.wake()
			v.askFromTheLeft()
			if turns := v.headTurns(); len(turns) > 0 || v.state().Locating {
				t.Errorf("the head was sent to %q, or sounds were located", turns)
			}
		})
	}
}
