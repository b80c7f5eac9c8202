"""What a function gets from the service while it runs: its files, and other tools' results."""

import json
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, BinaryIO

from ..channel import Message, encode
from ..network import ask_service
from .to_json import BYTES, to_json

if TYPE_CHECKING:
    from .system_values import SystemValues

MAX_FILE_BYTES = 10 * 2**20
MAX_ARGUMENTS_BYTES = 2**20


class ToolError(RuntimeError):
    """A tool that the function called did not succeed."""

    def __init__(self, name: str, error: Message, run: Message, output: Any = None) -> None:
        doubt = ". It may have taken effect" if error["delivery"] == "UNKNOWN" else ""
        said = "" if output is None else f". It said: {json.dumps(output, ensure_ascii=False)[:500]}"
        super().__init__(f"{name} failed with {error['code']}: {error['message']}{doubt}{said}")
        self.code: str = error["code"]
        self.delivery: str = error["delivery"]
        self.run_id: str = run["id"]
        self.http_status: int | None = run.get("httpStatus")
        self.output = output


class Files:
    """One call's files. Bytes that are passed on unchanged keep their handle, and so their name and type."""

    def __init__(self) -> None:
        self._known: list[tuple[bytes, str]] = []
        self._results: list[tuple[bytes, str]] = []

    def read(self, argument: str, file: Message) -> bytes:
        with ask_service("read_file", encode({"argument": argument})) as answer:
            content = _read_exactly(answer, file["size"])
        self._known.append((content, file["id"]))
        return content

    def note_result(self, content: bytes, handle: str) -> None:
        # Only the latest few, so that a loop over many files does not hold them all.
        self._results = [*self._results[-3:], (content, handle)]

    def handle_of(self, argument: str, content: bytes | bytearray | memoryview) -> str:
        for known, handle in self._known + self._results:
            if known is content:
                return handle
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"{argument}: a file is limited to 10 MiB")
        with ask_service("keep_file", bytes(content)) as answer:
            return answer.read().decode()


def call_tool(system: "SystemValues", name: str, /, **arguments: Any) -> Any:
    """Runs a tool and returns its output, which is `bytes` for a binary one. Raises `ToolError`."""
    return run_tool(system, name, **arguments).output


def run_tool(system: "SystemValues", name: str, /, **arguments: Any) -> SimpleNamespace:
    """As `call_tool`, but returns the run: its `id`, `output`, `http_status` and `headers`."""
    files = {key: system.files.handle_of(key, v) for key, v in arguments.items() if isinstance(v, BYTES)}
    given = to_json(arguments | files)
    if len(encode(given)) > MAX_ARGUMENTS_BYTES:
        raise ValueError("The arguments of a call are limited to 1 MiB. Pass more than that as bytes")
    question = {"name": name, "arguments": given, "files": list(files), "changes": system.changed_keys()}
    with ask_service("call_tool", encode(question)) as answer:
        run = json.loads(answer.readline())
        body = _read_exactly(answer, run["size"])
    for changes in run["changes"]:
        system.take_changes(changes)

    if "fileId" in run:
        system.files.note_result(body, run["fileId"])
    output = body if "fileId" in run else json.loads(body)
    if "error" in run:
        raise ToolError(name, run["error"], run, output)
    if run["truncated"]:
        cut = {"code": "resource_limit", "message": "Its result was cut at 10 MiB", "delivery": "ANSWERED"}
        raise ToolError(name, cut, run)
    return SimpleNamespace(
        id=run["id"], output=output, http_status=run.get("httpStatus"), headers=run.get("headers", {})
    )


def _read_exactly(answer: BinaryIO, size: int) -> bytes:
    content = answer.read(size)
    if len(content) != size:
        raise ConnectionError("The service's answer was cut short")
    return content
