"""Formulas and their trees."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ruleengine.diagnostics import Span
from ruleengine.model.types import INVALID, Type


@dataclass(eq=False, slots=True)
class Node:
    """One node of a formula. `start` and `end` index the formula's text, and are equal on nodes that nobody wrote.

    The parser's nodes are described in `formula.parser`. The checker turns them into these, with every conversion
    spelled out:

    op                 value                 args
    literal            the value
    local, constant    its name
    entity             its id
    entities           ids, or None for all  (a set of the kind that `type` names)
    primitive          its name              operands; see `semantics.primitives`
    and, or                                  operands
    if                                       condition, value, condition, value, ..., otherwise
    bind               names                 a value for each name in turn, then the result
    field, output      its name              the entity, or the pipeline's result
    cell               the table             keys
    list                                     items
    map                                      key, value, key, value, ...
    collect            list, map, sum, ...   `for` and `where` clauses, then the item (for a map, key and value)
    for                the name it binds     a list or set
    where                                    a condition
    pipeline, function (name, arg names)     arguments as written; a function is a constant with `takes`
    apply              (field, arg names)    the entity, then arguments as written
    record             (has base, fields)    the base if any, then field values
    chance, roll                             operands
    mean, probability                        the operand, which is not worked out in place
    """

    op: str
    args: tuple[Node, ...] = ()
    value: Any = None
    start: int = 0
    end: int = 0
    type: Type = INVALID

    def walk(self) -> Iterator[Node]:
        """This node and all under it, in reading order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.args)

    @property
    def branches(self) -> tuple[Node, ...]:
        """The values that an `if` chooses from."""
        return *self.args[1::2], self.args[-1]

    def free_names(self) -> dict[str, Type]:
        """The locals that a checked tree reads and does not bind itself."""
        nodes = list(self.walk())
        bound = {n.value for n in nodes if n.op == "for"} | {x for n in nodes if n.op == "bind" for x in n.value}
        return {n.value: n.type for n in nodes if n.op == "local" and n.value not in bound}


UNCHECKED = Node("invalid")


@dataclass(eq=False, slots=True)
class Formula:
    """Formula text, where it was written, and its checked tree.

    In a value's formula, `inherited` is what that word stands for: a value, or the `Formula` that this one replaces.
    """

    text: str
    span: Span | None = None
    tree: Node = field(default=UNCHECKED, repr=False)
    inherited: Any = None

    @property
    def averages(self) -> bool:
        """Whether it needs exact odds."""
        return any(node.op in ("mean", "probability") for node in self.tree.walk())

    def place(self, node: Node) -> Span | None:
        return self.span.narrow(self.text, node.start, node.end) if self.span and node.end else self.span

    def quote(self, node: Node | None = None) -> str:
        """The text of one node, or of the whole formula, on one line."""
        return " ".join((self.text[node.start : node.end] if node else self.text).split())
