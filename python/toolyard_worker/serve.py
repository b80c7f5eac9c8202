"""A worker's life: read the set-up, confine itself, then answer requests one at a time."""

import contextlib
import importlib
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import NoReturn

from . import network
from .channel import Channel, Message, Reply
from .confinement.confine import confine, prepare_confinement

# Each has `prepare(setup)`, which runs unconfined and returns the handler, which runs confined.
JOBS = {
    "call": ".running.runner",
    "analyze": ".analysis.analyze",
    "install": ".install",
    "self-test": ".confinement.self_test",
}

# The slower imports among those that most tools and HTTP clients make. Each session would repeat them.
COMMON_MODULES = """
    asyncio concurrent.futures.thread csv encodings.idna hashlib hmac http.cookiejar http.cookies
    importlib.metadata importlib.resources logging mimetypes pathlib random ssl tempfile urllib.request uuid
"""


def preload() -> None:
    """Does once, in the fork server, the work that is the same for every worker."""
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    # This comes first, because `ssl` derives its sockets from the class that `socket` has at that moment.
    network.replace_sockets()
    importlib.import_module(JOBS["call"], __package__)
    # On macOS some of these load system frameworks, which do not survive a fork.
    for name in COMMON_MODULES.split() if sys.platform == "linux" else []:
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    if "asyncio" in sys.modules:
        network.adapt_asyncio()
    # A worker that needs confinement meets the same error again, and reports it.
    with contextlib.suppress(OSError, RuntimeError):
        prepare_confinement()


def serve(fork_server_pid: int) -> NoReturn:
    channel = Channel()
    setup = channel.receive()
    try:
        handle = _start(setup, channel, fork_server_pid)
    except Exception as error:
        channel.send({"type": "failed", "message": str(error)})
        os._exit(1)
    channel.send({"type": "ready"})

    # A copy, since a tenant may close or redirect its own stdout.
    stdout, end_mark = os.dup(1), setup["endMark"].encode()
    while True:
        reply = handle(channel.receive())
        os.write(stdout, end_mark)
        channel.send_reply(reply)


def _start(setup: Message, channel: Channel, fork_server_pid: int) -> Callable[[Message], Reply]:
    scratch_dir = setup["scratchDir"]
    os.chdir(scratch_dir)
    os.environ.update(HOME=scratch_dir, TMPDIR=scratch_dir)
    network.route_through_service(channel, setup["socketPath"])
    handle: Callable[[Message], Reply] = importlib.import_module(JOBS[setup["job"]], __package__).prepare(
        setup
    )
    if setup["confined"]:
        confine(setup["readable"], scratch_dir, setup["memoryBytes"], setup["scratchBytes"])
    else:
        threading.Thread(target=_follow_parent, args=(fork_server_pid,), daemon=True).start()
    # From here on the worker ends with the fork server, but that may have gone already.
    if os.getppid() != fork_server_pid:
        os._exit(1)
    sys.dont_write_bytecode = True
    return handle


def _follow_parent(parent: int) -> None:
    """Ends an unconfined worker with the fork server. The kernel does this for a confined one."""
    while os.getppid() == parent:
        time.sleep(1)
    os.killpg(0, signal.SIGKILL)
