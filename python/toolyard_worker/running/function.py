"""Finds a tenant's function, and calls it with converted arguments."""

import functools
import importlib
import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .. import network
from ..channel import Message
from ..system_parameters import SYSTEM_PARAMETERS
from .from_json import allows_none, from_json, resolve_hint
from .system_values import SystemValues

# From Python 3.14 on, asking for a signature evaluates its hints, which may fail.
UNEVALUATED: dict[str, Any] = {}
if sys.version_info >= (3, 14):
    import annotationlib

    UNEVALUATED["annotation_format"] = annotationlib.Format.STRING


class ArgumentError(Exception):
    """The arguments do not fit the signature, so the function was not called."""


class Function:
    def __init__(self, target: Callable[..., Any]) -> None:
        self._target = target
        namespace = getattr(inspect.unwrap(target), "__globals__", {})
        self._parameters = [
            (p, Any if p.annotation is p.empty else resolve_hint(p.annotation, namespace))
            for p in inspect.signature(target, **UNEVALUATED).parameters.values()
            if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        ]

    def call(self, arguments: Message, system: SystemValues) -> Any:
        positional, named = [], {}
        for parameter, hint in self._parameters:
            name = parameter.name
            is_system = name in SYSTEM_PARAMETERS
            value = system.for_parameter(name) if is_system else _argument(parameter, hint, arguments)
            if parameter.kind is parameter.POSITIONAL_ONLY:
                positional.append(value)
            else:
                named[name] = value
        result = self._target(*positional, **named)
        if inspect.isasyncgen(result):
            result = _collect(result)
        return _event_loop().run_until_complete(result) if inspect.isawaitable(result) else result


def _argument(parameter: inspect.Parameter, hint: Any, arguments: Message) -> Any:
    value = arguments.get(parameter.name)
    if value is not None:
        try:
            return from_json(value, hint)
        except (TypeError, ValueError, ArithmeticError) as error:
            raise ArgumentError(f"{parameter.name}: {error}") from None
    # Models send null for what they mean to leave out.
    default = parameter.default
    if type(default).__name__ == "FieldInfo":  # Pydantic's `size: int = Field(5)`
        default = parameter.empty if default.is_required() else default.get_default(call_default_factory=True)
    if default is not parameter.empty:
        return default
    if allows_none(hint) or (hint is Any and parameter.name in arguments):
        return None
    raise ArgumentError(f"{parameter.name}: a value is required")


async def _collect(generator: Any) -> list[Any]:
    return [item async for item in generator]


@functools.cache
def _event_loop() -> Any:
    """One for all calls, since a client kept in a global is tied to the loop that first used it."""
    import asyncio

    network.adapt_asyncio()
    return asyncio.new_event_loop()


@functools.cache
def load_function(program_dir: str, file: str, name: str) -> Function:
    target = getattr(_import_file(program_dir, file), name, None)
    if not callable(target):
        raise LookupError(f"{file} has no function named {name}")
    if "asyncio" in sys.modules:
        network.adapt_asyncio()
    return Function(target)


@functools.cache
def _import_file(program_dir: str, file: str) -> ModuleType:
    parts = file.removesuffix(".py").removesuffix("/__init__").split("/")
    if parts[0] not in sys.stdlib_module_names and parts[0] != "__main__" and "." not in "".join(parts):
        return importlib.import_module(".".join(parts))
    # The standard library keeps its names, but `calendar.py` may still hold tools.
    alias = "_tool_" + "_".join(parts).replace(".", "_")
    spec = importlib.util.spec_from_file_location(alias, os.path.join(program_dir, file))
    if spec is None or spec.loader is None:
        raise ImportError(f"{file} is not a Python file")
    module = sys.modules[alias] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
