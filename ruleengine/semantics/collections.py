"""Lists, sets and maps.

A list is a tuple. A set is a tuple of entities in their order. A map is a dict whose keys are entities in their order
or numbers ascending. None of them changes once it is made.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from ruleengine.semantics.faults import Fault
from ruleengine.semantics.numbers import close, divide, finite
from ruleengine.semantics.spelling import spell

Items = tuple[Any, ...]
Map = dict[Any, Any]

_place = attrgetter("code")


def key(record: Any) -> Any:
    """The entity that a record counts as in a set, or as the key of a map or table."""
    if record.entity is None:
        raise Fault("missing-key", f"a {record.kind.name} record that extends no entity can't be a key")
    return record.entity


def item(items: Items, index: int) -> Any:
    if not -len(items) <= index < len(items):
        raise Fault("missing-key", f"a list of {len(items)} has no item {index}")
    return items[index]


def span(start: int, stop: int, step: int) -> int:
    """How many integers `range(start, stop, step)` holds."""
    if step == 0:
        raise Fault("division-by-zero", "`range` has a step of 0")
    return max(0, -((start - stop) // step))


def find(entries: Map, wanted: Any) -> Any:
    """The key of `entries` that `wanted` counts as, or None. A number finds the lowest close key, if none is equal."""
    if wanted in entries:
        return wanted
    if isinstance(wanted, float):
        return next((candidate for candidate in entries if close(candidate, wanted)), None)
    return wanted.entity if not isinstance(wanted, int) and wanted.entity in entries else None


def lookup(entries: Map, wanted: Any) -> Any:
    found = find(entries, wanted)
    if found is None:
        raise Fault("missing-key", f"the map has no key {spell(wanted)}", "guard it with `get(map, key, default)`")
    return entries[found]


def to_set(records: Iterable[Any]) -> Items:
    return tuple(sorted(set(map(key, records)), key=_place))


def in_order(entries: Map) -> Map:
    by_value = isinstance(next(iter(entries), 0), int | float)
    return {k: entries[k] for k in sorted(entries, key=None if by_value else _place)}


def interpolate(points: dict[float, float], x: float) -> float:
    if not points:
        raise Fault("empty", "`interpolate` needs a map with at least one point")
    before = None
    for x1, y1 in points.items():
        if x <= x1:
            if before is None or x == x1:
                return y1
            x0, y0 = before
            return finite(y0 + (y1 - y0) * divide(finite(x - x0), finite(x1 - x0)))
        before = x1, y1
    return y1
