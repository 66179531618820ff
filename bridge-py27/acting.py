"""Carries out natter's actions, one at a time. What the link's reader calls never blocks."""
import threading
import time

import abilities
import actions
import awareness
import behaviors
import camera
import frames
import gestures
import life
import poses
import senses
import walking
from naoqi_session import Refusal, uptime

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional
    from naoqi_session import Robot

SURVEY_SECONDS = 2
# How long talking gestures, and the robot's awareness, keep away after an action.
GIVE_WAY_SECONDS, GAZE_SECONDS = 0.5, 6
POSTURE_SPEED = 0.6
HALTED = u"the robot was stopped"


class Busy(Refusal):
    """natter may ask again."""


class Actor(object):
    def __init__(self, link, spawn, gesturing):
        # type: (frames.Link, Callable[..., None], Callable[[], bool]) -> None
        self._link, self._spawn, self._gesturing = link, spawn, gesturing
        self._robot = None  # type: Any
        self._model, self._able = "", {}  # type: (str, Dict[str, List[str]])
        self._hindrance = u""
        # The latest walk or behaviour.
        self._walk = walking.Lease()  # type: Any
        self._walk.end(HALTED)
        self._walk.still.set()
        self._order = {}  # type: Dict[str, Any]
        self._asked = uptime() - GAZE_SECONDS
        # Held while an order is carried out, and for good once the bridge is leaving.
        self._working = threading.Lock()
        self._aware = threading.Lock()
        self.posturing = False
        self._behaviors = {}  # type: Dict[str, Dict[str, Any]]
        # Held by whoever may change the voice's settings: a behaviour until it has put them back.
        self.tuning = threading.Lock()

    def stop_leftover(self, robot):
        # type: (Robot) -> None
        """Stops what a killed bridge left moving. A behaviour that resists is tried for ever."""
        walking.stop_leftover(robot)
        run = behaviors.leftover(robot)
        if run:
            run.end(HALTED)
            self._walk = run
            self.tuning.acquire()
            self._spawn(run.run, self.tuning.release)
            # It puts back the conversation's voice, so the robot's own must come after that.
            with self.tuning:
                pass

    def start(self, robot, hello):
        # type: (Robot, Dict[str, Any]) -> None
        self._robot = robot
        self._behaviors = {one["name"]: one for one in hello.get("behaviors", [])}
        if self._behaviors:
            senses.on_event(robot, "ALTextToSpeech/TextDone", self._text_done)
        if hello["legs"] or self._behaviors:
            senses.on_event(robot, "ALMotion/MoveFailed", self._move_failed)
            life.on_change(robot, self._life_changed)
        self._survey(hello)
        self._spawn(self._watch, hello)

    def wants_joints(self, seconds=GIVE_WAY_SECONDS):
        # type: (float) -> bool
        working = bool(self._order) and self._order["name"] != actions.STATE
        return working or not self._walk.still.is_set() or uptime() < self._asked + seconds

    def act(self, order):
        # type: (Dict[str, Any]) -> None
        if order["name"] == actions.STOP:
            return self._stop(order)
        choices = self._able.get(order["name"])
        if choices is None or order["choice"] not in (choices or [""]):
            return self._answer(order, error=u"this robot cannot do that, or is not allowed to")
        if order["name"] != actions.STATE:
            self._asked = uptime()
        if self.posturing:
            return self._answer(order, error=u"the robot is still changing its posture")
        if not self._working.acquire(False):
            return self._answer(order, error=u"the robot is busy with its last action", busy=True)
        order["wanted"], self._order = True, order
        self._spawn(self._carry_out, order)

    def renew(self, order):
        # type: (Dict[str, Any]) -> None
        try:
            self._walk.renew(order["seconds"])
            self._answer(order)
        except Refusal as refusal:
            cause = frames.to_text(refusal)
            self._answer(order, **{"text" if cause == walking.FINISHED else "error": cause})

    def halt(self, number):
        # type: (Optional[int]) -> None
        """Ends the order with that number, or for None any order and any walking."""
        order = self._order
        if order and number in (None, order["id"]):
            order["wanted"] = False
        if number is None:
            self._walk.end(HALTED)

    def leave(self):
        # type: () -> None
        """Waits, since NAOqi may cancel the calls of a client that has gone."""
        self._working.acquire()
        self._aware.acquire()  # Nothing may pause the awareness after it has been given back.
        self._walk.still.wait()

    def _stop(self, order):
        # type: (Dict[str, Any]) -> None
        under_way = self._order
        if under_way.get("name") in (actions.DRIVE, behaviors.ORDER):
            under_way["wanted"] = False
        self._walk.end(HALTED)
        self._spawn(self._answer_when_still, self._walk, order)

    def _answer_when_still(self, walk, order):
        # type: (walking.Lease, Dict[str, Any]) -> None
        walk.still.wait()
        self._answer(order)

    def _answer(self, order, text=u"", error=u"", busy=False):
        # type: (Dict[str, Any], Any, Any, bool) -> None
        self._link.send(frames.ACTED, id=order["id"], text=text, error=error, busy=busy)

    def _survey(self, hello):
        # type: (Dict[str, Any]) -> None
        model, able = abilities.find(self._robot, hello)
        hindrance = self._hindrance
        # A robot that is on its way to another posture has none.
        if hello["gestures"] and not self.posturing:
            hindrance = gestures.hindrance(self._robot)
        if (model, able, hindrance) != (self._model, self._able, self._hindrance):
            self._model, self._able, self._hindrance = model, able, hindrance
            self._link.send(frames.ABLE, model=model, abilities=able, hindrance=hindrance)

    def _watch(self, hello):
        # type: (Dict[str, Any]) -> None
        """Services start late, and fail."""
        while True:
            time.sleep(SURVEY_SECONDS)
            self._survey(hello)
            with self._aware:
                if self.wants_joints(GAZE_SECONDS):
                    awareness.pause(self._robot)
                else:
                    awareness.resume(self._robot)

    def _life_changed(self):
        # type: () -> None
        """Life stops the walking, and the next moveTo would undo that."""
        self._walk.end(u"the robot stopped, as its Autonomous Life changed state or activity")

    def _text_done(self, done):
        # type: (Any) -> None
        if not done and isinstance(self._walk, behaviors.Run) and not self._walk.still.is_set():
            self._walk.speaks()

    def _move_failed(self, news):
        # type: (Any) -> None
        if news and news[0] == "Safety":
            self._walk.end(u"an obstacle is in the robot's way")

    def _carry_out(self, order):
        # type: (Dict[str, Any]) -> None
        try:
            outcome = {"text": self._do(self._robot, order) or u""}  # type: Dict[str, Any]
        except (Refusal, RuntimeError, AttributeError) as error:
            cause = frames.to_text(error) or u"NAOqi failed"
            outcome = {"error": cause, "busy": isinstance(error, Busy)}
        finally:
            if order["name"] != actions.STATE:
                self._asked = uptime()
            self._order, self.posturing = {}, False
            self._working.release()
        self._answer(order, **outcome)

    def _do(self, robot, order):
        # type: (Robot, Dict[str, Any]) -> Any
        name, choice = order["name"], order["choice"]
        if name == actions.STATE:
            return abilities.state(robot)
        with self._aware:
            awareness.pause(robot)
        if name == actions.SEE:
            return camera.send_picture(robot, self._link, order["id"])
        motion = robot.service("ALMotion")
        if name == actions.DRIVE:
            return self._drive(robot, motion, order)
        if name == behaviors.ORDER:
            return self._behave(robot, motion, order)
        if name == actions.POSTURE:
            return self._change_posture(robot, motion, order)
        steps = (poses.LOOKS if name == actions.LOOK else poses.GESTURES)[choice]
        joints = sorted(steps[0])
        poses.require_stiff(robot, joints)
        neck = joints[0].startswith("Head")
        if not neck:
            poses.require_free_arms(robot)
        self._claim(motion, joints, order)
        returns = name == actions.GESTURE and choice != actions.GESTURE_ATTEND
        if neck:
            self._link.send(frames.TURNING, seconds=poses.HEAD_SECONDS * (len(steps) + returns))
        poses.play(motion, steps, returns, lambda: bool(order["wanted"]))

    def _claim(self, motion, joints, order):
        # type: (Any, List[str], Dict[str, Any]) -> None
        """NAOqi would put the move off until the joints are free, however late that is."""
        still = self._walk.still.is_set() and not self._gesturing()
        if not (still and motion.areResourcesAvailable(joints)):
            raise Busy("another movement has the robot's joints")
        if not order["wanted"]:
            raise Refusal(HALTED)

    def _drive(self, robot, motion, order):
        # type: (Robot, Any, Dict[str, Any]) -> None
        wheeled, asked = self._model == abilities.PEPPER, uptime()
        if not self._walk.live():
            walking.require_standing(robot, motion, wheeled)
            self._claim(motion, sorted(walking.PEPPER_LEGS if wheeled else walking.NAO_LEGS), order)
            if uptime() > asked + walking.LEASE_SECONDS:
                raise Busy("NAOqi is too slow to walk safely")
            self._walk = walking.Walk()
            self._spawn(self._walk.run, robot, motion)
        if not order["wanted"]:
            self._walk.end(HALTED)
        self._walk.steer(walking.plan(order["linear"], order["angular"], wheeled), order["seconds"])

    def _behave(self, robot, motion, order):
        # type: (Robot, Any, Dict[str, Any]) -> None
        behavior, joints = self._behaviors[order["choice"]], poses.TALKING_JOINTS
        if behavior["legs"]:
            wheeled = self._model == abilities.PEPPER
            walking.require_standing(robot, motion, wheeled)
            joints = sorted(walking.PEPPER_LEGS if wheeled else walking.NAO_LEGS)
        behaviors.require_not_running(robot, behavior)
        self._claim(motion, joints, order)
        # Any walk that follows is taken to be the behaviour's.
        if motion.moveIsActive():
            raise Busy("another program is walking the robot")
        if not self.tuning.acquire(False):
            raise Busy("the robot's voice is being set")
        try:
            self._walk = run = behaviors.prepare(robot, behavior)
        except Exception:
            self.tuning.release()
            raise
        if not order["wanted"]:
            run.end(HALTED)
        self._spawn(run.run, self.tuning.release)

    def _change_posture(self, robot, motion, order):
        # type: (Robot, Any, Dict[str, Any]) -> None
        wheeled = self._model == abilities.PEPPER
        poses.require_stiff(robot, sorted(walking.PEPPER_LEGS if wheeled else walking.NAO_LEGS))
        if not wheeled:
            poses.require_no_rising(robot, order["choice"])
        self._claim(motion, ["Body"], order)
        self.posturing = True
        service = robot.service("ALRobotPosture")
        if not service.goToPosture(abilities.POSTURES[order["choice"]], POSTURE_SPEED):
            raise Refusal(u"the robot did not reach that posture: " + abilities.state(robot))


def tidy(robot):
    # type: (Robot) -> None
    """Undoes what this bridge, or a killed one, has left."""
    camera.release(robot)
    awareness.resume(robot)
