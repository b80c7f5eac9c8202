"""Reads the defaults of the model that LangChain's `args_schema` names."""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any

Defaults = dict[str, Callable[[], Any]]


def defaults_of(model: Any) -> Defaults:
    """Each is made anew for a call, since the function may change it."""
    if fields := getattr(model, "__pydantic_fields__", None) or getattr(model, "model_fields", None):
        return {
            name: partial(field.get_default, call_default_factory=True)
            for name, field in fields.items()
            if not field.is_required()
        }
    if hasattr(model, "parse_obj"):  # Pydantic 1
        return {name: field.get_default for name, field in model.__fields__.items() if not field.required}
    if not dataclasses.is_dataclass(model):
        return {name: partial(_same, value) for name, value in getattr(model, "_field_defaults", {}).items()}
    return {
        field.name: field.default_factory
        if callable(field.default_factory)
        else partial(_same, field.default)
        for field in dataclasses.fields(model)
        if field.default is not dataclasses.MISSING or callable(field.default_factory)
    }


def _same(value: Any) -> Any:
    return value
