"""Checks the formulas of examples, reports and laws."""

from __future__ import annotations

from ruleengine.checker.formulas import FormulaChecker, check_formula
from ruleengine.checker.scope import Context, Scope
from ruleengine.diagnostics import an
from ruleengine.model.intent import Law, Report, Variable
from ruleengine.model.trees import UNCHECKED
from ruleengine.model.types import BOOLEAN, INVALID


def check_intent(context: Context) -> None:
    rules = context.rules
    for example in rules.examples:
        if example.holds:
            scope = Scope("query")
            if example.pipeline:
                pipeline = rules.pipelines[example.pipeline]
                scope.names = {name: declared.type for name, declared in (pipeline.inputs | pipeline.outputs).items()}
            check_formula(context, example.holds, scope, BOOLEAN)
    for law in rules.laws.values():
        check_formula(context, law.holds, _cases(context, law), BOOLEAN)
    for report in rules.reports.values():
        shown = check_formula(context, report.show, _cases(context, report))
        if shown.mentions("result"):
            help = f"pick an output, as in `.{rules.pipelines[shown.innermost.of].first_output.name}`"
            context.problems.error("type-mismatch", f"a report can't show {an(shown)}", report.show.span, help)
        elif report.better and shown != INVALID and not shown.numeric:
            context.problems.error("type-mismatch", f"`better` needs numbers, not {an(shown)}", report.show.span)


def _cases(context: Context, owner: Report | Law) -> Scope:
    scope = Scope("query")
    for name, variable in owner.variables.items():
        _type_values(context, variable, scope)
        context.bind(scope, name, variable.declaration.type, variable.declaration.span)
    if owner.where:
        check_formula(context, owner.where, scope, BOOLEAN)
    return scope


def _type_values(context: Context, variable: Variable, scope: Scope) -> None:
    if variable.values:
        checker = FormulaChecker(context, variable.values, scope)
        tree = checker.whole(checker.source)
        variable.declaration.type = INVALID if tree is UNCHECKED else tree.type.item
