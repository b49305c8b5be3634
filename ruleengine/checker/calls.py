"""Checks calls: of pipelines, of fields and constants with `takes`, and of kinds, which make records."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ruleengine.checker.builtins import BUILTINS, RENAMED, call_builtin
from ruleengine.diagnostics import an, suggest
from ruleengine.model.rules import Kind, Pipeline
from ruleengine.model.trees import Node
from ruleengine.model.types import Type, entity_of
from ruleengine.model.values import Declaration

if TYPE_CHECKING:
    from ruleengine.checker.formulas import FormulaChecker


def call(checker: FormulaChecker, node: Node) -> Node:
    """A ruleset's own function hides a built-in of the same name, so a later built-in never displaces it."""
    callee, rules = node.args[0], checker.rules
    name = callee.value
    if callee.op == "attribute":
        owner = checker.owner(callee.args[0])
        field = field_of(checker, owner, callee)
        if not field.takes:
            checker.reject_member(callee, "bad-call", f"`{name}` takes no arguments", "drop the brackets")
        names, arguments = _arguments(checker, node, field.takes)
        return Node("apply", (owner, *arguments), (name, names), type=field.type)
    if callee.op != "name":
        checker.reject(callee, "bad-call", "this can't be called", "write `*` to multiply")
    if name in rules.kinds:
        return _record(checker, node, rules.kinds[name])
    if (constant := rules.constants.get(name)) and constant.takes:
        checker.context.read.add(constant)
        names, arguments = _arguments(checker, node, constant.takes)
        return Node("function", arguments, (name, names), type=constant.type)
    if name in rules.pipelines and not (name == checker.scope.pipeline and name in BUILTINS):
        return _pipeline(checker, node, rules.pipelines[name])
    if name in BUILTINS:
        return call_builtin(checker, node)
    known = [*rules.pipelines, *(key for key, value in rules.constants.items() if value.takes), *rules.kinds, *BUILTINS]
    help = f"read a cell as `{name}[...]`" if name in rules.tables else RENAMED.get(name) or suggest(name, known)
    checker.reject(callee, "unknown-name", f"there is no function `{name}`", help)


def field_of(checker: FormulaChecker, owner: Node, attribute: Node) -> Declaration:
    name = attribute.value
    fields = checker.rules.kinds[owner.type.of].fields if owner.type.name == "entity" else {}
    if name not in fields:
        help = suggest(name, fields)
        if owner.type.name == "map":
            help = "a map gives its keys in `for key in map`; read a value as `map[key]` or `get(map, key, default)`"
        checker.reject_member(attribute, "unknown-field", f"{an(owner.type)} has no field `{name}`", help)
    checker.context.read.add(fields[name])
    return fields[name]


def _pipeline(checker: FormulaChecker, node: Node, pipeline: Pipeline) -> Node:
    scope = checker.scope
    if scope.place == "value":
        checker.reject(node.args[0], "not-allowed", "a value can't call a pipeline", "use a constant with `takes`")
    if scope.place == "query" and pipeline.random and not scope.averaging:
        help = "put it inside `mean(...)` or `probability(...)`"
        checker.reject(node.args[0], "not-allowed", f"`{pipeline.name}` is random, so it has no single result", help)
    names, arguments = _arguments(checker, node, pipeline.inputs)
    return Node("pipeline", arguments, (pipeline.name, names), type=Type("result", pipeline.name))


def _record(checker: FormulaChecker, node: Node, kind: Kind) -> Node:
    if not kind.fields:
        checker.reject(node, "bad-call", f"{an(kind.name)} has no fields, so it has no records")
    has_base = node.value[:1] == (None,)
    if None in node.value[1:]:
        checker.reject(node, "bad-call", "a record's fields need names", f"write `{kind.name}(base, field=value)`")
    base = {"extends": Declaration("extends", entity_of(kind.name))} if has_base else {}
    names, arguments = _arguments(checker, node, base | kind.fields, all_optional=has_base)
    return Node("record", arguments, (has_base, names[has_base:]), type=entity_of(kind.name))


def _arguments(
    checker: FormulaChecker, node: Node, parameters: dict[str, Declaration], all_optional: bool = False
) -> tuple[tuple[str, ...], tuple[Node, ...]]:
    """Each argument's parameter name, and the checked arguments, both in the order written."""
    title, written = f"`{node.args[0].value}`", node.args[1:]
    if node.value.count(None) > len(parameters):
        message = f"{title} takes {len(parameters)} arguments, not {len(written)}"
        checker.reject(node, "bad-call", message, f"it takes: {', '.join(parameters)}" if parameters else None)
    in_order = iter(parameters)
    names = {argument: name or next(in_order) for argument, name in zip(written, node.value, strict=True)}
    seen: set[str] = set()

    def check(argument: Node) -> Node:
        name = names[argument]
        if name not in parameters:
            checker.reject(argument, "bad-call", f"{title} takes no `{name}`", suggest(name, parameters))
        if name in seen:
            checker.reject(argument, "bad-call", f"`{name}` is given twice")
        seen.add(name)
        return checker.typed(argument, parameters[name].type)

    arguments = checker.values(written, check)
    missing = [f"`{name}`" for name, parameter in parameters.items() if parameter.required and name not in seen]
    if missing and not all_optional:
        checker.reject(node, "bad-call", f"{title} needs {', '.join(missing)}")
    return tuple(names.values()), tuple(arguments)
