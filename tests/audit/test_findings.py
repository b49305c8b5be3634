"""Each finding on a small game that has it, and on that game mended."""

import json
import shlex

import pytest
from click.testing import CliRunner

from ruleengine.cli.main import main

GAME = """\
format: 1
kinds:
  Class: {}
  Unit: {class: Class, attack: {type: number, min: 0}, armour: {type: number, min: 0, max: 50, default: 0}}
Class: [foot, horse, ghost]
Unit:
  pike: {class: foot, attack: 10}
  knight: {class: horse, attack: 12, armour: 4}
tables:
  counter: {keys: [Class, Class], type: number, min: 0, default: 1}
counter: {foot: {horse: 2}}
pipelines:
  hit:
    inputs: {a: Unit, b: Unit, count: {type: integer, min: 1, max: 200, default: 1}}
    outputs: {damage: {type: number, min: 0}}
    stages:
      - {name: attack, set: a.attack * count}
      - {name: counter, multiply: "counter[a.class, b.class]"}
      - {name: armour, multiply: 1 - b.armour / 100}
      - {name: minimum, at_least: 1}
"""
RANKED = "reports: [{name: blows, for: {a: Unit, b: Unit}, show: 'hit(a, b).damage', better: higher}]\npipelines:"
FAULTS = [
    ("run-error", "1 - b.armour / 100", "10 / b.armour", "division by zero"),
    ("run-error", "at_least: 1", "subtract: 5", "below its minimum"),
    ("run-error", "1 - b.armour / 100", "1 / abs(count - 137)", "count=137"),
    ("dead-cell", "horse: 2", "horse: 2, ghost: 3", "nothing has `ghost`"),
    ("dead-stage", "name: minimum,", "name: minimum, when: b.armour > 60,", "never ran"),
    ("dead-stage", "at_least: 1", "at_least: 0", "never changed"),
    ("floor-overrides-zero", "horse: 2", "horse: 0", "`counter[foot, horse]` is 0"),
    ("negative-factor", "b.armour / 100", "b.armour / 40", "`1 - b.armour / 40`"),
    ("rounding-gain", "at_least: 1", "set: ceil(damage / 100)", "a gain of"),
    ("dominated", "horse: 2}}\npipelines:", "horse: 1.1}}\n" + RANKED, "`pike` is never better than `knight`"),
]


@pytest.fixture
def audit(write, cli):
    def audit(text, *options, exits=0):
        write("rules/game.yaml", text)
        return json.loads(cli("audit", "game", "--budget", 400, "--format", "json", *options, exits=exits).stdout)

    return audit


def test_the_game_is_clean(audit):
    assert audit(GAME.replace("pipelines:", RANKED), "--strict")["diagnostics"] == []


@pytest.mark.parametrize(("code", "old", "new", "says"), FAULTS)
def test_a_finding_has_a_place_a_replay_and_a_waiver(audit, code, old, new, says):
    game, is_error = GAME.replace(old, new), code == "run-error"
    [finding] = audit(game, exits=int(is_error))["diagnostics"]
    assert (finding["code"], finding["file"]) == (code, "rules/game.yaml") and says in finding["message"]
    replayed = CliRunner().invoke(main, shlex.split(finding["replay"])[1:], catch_exceptions=False)
    assert replayed.exit_code == is_error and finding["case"] and finding["line"]
    assert audit(game, "--strict", exits=1)["diagnostics"] == [finding]
    waiver = json.dumps([{"code": code, "name": finding["name"], "reason": "It is meant."}])
    assert audit(f"{game}waivers: {waiver}", "--strict")["waived"] == [finding]
    assert [each["code"] for each in audit(f"{GAME}waivers: {waiver}")["diagnostics"]] == ["unused-waiver"]


def test_a_cell_that_a_floor_always_hides(audit):
    game = (
        GAME.replace("a.attack * count", "a.attack").replace("horse: 2", "horse: 0.5").replace("least: 1", "least: 11")
    )
    [finding] = audit(game)["diagnostics"]
    assert finding["code"] == "dead-cell" and "never changes a result" in finding["message"]


def test_a_require_rules_a_case_out(audit):
    guarded = "{name: armoured, require: b.armour >= 1, message: no}\n      - {name: armour, multiply: 10 / b.armour}"
    assert audit(GAME.replace("{name: armour, multiply: 1 - b.armour / 100}", guarded))["diagnostics"] == []


def test_an_unbounded_number_goes_to_a_hundred_times_the_content(audit):
    found = audit(GAME.replace("at_least: 1", "multiply: sqrt(1000 - a.attack)"), exits=1)["diagnostics"]
    assert [each["code"] for each in found] == ["run-error"]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [("{foot: {horse: 2}}", "{}", "dead-stage"), ("at_least: 1", "repeat: count * count * 50, add: 1", "run-limit")],
)
def test_notes(audit, old, new, code):
    found = audit(GAME.replace(old, new), "--strict")["diagnostics"]
    assert [(each["code"], each["severity"]) for each in found] == [(code, "note")]


def test_a_sign_that_is_written_out_is_meant(audit):
    game = GAME.replace("1 - b.armour / 100", "-2 if b.armour > 3 else 1")
    assert "negative-factor" not in [each["code"] for each in audit(game)["diagnostics"]]
