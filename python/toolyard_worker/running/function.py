"""Calls a tenant's function with converted arguments."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

from .. import network
from ..channel import Message
from ..system_parameters import SYSTEM_PARAMETERS, Fill
from .from_json import allows_none, from_json, resolve_hint
from .injected import fill_injected
from .system_values import SystemValues

# From Python 3.14 on, asking for a signature evaluates its hints, which may fail.
UNEVALUATED: dict[str, Any] = {}
if sys.version_info >= (3, 14):
    import annotationlib

    UNEVALUATED["annotation_format"] = annotationlib.Format.STRING


class ArgumentError(Exception):
    """The arguments do not fit the signature, so the function was not called."""


class Function:
    def __init__(self, target: Callable[..., Any], bare: Any, injected: dict[str, Fill]) -> None:
        """`bare` is the function without its decorators."""
        self._target, self._injected = target, injected
        # A wrapper that takes `*args, **kwargs` does not say which arguments it passes on.
        described = bare if bare is not inspect.unwrap(target) and _passes_on(target) else target
        namespace = getattr(inspect.unwrap(described), "__globals__", None) or getattr(
            bare, "__globals__", {}
        )
        self._is_positional = described is not target and not _has(target, inspect.Parameter.VAR_KEYWORD)
        self._parameters = [
            (p, Any if p.annotation is p.empty else resolve_hint(p.annotation, namespace))
            for p in inspect.signature(described, **UNEVALUATED).parameters.values()
            if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        ]

    def call(self, arguments: Message, system: SystemValues) -> Any:
        positional, named = [], {}
        for parameter, hint in self._parameters:
            name = parameter.name
            if name in self._injected:
                value = fill_injected(parameter, self._injected[name], system)
            elif name in SYSTEM_PARAMETERS:
                value = system.for_parameter(name)
            else:
                value = _argument(parameter, hint, arguments)
            if parameter.kind is parameter.POSITIONAL_ONLY or self._is_positional:
                positional.append(value)
            else:
                named[name] = value
        result = self._target(*positional, **named)
        if inspect.isasyncgen(result):
            result = _collect(result)
        return _event_loop().run_until_complete(result) if inspect.isawaitable(result) else result


def _has(target: Callable[..., Any], kind: object) -> bool:
    return any(p.kind is kind for p in inspect.signature(target, **UNEVALUATED).parameters.values())


def _passes_on(target: Callable[..., Any]) -> bool:
    return _has(target, inspect.Parameter.VAR_POSITIONAL) or _has(target, inspect.Parameter.VAR_KEYWORD)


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
