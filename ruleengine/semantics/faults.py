"""A failure inside a run, before it is known which stage and inputs to blame."""

from __future__ import annotations

from typing import NamedTuple

from ruleengine.diagnostics import Diagnostic, RuleError, Span


class Site(NamedTuple):
    """Where a run is. `stage` is None while a pipeline sets or checks its outputs."""

    pipeline: str
    stage: str | None
    span: Span | None

    def __str__(self) -> str:
        return f'stage "{self.stage}" of `{self.pipeline}`' if self.stage else f"pipeline `{self.pipeline}`"


class Fault(Exception):
    """Raised as `Fault(code, message)` or `Fault(code, message, help)`. The innermost stage claims it."""

    site: Site | None = None

    def at(self, site: Site | None) -> Fault:
        self.site = self.site or site
        return self

    def error(self, inputs: str = "", span: Span | None = None) -> RuleError:
        """The error for callers. `inputs` spells out what was passed, and `span` is used outside any stage."""
        code, message, *hint = self.args
        site = self.site
        message = (f"{site}: {message}" if site else message) + (f" (inputs: {inputs})" if inputs else "")
        diagnostic = Diagnostic(code, message, site.span if site else span, *hint)
        return RuleError([diagnostic], site.pipeline if site else None, site.stage if site else None)
