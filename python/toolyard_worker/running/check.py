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
from .influence import Influence, Place
from .loading import import_file, load_function

MAX_MESSAGE = 1000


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
        for name in ("__getitem__", "__iter__"):
            setattr(type(os.environ), name, self._watch(getattr(type(os.environ), name)))

    def _watch(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def watched(*arguments: Any) -> Any:
            self._note(sys._getframe(1))
            return method(*arguments)

        return watched

    def _note(self, frame: FrameType | None) -> None:
        # A function's callers receive what it read. The file that imports this one does not.
        while frame:
            if frame.f_code.co_filename.startswith(self._prefix):
                self.places.add((frame.f_code.co_filename, frame.f_lineno))
                if frame.f_code.co_name == "<module>":
                    return
            frame = frame.f_back


def _describe(error: BaseException, program_dir: str, target: Message, reads: VariableReads) -> Message:
    prefix = program_dir + os.sep
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [place for place in frames if place[0].startswith(prefix)]
    path, line = own[-1] if own else (prefix + target["file"], target["line"])
    message = (
        f"{type(error).__name__}: {error}" if own and not isinstance(error, ImportTooSlow) else str(error)
    )
    loaded = (str(getattr(module, "__dict__", {}).get("__file__")) for module in list(sys.modules.values()))
    paths = {each for each in loaded if each.startswith(prefix)} | {each for each, _ in (*own, *reads.places)}
    influence = Influence(sorted(paths) if reads.places else (), reads.places)
    statements = [each for place in own for each in influence.at(place)]
    is_chosen = any(each.is_chosen for each in statements)
    is_fed = any(each.is_fed for each in statements)
    # A variable may choose the import or the attribute, or give its name.
    is_lookup = isinstance(error, ImportError | AttributeError)
    attribute = error.name if isinstance(error, AttributeError) else None
    is_spelled_out = attribute not in influence.names and any(attribute in each.uses for each in statements)
    is_steered = is_lookup and (is_chosen or (is_fed and not is_spelled_out))
    # A package may fail as it loads, for want of a variable.
    may_need_variables = is_chosen or is_fed or (path, line) in reads.places
    return {
        "file": path.removeprefix(prefix),
        "line": line,
        "message": " ".join(message.replace(prefix, "").split())[:MAX_MESSAGE],
        "isCertain": not own or (not is_steered and _is_fault_in_code(error, path, line)),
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
