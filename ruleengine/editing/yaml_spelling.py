"""Spells written values as YAML, in the style of the bundled content: a line for each entity or table row."""

from __future__ import annotations

import re

from ruleengine.editing.edits import Written

_PLAIN = re.compile(r"(?:[\w(.+]|-(?=\S))(?:(?!: | #).)*(?<![ :])")
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}


def inline(value: Written, flow: bool = False) -> str:
    """A value on one line. `flow` says that it stands between brackets, where more needs quotes."""
    if value is None:
        return "null"
    if isinstance(value, list):
        return "[" + ", ".join(inline(item, True) for item in value) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(entry(key, item, True) for key, item in value.items()) + "}"
    splits = flow and (re.search(r"[][{},:?]", value) or value.count("(") > value.count(")"))
    if _PLAIN.fullmatch(value) and value.isprintable() and not splits and value.lower() != "null":
        return value
    return '"' + "".join(_ESCAPES.get(c, c if c.isprintable() else f"\\U{ord(c):08X}") for c in value) + '"'


def entry(key: str, value: Written, flow: bool = False) -> str:
    return f"{inline(key, True)}: {inline(value, flow)}"


def block(key: str, value: Written, indent: str = "  ") -> list[str]:
    """The lines of a key with a line for each entry of its map."""
    if not isinstance(value, dict) or not value:
        return [entry(key, value)]
    return [f"{inline(key, True)}:", *(indent + entry(name, item) for name, item in value.items())]
