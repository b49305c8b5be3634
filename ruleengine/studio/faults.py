"""Diagnostics and source positions, as the page shows them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ruleengine.diagnostics import Diagnostic, Span

_MOST = 50


def shown(diagnostics: Iterable[Diagnostic]) -> list[dict[str, Any]]:
    """Each has an `excerpt`: its place, and its line with the fault underlined."""
    return [
        each.to_json() | {"excerpt": replace(each, message="", help=None).render().partition("\n")[2]}
        for each in list(diagnostics)[:_MOST]
    ]


def place(span: Span | None) -> dict[str, Any] | None:
    return {"file": span.source.name, "line": span.line} if span else None
