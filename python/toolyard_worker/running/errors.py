"""Describes an exception in terms of the tenant's own files."""

import errno
import os
import traceback
from collections.abc import Iterator

from ..channel import Message
from ..network import EgressBlockedError
from .function import ArgumentError

WORKER_DIR = os.path.dirname(os.path.dirname(__file__))
OWN_FRAMES = (f'File "{WORKER_DIR}', 'File "<frozen importlib')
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
    text = "".join(part for part in report.format() if not _is_own_frame(part))
    for folder in setup["importPaths"]:
        text, message = text.replace(f"{folder}/", ""), message.replace(f"{folder}/", "")
    return {"code": code, "message": message[:MAX_MESSAGE], "traceback": text[-MAX_TRACEBACK:]}


def _is_own_frame(part: str) -> bool:
    """Whether this part of a traceback is a frame of the worker or the import system, with its source."""
    return part.lstrip(" |").startswith(OWN_FRAMES)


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
