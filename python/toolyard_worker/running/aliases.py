"""Moves each value to the key under which Pydantic looks for it.

Analysis cannot run an alias generator, so a schema may give a field's own name. Pydantic would ignore that
key and silently use the field's default.
"""

import dataclasses
import types
import typing
from collections import abc
from typing import Any, NamedTuple

Path = list[Any]


class Field(NamedTuple):
    name: str
    hint: Any
    # Where Pydantic reads it, with the preferred place first.
    paths: list[Path]
    # What a schema may have called it.
    keys: list[str]


def to_aliases(value: Any, hint: Any) -> Any:
    """Raises ValueError for a value that no field would receive."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if not isinstance(value, dict | list):
        return value
    if type(hint).__name__ == "TypeAliasType":
        return to_aliases(value, hint.__value__)
    if getattr(origin, "__name__", "") in ("Annotated", "Required", "NotRequired"):
        return to_aliases(value, arguments[0])
    if origin in (typing.Union, types.UnionType):
        return _union(value, arguments)
    if getattr(hint, "__pydantic_root_model__", False):
        return to_aliases(value, hint.model_fields["root"].annotation)
    if isinstance(value, list):
        if origin is tuple and len(arguments) == len(value) and ... not in arguments:
            return list(map(to_aliases, value, arguments))
        return [to_aliases(item, arguments[0]) for item in value] if arguments else value
    if isinstance(origin, type) and issubclass(origin, abc.Mapping) and arguments:
        return {key: to_aliases(item, arguments[-1]) for key, item in value.items()}
    if fields := _fields_of(hint):
        return _model(value, hint, fields)
    hints = _plain_record_hints(hint)
    return {key: to_aliases(item, hints.get(key)) for key, item in value.items()}


def _union(value: Any, members: tuple[Any, ...]) -> Any:
    containers = [
        member
        for member in members
        if member not in (type(None), str, int, float, bool)
        and isinstance(value, list) == _is_sequence(typing.get_origin(member) or member)
    ]
    problems = []
    for member in containers:
        try:
            moved = to_aliases(value, member)
            if len(containers) > 1 and hasattr(member, "model_validate"):
                member.model_validate(moved)
            return moved
        except ValueError as error:
            problems.append(str(error))
    if problems:
        raise ValueError("; or ".join(problems))
    return value


def _is_sequence(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, abc.Sequence | abc.Set)


def _model(value: dict[str, Any], kind: Any, fields: list[Field]) -> dict[str, Any]:
    moved: dict[str, Any] = {}
    left = dict(value)
    # Aliases are matched first, since one field's alias may be another field's name.
    owners = {field.name: field for field in fields} | {key: field for field in fields for key in field.keys}
    given: dict[str, str] = {}
    for key in [key for key in value if key in owners]:
        field = owners[key]
        if given.setdefault(field.name, key) != key:
            raise ValueError(f"{given[field.name]} and {key} are the same field. Give one of them")
        _put(moved, field.paths[0], to_aliases(left.pop(key), field.hint))
    heads = {path[0] for field in fields for path in field.paths}
    unknown = [key for key in left if key not in heads]
    if unknown and not _reads_other_keys(kind):
        names = ", ".join(field.name for field in fields)
        raise ValueError(f"{kind.__name__} has no field named {unknown[0]}. Its fields are {names}")
    return left | moved


def _put(container: Any, path: Path, item: Any) -> None:
    key, *rest = path
    if isinstance(container, list):
        container.extend([None] * ((key + 1 if key >= 0 else -key) - len(container)))
    if not rest:
        container[key] = item
        return
    if (container[key] if isinstance(container, list) else container.get(key)) is None:
        container[key] = [] if isinstance(rest[0], int) else {}
    _put(container[key], rest, item)


def _fields_of(kind: Any) -> list[Field]:
    if not isinstance(kind, type):
        return []
    record: Any = kind
    if not getattr(record, "__pydantic_complete__", True) and hasattr(record, "model_rebuild"):
        record.model_rebuild(raise_errors=False)  # Resolves the hints that name a later class.
    if fields := getattr(record, "__pydantic_fields__", None) or getattr(record, "model_fields", None):
        by_alias = _config_of(record).get("validate_by_alias") is not False
        return [_field(name, info, by_alias) for name, info in fields.items()]
    if hasattr(record, "parse_obj"):  # Pydantic 1
        return [Field(name, f.annotation, [[f.alias]], [f.alias]) for name, f in record.__fields__.items()]
    return []


def _field(name: str, info: Any, by_alias: bool) -> Field:
    alias = info.validation_alias or info.alias or name
    paths = [getattr(choice, "path", [choice]) for choice in getattr(alias, "choices", [alias])]
    keys = [path[0] for path in paths if len(path) == 1]
    return Field(name, info.annotation, paths if by_alias else [[name]], keys)


def _config_of(kind: Any) -> Any:
    return getattr(kind, "model_config", None) or getattr(kind, "__pydantic_config__", {})


def _reads_other_keys(kind: Any) -> bool:
    """A model may keep extra keys, or reshape its input before the fields are read."""
    if (_config_of(kind).get("extra") or getattr(getattr(kind, "__config__", None), "extra", "")) == "allow":
        return True
    decorators = getattr(kind, "__pydantic_decorators__", None)
    validators = (
        [*decorators.model_validators.values(), *decorators.root_validators.values()] if decorators else []
    )
    return any(each.info.mode != "after" for each in validators) or bool(
        getattr(kind, "__pre_root_validators__", None) or getattr(kind, "__pydantic_custom_init__", False)
    )


def _plain_record_hints(kind: Any) -> dict[str, Any]:
    """A dataclass or a TypedDict may hold a model."""
    if not (dataclasses.is_dataclass(kind) or hasattr(kind, "__total__")):
        return {}
    try:
        return typing.get_type_hints(kind)
    except Exception:
        return {}
