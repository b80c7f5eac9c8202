"""Splits a docstring in Google, NumPy or Sphinx style into a description and the parameters' texts."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

PARAMETER_SECTIONS = (
    "args|arguments|parameters|params|keyword args|keyword arguments|other parameters|attributes"
)
# These tell a programmer about the call. Other sections, such as notes and examples, help a model too.
DROPPED_SECTIONS = "returns?|yields?|raises?"
TITLE = re.compile(rf"(?:({PARAMETER_SECTIONS})|{DROPPED_SECTIONS})", re.I)
GOOGLE_HEADING = re.compile(rf"({PARAMETER_SECTIONS}|{DROPPED_SECTIONS}):(.*)", re.I)
GOOGLE_ENTRY = re.compile(r"(?:[-*] )?\**(\w+)\s*(?:\(.*?\)\s*)?(?::|- )(.*)")
NUMPY_NAMES = re.compile(r"[\w*, ]+")
UNDERLINE = re.compile(r"-{3,}\s*")
SPHINX_FIELD = re.compile(r":(\w+)(\s[^:]*\w)?\s*:(?!`)(.*)")
SPHINX_PARAMETERS = ("param", "parameter", "arg", "argument", "key", "keyword", "ivar")


@dataclass
class Docstring:
    description: str
    parameters: dict[str, str]


def parse_docstring(text: str | None) -> Docstring:
    """Takes text whose common indentation is already removed, as by `ast.get_docstring`."""
    kept: list[str] = []
    parameters: dict[str, str] = {}
    blocks = list(_blocks((text or "").splitlines()))
    # The section whose entries stand at the margin, and whether it is underlined.
    section, is_numpy = "", False
    for index, (head, body) in enumerate(blocks):
        if index + 1 < len(blocks) and UNDERLINE.fullmatch(blocks[index + 1][0]):
            section, is_numpy = (head if TITLE.fullmatch(head) else ""), True
            kept += [] if section else [f"{head}:"]
        elif UNDERLINE.fullmatch(head):
            kept += [] if section else body
        elif field := SPHINX_FIELD.fullmatch(head):
            if field[1] in SPHINX_PARAMETERS and field[2]:
                # A type may stand before the name.
                parameters[re.split(r"\W", field[2])[-1]] = _join(field[3], body)
        elif heading := GOOGLE_HEADING.fullmatch(head):
            lines = _join(heading[2], body).splitlines()
            section, is_numpy = ("" if lines else heading[1]), False
            if _lists_parameters(heading[1]):
                parameters |= _google_entries(lines)
        elif section and is_numpy:
            names = head.partition(":")[0].rstrip()
            if _lists_parameters(section) and NUMPY_NAMES.fullmatch(names):
                parameters |= dict.fromkeys((name.strip(" *") for name in names.split(",")), _join("", body))
        elif _lists_parameters(section) and GOOGLE_ENTRY.fullmatch(head):
            parameters |= _google_entries([head, *body])
        else:
            section = ""
            kept += [head, *body]
    return Docstring("\n".join(kept).strip(), parameters)


def _lists_parameters(title: str) -> bool:
    match = TITLE.fullmatch(title)
    return bool(match and match[1])


def _blocks(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each line at the margin, with the indented and blank lines under it."""
    starts = [index for index, line in enumerate(lines) if line[:1].strip()]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield lines[start].rstrip(), lines[start + 1 : end]


def _google_entries(lines: list[str]) -> dict[str, str]:
    entries = ((GOOGLE_ENTRY.fullmatch(head), body) for head, body in _blocks(lines))
    return {entry[1]: _join(entry[2], body) for entry, body in entries if entry}


def _join(first: str, rest: list[str]) -> str:
    return "\n".join([first, textwrap.dedent("\n".join(rest))]).strip()
