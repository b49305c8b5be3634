"""Times rivals side by side, and holds a result with its goal."""

from __future__ import annotations

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import NamedTuple


class Figure(NamedTuple):
    """`value` is a ratio unless `unit` says otherwise. `detail` gives the times or sizes behind it."""

    name: str
    value: float
    detail: str = ""
    at_most: float | None = None
    at_least: float | None = None
    unit: str = "x"

    @property
    def met(self) -> bool:
        return (self.at_most is None or self.value <= self.at_most) and self.value >= (self.at_least or 0)

    @property
    def goal(self) -> str:
        if self.at_most is not None:
            return f"at most {self.at_most:g}{self.unit}"
        return "" if self.at_least is None else f"at least {self.at_least:g}{self.unit}"


def figures_of(subject: str) -> list[Figure]:
    return list(import_module(f"tools.benchmarks.{subject}").run())


def race(
    rivals: Mapping[str, Callable[[], object]], rounds: int = 7, clock: Callable[[], float] = time.process_time
) -> dict[str, float]:
    """Each rival's best time in seconds. They take turns, so that a busy moment can't favour one.

    The default clock is this process's CPU time. Pass `time.perf_counter` for other processes or several cores.
    """
    best = dict.fromkeys(rivals, float("inf"))
    for _ in range(rounds):
        for name, rival in rivals.items():
            gc.collect()
            start = clock()
            rival()
            best[name] = min(best[name], clock() - start)
    return best


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def process_cost(folder: Path, *arguments: str) -> Cost:
    """The CPU time and peak memory of a new Python process, which must succeed."""
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def duration(seconds: float) -> str:
    scale, unit = next(((s, u) for s, u in ((1, "s"), (1e-3, "ms"), (1e-6, "µs")) if seconds >= s), (1e-9, "ns"))
    return f"{seconds / scale:.3g} {unit}"
