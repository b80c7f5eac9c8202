"""Lines of JSON to and from the service, on a descriptor that printing cannot disturb."""

import json
import os
import threading
from typing import Any, NamedTuple

Message = dict[str, Any]

DESCRIPTOR = 3
_encoder = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def encode(value: object) -> bytes:
    """JSON as UTF-8. Half of a surrogate pair becomes a question mark."""
    return _encoder.encode(value).encode(errors="replace")


class Reply(NamedTuple):
    body: bytes
    # A large output's JSON. It gets a line of its own, so that the service can read the body without it.
    output: bytes | None = None


class Channel:
    def __init__(self) -> None:
        self._reader = os.fdopen(DESCRIPTOR, "rb")
        self._writer = os.fdopen(DESCRIPTOR, "wb", closefd=False)
        # Any of a tenant's threads may ask for a connection.
        self._writing = threading.Lock()

    def receive(self) -> Message:
        line = self._reader.readline()
        if not line:
            os._exit(0)
        message: Message = json.loads(line)
        return message

    def send(self, message: Message) -> None:
        self.send_encoded(encode(message))

    def send_reply(self, reply: Reply) -> None:
        ahead = b"" if reply.output is None else b'{"type":"output"}\n%b\n' % reply.output
        self.send_encoded(b'%b{"type":"reply","body":%b}' % (ahead, reply.body))

    def send_encoded(self, message: bytes) -> None:
        with self._writing:
            self._writer.write(message + b"\n")
            self._writer.flush()
