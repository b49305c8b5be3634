import math
import types
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy
import numpy as np
import pytest

import ruleengine
from ruleengine import RuleError, load
from tests.core.everywhere import pipeline

PAIR = {"attacker": "swordsman", "target": "spearman"}


@pytest.fixture(scope="module")
def rules():
    return load("dawn_of_embers")


def test_a_pipeline_is_its_generated_function(rules):
    hit = rules.pipeline("hit")
    assert isinstance(hit, types.FunctionType) and hit.__code__.co_filename.startswith("<ruleengine")
    assert repr(hit(**PAIR)) == "Result(damage=10.0)"
    assert repr(rules.pipeline("hit", output="damage")(**PAIR)) == "10.0"


def test_records_and_dicts_mean_the_same(rules):
    damage = rules.pipeline("hit", output="damage")
    owners = [rules.record("Player", combat_offense=3), {"combat_offense": 3}, {"combat_offense": 3.0}]
    owners += [types.MappingProxyType({"combat_offense": numpy.int64(3)})]
    assert {damage(**PAIR, attacker_owner=owner) for owner in owners} == {14 * (1 + 0.05 * 3) - 4}
    assert damage(attacker=rules.record("Unit", extends="swordsman", attack=20), target="spearman") == 16


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"attacker": "swordman"}, "`attacker` names `swordman`.*\n.*did you mean `swordsman`"),
        ({"attacker": "building"}, "`attacker` names `building`, which is a template"),
        ({"attacker": 3}, "`attacker` must be a Unit"),
        ({"attacker": None}, "`attacker` must be a Unit, not null"),
        ({"attacker": ["knight"]}, "`attacker` must be a Unit"),
        ({"attacker": {"attack": 3}}, "`attacker.role` is missing"),
        ({"attacker": {"extends": "knight", "attack": math.nan}}, "`attacker.attack` must be a number, not NaN"),
        ({"attacker": {"extends": "knight", "attack": 10**400}}, "`attacker.attack` must be a number"),
        ({"attacker": {"extends": "knight", "attack": "1 + 1"}}, "`attacker.attack` must be a number, not the text"),
        ({"attacker": {"extends": "knight", "attack": True}}, "`attacker.attack` must be a number, not a boolean"),
        ({"attacker": {"extends": "knight", "atack": 1}}, "`attacker` has `atack`"),
        ({"hostile": 1}, "`hostile` must be a boolean"),
        ({"attacker_owner": {"combat_offense": -1}}, "`attacker_owner.combat_offense` is -1, below its minimum"),
        ({"attacker_owner": {"combat_offense": 1.5}}, "`attacker_owner.combat_offense` must be an integer"),
        ({"target_statuses": "captains_command"}, "`target_statuses` must be a set"),
        ({"target_statuses": ["blessed"]}, "`target_statuses` names `blessed`"),
        ({"atacker": "knight"}, "`atacker` is not an input"),
    ],
)
def test_a_bad_input_is_named(rules, change, words):
    hit = rules.pipeline("hit")
    for call in (hit, hit.explain, hit.odds):
        with pytest.raises(RuleError, match=words):
            call(**PAIR | change)


def test_a_record_of_another_ruleset_or_kind_is_refused(rules):
    hit = rules.pipeline("hit")
    with pytest.raises(RuleError, match=r"`attacker_owner` .* a record from another ruleset"):
        hit(**PAIR, attacker_owner=load("dawn_of_embers").record("Player"))
    with pytest.raises(RuleError, match="`attacker` must be a Unit, not a Player record"):
        hit(attacker=rules.record("Player"), target="knight")


def test_wrong_calls_are_rule_errors(rules):
    for call, words in [
        (lambda: rules.pipeline("hit")(attacker="knight"), "`target` of `hit` is missing"),
        (lambda: rules.pipeline("hit")("knight", "knight"), "given by name"),
        (lambda: rules.pipeline("hitt"), "did you mean `hit`"),
        (lambda: rules.pipeline("hit", output="dmg"), "no output `dmg`"),
        (lambda: rules.record("Playr"), "did you mean `Player`"),
        (lambda: load("nowhere.json"), "there is no ruleset"),
    ]:
        with pytest.raises(RuleError, match=words):
            call()


@pytest.mark.parametrize("army", [{"militia": -1}, {"militia": True}, {"militia": 1.5}, {"peasant": 1}, ["militia"]])
def test_a_bad_map_is_named(army):
    with pytest.raises(RuleError, match="`attackers"):
        load("army").pipeline("clash")(attackers=army, defenders={})


def test_results_are_hashable_and_read_only():
    result = load("army").pipeline("clash")(attackers={"militia": 300}, defenders={"knight": 1}, seed=1)
    assert result in {result}
    with pytest.raises(TypeError):
        result.defender_losses["knight"] = 5
    with pytest.raises(AttributeError):
        result.defender_losses = {}


def test_picking_an_output_skips_no_error_but_its_odds_do():
    game = pipeline("- {name: s, let: {out: 1, other: 1 / x}}", "{x: number}", "{out: number, other: number}")
    picked = ruleengine.Ruleset(game.engine).pipeline("p", output="out")
    with pytest.raises(RuleError, match="division by zero"):
        picked(x=0)
    assert picked.odds(x=0) == {1.0: 1.0}


def test_threads_can_share_a_new_ruleset():
    def work(rules, seed):
        clash, armies = rules.pipeline("clash"), {"attackers": {"militia": 77}, "defenders": {"spearman": 9}}
        return clash(**armies, seed=seed), clash.odds(**armies), clash.explain(**armies, seed=seed).result

    shared, alone = load("army"), load("army")
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, [shared] * 64, range(64))) == [work(alone, seed) for seed in range(64)]


def test_generated_code_is_repeatable():
    def source():
        engine = load("dawn_of_embers")._engine
        engine.entry("fight")
        return engine.backend.counted.sources + engine.backend.uncounted.sources

    assert len(source()) > 3 and source() == source()


def test_a_map_from_json_has_text_for_its_number_keys():
    attack = ruleengine.load("spiral_knights").pipeline("knight_attack", output="packet")
    assert attack(weapon={"types": ["normal"], "gross": {"1e1": 30, "-2.5": 5}}, depth=5) == {"normal": 20}
    with pytest.raises(ruleengine.RuleError, match=r"weapon\.gross"):
        attack(weapon={"types": ["normal"], "gross": {"deep": 30}}, depth=5)


@pytest.mark.parametrize("number", [np.float64, np.float32, np.float16, np.int8, np.uint64, Fraction])
def test_any_real_number_is_a_number(number):
    bodies = ruleengine.load("army").pipeline("bodies", output="dead")
    assert bodies(kills=number(2)) == 2 and bodies.odds(kills=number(2)) == {2: 1}
