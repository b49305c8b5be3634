import json

import pytest

from ruleengine import RuleError
from tests.core.everywhere import Game, pipeline, value_of


def test_a_run_may_spend_its_whole_budget_and_no_more():
    assert value_of("len(range(n))", "integer", n=1_000_000) == 1_000_000
    with pytest.raises(RuleError, match="limit of 1,000,000") as caught:
        value_of("len(range(n))", "integer", n=1_000_001)
    assert (caught.value.code, caught.value.stage) == ("run-limit", "the stage")


def test_a_huge_range_is_refused_before_it_is_made():
    with pytest.raises(RuleError, match="limit of 1,000,000"):
        value_of("sum(range(n))", n=2**53)


def test_passes_and_calls_share_the_budget():
    stages = """
        - {name: spend, set: len(range(999990))}
        - {name: loop, repeat: n, add: one(out)}
    """
    game = pipeline(stages, "{n: integer}", also="constants: {one: {type: number, takes: {x: number}, default: x / x}}")
    assert game(n=5).out == 999995
    with pytest.raises(RuleError, match='stage "loop"'):
        game(n=6)


def test_a_list_that_doubles_meets_the_budget():
    game = pipeline('- {name: start, let: {xs: "[1]", out: 0}}\n- {name: double, repeat: 99, let: {xs: xs + xs}}')
    with pytest.raises(RuleError, match="limit of 1,000,000"):
        game()


def test_a_chain_of_500_terms_runs():
    assert value_of(" + ".join(["a"] * 500), a=1.0) == 500
    assert value_of(" - ".join(["a"] * 500), a=1) == -498
    assert value_of(" and ".join(["a > 0"] * 500), "boolean", a=1.0) is True
    assert value_of("".join(f"{n} if a == {n} else " for n in range(200)) + "-1", a=199) == 199


@pytest.mark.parametrize("shape", ["abs({})", "floor({}) / 1", "max(a, {})", "[{}][0]", "(a if a < 0 else {})"])
def test_deeply_nested_formulas_run(shape):
    formula = "a"
    for _ in range(30):
        formula = shape.format(formula)
    assert value_of(formula, a=2.0) == 2


def test_loops_sixteen_deep_run():
    stage = {"name": "count", "add": "1"}
    for level in range(16):
        stage = {"name": f"level {level}", "repeat": "n", "when": "n > 0", "stages": [stage]}
    game = pipeline(f"- {json.dumps(stage)}", "{n: integer}", "{out: {type: number, default: 0}}")
    assert game(n=1).out == 1
    assert game.engine.distribution("p", {"n": 1}) == {(1.0,): 1.0}


def test_calls_64_deep_run():
    def link(formula):
        return {"inputs": {"x": "number"}, "outputs": {"y": "number"}, "stages": [{"name": "s", "set": formula}]}

    pipelines = {"p0": link("x + roll(0, 1)")} | {f"p{n}": link(f"p{n - 1}(x).y + 1") for n in range(1, 64)}
    game = Game(json.dumps({"format": 1, "pipelines": pipelines}))
    assert game("p63", x=0).y in (63, 64)
    assert game.engine.distribution("p63", {"x": 0}) == {(63.0,): 0.5, (64.0,): 0.5}
