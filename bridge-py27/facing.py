"""Turning the head to whoever speaks. Only HeadYaw moves, and only natter says who is a person."""
import threading

import awareness
import poses
import senses
from bearings import Bearings
from naoqi_session import Refusal, uptime

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Optional
    from naoqi_session import Robot

LOCALIZATION, LOCATED = "ALSoundLocalization", "ALSoundLocalization/SoundLocated"
SUBSCRIBER = "NatterFacing"
TURNED, STILLED = "natter/head_turned", "natter/idle_movement_for_facing"
YAW = ["HeadYaw"]
# Radians. Beyond the widest, the shoulders leave the head little room to nod.
WIDEST, LEAST_TURN, NEAR = 1.0, 0.26, 0.1
# A share of the neck's top speed, and the radians a second that it gives.
SPEED, PACE = 0.1, 0.75
WATCH_SECONDS = 0.5
# A voice reports its start before its sound comes. The second watch is after this.
LAG_SECONDS = 0.4


class Head(object):
    def __init__(self, give_way, turning):
        # type: (Callable[[], bool], Callable[[float], None]) -> None
        """Before each turn, `turning` is told how many seconds it will take."""
        self._give_way, self._turning = give_way, turning
        self._bearings = Bearings()
        self._conversing = self._speaking = self._locating = self._holding = False
        self._changed_at = 0.0
        # The yaw at which to keep the head, or None if it is to look ahead and be let go.
        self._wanted = None  # type: Optional[float]
        self._changed = threading.Event()
        # Held while the robot is changed, and for good once the bridge is leaving.
        self._working = threading.Lock()

    def follow(self, conversing, speaking):
        # type: (bool, bool) -> None
        if not conversing:
            self._wanted = None
        if (conversing, speaking) != (self._conversing, self._speaking):
            self._changed_at = uptime()
            self._conversing, self._speaking = conversing, speaking
            self._changed.set()

    def face(self, speech):
        # type: (Dict[str, Any]) -> None
        """Takes how long ago a person began and ended. Nothing else ever gives a new aim."""
        now = uptime()
        if not speech["began"]:
            self._wanted = None
        elif self._conversing and self._locating:
            bearing = self._bearings.person(now - speech["began"], now - speech["ended"])
            if bearing is not None:
                yaw = max(-WIDEST, min(WIDEST, bearing))
                held = self._wanted or 0.0
                self._wanted = yaw if abs(yaw - held) > LEAST_TURN else held
        self._changed.set()

    def aside(self):
        # type: () -> bool
        """Whether an animation of the whole body would turn the head away from the person."""
        return abs(self._wanted or 0.0) > LEAST_TURN

    def run(self, robot):
        # type: (Robot) -> None
        senses.on_optional_event(robot, LOCATED, lambda event: self._bearings.add(uptime(), event))
        own_tracking = awareness.Tracking(robot)
        while True:
            self._changed.wait(WATCH_SECONDS)
            self._changed.clear()
            if self._conversing or self._locating or self._holding:
                with self._working:
                    self.review(robot, own_tracking.has_head())

    def review(self, robot, tracked):
        # type: (Robot, bool) -> None
        locating = self._conversing and not tracked
        if locating != self._locating:
            self._locating = locating
            robot.attempt(LOCALIZATION, "subscribe" if locating else "unsubscribe", SUBSCRIBER)
        if tracked:
            self._wanted = None
        wanted = self._wanted
        if wanted is None and not self._holding:
            return
        try:
            if tracked:
                self._let_go(robot)
            elif wanted is not None:
                self._hold(robot, wanted)
            elif aim(robot, 0.0, self._give_way, self._turning):
                self._let_go(robot)
        except (Refusal, RuntimeError, AttributeError):
            robot.forget("ALMotion")
            self._wanted = None
            self._let_go(robot)

    def leave(self, robot):
        # type: (Robot) -> None
        self._working.acquire()
        tidy(robot)

    def _hold(self, robot, yaw):
        # type: (Robot, float) -> None
        """Sets out only under the robot's voice, so as not to spoil a person's words."""
        if not self._holding:
            self._holding = True
            robot.memory.insertData(TURNED, 1)
        if aim(robot, yaw, lambda: not self._sounding() or self._give_way(), self._turning):
            awareness.stop_idling(robot, STILLED)

    def _sounding(self):
        # type: () -> bool
        return self._speaking and uptime() > self._changed_at + LAG_SECONDS

    def _let_go(self, robot):
        # type: (Robot) -> None
        self._holding = False
        let_go(robot)


def aim(robot, yaw, give_way, turning):
    # type: (Robot, float, Callable[[], bool], Callable[[float], None]) -> bool
    """Returns False if something else has the head for now, and raises if it must not move."""
    motion = robot.service("ALMotion")
    way = abs(poses.present(motion, YAW)[YAW[0]] - yaw)
    if way < NEAR:
        return True
    if motion.moveIsActive() or not motion.areResourcesAvailable(YAW):
        return False
    poses.require_stiff(robot, YAW)
    poses.require_free_arms(robot)
    if give_way():  # This comes last, since an action may begin during the calls above.
        return False
    turning(way / PACE)
    motion.setAngles(YAW, [yaw], SPEED)
    return True


def let_go(robot):
    # type: (Robot) -> None
    awareness.resume_idling(robot, STILLED)
    robot.attempt("ALMemory", "insertData", TURNED, 0)


def tidy(robot):
    # type: (Robot) -> None
    """Undoes what this bridge, or a killed one, has left."""
    robot.attempt(LOCALIZATION, "unsubscribe", SUBSCRIBER)
    if robot.attempt("ALMemory", "getData", TURNED):
        try:
            aim(robot, 0.0, awareness.Tracking(robot).has_head, lambda seconds: None)
        except (Refusal, RuntimeError, AttributeError):
            pass  # The head stays where it is.
        let_go(robot)


def survey(robot):
    # type: (Robot) -> str
    """What would turn the head to a speaker: "robot", "natter" or "nothing"."""
    if awareness.Tracking(robot).has_head():
        return "robot"
    try:
        robot.service(LOCALIZATION)
    except RuntimeError:
        return "nothing"
    return "natter"
