"""What a function gets from the service while it runs: its files, and other tools' results."""

import json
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
        super().__init__(f"{name} failed with {error['code']}: {error['message']}{doubt}")
        self.code: str = error["code"]
        self.delivery: str = error["delivery"]
        self.run_id: str = run["id"]
        self.http_status: int | None = run.get("httpStatus")
        self.output = output


def read_file(argument: str, size: int) -> bytes:
    with ask_service("read_file", encode({"argument": argument})) as answer:
        return _read_exactly(answer, size)


def call_tool(system: "SystemValues", name: str, /, **arguments: Any) -> Any:
    """Runs a tool and returns its output, which is `bytes` for a binary one. Raises `ToolError`."""
    given = {key: _keep_file(key, v) if isinstance(v, BYTES) else to_json(v) for key, v in arguments.items()}
    if len(encode(given)) > MAX_ARGUMENTS_BYTES:
        raise ValueError("The arguments of a call are limited to 1 MiB. Pass more than that as bytes")
    question = {"name": name, "arguments": given, "changes": system.changed_keys()}
    with ask_service("call_tool", encode(question)) as answer:
        run = json.loads(answer.readline())
        body = _read_exactly(answer, run["size"])
    for changes in run["changes"]:
        system.take_changes(changes)

    output = body if run["isFile"] else json.loads(body)
    if "error" in run:
        raise ToolError(name, run["error"], run, output)
    if run["truncated"]:
        cut = {"code": "resource_limit", "message": "Its result was cut at 10 MiB", "delivery": "ANSWERED"}
        raise ToolError(name, cut, run, output)
    return output


def _keep_file(argument: str, content: bytes | bytearray | memoryview) -> str:
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"{argument}: a file is limited to 10 MiB")
    with ask_service("keep_file", bytes(content)) as answer:
        return answer.read().decode()


def _read_exactly(answer: BinaryIO, size: int) -> bytes:
    content = answer.read(size)
    if len(content) != size:
        raise ConnectionError("The service's answer was cut short")
    return content
