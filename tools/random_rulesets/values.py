"""Random plain values, for content and for inputs."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import Any

from ruleengine.model.rules import Pipeline, Rules
from ruleengine.model.types import Type

_NUMBERS = [0.0, 1.0, 0.1, 0.5, 2.5, -2.5, 1.15, 0.58, 100.0, 3.0000000001, 2.9999999, -1.0, 7.25]
_EXTREME_NUMBERS = [1e308, -1e308, 5e-324, 1e-12, 2.0**53, 1e15 + 0.5, 123456789.000001, -0.0]
_EXTREME_INTEGERS = [2**53, -(2**53), 2**32, 94906267, 2**52 + 1]
TEXTS = ["", "a", "b", "é ☃", "</script>", "`${x}`"]


def random_value(pick: Random, type: Type, entity: Callable[[str, bool], Any], wild: float = 0) -> Any:
    """`entity(kind, as_key)` gives an id or a record. `wild` is the chance of each number being extreme."""
    if type.optional and pick.random() < 0.3:
        return None
    if type.name == "number":
        usual = pick.choice(_NUMBERS) if pick.random() < 0.5 else round(pick.uniform(-5, 40), pick.choice((1, 2, 17)))
        return pick.choice(_EXTREME_NUMBERS) if pick.random() < wild else usual
    if type.name == "integer":
        return pick.choice(_EXTREME_INTEGERS) if pick.random() < wild else pick.randint(-2, 9)
    if type.name == "entity":
        return entity(type.of, False)
    if not type.parts:
        return pick.random() < 0.5 if type.name == "boolean" else pick.choice(TEXTS)
    size = pick.choice((0, 1, 2, 2, 3, 3, 4))
    if type.name == "list":
        return [random_value(pick, type.item, entity, wild) for _ in range(size)]
    keys = [entity(type.key.of, True) if type.key.of else random_value(pick, type.key, entity) for _ in range(size)]
    if type.name == "set":
        return list(dict.fromkeys(keys))
    return {key: random_value(pick, type.item, entity, wild) for key in keys}


def random_inputs(rules: Rules, pipeline: Pipeline, pick: Random, wild: float = 0.03) -> dict[str, Any]:
    """Inputs of the right types, with records among them. They may break their bounds."""
    records_left = 4

    def entity(name: str, as_key: bool) -> Any:
        nonlocal records_left
        kind = rules.kinds[name]
        if kind.entities and (as_key or not kind.fields or records_left <= 0 or pick.random() < 0.7):
            return pick.choice(list(kind.entities))
        records_left -= 1
        record = {"extends": pick.choice(list(kind.entities))} if kind.entities and pick.random() < 0.9 else {}
        for field in kind.fields.values():
            if (field.required and "extends" not in record) or pick.random() < 0.2:
                record[field.name] = random_value(pick, field.type, entity, wild)
        return record

    return {
        name: random_value(pick, declared.type, entity, wild)
        for name, declared in pipeline.inputs.items()
        if declared.required or pick.random() < 0.6
    }
