"""Builds checked nodes, and converts between types."""

from __future__ import annotations

from dataclasses import replace
from itertools import count
from typing import Any

from ruleengine.model.trees import Node
from ruleengine.model.types import BOOLEAN, INTEGER, NOTHING, NUMBER, TEXT, Type, list_of, map_of

_serial = count()
_CHUNK = 8


def literal(value: Any) -> Node:
    return Node("literal", (), value, type={bool: BOOLEAN, int: INTEGER, float: NUMBER, str: TEXT}[type(value)])


def primitive(name: str, type: Type, *operands: Node) -> Node:
    return Node("primitive", operands, name, type=type)


def temporary(type: Type) -> Node:
    """A local with a name that content can't write."""
    return Node("local", (), f"_{next(_serial)}", type=type)


class Bindings:
    """Names values so that they are worked out once, in order, however often they are read."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.values: list[Node] = []

    def keep(self, value: Node) -> Node:
        if value.op in ("literal", "local", "entity"):
            return value
        local = temporary(value.type)
        self.names.append(local.value)
        self.values.append(value)
        return local

    def shallow(self, value: Node, step: int) -> Node:
        """Keeps the running value of a long chain now and then, so that its tree stays shallow."""
        return self.keep(value) if step % _CHUNK == _CHUNK - 1 else value

    def around(self, result: Node) -> Node:
        return Node("bind", (*self.values, result), tuple(self.names), type=result.type) if self.names else result


def iterable(source: Node) -> Node:
    """A list, set or map as what iterating it gives. An empty literal counts as a list of integers."""
    if source.type.key == NOTHING:
        return Node("list", type=list_of(INTEGER))
    return primitive("keys", list_of(source.type.key), source) if source.type.name == "map" else source


def loop(source: Node) -> tuple[Node, Node]:
    """A `for` clause over `source`, and its variable."""
    source = iterable(source)
    variable = temporary(source.type.item)
    return Node("for", (source,), variable.value), variable


def collect(shape: str, type: Type, *parts: Node) -> Node:
    return Node("collect", parts, shape, type=type)


def join(a: Type, b: Type) -> Type | None:
    """The narrowest type that holds both, if there is one."""
    if a.optional or b.optional:
        joined = join(a.required, b.required)
        return joined and joined.nullable
    if a == b or b == NOTHING:
        return a
    if a == NOTHING:
        return b
    if a.numeric and b.numeric:
        return NUMBER
    for members, other in ((a, b), (b, a)):
        if members.name == "set" and other.parts and other.key == NOTHING:
            return members
        if members.name == "set" and other == list_of(members.item):
            return other
    if a.name == b.name and a.name in ("list", "map"):
        parts = tuple(filter(None, map(join, a.parts, b.parts)))
        return Type(a.name, parts=parts) if len(parts) == len(a.parts) else None
    return None


def convert(node: Node, wanted: Type) -> Node | None:
    """`node` as a value of the `wanted` type, or None. Nulls are the caller's business."""
    have, wanted = node.type.required, wanted.required
    if have == wanted:
        return node
    if node.type.optional:
        return None
    if have == INTEGER and wanted == NUMBER:
        if node.op == "literal":
            return replace(node, value=float(node.value), type=NUMBER)
        return primitive("widen", NUMBER, node)
    if not have.parts or not wanted.parts:
        return None
    if have.key == NOTHING and (have.name == wanted.name or wanted.name == "set"):
        return Node("entities", (), (), type=wanted) if wanted.name == "set" else Node(wanted.name, type=wanted)
    if wanted.name == "set":
        return to_set(node) if have == list_of(wanted.item) else None
    if (have.name == "map") != (wanted.name == "map"):
        return None
    if have.name == "set":
        return replace(node, type=wanted) if have.item == wanted.item else None
    return _convert_items(node, wanted)


def to_set(items: Node) -> Node:
    members = Type("set", parts=items.type.parts)
    if items.op == "list" and all(item.op == "entity" for item in items.args):
        return Node("entities", (), tuple(item.value for item in items.args), type=members)
    return primitive("to_set", members, items)


def _convert_items(node: Node, wanted: Type) -> Node | None:
    bindings = Bindings()
    clauses: tuple[Node, ...]
    if node.op == wanted.name:
        clauses, items = (), node.args
    elif node.op == "collect":
        clauses, items = node.args[: -len(wanted.parts)], node.args[-len(wanted.parts) :]
    else:
        source = bindings.keep(node)
        clause, key = loop(source)
        items = (key, primitive("lookup", node.type.item, source, key)) if wanted.name == "map" else (key,)
        node, clauses = collect(wanted.name, wanted), (clause,)
    converted = [convert(item, wanted.parts[place % len(wanted.parts)]) for place, item in enumerate(items)]
    if None in converted:
        return None
    return bindings.around(replace(node, args=(*clauses, *filter(None, converted)), type=wanted))


def map_type(key: Type, item: Type) -> Type | None:
    return map_of(key, item) if key.numeric or key.name in ("entity", "nothing") else None
