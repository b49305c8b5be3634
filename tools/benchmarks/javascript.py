"""A Dawn of Embers hit through the generated module in Node, against the hand-written Python function.

Both run the same 2,000 mixed hits, after warm-up, and the best of seven turns of CPU time counts. Node is given ids
and plain objects, which it checks at every call, and gives a result object. Python is given ready dataclasses, checks
nothing, and gives a bare number. Their damages are compared first.
"""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ruleengine.api.engine import open_ruleset
from ruleengine.codegen.javascript.module import module_source
from tools.benchmarks.baselines import embers
from tools.benchmarks.measuring import Figure, duration, race

_HITS = 2000
_TIMER = """
import { hit } from "./rules.mjs";

const hits = %s;
const damages = hits.map((inputs) => hit(inputs).damage);
let best = Infinity, total = 0;
for (let turn = 0; turn < 8; turn++) {
  const start = process.cpuUsage();
  for (let pass = 0; pass < 500; pass++) for (const inputs of hits) total += hit(inputs).damage;
  const { user, system } = process.cpuUsage(start);
  if (turn > 0) best = Math.min(best, (user + system) / 1e6 / 500);
}
console.log(JSON.stringify({ damages, best, total }));
"""


def run() -> Iterator[Figure]:
    engine = open_ruleset("dawn_of_embers")
    hits = embers.mixed_hits(engine.rules, _HITS)
    with TemporaryDirectory() as folder:
        Path(folder, "rules.mjs").write_text(module_source(engine.rules, engine.digest), encoding="utf-8")
        Path(folder, "timer.mjs").write_text(_TIMER % json.dumps(hits))
        node = json.loads(subprocess.run(["node", "timer.mjs"], cwd=folder, stdout=subprocess.PIPE, check=True).stdout)
    calls: list[Any] = [
        (*(each[name] for name in ("attacker", "target")), True, *list(each.values())[2:])
        for each in embers.as_objects(engine.rules, hits)
    ]
    if [embers.hit(*call) for call in calls] != node["damages"]:
        raise AssertionError("Node and the hand-written function disagree")

    def by_hand() -> None:
        hit = embers.hit
        for call in calls * 20:
            hit(*call)

    python = race({"python": by_hand})["python"] / 20
    yield Figure(
        "a hit in Node, inputs checked, against hand-written Python: speed-up",
        python / node["best"],
        f"{duration(node['best'] / _HITS)} against {duration(python / _HITS)}",
        at_least=4,
    )
