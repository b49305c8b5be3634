"""Gives tables their cells and constants their values."""

from __future__ import annotations

from itertools import islice, product
from math import prod
from typing import Any

from ruleengine.diagnostics import suggest
from ruleengine.loading.data import DataReader, Definition
from ruleengine.loading.declarations import Declarer, File
from ruleengine.loading.nodes import Mapping, Scalar, YamlNode, describe
from ruleengine.model.rules import Table
from ruleengine.model.values import Declaration, Origin
from ruleengine.semantics.spelling import spell


class CellReader:
    def __init__(self, declarer: Declarer, data: DataReader) -> None:
        self.declarer = declarer
        self.data = data
        self.rules = declarer.rules
        self.error = declarer.error

    def read(self, files: list[File]) -> None:
        for name, constant in self.rules.constants.items():
            self.constant(name, constant, files)
        for name, table in self.rules.tables.items():
            default = self.default(table.declaration)
            table.declaration.default, table.declaration.origin = default[:2] if default else (self.data.failure, None)
            cells: dict[tuple[Any, ...], Definition] = {}
            errors = self.data.context.problems.errors
            for file in files:
                if name in file.top:
                    self.rows(table, file, file.top[name], (), cells, default)
            for keys, cell in cells.items():
                table.cells[keys], table.origins[keys] = cell[:2]
            if table in self.declarer.complete and errors == self.data.context.problems.errors:
                self.check_complete(table)
        for file in files:
            self.check_placeholders(file)

    def default(self, declared: Declaration) -> Definition | None:
        if declared in self.declarer.defaults:
            return self.data.define(self.declarer.defaults[declared], declared, declared.name)
        return Definition(None, Origin(declared.span)) if declared.type.optional else None

    def constant(self, name: str, constant: Declaration, files: list[File]) -> None:
        value = self.default(constant)
        if value:
            value = _marked(value, name, next(file for file in files if name in file.top.part("constants")))
        first = None
        for node, file in self.declarer.constant_values[name]:
            key = file.top["constants"].key(name)
            if file.overlay or self.declarer.is_new(key, first):
                value = _marked(self.data.define(node, constant, name, previous=value), name, file)
                first = key.span
        if value is None and constant.required and constant.type.name != "invalid":
            help = f"give it a `default`, or write `constants: {{{name}: ...}}` in content"
            self.error("missing-field", f"the constant `{name}` has no value", constant.span, help)
        constant.default, constant.origin = value[:2] if value else (self.data.failure, None)
        constant.required = False

    def rows(
        self,
        table: Table,
        file: File,
        node: YamlNode,
        keys: tuple[Any, ...],
        cells: dict[tuple[Any, ...], Definition],
        default: Definition | None,
    ) -> None:
        name, type = table.declaration.name, table.keys[len(keys)]
        if type.name == "invalid":
            return
        if not isinstance(node, Mapping):
            blank = isinstance(node, Scalar) and node.blank
            message = f"`{name}` needs a map from each {type} here, but this is {describe(node)}"
            self.error("blank" if blank else "structure", message, node.span, "an empty one is `{}`" if blank else None)
            return
        for written, inner in node.items():
            at = (*keys, self.data.key(written, type))
            if len(at) < len(table.keys):
                self.rows(table, file, inner, at, cells, default)
                continue
            broken = self.data.failure in at
            label = name if broken else f"{name}{spell(at)}"
            if at in cells and not file.overlay:
                self.error("duplicate", f"`{label}` is already given at {cells[at].origin.span}", written.span)
            cell = self.data.define(inner, table.declaration, label, previous=cells.get(at, default))
            if not broken:
                cells[at] = _marked(cell, name, file)

    def check_complete(self, table: Table) -> None:
        if any(key.name == "invalid" for key in table.keys):
            return
        members = [self.rules.kinds[key.of].members for key in table.keys]
        if count := prod(map(len, members)) - len(table.cells):
            first = ", ".join(map(spell, islice((keys for keys in product(*members) if keys not in table.cells), 5)))
            message = f"`{table.declaration.name}` must be complete, but lacks {count:,} of its cells: {first}"
            self.error("incomplete", message + ", ..." * (count > 5), table.declaration.span, "list every cell")
        if table.declaration.required:
            table.declaration.default = None if not count else self.data.failure

    def check_placeholders(self, file: File) -> None:
        given = [*file.top.part("constants"), *(name for name in self.rules.tables if name in file.top)]
        for name in file.top.part("placeholders"):
            if isinstance(name, Scalar) and name not in given:
                message = f"this file gives no constant or table `{name}`"
                self.error("unknown-name", message, name.span, suggest(name, given))


def _marked(definition: Definition, name: str, file: File) -> Definition:
    if name not in file.top.part("placeholders"):
        return definition
    return definition._replace(origin=definition.origin._replace(placeholder=True))
