import json
import operator

import pytest

from ruleengine import load

GAME = """
    format: 1
    kinds:
      Aura: {boost: number}
      Unit: {attack: number, armour: {type: number, default: 2}}
    tables: {counter: {keys: [Unit, Unit], type: number, default: 1}}
    Aura: {a: {boost: 10%}, b: {boost: 10%}, c: {boost: 10%, placeholders: [boost]}}
    Unit:
      orc: {attack: 10}
      chief: {extends: orc}
    counter: {chief: {orc: 1.25}}
    pipelines:
      hit:
        inputs: {attacker: Unit, target: Unit, auras: {type: set of Aura, default: []}}
        outputs: {damage: number}
        stages:
          - {name: attack, set: attacker.attack}
          - {name: aura, for: aura in auras, multiply: 1 + aura.boost}
          - {name: counter, multiply: "counter[attacker, target]"}
          - {name: mercy, when: attacker == target, set: 0, stop: true}
          - {name: armour, subtract: target.armour}
          - {name: floor, at_least: 1}
          - {name: luck, when: chance(25%), add: "roll(1, 6)"}
          - {name: round, set: round_half_up(damage)}
"""
INPUTS = {"attacker": "chief", "target": "orc", "auras": ["a", "b", "c"]}
REPLAY = {
    "set": lambda _, b: b,
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "at_least": max,
}


@pytest.fixture
def hit(write):
    write("rules/game.yaml", GAME)
    return load("game").pipeline("hit")


@pytest.mark.parametrize("seed", range(8))
def test_replaying_the_steps_gives_the_result(hit, seed):
    explanation, damage = hit.explain(**INPUTS, seed=seed), None
    for step in (inner for outer in explanation for inner in outer.walk()):
        if step.action in REPLAY and not step.skipped:
            assert step.before == damage
            damage = REPLAY[step.action](damage, step.value)
            assert step.after == damage
    assert damage == explanation.result.damage == hit(**INPUTS, seed=seed).damage


def test_reads_say_where_each_value_was_written(hit):
    steps = {step.stage: step for step in hit.explain(**INPUTS)}
    places = {
        name: [(r.text, r.value, r.source.line, r.note) for r in steps[name].reads]
        for name in ("attack", "counter", "armour")
    }
    assert places == {
        "attack": [("attacker.attack", 10, 8, "from orc")],
        "counter": [("counter[attacker, target]", 1.25, 10, None)],
        "armour": [("target.armour", 2, 4, "default")],
    }
    assert [(step.stage, step.reads[0].placeholder) for step in steps["aura"].steps] == [
        ("aura (aura = a)", False),
        ("aura (aura = b)", False),
        ("aura (aura = c)", True),
    ]
    assert steps["mercy"].skipped == "`attacker == target` is false"


def test_run_prints_the_result_the_steps_and_each_roll(hit, cli):
    seed = next(seed for seed in range(99) if hit(**INPUTS, seed=seed).damage == 21)
    text = cli("run", "game", "hit", "attacker=Chief", "target=orc", "auras=a,b,c", "--seed", seed).output
    assert text.startswith(f"damage = 21\n(seed {seed})\n")
    for words in ("counter: 13.31 -> 16.6375", "rules/game.yaml:18", "chance(0.25) came out true, a 25% chance"):
        assert words in text
    assert "roll(1, 6) came out 6, a 16.6667% chance" in text


def test_run_gives_json_with_the_seed_as_a_string(hit, cli):
    data = json.loads(
        cli("run", "game", "hit", "attacker=orc", "target=orc", "--seed", 2**64 - 1, "--format=json").output
    )
    assert (data["outputs"], data["seed"]) == ({"damage": 0}, str(2**64 - 1))
    assert [step["stage"] for step in data["steps"]] == ["attack", "aura", "counter", "mercy"]
    assert data["steps"][0]["source"] == {"file": "rules/game.yaml", "line": 16, "column": 16}


def test_a_long_loop_is_cut_short_unless_all_passes_are_asked_for(cli):
    arguments = "run", "army", "waves", "attackers.militia=1", "defenders.knight=1", "count=20"
    assert "14 more passes" in cli(*arguments).output
    assert "(pass 12)" in cli(*arguments, "--all-passes").output


def test_exit_statuses(cli):
    assert "did you mean `knight`" in cli("run", "dawn_of_embers", "icon", "unit=knihgt", exits=1).output
    assert "`seed`" in cli("run", "army", "bodies", "kills=1", "--seed", 2**64, exits=1).output
    assert "name=value" in cli("run", "dawn_of_embers", "icon", "knight", exits=2).output
