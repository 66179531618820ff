"""Moving the head and arms. Angles are in radians, and within the limits of both NAO and Pepper.

setAngles books no joint and is never put off, so it cannot upset a posture, a walk or a fall.
"""
import random
import time

import actions
import life
from naoqi_session import Refusal, uptime

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List
    from naoqi_session import Robot

SPEED, BEAT_SPEED = 0.2, 0.08
# Pepper slows its arms near people, and both robots steer them round their own bodies.
NEAR, REACH_SECONDS = 0.2, 4.0
# Well within a nod, so that a head that is held does not pass.
HEAD_NEAR = 0.1
# About how long the head takes from one pose to the next.
HEAD_SECONDS = 0.8
DWELL_SECONDS, POLL_SECONDS = 0.3, 0.05
UPRIGHT = ("Standing", "Crouching", "Sitting", "SittingOnChair")
# From any other family, NAO's way to these postures may lead up onto its feet.
WITHOUT_RISING = {
    actions.POSTURE_CROUCH: ("Standing", "Crouching"),
    actions.POSTURE_SIT: ("Standing", "Crouching", "Sitting", "LyingBack", "Back"),
}
WHEEL = "WheelB"
TALKING_JOINTS = ["LShoulderPitch", "LElbowRoll", "RShoulderPitch", "RElbowRoll"]


def head(yaw, pitch):
    # type: (float, float) -> List[Dict[str, float]]
    return [{"HeadYaw": yaw, "HeadPitch": pitch}]


def wave(side, sign):
    # type: (str, float) -> List[Dict[str, float]]
    raised = {side + "ShoulderPitch": -1.0, side + "ShoulderRoll": 0.5 * sign,
              side + "ElbowYaw": -0.3 * sign, side + "ElbowRoll": -0.9 * sign}
    return [raised] + [{side + "ElbowRoll": roll * sign} for roll in (-0.3, -0.9, -0.3, -0.9)]


# The joints go back to where they were after a gesture, and stay after a look.
GESTURES = {
    actions.GESTURE_WAVE_LEFT: wave("L", 1.0),
    actions.GESTURE_WAVE_RIGHT: wave("R", -1.0),
    actions.GESTURE_NOD: [{"HeadPitch": pitch} for pitch in (0.19, -0.2, 0.19, -0.2)],
    actions.GESTURE_SHAKE: head(0.35, 0.0) + head(-0.35, 0.0) + head(0.35, 0.0) + head(-0.35, 0.0),
    actions.GESTURE_ATTEND: head(0.0, -0.2),
    actions.GESTURE_WIGGLE: [{"LShoulderPitch": 0.5 + lift, "RShoulderPitch": 0.5 - lift}
                             for lift in (0.25, -0.25, 0.25, -0.25)],
}
LOOKS = {
    actions.LOOK_UP: head(0.0, -0.45),
    actions.LOOK_DOWN: head(0.0, 0.35),
    actions.LOOK_CENTRE: head(0.0, 0.0),
    actions.LOOK_LEFT: head(0.8, 0.0),
    actions.LOOK_RIGHT: head(-0.8, 0.0),
}


def possible(table, joints):
    # type: (Dict[str, List[Dict[str, float]]], List[str]) -> List[str]
    return sorted(name for name, poses in table.items() if set(poses[0]) <= set(joints))


def joints_of(robot):
    # type: (Robot) -> List[str]
    return robot.attempt("ALMotion", "getBodyNames", "Body") or []


def require_stiff(robot, joints):
    # type: (Robot, List[str]) -> None
    if min(robot.service("ALMotion").getStiffnesses(joints)) <= 0:
        raise Refusal("the robot's motors are off, and only a person may turn them on. "
                      + life.how_to_wake(robot))


def require_free_arms(robot):
    # type: (Robot) -> None
    family = robot.attempt("ALRobotPosture", "getPostureFamily")
    leaning = robot.attempt("ALRobotPosture", "getPosture") == "SitRelax"
    if leaning or family not in UPRIGHT + (None,):
        raise Refusal("the robot is not upright, or is leaning on its arms: "
                      "it must first sit up or stand")


def require_no_rising(robot, posture):
    # type: (Robot, str) -> None
    starts = WITHOUT_RISING.get(posture)
    if starts and robot.attempt("ALRobotPosture", "getPostureFamily") not in starts:
        raise Refusal("the robot would have to get up first, "
                      "and it stands up only if a person asks for that")


def present(motion, joints):
    # type: (Any, List[str]) -> Dict[str, float]
    return dict(zip(joints, motion.getAngles(joints, False)))


def reach(motion, pose, wanted):
    # type: (Any, Dict[str, float], Callable[[], bool]) -> bool
    """Reports whether the joints got there."""
    joints, began = sorted(pose), uptime()
    near = HEAD_NEAR if joints[0].startswith("Head") else NEAR
    motion.setAngles(joints, [pose[joint] for joint in joints], SPEED)
    while wanted() and uptime() < began + REACH_SECONDS:
        time.sleep(POLL_SECONDS)
        angles = zip(joints, motion.getAngles(joints, True))
        if uptime() > began + DWELL_SECONDS and all(abs(pose[j] - a) < near for j, a in angles):
            return True
    return False


def play(motion, poses, returns, wanted):
    # type: (Any, List[Dict[str, float]], bool, Callable[[], bool]) -> None
    rest = present(motion, sorted(poses[0]))
    try:
        if not all(reach(motion, pose, wanted) for pose in poses):
            raise Refusal("the robot could not finish the movement: something is in its way")
    finally:
        if returns:
            go_back(motion, rest)


def go_back(motion, rest):
    # type: (Any, Dict[str, float]) -> None
    """Lets the joints settle, or each movement would take a new place for their rest."""
    reach(motion, rest, lambda: True)
    time.sleep(DWELL_SECONDS)


def beat(motion, rest):
    # type: (Any, Dict[str, float]) -> None
    """One stroke of talking with the arms. They only rise, to clear a sitting robot's knees."""
    angles = []  # type: List[float]
    for side, sign in (("L", -1), ("R", 1)):
        shoulder = rest[side + "ShoulderPitch"]
        angles.append(min(shoulder, max(0.4, shoulder - random.uniform(0.15, 0.45))))
        angles.append(sign * random.uniform(0.7, 1.2))
    motion.setAngles(TALKING_JOINTS, angles, BEAT_SPEED)
