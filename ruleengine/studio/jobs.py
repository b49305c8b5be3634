"""Tune and audit, which take long. Each answers with a stream of JSON lines, and stops when the page hangs up."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from threading import Event, Thread
from typing import Any

from flask import Response

from ruleengine.analysis.audit import Finding, audit
from ruleengine.api.engine import Engine
from ruleengine.diagnostics import RuleError
from ruleengine.studio.arguments import as_arguments
from ruleengine.studio.cancelling import Cancelled
from ruleengine.studio.drafts import Draft
from ruleengine.studio.faults import place, shown

Progress = Callable[[str, float], None]
_BEAT = 0.2  # Seconds between lines. Only a write shows that the page has gone.


def stream(work: Callable[[Progress], Any]) -> Response:
    """Lines of `{task, share}`, and then one of `{result}` or `{diagnostics}`."""
    outcome: Future[Any] = Future()
    latest, abandoned = {"task": "", "share": 0.0}, Event()

    def progress(task: str, share: float) -> None:
        if abandoned.is_set():
            raise Cancelled
        latest.update(task=task, share=share)

    def run() -> None:
        try:
            outcome.set_result({"result": work(progress)})
        except RuleError as error:
            outcome.set_result({"diagnostics": shown(error.diagnostics)})
        except BaseException as error:
            outcome.set_exception(error)

    def lines() -> Iterator[str]:
        Thread(target=run, name="studio job", daemon=True).start()
        try:
            while not wait([outcome], _BEAT).done:
                yield json.dumps(latest) + "\n"
            yield json.dumps(outcome.result()) + "\n"
        finally:
            abandoned.set()

    return Response(lines(), mimetype="application/x-ndjson")


def run_audit(draft: Draft) -> Response:
    def work(progress: Progress) -> dict[str, Any]:
        result = audit(draft.resolved, progress=progress)
        return {
            "findings": [_finding(draft.resolved, each) for each in result.findings],
            "laws": [each.to_json() | {"fails": each.fails, "source": place(each.law.span)} for each in result.laws],
            "cases": sum(result.cases.values()),
            "waived": len(result.waived),
        }

    return stream(work)


def _finding(engine: Engine, finding: Finding) -> dict[str, Any]:
    """`run` opens its case in Explain."""
    replay, run = finding.replay, None
    if replay and replay.pipeline:
        seed = {} if replay.seed is None else {"seed": str(replay.seed)}
        pipeline = engine.rules.pipelines[replay.pipeline]
        inputs = as_arguments(pipeline, engine.backend.reader.inputs(pipeline, replay.inputs))
        run = {"pipeline": pipeline.name, "inputs": inputs | seed}
    return finding.to_json() | {"run": run}
