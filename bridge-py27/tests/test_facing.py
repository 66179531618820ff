"""Where the head turns, and when it must not."""
import os
import random
import sys

import pytest

BRIDGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
sys.path[:0] = [BRIDGE, os.path.join(BRIDGE, "..", "tools", "standin", "nao", "py27")]

import awareness  # noqa: E402
import facing  # noqa: E402


class Nao(object):
    """Is every service. Its head gets there at once."""

    def __init__(self, monkeypatch, from_torso=False):
        self.memory, self.notes, self.from_torso = self, {}, from_torso
        self.yaw, self.moves, self.warnings, self.now = 0.0, [], [], 100.0
        self.acting = self.walking = self.booked = self.limp = False
        self.answers = {"getBackgroundStrategy": awareness.IDLING, "systemVersion": "2.8.7.4"}
        monkeypatch.setattr(facing, "uptime", lambda: self.now)
        self.head = facing.Head(lambda: self.acting, self.warnings.append)
        self.head.follow(True, True)
        self.review()

    def review(self):
        self.head.review(self, awareness.Tracking(self).has_head())

    def sound(self, azimuths):
        for azimuth in azimuths:
            self.now += 0.17
            pose = [0, 0, 0, 0, 0, self.yaw]
            self.head._bearings.add(self.now, [[0, 0], [azimuth, 0, 0.5], pose, pose])

    def hear(self, azimuths):
        self.now += 5
        began = self.now
        self.sound(azimuths)
        self.head.face({"began": self.now - began, "ended": 0})
        self.review()

    def speak_from(self, bearing):
        self.hear([bearing - (0 if self.from_torso else self.yaw)] * 8)

    def service(self, name):
        return self

    def forget(self, name):
        pass

    def attempt(self, service, method, *arguments):
        if method == "setBackgroundStrategy":
            self.answers["getBackgroundStrategy"] = arguments[0]
        if method == "insertData":
            self.insertData(*arguments)
        return self.notes.get(arguments[0]) if method == "getData" else self.answers.get(method)

    def insertData(self, key, value):
        self.notes[key] = value

    def getAngles(self, joints, sensors):
        return [self.yaw]

    def setAngles(self, joints, angles, speed):
        assert joints == ["HeadYaw"] and abs(angles[0]) <= facing.WIDEST
        self.yaw = angles[0]
        self.moves.append(round(self.yaw, 2))

    def getStiffnesses(self, joints):
        return [0.0 if self.limp else 1.0]

    def moveIsActive(self):
        return self.walking

    def areResourcesAvailable(self, joints):
        return not self.booked


@pytest.fixture
def nao(monkeypatch):
    return Nao(monkeypatch)


def test_it_turns_holds_and_looks_ahead_at_the_end(nao):
    for bearing in (0.1, 0.7, 0.8, 0.55, -2.0):
        nao.speak_from(bearing)
    assert nao.moves == [0.7, -1.0] and nao.answers["getBackgroundStrategy"] == "none"
    nao.yaw = 0.0
    nao.review()
    nao.head.follow(False, False)
    nao.review()
    assert nao.moves[2:] == [-1.0, 0.0] and nao.answers["getBackgroundStrategy"] != "none"


@pytest.mark.parametrize("azimuths, moves", [
    ([], []),
    ([-1.5] * 3, []),
    ([0.7] * 3 + [-1.5] * 3 + [0.7] * 3, [0.7]),
    ([0.7] * 4 + [-0.7] * 4, []),
    ([3.1, -3.1, 3.0, 3.1, 3.0], [1.0]),
    ([float("nan"), float("inf"), None, "left"] * 3, []),
])
def test_only_a_lasting_majority_of_bearings_counts(nao, azimuths, moves):
    nao.sound([-1.5] * 20)
    nao.hear(azimuths)
    assert nao.moves == moves


@pytest.mark.parametrize("from_torso", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_it_learns_what_bearings_count_from(monkeypatch, from_torso, seed):
    nao, chance = Nao(monkeypatch, from_torso), random.Random(seed)
    for _ in range(8):
        bearing = chance.uniform(-1, 1)
        for _ in range(3):
            nao.speak_from(bearing)
    assert abs(nao.yaw - bearing) <= facing.LEAST_TURN


def test_a_sound_that_turns_with_the_head_cannot_keep_it_moving(nao):
    for _ in range(20):
        nao.hear([0.4] * 8)
    assert len(nao.moves) <= 3


@pytest.mark.parametrize("cause", ["acting", "walking", "booked"])
def test_it_waits_for_other_movements(nao, cause):
    setattr(nao, cause, True)
    nao.speak_from(0.7)
    assert not nao.moves
    setattr(nao, cause, False)
    nao.review()
    assert nao.moves == [0.7]


def test_it_waits_until_the_robots_voice_is_in_the_room(nao):
    nao.head.follow(True, False)
    nao.speak_from(0.7)
    assert nao.head.aside() and not nao.moves
    nao.head.follow(True, True)
    nao.review()
    assert not nao.moves and not nao.warnings
    nao.now += facing.WATCH_SECONDS
    nao.review()
    assert nao.moves == [0.7] and nao.warnings == [pytest.approx(0.7 / facing.PACE)]


@pytest.mark.parametrize("answers, notes", [
    ({"isEnabled": True}, {}),
    ({"isActive": True}, {}),
    ({"systemVersion": "2.1.4.13", "isAwarenessRunning": True}, {}),
    ({"systemVersion": "2.1.4.13"}, {awareness.STOPPED: "solitary"}),
    ({"getPostureFamily": "LyingBack"}, {}),
])
def test_it_lets_go_of_a_robot_that_tracks_or_has_fallen(nao, answers, notes):
    nao.speak_from(0.7)
    nao.answers.update(answers)
    nao.notes.update(notes)
    nao.speak_from(-0.7)
    nao.head.follow(False, False)
    nao.review()
    assert nao.moves == [0.7] and nao.answers["getBackgroundStrategy"] != "none"


def test_a_limp_head_is_not_moved_even_once_it_is_stiff_again(nao):
    nao.limp = True
    nao.speak_from(0.7)
    nao.limp = False
    nao.review()
    assert not nao.moves


def test_the_next_bridge_looks_ahead_for_a_killed_one(nao):
    nao.speak_from(0.7)
    facing.tidy(nao)
    assert nao.moves == [0.7, 0.0] and nao.answers["getBackgroundStrategy"] != "none"
