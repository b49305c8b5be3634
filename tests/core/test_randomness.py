import pytest

from ruleengine import RuleError, load
from ruleengine.semantics.run import Run, row_seed
from tests.core.everywhere import Game, pipeline, value_of

SEED = 1234567
STREAM = [6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431, 16408922859458223821]


def test_the_stream_is_splitmix64():
    run = Run(SEED)
    assert [run.draw() for _ in STREAM] == STREAM == [row_seed(SEED, row) for row in range(5)]


def test_chance_always_takes_one_draw_and_callees_share_the_stream():
    game = Game("""
        format: 1
        pipelines:
          die: {outputs: {face: integer}, stages: [{name: roll, set: "roll(1, 1000)"}]}
          p:
            outputs: {out: list of integer}
            stages:
              - {name: certain, let: {never: chance(0), always: chance(1)}}
              - {name: draw, set: "[die().face, 1 if chance(25%) else 0, roll(0, 9)]"}
    """)
    assert game(seed=SEED).out == (1 + STREAM[2] % 1000, int((STREAM[3] >> 11) * 2.0**-53 < 0.25), STREAM[4] % 10)


def test_a_roll_draws_again_past_the_last_whole_multiple():
    sides = 2**54 + 1
    fair = 2**64 - 2**64 % sides
    seed = next(seed for seed in range(100_000) if Run(seed).draw() >= fair)
    game = pipeline('- {name: roll, set: "roll(-n, n)"}', "{n: integer}", "{out: integer}")
    assert game(n=2**53, seed=seed).out == -(2**53) + row_seed(seed, 1) % sides


@pytest.mark.parametrize(
    ("formula", "code"),
    [
        ("1 if chance(1.5) else 0", "bad-chance"),
        ("1 if chance(-1%) else 0", "bad-chance"),
        ("roll(5, 1)", "reversed-bounds"),
    ],
)
def test_a_bad_draw_names_its_stage(formula, code):
    with pytest.raises(RuleError) as caught:
        value_of(formula)
    assert (caught.value.code, caught.value.stage) == (code, "the stage")


@pytest.mark.parametrize("seed", [-1, 2**64, 1.5, "7", True])
def test_a_bad_seed_is_refused_everywhere(seed):
    bodies, icon = load("army").pipeline("bodies"), load("dawn_of_embers").pipeline("icon")
    for call, inputs in [(bodies, {"kills": 1}), (bodies.explain, {"kills": 1}), (icon, {"unit": "knight"})]:
        with pytest.raises(RuleError, match="`seed`"):
            call(**inputs, seed=seed)


def test_a_fresh_seed_is_reported_and_replays():
    bodies = load("army").pipeline("bodies")
    runs = [bodies.explain(kills=2.5) for _ in range(64)]
    assert {run.result.dead for run in runs} == {2, 3}
    assert all(bodies(kills=2.5, seed=run.seed) == run.result for run in runs)
