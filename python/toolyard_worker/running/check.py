"""Imports a build's files and finds its functions, without calling any."""

import os
import re
import signal
import sys
import traceback
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

from ..channel import Message
from .loading import import_file, load_function

MAX_MESSAGE = 1000
Place = tuple[str, int]


class ImportTooSlow(BaseException):
    """It is no Exception, so that a loop which retries cannot catch it."""


def check(program_dir: str, request: Message) -> list[Message]:
    """Returns a finding for each function that could not be loaded."""
    reads = VariableReads(program_dir)
    findings = []

    def give_up(*_: object) -> None:
        raise ImportTooSlow(f"The import took more than {request['seconds']} seconds")

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, request["seconds"])
    failed_files = set()
    for target in request["targets"]:
        if target["file"] in failed_files:
            continue
        is_imported = False
        try:
            import_file(program_dir, target["file"])
            is_imported = True
            if target["isTool"]:
                load_function(program_dir, target["file"], target["name"], target.get("binding") or {})
        except BaseException as error:
            findings.append(_describe(error, program_dir, target, reads))
            if isinstance(error, ImportTooSlow):
                break
            if not is_imported:
                failed_files.add(target["file"])
    signal.setitimer(signal.ITIMER_REAL, 0)
    return findings


class VariableReads:
    """Notes which lines of the program read the environment, themselves or through a package."""

    def __init__(self, program_dir: str) -> None:
        self._prefix = program_dir + os.sep
        self.places: set[Place] = set()
        self.by_own_code = False
        for name in ("__getitem__", "__iter__"):
            setattr(type(os.environ), name, self._watch(getattr(type(os.environ), name)))

    def _watch(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def watched(*arguments: Any) -> Any:
            self._note(sys._getframe(1))
            return method(*arguments)

        return watched

    def _note(self, frame: FrameType | None) -> None:
        is_direct = True
        while frame and not frame.f_code.co_filename.startswith(self._prefix):
            is_direct &= frame.f_globals.get("__name__") in ("os", "collections.abc", "_collections_abc")
            frame = frame.f_back
        if frame:
            self.places.add((frame.f_code.co_filename, frame.f_lineno))
            self.by_own_code |= is_direct


def _describe(error: BaseException, program_dir: str, target: Message, reads: VariableReads) -> Message:
    prefix = program_dir + os.sep
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [place for place in frames if place[0].startswith(prefix)]
    path, line = own[-1] if own else (prefix + target["file"], target["line"])
    message = (
        f"{type(error).__name__}: {error}" if own and not isinstance(error, ImportTooSlow) else str(error)
    )
    may_need_variables = reads.by_own_code or (path, line) in reads.places
    return {
        "file": path.removeprefix(prefix),
        "line": line,
        "message": " ".join(message.replace(prefix, "").split())[:MAX_MESSAGE],
        "isCertain": not own or _is_fault_in_code(error, path, line),
        "mayNeedVariables": may_need_variables,
    }


def _is_fault_in_code(error: BaseException, path: str, line: int) -> bool:
    """Whether the error would be the same with any variables, and with a network."""
    with open(path, encoding="utf-8", errors="replace") as file:
        text = file.read()
    if isinstance(error, ImportError):
        # A variable may name the module that is imported.
        return not re.search(r"import_module|__import__", "".join(text.split("\n")[line - 1 : line]))
    if isinstance(error, NameError):
        # A variable may choose the branch that assigns the name.
        return not re.search(rf"^\s+(def |class )?{re.escape(error.name or '')}\s*[=(:]", text, re.M)
    if isinstance(error, AttributeError):
        return isinstance(error.obj, ModuleType)
    return isinstance(error, SyntaxError)
