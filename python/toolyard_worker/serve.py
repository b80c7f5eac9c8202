"""A worker's life: read the set-up, confine itself, then answer requests one at a time."""

import importlib
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import NoReturn

from . import network
from .channel import Channel, Message
from .confinement.confine import confine

# Each has `prepare(setup)`, which runs unconfined and returns the handler, which runs confined.
JOBS = {
    "call": ".running.runner",
    "analyze": ".analysis.analyze",
    "install": ".install",
    "self-test": ".confinement.self_test",
}


def serve() -> NoReturn:
    os.dup2(1, 2)
    channel = Channel()
    setup = channel.receive()
    try:
        handle = _start(setup, channel)
    except Exception as error:
        channel.send({"type": "failed", "message": str(error)})
        os._exit(1)
    channel.send({"type": "ready"})

    # A copy, since a tenant may close or redirect its own stdout.
    stdout, end_mark = os.dup(1), setup["endMark"].encode()
    while True:
        reply = handle(channel.receive())
        os.write(stdout, end_mark)
        channel.send_encoded(b'{"type":"reply","body":%b}' % reply)


def _start(setup: Message, channel: Channel) -> Callable[[Message], bytes]:
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    os.chdir(setup["scratchDir"])
    network.route_through_service(channel, setup["socketPath"])
    handle: Callable[[Message], bytes] = importlib.import_module(JOBS[setup["job"]], __package__).prepare(
        setup
    )
    if setup["confined"]:
        confine(setup["readable"], setup["scratchDir"], setup["memoryBytes"], setup["scratchBytes"])
    else:
        threading.Thread(target=_follow_parent, args=(os.getppid(),), daemon=True).start()
    sys.dont_write_bytecode = True
    return handle


def _follow_parent(parent: int) -> NoReturn:
    """Ends an unconfined worker with the service. The kernel does this for a confined one."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
