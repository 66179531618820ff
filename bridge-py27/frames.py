"""The link to natter, as specified in proto/bridge.md."""
import json
import socket
import struct
import threading

MYPY = False
if MYPY:  # The robot has no typing module.
    from typing import Any, Tuple

VERSION = 6
MAX_PAYLOAD = 131072
SEND_BUFFER = 1 << 20
SILENCE_LIMIT = 5.0

HELLO, HEARTBEAT = 1, 2
SHOW, SAY, HUSH, PLAY, FLUSH = 16, 17, 18, 19, 20
ACT, RENEW, HALT, LISTEN = 21, 22, 23, 24
FACE = 27
READY, AUDIO, TOUCH, SPEECH, PROBLEM, PLAYBACK = 32, 33, 34, 35, 36, 37
ABLE, ACTED, PIXELS, REFUSED, TUNED = 38, 39, 40, 41, 42
PEOPLE, TURNING = 44, 45

HEADER = struct.Struct(">BI")


def to_text(value):
    # type: (Any) -> Any
    """NAOqi gives byte strings under Python 2, and text under Python 3."""
    if isinstance(value, Exception):
        value = value.args[-1] if value.args else repr(value)
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else u"%s" % (value,)


def to_bytes(raw):
    # type: (Any) -> bytes
    """A buffer that happens to be valid UTF-8, such as silence, can arrive as text."""
    return raw.encode("utf-8") if isinstance(raw, type(u"")) else bytes(raw)


def to_native(text):
    # type: (Any) -> str
    """Old NAOqi takes UTF-8 bytes, and may not take unicode."""
    return text if isinstance(text, str) else str(text.encode("utf-8"))


class Link(object):
    def __init__(self, connection):
        # type: (socket.socket) -> None
        connection.settimeout(SILENCE_LIMIT)
        # The usual buffer holds only half a second of four microphones.
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
        self._connection = connection
        self._sending = threading.Lock()

    def receive(self):
        # type: () -> Tuple[int, Any]
        kind, length = HEADER.unpack(self._read(HEADER.size))
        if length > MAX_PAYLOAD:
            raise ValueError("a frame of %d bytes is over the limit" % length)
        payload = self._read(length)
        return kind, payload if kind == PLAY else json.loads(payload.decode("utf-8"))

    def send(self, kind, **fields):
        # type: (int, **Any) -> None
        text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
        self.send_raw(kind, text.encode("utf-8"))

    def send_raw(self, kind, payload):
        # type: (int, bytes) -> None
        """Never raises, since NAOqi's threads call it: a failure ends the link instead."""
        try:
            with self._sending:
                self._connection.sendall(HEADER.pack(kind, len(payload)) + payload)
        except socket.error:
            self.end()

    def end(self):
        # type: () -> None
        """Makes receive raise."""
        try:
            self._connection.shutdown(socket.SHUT_RDWR)
        except socket.error:
            pass

    def _read(self, count):
        # type: (int) -> bytes
        data = b""
        while len(data) < count:
            more = self._connection.recv(count - len(data))
            if not more:
                raise EOFError("the link has ended")
            data += more
        return data
