"""Turns what a function returns into plain JSON values."""

import base64
import contextlib
import dataclasses
import datetime
import enum
import math
from collections.abc import Iterable, Mapping, Set
from typing import Any

MAX_DEPTH = 100
BYTES = (bytes, bytearray, memoryview)


def to_json(value: Any, depth: int = 0, sizes: list[int] | None = None) -> Any:
    """Bytes become base64, and `sizes` is told how long each such value was."""
    if value is None or type(value) in (str, int, bool):
        return value
    if depth > MAX_DEPTH:
        raise ValueError(f"The value contains itself, or is nested more than {MAX_DEPTH} levels deep")
    if type(value) is float:
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {_key(key): to_json(item, depth + 1, sizes) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item, depth + 1, sizes) for item in value]
    if isinstance(value, BYTES):
        if sizes is not None:
            sizes.append(memoryview(value).nbytes)
        return base64.b64encode(value).decode()
    return to_json(_simplify(value), depth + 1, sizes)


def _key(key: object) -> str:
    plain = to_json(key)
    return plain if isinstance(plain, str) else str(plain)


def _simplify(value: Any) -> Any:
    """One step towards JSON. The work is done by now, so an unknown type becomes text instead of an error."""
    if isinstance(value, enum.Enum):
        return value.value
    for primitive in (str, int, float):
        if isinstance(value, primitive):
            return primitive(value)
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas' missing values
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, Set):
        with contextlib.suppress(TypeError):
            return sorted(value)
    return str(value) if isinstance(value, type) else _unpack(value)


def _unpack(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "model_dump"):  # Pydantic 2
        return value.model_dump(mode="json")
    if hasattr(value, "__fields__"):  # Pydantic 1
        return value.dict()
    if hasattr(value, "to_dict"):  # pandas
        return value.to_dict(orient="records") if hasattr(value, "columns") else value.to_dict()
    if hasattr(value, "tolist"):  # NumPy
        return value.tolist()
    return list(value) if isinstance(value, Iterable) else str(value)
