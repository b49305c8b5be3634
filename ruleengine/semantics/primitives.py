"""The operations that checked formulas are made of, by name. Operands are worked out first, left to right."""

import operator
from collections.abc import Callable
from typing import Any

from ruleengine.semantics import collections, numbers, powers
from ruleengine.semantics.faults import Fault
from ruleengine.semantics.numbers import close, finite, less, whole
from ruleengine.semantics.spelling import spell


def present(value: Any, what: str) -> Any:
    if value is None:
        raise Fault("null", f"{what} has no value", "set it first, or test it with `known(...)` if it is optional")
    return value


def found(value: Any) -> Any:
    if value is None:
        raise Fault("empty", "`min` or `max` of nothing")
    return value


def passes(count: int) -> int:
    if count < 0:
        raise Fault("out-of-bounds", f"can't repeat {count} times")
    return count


def bounded(value: Any, low: float | None, high: float | None, what: str) -> Any:
    """Checks a number, or each value in a list or map, against declared bounds. Null passes."""
    if isinstance(value, int | float):
        if low is not None and less(value, low):
            raise Fault("out-of-bounds", f"{what} is {spell(value)}, below its minimum of {spell(low)}")
        if high is not None and less(high, value):
            raise Fault("out-of-bounds", f"{what} is {spell(value)}, above its maximum of {spell(high)}")
    elif value is not None:
        for inner in value.values() if isinstance(value, dict) else value:
            bounded(inner, low, high, what)
    return value


def compare_probability(test: str, a: float, b: float) -> bool:
    """A comparison with a `probability`, which is close to 0 or 1 only when it is equal."""
    return PRIMITIVES[f"int_{test}" if a in (0, 1) or b in (0, 1) else test](a, b)


PRIMITIVES: dict[str, Callable[..., Any]] = {
    # Numbers.
    "add": lambda a, b: finite(a + b),
    "subtract": lambda a, b: finite(a - b),
    "multiply": lambda a, b: finite(a * b),
    "divide": numbers.divide,
    "floor_divide": numbers.floor_divide,
    "mod": numbers.mod,
    "power": powers.power,
    "sqrt": numbers.sqrt,
    "exp": powers.exp,
    "log": powers.log,
    "log10": powers.log10,
    "floor": numbers.floor,
    "ceil": numbers.ceil,
    "trunc": numbers.trunc,
    "round_half_up": numbers.round_half_up,
    "round_half_down": numbers.round_half_down,
    "round_half_even": numbers.round_half_even,
    "equal": close,
    "unequal": lambda a, b: not close(a, b),
    "less": less,
    "less_equal": lambda a, b: not less(b, a),
    "greater": lambda a, b: less(b, a),
    "greater_equal": lambda a, b: not less(a, b),
    "compare_probability": compare_probability,
    # Integers. Their equality also serves booleans and text.
    "widen": float,
    "int_add": lambda a, b: whole(a + b),
    "int_subtract": lambda a, b: whole(a - b),
    "int_multiply": lambda a, b: whole(a * b),
    "int_floor_divide": numbers.int_floor_divide,
    "int_mod": numbers.int_mod,
    "int_equal": operator.eq,
    "int_unequal": operator.ne,
    "int_less": operator.lt,
    "int_less_equal": operator.le,
    "int_greater": operator.gt,
    "int_greater_equal": operator.ge,
    # Numbers or integers, all operands alike.
    "negate": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "clamp": numbers.clamp,
    # Booleans, nulls and checks.
    "not": operator.not_,
    "known": lambda value: value is not None,
    "present": present,
    "found": found,
    "passes": passes,
    "bounded": bounded,
    # Entities and collections.
    "same": lambda a, b: a.entity is b.entity is not None,
    "key": collections.key,
    "length": len,
    "item": collections.item,
    "in_set": lambda record, members: record.entity in members,
    "has_key": lambda wanted, entries: collections.find(entries, wanted) is not None,
    "lookup": collections.lookup,
    "get": lambda entries, wanted, default: entries.get(collections.find(entries, wanted), default),
    "keys": tuple,
    "span": collections.span,
    "range": lambda start, stop, step: tuple(range(start, stop, step)),
    "concat": operator.add,
    "to_set": collections.to_set,
    "union": lambda a, b: collections.to_set(a + b),
    "merge": lambda a, b: collections.in_order(a | b),
    "interpolate": collections.interpolate,
}

# The operands whose items an operation charges to the run before it starts. `range` charges its `span`.
CHARGED_OPERANDS = {"concat": (0, 1), "union": (0, 1), "merge": (0, 1), "to_set": (0,), "interpolate": (0,)}
