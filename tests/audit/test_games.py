import json
from dataclasses import replace

import pytest

from ruleengine.analysis.audit import audit
from ruleengine.api.engine import Engine, open_ruleset
from tools.agreement import BUNDLED_NAMES
from tools.planting.faults import KINDS
from tools.planting.judging import findings, game, judge


@pytest.mark.parametrize("name", [name for name in BUNDLED_NAMES if name != "army_round_up"])
def test_a_bundled_game_audits_clean(cli, name):
    cli("audit", name, "--strict")


def test_both_army_laws_fail_by_the_old_rule_with_a_few_militia(cli):
    found = json.loads(cli("audit", "army_round_up", "--format", "json", exits=1).stdout)["diagnostics"]
    cases = [each["case"] for each in found if each["code"] == "law"]
    assert [case["attackers"] for case in cases] == [{"militia": 1}] * 2
    assert all(sum(case["defenders"].values()) <= 2 for case in cases)


def test_the_rounding_is_found_with_no_law():
    lawless = Engine(replace(open_ruleset("army_round_up").rules, laws={}, examples=[]))
    [finding] = [each for each in audit(lawless).findings if each.code == "rounding-gain"]
    assert finding.names[0] == "the remainder" and "10x" in finding.message


@pytest.mark.parametrize(
    ("kind", "name", "site", "verdict"),
    [
        ("an immunity under a floor", "dawn_of_embers", "counter[melee, light]", "found without laws"),
        ("a division by a stat that can be 0", "wesnoth", "strike, terrain", "found without laws"),
        ("a cell for a class that nobody wears", "spiral_knights", "matchup[unworn, normal]", "found without laws"),
        ("a round-up", "army", "bodies", "found without laws"),
        ("a flipped sign", "wesnoth", "strike, leadership: `striker", "found with laws"),
        ("a bonus applied twice", "pokemon", "hit, same type bonus", "found with laws"),
        ("stages swapped", "wesnoth", "strike, fearless", "refused"),
        ("stages swapped", "wesnoth", "strike, magical", "found without laws"),
        ("stages swapped", "wesnoth", "strike, terrain", "harmless"),
    ],
)
def test_a_planted_fault(kind, name, site, verdict):
    plant, code = KINDS[kind]
    fault = next(fault for fault in plant(game(name)) if fault.site.startswith(site))
    assert judge(name, kind, fault) == verdict
    assert not code or code in {each[0] for each in findings(game(name).with_fault(fault), laws=False)}
