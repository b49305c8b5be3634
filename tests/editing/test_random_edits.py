"""Random edits to randomly laid out files: in place, they give what their overlay gives, and every comment stays."""

import itertools
import random
import re

import pytest

from ruleengine import RuleError
from ruleengine.api.engine import open_ruleset
from ruleengine.diagnostics import Source
from ruleengine.editing.edits import UNLISTED, Edit
from ruleengine.editing.in_place import plan_edits
from ruleengine.editing.overlays import overlay_text
from ruleengine.editing.yaml_spelling import inline
from tests.editing.games import make_game, values

ELEMENTS = ["fire", "water", "earth"]
FIELDS = {
    "attack": ["1", "2.5", "max(3, 4)", "self.armour + 100"],
    "armour": ["1", "2", "inherited + 1", "inherited * 3"],
    "speed": ["1", "inherited / 2"],
    "element": ELEMENTS,
    "title": ["a, b", "x: y # z", "=1", "", "'", "é\n", "-", "[", "true"],
    "tags": [[], ["big"], ["no", "old"], ["big", "old", "no"], "inherited | [Tag.old]"],
    "resists": [{}, {"fire": "1"}, {"water": "2", "fire": "1"}, "inherited | {Element.earth: 3}"],
    "weapon": [None, {}, {"damage": "2"}],
}
CELLS = ["1", "2", "inherited * 2"]


def some(rng, options):
    return rng.sample(list(options), rng.randint(0, min(3, len(options))))


def content(rng, ids):
    units = {}
    for id in ids:
        parent = {"extends": rng.choice(list(units))} if units and rng.random() < 0.4 else {}
        units[id] = parent | {name: rng.choice(FIELDS[name]) for name in ["attack", *some(rng, FIELDS)]}
    counter = {row: {column: rng.choice(CELLS) for column in some(rng, ELEMENTS)} for row in some(rng, ELEMENTS)}
    return {"Unit": units, "counter": counter, "Weapon": ["axe", "bow"]}


class Author:
    """Writes data in any style, with comments, anchors, aliases and merges."""

    def __init__(self, rng):
        self.rng, self.count, self.anchors = rng, itertools.count(), []

    def comment(self):
        return f"  # c{next(self.count)}." * (self.rng.random() < 0.3)

    def file(self, top):
        return "".join(f"{key}:{self.node(value, (key,), '', False)}{self.comment()}\n" for key, value in top.items())

    def node(self, value, path, indent, flow):
        rng, sort = self.rng, (path[0], len(path), *path[2:] * (path[0] == "Unit"), type(value))
        alike = [name for name, each in self.anchors if each == sort and "extends" not in path]
        if alike and rng.random() < 0.25:
            return f" *{rng.choice(alike)}"
        anchor = f" &a{next(self.count)}" * (rng.random() < 0.4)
        inner, block = indent + " " * rng.choice([2, 4]), not flow and value and rng.random() < 0.6
        if isinstance(value, dict):
            entries = [f"<<: *{rng.choice(alike)}"] if alike and rng.random() < 0.4 else []
            entries += [f"{key}:{self.node(item, (*path, key), inner, not block)}" for key, item in value.items()]
        elif isinstance(value, list):
            entries, inner = ["- " * bool(block) + item for item in value], rng.choice([inner, inner, indent or inner])
        self.anchors += [(anchor[2:], sort)] * bool(anchor)
        if not isinstance(value, dict | list):
            return f"{anchor} {inline(value, flow)}"
        if block:
            return anchor + "".join(f"{self.comment()}\n{inner}{entry}" for entry in entries)
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        if entries and rng.random() < 0.3:
            lines = ",".join(f"{self.comment()}\n{inner} {entry}" for entry in entries) + rng.choice(["", ","])
            return f"{anchor} {opening}{lines}{self.comment()}\n{inner}{closing}"
        return f"{anchor} {opening}{', '.join(entries)}{closing}"


def random_edits(rng):
    for _ in range(rng.randint(1, 8)):
        id, field = rng.choice("abcde"), rng.choice(list(FIELDS))
        unlisted = [UNLISTED] * 2 * (field != "attack")
        yield from [Edit(("Unit", "e", "attack"), 5)] * (id == "e")
        yield rng.choice(
            [
                *[Edit(("Unit", id, field), rng.choice(FIELDS[field] + unlisted))] * 4,
                *[Edit(("counter", *rng.choices(ELEMENTS, k=2)), rng.choice([*CELLS, UNLISTED, UNLISTED]))] * 3,
                Edit(("cube", "fire", "big", str(rng.randint(-1, 1))), 0.25),
                Edit(("Weapon", rng.choice(["axe", "club"]), "damage"), 4),
                Edit((rng.choice(["Tag", "Weapon"]), "new"), {}),
                Edit(("constants", "cap"), rng.randint(1, 3)),
            ]
        )


@pytest.mark.parametrize("seed", range(80))
def test_in_place_equals_the_overlay(write, seed):
    rng = random.Random(seed)
    make_game(write, Author(rng).file(content(rng, "abcd")))
    write("rules/mod.yaml", "format: 1\nbase: game.yaml\n" + Author(rng).file(content(rng, "bc")))
    try:
        engine = open_ruleset(rng.choice(["game", "game", "mod"]))
    except RuleError as error:
        assert error.code == "cycle"  # An alias can bring an `extends` with it.
        return
    edits = list(random_edits(rng))
    planned = plan_edits(engine.rules, edits)
    assert values(planned.rules) == values(engine.overlaid([Source("draft", overlay_text(engine.rules, edits))]).rules)
    for change in planned.changes:
        assert sorted(re.findall(r"# c\d+\.", change.new)) == sorted(re.findall(r"# c\d+\.", change.old))
