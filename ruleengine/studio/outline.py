"""What the page is built from: the ruleset's declarations, and the lines of its files."""

from __future__ import annotations

from typing import Any

from ruleengine.api.engine import Engine
from ruleengine.diagnostics import RuleError
from ruleengine.model.rules import Pipeline, Rules
from ruleengine.model.types import Type
from ruleengine.model.values import Declaration
from ruleengine.studio.arguments import as_arguments, first_arguments
from ruleengine.studio.drafts import DRAFT, Draft, Version
from ruleengine.studio.faults import place

_LINES_AROUND = 10


def outline(saved: Version) -> dict[str, Any]:
    """With no report, the tables are what there is to show as heat maps."""
    rules = saved.engine.rules
    return {
        "name": rules.name,
        "title": rules.title or rules.name,
        "description": rules.description,
        "kinds": {
            name: {
                "ids": list(kind.entities),
                "fields": [declaration(field) for field in kind.fields.values() if not field.takes],
            }
            for name, kind in rules.kinds.items()
        },
        "pipelines": {name: _pipeline(saved.engine, pipeline) for name, pipeline in rules.pipelines.items()},
        "reports": list(rules.reports or rules.tables),
        "sheets": saved.grids.names,
        "editable": saved.grids.editable,
        "tunable": _tunable(rules),
    }


def _tunable(rules: Rules) -> list[str]:
    """What `tune` may vary, as it names them."""
    named = {name: table.declaration for name, table in rules.tables.items()}
    named |= {f"{kind.name}.{name}": field for kind in rules.kinds.values() for name, field in kind.fields.items()}
    return [name for name, each in (named | rules.constants).items() if each.type.numeric and not each.takes]


def declaration(declared: Declaration) -> dict[str, Any]:
    return {
        "name": declared.name,
        "type": _type(declared.type),
        "description": declared.description,
        "required": declared.required,
        "minimum": declared.minimum,
        "maximum": declared.maximum,
    }


def source(draft: Draft, file: str, line: int) -> dict[str, Any]:
    """The lines around one, from the text that was loaded. No other file can be named."""
    layers = (draft.resolved if file == DRAFT else draft.engine).rules.layers
    found = next((each for layer in layers for each in layer.sources if each.name == file), None)
    if found is None:
        raise RuleError.of("no-file", f"`{file}` is not a file of this ruleset")
    first = max(1, line - _LINES_AROUND)
    return {"first": first, "lines": found.lines[first - 1 : line + _LINES_AROUND]}


def _type(type: Type) -> dict[str, Any]:
    parts = {"item": _type(type.item)} if type.parts else {}
    key = {"key": _type(type.key)} if type.name == "map" else {}
    return {"name": type.name, "of": type.of, "optional": type.optional, "text": str(type), **parts, **key}


def _pipeline(engine: Engine, pipeline: Pipeline) -> dict[str, Any]:
    examples = [each for each in engine.rules.examples if each.pipeline == pipeline.name and not each.refused]
    inputs = [as_arguments(pipeline, example.given) for example in examples]
    return {
        "name": pipeline.name,
        "description": pipeline.description,
        "source": place(pipeline.span),
        "random": pipeline.random,
        "inputs": list(map(declaration, pipeline.inputs.values())),
        "outputs": list(map(declaration, pipeline.outputs.values())),
        "examples": [{"name": example.name, "inputs": each} for example, each in zip(examples, inputs, strict=True)],
        "start": inputs[0] if inputs else first_arguments(engine, pipeline),
    }
