"""`ruleengine check` on a large ruleset, against ruamel.yaml's round-trip load plus jsonschema.

The ruleset is Dawn of Embers' rules with a content file of made-up units: nine fields each, one in five an heir with
an `inherited` formula, one in ten with placeholders. Each rival is a new process, timed whole by its CPU time, and
the best of three turns counts. The rival reads only the units' file and validates it against a plain schema of those
fields, so it does far less than `check`, which also resolves, type-checks and works out every value.
"""

from __future__ import annotations

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tools.benchmarks.measuring import Figure, duration, process_cost

_RULES = "format: 1\nbase: dawn_of_embers.yaml\ncontent: [../units.yaml]\n"
_RIVAL = Path(__file__).parent / "baselines" / "round_trip.py"


def write_project(folder: Path, units: int) -> None:
    pick = random.Random(units)
    lines = ["Unit:"]
    for n in range(units):
        fields: dict[str, object] = {
            "role": pick.choice(["infantry", "cavalry", "ranged", "siege"]),
            "damage_type": pick.choice(["melee", "ranged", "siege", "fire"]),
            "armour_class": pick.choice(["light", "heavy", "mounted"]),
            "attack": pick.randint(1, 60),
            "defense": pick.randint(0, 12),
            "health": pick.randint(30, 3000),
            "cooldown": pick.randint(50, 600) / 100,
            "cost": pick.randint(20, 900),
            "is_ranged": pick.choice(["true", "false"]),
        }
        if n % 5 == 4:
            fields = {"extends": f"unit_{n - 1}", **fields, "attack": f"inherited * {pick.randint(101, 150)}%"}
        if n % 10 == 0:
            fields["placeholders"] = "[health, cost]"
        lines.append(f"  unit_{n}: {{{', '.join(f'{name}: {value}' for name, value in fields.items())}}}")
    (folder / "rules").mkdir(parents=True)
    (folder / "rules/large.yaml").write_text(_RULES)
    (folder / "units.yaml").write_text("\n".join(lines) + "\n")


def run() -> Iterator[Figure]:
    check = "-m", "ruleengine", "check"
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        write_project(small, 10_000)
        write_project(large, 100_000)
        turns = [(process_cost(small, *check), process_cost(small, str(_RIVAL), "units.yaml")) for _ in range(3)]
        ours, rival = map(min, zip(*turns, strict=True))
        tenfold = process_cost(large, *check)
    detail = f"{duration(ours.seconds)} against {duration(rival.seconds)}"
    name = "`check` on 10,000 units"
    yield Figure(
        f"{name}: faster than a round-trip load plus jsonschema", rival.seconds / ours.seconds, detail, at_least=6
    )
    yield Figure(
        f"{name}: peak memory", ours.megabytes, f"the rival: {rival.megabytes:.0f} MB", at_most=300, unit=" MB"
    )
    detail = f"{duration(tenfold.seconds)} and {tenfold.megabytes:,.0f} MB"
    yield Figure("`check` on 100,000 units, against 10,000", tenfold.seconds / ours.seconds, detail, at_most=11)
