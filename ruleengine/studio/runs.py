"""One run, its exact odds, and a sweep of one input, for the Explain view."""

from __future__ import annotations

from typing import Any

from ruleengine.analysis.summaries import Summary, summarise, summarise_odds
from ruleengine.api.engine import Engine, check_outputs
from ruleengine.diagnostics import RuleError
from ruleengine.interpreter.explanation import Step
from ruleengine.model.inputs import refuse
from ruleengine.semantics.spelling import readable
from ruleengine.studio.arguments import Arguments, read_arguments, values_in_use
from ruleengine.studio.cancelling import CANCELLABLE_ODDS, while_wanted
from ruleengine.studio.drafts import Draft
from ruleengine.studio.faults import shown

_MOST_STEPS = 4_000  # In one explanation. Past it, what is nested deepest is left out.
_MOST_PASSES = 40
_MOST_POINTS = 200


def explain(draft: Draft, pipeline: str, inputs: Arguments, seed: str) -> dict[str, Any]:
    """`saved` holds the outputs without the draft, when they differ. A run that fails still gives its `values`."""
    engine, declared = draft.engine, draft.engine.rules.pipeline(pipeline)
    if not (seed.isascii() and seed.isdigit() and len(seed) <= 20):
        refuse("seed", "must be a whole number from 0 to 2^64 - 1")
    given = read_arguments(engine.rules, declared, inputs)
    answer: dict[str, Any] = {"values": values_in_use(engine, declared, given)}
    try:
        explanation = engine.explain(pipeline, given, int(seed))
    except RuleError as error:
        return answer | {"failure": shown(error.diagnostics)}
    _shorten(explanation.steps)
    try:
        saved = draft.saved.engine.entry(pipeline)(**given, **({"seed": int(seed)} if declared.random else {}))
    except RuleError:
        saved = explanation.result
    return answer | explanation.to_json() | {"saved": saved._asdict()}


def _shorten(steps: list[Step]) -> None:
    room = _MOST_STEPS
    while steps:
        for step in steps:
            most = _MOST_PASSES if room > 0 and (step.action in ("for", "repeat") or not step.steps[:1]) else room
            if (extra := len(step.steps) - max(most, 0)) > 0:
                gap = Step(f"{extra:,} more", None, None, skipped="`ruleengine run --all-passes` shows them")
                step.steps = [*step.steps[: most - 1], gap, step.steps[-1]] if most > 1 else [gap]
            room -= len(step.steps)
        steps = [inner for step in steps for inner in step.steps if inner.action or inner.source]


def odds(draft: Draft, pipeline: str, inputs: Arguments) -> list[dict[str, Any]]:
    summaries = _summaries(draft.engine, pipeline, inputs, [])
    return [{"name": summary.name, **summary.to_json()} for summary in summaries]


def sweep(
    draft: Draft, pipeline: str, inputs: Arguments, path: str, start: float, end: float, whole: bool, output: str
) -> dict[str, Any]:
    """An output as the input at `path` goes from `start` to `end`, with the draft and without it.

    A number gives its mean. Anything else gives the chance of each value. A point that fails is a gap.
    """
    check_outputs(draft.engine.rules.pipeline(pipeline), [output])
    points, failures = _points(min(start, end), max(start, end), whole), []
    curves: dict[str, dict[str, list[float | None]]] = {}
    engines = {"draft": draft.engine} | ({} if draft.is_empty else {"saved": draft.saved.engine})
    for version, engine in engines.items():
        lines = curves[version] = {}
        for place, point in enumerate(while_wanted(points)):
            try:
                summaries = _summaries(engine, pipeline, inputs | {path: point}, [output])
            except RuleError as error:
                failures += [error.first] if version == "draft" else []
                continue
            for name, height in (pair for summary in summaries for pair in _heights(summary).items()):
                lines.setdefault(name, [None] * len(points))[place] = height
    return {"points": list(map(float, points)), **curves, "failed": len(failures), "failure": shown(failures[:1])}


def _points(low: float, high: float, whole: bool) -> list[str]:
    """Round steps, so that a breakpoint at a round number is hit exactly."""
    steps = (factor * 10.0**power for power in range(0 if whole else -9, 309) for factor in (1, 2, 5))
    step = next((step for step in steps if high - low <= step * _MOST_POINTS), 1e308)
    inner = (n * step for n in range(int(low // step), int(high // step) + 1))
    return list(dict.fromkeys(readable(float(point)) for point in (low, *inner, high) if low <= point <= high))


def _heights(summary: Summary) -> dict[str, float]:
    if summary.mean is not None:
        return {summary.name: summary.mean}
    if all(isinstance(value, bool) for value in summary.chances):
        return {summary.name: summary.chances.get(True, 0.0)}
    chances = {value: chance for value, chance in summary.chances.items() if value is not None}
    return {f"{summary.name} = {readable(value)}": chance for value, chance in chances.items()}


def _summaries(engine: Engine, name: str, inputs: Arguments, outputs: list[str]) -> list[Summary]:
    pipeline = engine.rules.pipeline(name)
    given = read_arguments(engine.rules, pipeline, inputs)
    if pipeline.random:
        return summarise_odds(engine, name, given, outputs, CANCELLABLE_ODDS)
    values = dict(zip(pipeline.outputs, engine.backend.run_carefully(pipeline, given, 0), strict=True))
    return [summary for output in outputs or values for summary in summarise(output, [(values[output], 1.0)])]
