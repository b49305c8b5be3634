"""The state of one run: its budget of work and its splitmix64 stream."""

import operator
import os
from typing import Any

from ruleengine.diagnostics import RuleError
from ruleengine.semantics.faults import Fault
from ruleengine.semantics.limits import RUN_WORK
from ruleengine.semantics.numbers import NEAR
from ruleengine.semantics.spelling import spell

GAMMA = 0x9E3779B97F4A7C15
MASK = 2**64 - 1


class Run:
    __slots__ = ("state", "work")

    def __init__(self, seed: int = 0, work: int = RUN_WORK) -> None:
        self.state = seed
        self.work = work

    def spend(self, amount: int) -> None:
        self.work -= amount
        if self.work < 0:
            raise Fault("run-limit", f"past the limit of {RUN_WORK:,} loop passes, calls and collection items a run")

    def draw(self) -> int:
        z = self.state = (self.state + GAMMA) & MASK
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
        return z ^ z >> 31

    def chance(self, p: float) -> bool:
        if not 0.0 <= p <= 1.0:
            check_chance(p)
        return (self.draw() >> 11) * 2.0**-53 < p

    def roll(self, low: int, high: int) -> int:
        sides = count_sides(low, high)
        fair = 2**64 - 2**64 % sides
        while (z := self.draw()) >= fair:
            pass
        return low + z % sides


def check_chance(p: float) -> None:
    if p < -NEAR or p - 1.0 > NEAR:
        raise Fault("bad-chance", f"a chance of {spell(p)} is outside 0..1")


def count_sides(low: int, high: int) -> int:
    if low > high:
        raise Fault("reversed-bounds", f"roll({low}, {high}) has its low end above its high one")
    return high - low + 1


def accept_seed(seed: Any) -> int:
    """A caller's seed, checked, or a fresh one for None."""
    if seed is None:
        return int.from_bytes(os.urandom(8))
    if isinstance(seed, bool) or not hasattr(seed, "__index__") or not 0 <= operator.index(seed) <= MASK:
        raise RuleError.of("bad-input", "input `seed` must be a whole number from 0 to 2^64 - 1")
    return operator.index(seed)


def row_seed(seed: int, row: int) -> int:
    """The seed of one row of a batch or simulation: output `row` of the stream, counting from 0."""
    return Run((seed + row * GAMMA) & MASK).draw()
