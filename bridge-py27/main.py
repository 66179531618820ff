"""Makes every NAOqi call for natter, which starts it with a socket as descriptor 3."""
import os
import shutil
import signal
import socket
import sys
import threading
import time
import traceback

import qi

import acting
import eyes
import facing
import frames
import gestures
import life
import microphones
import people
import playback
import senses
import speech
import stock
from frames import to_text
from naoqi_session import Robot

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Optional

RETRY_SECONDS = 0.25
WATCH_SECONDS = 0.5
LEAVE_SECONDS, POSTURE_SECONDS = 8, 45


class Bridge(object):
    """The main thread only reads frames; others make the calls, which may block."""

    def __init__(self, link, url):
        # type: (frames.Link, str) -> None
        self._link, self._url = link, url
        self._speaker = playback.Speaker(link)
        self._microphones = microphones.Microphones(link)
        self._actor = acting.Actor(link, self._spawn, self._gesturing)
        self._head = facing.Head(
            lambda: self._actor.wants_joints(acting.GAZE_SECONDS),
            lambda seconds: link.send(frames.TURNING, seconds=seconds))
        self._arms = gestures.Arms(self._actor.wants_joints, self._head.aside)
        self._loan_changed = threading.Event()
        self._voice = speech.Voice(link, self._arms, self._loan_changed.set)
        self._eyes = eyes.Eyes()
        self._people = people.People(link)
        self._robot = None  # type: Optional[Robot]
        self._shown = {"conversing": False, "eyes": 0}  # type: Dict[str, Any]
        # Held while the robot's state is changed, and for good once the bridge is leaving.
        self._changing = threading.Lock()

    def serve(self):
        # type: () -> None
        self._link.send(frames.HELLO, version=frames.VERSION)
        kind, hello = self._link.receive()
        if kind != frames.HELLO or hello["version"] != frames.VERSION:
            raise ValueError("natter does not speak version %d" % frames.VERSION)
        self._spawn(self._start, hello)
        while True:
            kind, fields = self._link.receive()
            if kind == frames.HEARTBEAT:
                self._link.send(frames.HEARTBEAT)
            elif kind == frames.SAY:
                self._voice.say(fields)
            elif kind == frames.HUSH:
                self._voice.hush()
            elif kind == frames.PLAY:
                self._speaker.play(fields)
            elif kind == frames.FLUSH:
                self._speaker.flush()
            elif kind == frames.ACT:
                self._actor.act(fields)
            elif kind == frames.RENEW:
                self._actor.renew(fields)
            elif kind == frames.HALT:
                self._actor.halt(fields["id"])
            elif kind == frames.LISTEN:
                self._microphones.want(fields["microphones"])
            elif kind == frames.FACE:
                self._head.face(fields)
            elif kind == frames.SHOW:
                self._shown, self._voice.tuning = fields, fields["tuning"]
                self._arms.move(fields["gesturing"])
                self._head.follow(fields["conversing"] and hello["gestures"], fields["speaking"])
                self._eyes.show(fields["eyes"])
                self._loan_changed.set()
            else:
                raise ValueError("a frame has the unknown type %d" % kind)

    def leave(self):
        # type: () -> None
        self._actor.halt(None)
        self._voice.hush()
        self._speaker.drop()
        self._head.follow(False, False)
        self._arms.move(False)
        self._arms.accompany(False)
        robot = self._robot or Robot(self._url)
        if not self._robot:
            self._actor.stop_leftover(robot)
        self._silence(robot)
        self._actor.tuning.acquire()
        self._changing.acquire()
        microphones.stop(robot)
        self._eyes.leave(robot)
        self._give_back(robot)
        if self._actor.posturing:
            signal.alarm(POSTURE_SECONDS)
        self._actor.leave()
        acting.tidy(robot)
        self._head.leave(robot)
        self._people.leave(robot)

    def _gesturing(self):
        # type: () -> bool
        return self._voice.animated or self._arms.moving()

    def _arms_only(self):
        # type: () -> bool
        return self._actor.wants_joints() or self._head.aside()

    def _give_back(self, robot):
        # type: (Robot) -> None
        self._voice.lend(None)
        stock.give_back(robot)

    def _silence(self, robot):
        # type: (Robot) -> None
        note = stock.borrowed(robot)
        if "rate" in note:
            robot.attempt("ALAudioDevice", "flushAudioOutputs")
        if note:
            self._voice.stop(robot)
            self._arms.stop(robot)

    def _spawn(self, job, *arguments):
        # type: (Callable[..., None], *Any) -> None
        def run():
            # type: () -> None
            try:
                job(*arguments)
            except Exception as error:
                traceback.print_exc()
                self._link.send(frames.PROBLEM, text=to_text(error))
                self._link.end()

        thread = threading.Thread(target=run)
        thread.daemon = True
        thread.start()

    def _start(self, hello):
        # type: (Dict[str, Any]) -> None
        self._robot = robot = self._wait_for_naoqi()
        self._actor.stop_leftover(robot)
        self._silence(robot)
        with self._changing:
            microphones.stop(robot)
            eyes.reset(robot)
            acting.tidy(robot)
            facing.tidy(robot)
            stock.give_back(robot)
            installed = speech.installed(robot)
            self._voice.watch(robot)
            senses.start(robot, self._link)
            life.on_change(robot, self._loan_changed.set)
        self._microphones.start(robot, self._changing)
        self._actor.start(robot, hello)
        version = robot.attempt("ALSystem", "systemVersion") or "of unknown version"
        self._link.send(frames.READY, naoqi=to_text(version), **installed)
        animated = hello["gestures"] and hello["legs"]  # ALAnimatedSpeech takes every motor.
        self._spawn(self._voice.run, robot, animated, self._arms_only)
        self._spawn(self._microphones.run, robot, self._changing)
        self._spawn(self._speaker.run, robot)
        self._spawn(self._arms.run, robot, hello["legs"])
        self._spawn(self._eyes.run, robot)
        self._spawn(self._head.run, robot)
        self._spawn(self._people.run, robot, hello["people"])
        self._keep_loan(robot)

    def _wait_for_naoqi(self):
        # type: () -> Robot
        while True:
            try:
                return Robot(self._url)
            except RuntimeError as error:
                self._link.send(frames.PROBLEM, text=to_text(error))
                time.sleep(RETRY_SECONDS)

    def _keep_loan(self, robot):
        # type: (Robot) -> None
        loan = None  # type: Optional[stock.Loan]
        while True:
            self._loan_changed.wait(WATCH_SECONDS)
            self._loan_changed.clear()
            with self._actor.tuning, self._changing:
                shown = self._shown
                if loan and not (shown["conversing"] and shown["tuning"] == loan.tuning):
                    loan = None
                    self._give_back(robot)
                if shown["conversing"]:
                    loan = loan or self._borrow(robot, shown["tuning"])
                    loan.keep_voice()
                    self._voice.lend(loan)
                    self._speaker.lend(loan, shown["playing"])
                    loan.pause_dialog()
                if self._shown["eyes"]:
                    self._eyes.refresh()

    def _borrow(self, robot, tuning):
        # type: (Robot, Dict[str, Any]) -> stock.Loan
        loan = stock.Loan(robot, tuning)
        if tuning["volume"] >= 0:
            self._link.send(frames.TUNED, text=loan.set_volume())
        return loan


def main():
    # type: () -> None
    qi.Application()  # 2.1's documents want one before any event. The module keeps it.
    link = frames.Link(socket.fromfd(3, socket.AF_UNIX, socket.SOCK_STREAM))
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: link.end())
    bridge = Bridge(link, sys.argv[1])
    status = 1
    try:
        try:
            bridge.serve()
        except (EOFError, socket.error):
            pass
        finally:
            signal.alarm(LEAVE_SECONDS)  # A hung NAOqi must not keep the bridge alive.
            link.end()
            shutil.rmtree(sys.argv[2], ignore_errors=True)
            bridge.leave()
        status = 0
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(status)  # qi's threads can hang or crash an ordinary exit.


if __name__ == "__main__":
    main()
