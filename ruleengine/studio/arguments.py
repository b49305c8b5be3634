"""A pipeline's inputs as the `name=value` pairs that the command line takes. The form and the address hold these."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

from ruleengine.api.engine import Engine
from ruleengine.loading.typed import typed_inputs
from ruleengine.model.rules import Pipeline, Rules
from ruleengine.model.trees import Formula
from ruleengine.model.types import Type
from ruleengine.model.values import Declaration, Record, changes, plain
from ruleengine.semantics.run import Run
from ruleengine.semantics.spelling import spell

Arguments = dict[str, str]
_DEEPEST = 4  # Entities may refer to each other in a circle.


def read_arguments(rules: Rules, pipeline: Pipeline, arguments: Arguments) -> dict[str, Any]:
    """The form spells out each map and record that it changes, so that it can take an entry away."""
    return typed_inputs(rules, pipeline, [f"{path}={text}" for path, text in sorted(arguments.items())], keep=False)


def as_arguments(pipeline: Pipeline, inputs: Mapping[str, Any]) -> Arguments:
    """`inputs` are as runs hold them. One that is just its default is left out."""
    arguments: Arguments = {}
    for name, value in inputs.items():
        declared = pipeline.inputs[name]
        if declared.required or isinstance(declared.default, Formula) or plain(value) != plain(declared.default):
            arguments |= _pairs(name, value, declared.type)
    return arguments


def first_arguments(engine: Engine, pipeline: Pipeline) -> Arguments:
    """Something to start from when no example runs the pipeline: a simple value for each input that needs one."""
    needed = (declared for declared in pipeline.inputs.values() if declared.required)
    return dict(pair for declared in needed for pair in _simple(engine.rules, declared.name, declared, declared.type))


def values_in_use(engine: Engine, pipeline: Pipeline, given: Mapping[str, Any]) -> dict[str, Arguments]:
    """For each input and each part of one, given or not, the pairs that would spell it."""
    inputs = engine.backend.arguments(pipeline, engine.backend.reader.inputs(pipeline, given), Run())
    return {
        path: _pairs(path, value, type)
        for name, declared in pipeline.inputs.items()
        for path, value, type in _with_parts(name, inputs[name], declared.type)
    }


def _with_parts(path: str, value: Any, type: Type) -> Iterator[tuple[str, Any, Type]]:
    yield path, value, type
    if isinstance(value, Record) and path.count(".") < _DEEPEST:
        for name, declared in value.kind.fields.items():
            if not declared.takes:
                yield from _with_parts(f"{path}.{name}", value.values[name], declared.type)
    elif isinstance(value, dict) and type.key.of:
        for key, item in value.items():
            yield from _with_parts(f"{path}.{key.id}", item, type.item)


def _pairs(path: str, value: Any, type: Type) -> Arguments:
    if isinstance(value, Record) and value.entity is not value:
        pairs = {path: value.id or "{}"}
        for name, item in changes(value, value.base).items():
            pairs |= _pairs(f"{path}.{name}", item, value.kind.fields[name].type)
    elif isinstance(value, dict) and type.key.of:
        pairs = {path: "{}"}
        for key, item in value.items():
            pairs |= _pairs(f"{path}.{key.id}", item, type.item)
    else:
        return {path: _text(value)}
    return {at: text for at, text in pairs.items() if (at, text) != (path, "{}")} or pairs


def _text(value: Any) -> str:
    if isinstance(value, tuple) and all(
        isinstance(item, int | float) or (isinstance(item, Record) and item.entity is item) for item in value
    ):
        return ", ".join(map(spell, plain(value)))
    return json.dumps(plain(value), ensure_ascii=False) if isinstance(value, tuple | dict) else spell(plain(value))


def _simple(rules: Rules, path: str, declared: Declaration, type: Type) -> Iterator[tuple[str, str]]:
    kind = rules.kinds.get(type.of)
    if kind and kind.entities:
        yield path, next(iter(kind.entities))
    elif kind and path.count(".") < _DEEPEST and (needed := [each for each in kind.fields.values() if each.required]):
        for field in needed:
            yield from _simple(rules, f"{path}.{field.name}", field, field.type)
    elif type.name == "map" and type.key.of and (keys := rules.kinds[type.key.of].entities):
        yield from _simple(rules, f"{path}.{next(iter(keys))}", declared, type.item)
    elif type.numeric:
        low = -math.inf if declared.minimum is None else declared.minimum
        number = min(max(10, low), math.inf if declared.maximum is None else declared.maximum)
        yield path, spell(number if type.name == "number" else math.ceil(number) if number == low else int(number))
    else:
        yield path, "false" if type.name == "boolean" else "{}" if kind or type.name == "map" else ""
