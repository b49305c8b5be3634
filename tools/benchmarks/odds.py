"""Exact odds of the 35 berserk duels, against icepool and a hand-written loop, and of a pipeline that never rolls.

All three work out the joint distribution of the four outputs, and must agree to 1e-12. Memory is the peak resident
size of a new process that loads the ruleset and works out all 35.
"""

from __future__ import annotations

import json
import resource
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import ruleengine
from tools.benchmarks.measuring import Figure, duration, race

_DUELS = Path(__file__).parents[2] / "tests/games/data/berserk.jsonl"


def _every_duel(odds: Callable[..., Any]) -> list[Any]:
    return [odds(**json.loads(line)["inputs"]) for line in _DUELS.read_text().splitlines()]


def _peak_megabytes() -> float:
    _every_duel(ruleengine.load("wesnoth").pipeline("duel").odds)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def run() -> Iterator[Figure]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        megabytes = pool.submit(_peak_megabytes).result()
    from tools.benchmarks.baselines.duel import by_icepool, by_loop  # Only now, so that the figure above is ours.

    duel = ruleengine.load("wesnoth").pipeline("duel")
    rivals: dict[str, Callable[..., Any]] = {"ours": duel.odds, "icepool": by_icepool, "loop": by_loop}
    for ours, *others in zip(*map(_every_duel, rivals.values()), strict=True):
        for other in others:
            assert ours.keys() == other.keys() and all(abs(ours[state] - other[state]) < 1e-12 for state in other)
    times = race({name: partial(_every_duel, odds) for name, odds in rivals.items()}, 2)
    detail = {name: f"{duration(times['ours'])} against {duration(time)}" for name, time in times.items()}
    yield Figure(
        "35 berserk duels: speed over icepool", times["icepool"] / times["ours"], detail["icepool"], at_least=4
    )
    yield Figure("The same: time over a hand-written loop", times["ours"] / times["loop"], detail["loop"], at_most=2)
    yield Figure("The same: peak memory", megabytes, at_most=500, unit=" MB")

    damage, calls = ruleengine.load("dawn_of_embers").pipeline("hit", output="damage"), 50_000

    def many(function: Callable[..., Any]) -> None:
        for _ in range(calls):
            function(attacker="knight", target="warden")

    times = race({"odds": partial(many, damage.odds), "call": partial(many, damage)})
    behind = f"{duration(times['odds'] / calls)} against {duration(times['call'] / calls)}"
    yield Figure(
        "Odds of a hit, which never rolls: time over one call", times["odds"] / times["call"], behind, at_most=3
    )
