"""Fills the parameters that a framework would inject, in the way that analysis chose."""

import inspect
from typing import Any

from ..system_parameters import Fill
from .system_values import SystemValues


class PrintingContext:
    """Stands in for MCP's context, in a function that only logs through it."""

    def __getattr__(self, level: str) -> Any:
        if level.startswith("_"):
            raise AttributeError(level)

        async def write(*parts: object, **named: object) -> None:
            print(f"{level}:", *parts, *(f"{name}={value}" for name, value in named.items()))

        return write


def fill_injected(parameter: inspect.Parameter, fill: Fill, system: SystemValues) -> Any:
    async def emit(event: dict[str, Any]) -> None:
        system.for_parameter("__event_manager").emit(event.get("type", "event"), event.get("data"))

    if fill == "missing":
        raise LookupError(
            f"Toolyard cannot fill {parameter.name}, which a framework injects. Remove it or add a default"
        )
    if fill == "tool_call_id":
        return system.for_parameter("tool_call_id")
    return {"default": parameter.default, "none": None, "log": PrintingContext(), "event_emitter": emit}[fill]
