"""Describes an exception in terms of the tenant's own files."""

import errno
import os
import re
import traceback
from collections.abc import Iterator

from ..channel import Message
from ..network import EgressBlockedError
from .function import ArgumentError

WORKER_DIR = os.path.dirname(os.path.dirname(__file__))
# A frame of the worker or the import system, with the source lines under it.
OWN_FRAME = re.compile(
    rf'^[ |]*File "(?:{re.escape(WORKER_DIR)}|<frozen importlib).*\n(?:[ |]* {{4}}.*\n)*', re.M
)
MAX_MESSAGE, MAX_TRACEBACK = 16_000, 64_000


class LimitError(Exception):
    """The call went over a limit that the worker itself measures."""


def describe(error: BaseException, setup: Message) -> Message:
    if isinstance(error, ArgumentError):
        return {"code": "invalid_arguments", "message": str(error)[:MAX_MESSAGE]}
    if isinstance(error, LimitError):
        return {"code": "resource_limit", "message": str(error)}
    traceback.clear_frames(error.__traceback__)  # Frees what a MemoryError's frames hold.
    report = traceback.TracebackException.from_exception(error)
    summary = f"{type(error).__name__}: {report}".removesuffix(": ")
    code, message = _classify(error, setup) or ("exception", summary)
    text = OWN_FRAME.sub("", "".join(report.format()))
    for folder in setup["importPaths"]:
        text, message = text.replace(f"{folder}/", ""), message.replace(f"{folder}/", "")
    return {"code": code, "message": message[:MAX_MESSAGE], "traceback": text[-MAX_TRACEBACK:]}


def _classify(error: BaseException, setup: Message) -> tuple[str, str] | None:
    for cause in _causes(error, set()):
        if isinstance(cause, EgressBlockedError):
            return "egress_blocked", str(cause)
        number = cause.errno if isinstance(cause, OSError) else None
        if isinstance(cause, MemoryError) or number == errno.ENOMEM:
            return (
                "resource_limit",
                f"The call needed more than {setup['memoryBytes'] / 2**20:g} MiB of memory",
            )
        if number == errno.EFBIG:
            return (
                "resource_limit",
                f"The call wrote more than {setup['scratchBytes'] / 2**20:g} MiB of files",
            )
    return None


def _causes(error: object, seen: set[int]) -> Iterator[BaseException]:
    """HTTP clients wrap the socket's error several times over."""
    if isinstance(error, BaseException) and id(error) not in seen:
        seen.add(id(error))
        yield error
        grouped = getattr(error, "exceptions", ())
        for inner in (error.__cause__, error.__context__, *(grouped if isinstance(grouped, tuple) else ())):
            yield from _causes(inner, seen)
