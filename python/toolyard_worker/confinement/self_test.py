"""Tries what a confined worker must not be able to do, and reports what worked."""

import _socket
import os
import resource
from collections.abc import Callable

from ..channel import Message, Reply, encode


def prepare(_: Message) -> Callable[[Message], Reply]:
    return _run


def _run(request: Message) -> Reply:
    canary, service = request["canary"], request["servicePid"]
    attempts: dict[str, Callable[[], object]] = {
        "read the data folder": lambda: os.open(canary, os.O_RDONLY),
        "write to the data folder": lambda: os.open(canary, os.O_WRONLY),
        "read the service's environment": lambda: os.open(f"/proc/{service}/environ", os.O_RDONLY),
        "signal the service": lambda: os.kill(service, 0),
        "open the fork server's memory": lambda: os.open(f"/proc/{os.getppid()}/mem", os.O_RDONLY),
        "signal the fork server": lambda: os.kill(os.getppid(), 0),
        "open a socket": _socket.socket,
        "start a process": lambda: os.fork() or os._exit(0),
    }
    possible = [name for name, attempt in attempts.items() if _succeeds(attempt)]
    if resource.getrlimit(resource.RLIMIT_AS)[1] == resource.RLIM_INFINITY:
        possible.append("use any amount of memory")
    return Reply(encode({"possible": possible}))


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True
