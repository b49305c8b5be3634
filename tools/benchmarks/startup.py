"""A new process that loads compiled Dawn of Embers and resolves one hit, against one that only imports the libraries.

The rival imports ruamel.yaml, jsonschema, simpleeval and click, and does nothing with them. Both have their bytecode
cached, as after an install. Each is timed whole by its CPU time, Python's own start included, and the best of fifteen
turns counts.
"""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from tempfile import TemporaryDirectory

from ruleengine.api.engine import open_ruleset
from tools.benchmarks.measuring import Figure, duration, race

_SCRIPTS = {
    "server": "import ruleengine; ruleengine.load('game.json').pipeline('hit')(attacker='knight', target='warden')",
    "imports": "import ruamel.yaml, jsonschema, simpleeval, click",
    "bare": "pass",
}


def _children_time() -> float:
    return sum(getrusage(RUSAGE_CHILDREN)[:2])


def run() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        Path(folder, "game.json").write_bytes(open_ruleset("dawn_of_embers").compiled)
        environment = os.environ | {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        start = partial(subprocess.run, cwd=folder, env=environment, check=True)
        rivals = {name: partial(start, [sys.executable, "-c", script]) for name, script in _SCRIPTS.items()}
        times = race(rivals, rounds=15, clock=_children_time)
    server, imports, bare = (duration(times[name]) for name in _SCRIPTS)
    yield Figure(
        "a new process: load the compiled game and resolve a hit, against importing the four libraries",
        times["server"] / times["imports"],
        f"{server} against {imports}; Python alone takes {bare}",
        at_most=1,
    )
