"""The grids of the Edit view, a block of cells at a time, and what has become of each edit."""

from __future__ import annotations

from typing import Any

from ruleengine.diagnostics import RuleError
from ruleengine.editing.edits import CONSTANTS, Place, label
from ruleengine.editing.grids import Grids
from ruleengine.semantics.spelling import readable
from ruleengine.studio.cancelling import while_wanted
from ruleengine.studio.drafts import Draft
from ruleengine.studio.faults import place as source_of
from ruleengine.studio.outline import declaration

_SAMPLED_ROWS = 60  # Those that set a column's width.
KEYS_JOINED_BY = ", "


def sheet(draft: Draft, name: str) -> dict[str, Any]:
    """The rows and columns that are saved. The page adds those that only the draft has."""
    grids, rules = draft.saved.grids, draft.saved.engine.rules
    grid = grids.grid(name)
    sample, table = grid.rows[:_SAMPLED_ROWS], rules.tables.get(name)
    return {
        "sort": grid.sort,
        "single": grid.single,
        "headings": grid.headings,
        "across": "" if grid.single or not table else str(table.keys[-1]),
        "rows": [KEYS_JOINED_BY.join(row) for row in grid.rows],
        "columns": grid.columns,
        "lengths": [
            max((len(grids.cell(grid.place(row, column)).shown) for row in sample), default=0)
            for column in while_wanted(grid.columns[: _SAMPLED_ROWS if table else None])
        ],
        "templates": list(rules.kinds[name].templates) if grid.sort == "kind" else [],
        "grows": grid.sort == "kind" or bool(table and not all(key.of for key in table.keys)),
        "keys": len(table.keys) if table else 1,
    }


def block(draft: Draft, name: str, single: bool, rows: list[str], columns: list[str]) -> dict[str, Any]:
    """`saved` is what a cell shows without the draft, and `own` what the files have written in its very place."""
    saved = draft.saved.grids
    grids = saved if draft.is_patched else draft.now.grids  # A plain edit changes no cell but its own.

    def describe(place: Place) -> dict[str, Any]:
        cell, old = grids.cell(place), saved.cell(place)
        return {
            "state": cell.state,
            "shown": cell.shown,
            "formula": cell.text if cell.formula else None,
            "value": readable(cell.value) if cell.formula and cell.value is not None else None,
            "placeholder": cell.placeholder,
            "owner": cell.owner,
            "source": source_of(cell.span),
            "saved": old.shown,
            "own": own_text(saved, place),
        }

    def place_of(row: str, column: str) -> Place:
        return (name, *row.split(KEYS_JOINED_BY), *([] if single else [column]))

    return {"cells": [[describe(place_of(row, column)) for column in while_wanted(columns)] for row in rows]}


def field(draft: Draft, place: list[str]) -> dict[str, Any]:
    """The declaration behind a cell, and what it may hold when that is an id or a boolean."""
    if not place:
        raise RuleError.of("unknown-name", "a cell needs a place")
    grids = draft.saved.grids
    declared = grids.declaration(tuple(place))
    choices = ["true", "false"] if declared.type.name == "boolean" else grids.choices(tuple(place))
    return declaration(declared) | {"choices": choices, "takes": list(declared.takes)}


def review(draft: Draft) -> list[dict[str, Any]]:
    """For each edit: what it replaces, why it is `refused`, and `theirs` if the files have changed there since."""
    grids, reviewed = draft.saved.grids, []
    for place, text, was in draft.typed:
        fault = draft.refused.get(place)
        try:
            saved, own = grids.cell(place).shown, own_text(grids, place)
        except RuleError:  # A new entity, or a field that is gone.
            saved, own = "", was
        reviewed.append(
            {
                "place": place,
                "label": label(place) if len(place) > 2 or place[0] == CONSTANTS else ".".join(place),
                "text": text,
                "saved": saved,
                "refused": fault and {"message": fault.message, "help": fault.help},
                "theirs": None if own in (was, text) else own,
            }
        )
    return reviewed


def own_text(grids: Grids, place: Place) -> str:
    cell = grids.cell(place)
    return cell.text if cell.state == "written" else ""
