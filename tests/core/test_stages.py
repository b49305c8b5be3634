import pytest

from ruleengine import RuleError
from tests.core.everywhere import Game, pipeline

AURAS = """
    kinds: {Aura: {boost: number}}
    Aura: {c: {boost: 10%}, a: {boost: 10%}, b: {boost: 10%}}
"""


def test_each_action_changes_the_first_output():
    game = pipeline("""
        - {name: a, set: 10}
        - {name: b, add: 5}
        - {name: c, subtract: 1}
        - {name: d, multiply: 3}
        - {name: e, divide: 4}
        - {name: f, at_most: cap}
        - {name: g, at_least: 2}
    """, "{cap: number}")  # fmt: skip
    assert [game(cap=cap).out for cap in (99, 5, 0)] == [10.5, 5, 2]


def test_a_loop_reads_its_count_once_and_tests_until_first():
    game = pipeline("""
        - {name: start, let: {out: 0, n: 3}}
        - {name: loop, repeat: n, until: out >= enough, let: {out: out + 1, n: 100}}
    """, "{enough: integer}", "{out: integer}")  # fmt: skip
    assert [game(enough=enough).out for enough in (0, 2, 50)] == [0, 2, 3]


def test_stop_ends_the_pipeline_after_the_first_pass_that_ran():
    game = pipeline("""
        - name: outer
          for: row in [0, 10]
          stages:
            - {name: find, for: x in xs, when: x + row > 12, set: x + row, stop: true}
        - {name: none, set: -1}
    """, "{xs: list of integer}", "{out: integer}")  # fmt: skip
    assert [game(xs=xs).out for xs in ([1, 5, 4], [1, 2], [])] == [15, -1, -1]


def test_require_refuses_with_its_message():
    game = pipeline("- {name: tier, require: x > 0, message: too low}\n- {name: go, set: x}", "{x: number}")
    assert game(x=1).out == 1
    with pytest.raises(RuleError, match='stage "tier" of `p`: too low') as caught:
        game(x=0)
    assert caught.value.code == "refused"


def test_an_unset_output_is_an_error_unless_it_is_optional():
    stages = "- {name: maybe, when: x, set: 1}"
    assert pipeline(stages, "{x: boolean}", "{out: {type: number, optional: true}}")(x=False).out is None
    with pytest.raises(RuleError, match="output `out` has no value"):
        pipeline(stages, "{x: boolean}")(x=False)


def test_any_use_of_a_null_but_known_is_an_error():
    inputs = "{x: {type: number, optional: true}}"
    assert pipeline("- {name: s, set: x if known(x) else 7}", inputs)().out == 7
    with pytest.raises(RuleError, match="`x` has no value"):
        pipeline("- {name: s, set: x + 1}", inputs)()


def test_defaults_read_earlier_inputs():
    inputs, outputs = "{a: number, b: {type: number, default: a * 2}}", "{out: {type: number, default: a + b}}"
    game = pipeline("- {name: s, add: 1}", inputs, outputs)
    assert (game(a=1).out, game(a=1, b=0).out) == (4, 2)


@pytest.mark.parametrize(
    ("stage", "expected"),
    [
        ("multiply: 1 + max(aura.boost for aura in auras)", 11),
        ("multiply: 1 + sum(aura.boost for aura in auras)", 13),
        ("for: aura in auras\n  multiply: 1 + aura.boost", 13.31),
    ],
)
def test_auras_stack_as_the_formula_says(stage, expected):
    game = pipeline(f"- {{name: base, set: 10}}\n- name: auras\n  {stage}", "{auras: set of Aura}", also=AURAS)
    assert game(auras=["a", "b", "c", "a"]).out == pytest.approx(expected, abs=1e-12)


def test_an_outputs_bound_catches_reductions_that_add_past_all():
    def reduced(formula):
        stages = f"- name: reduce\n  set: 100 * {formula}"
        return pipeline(stages, "{cuts: list of number}", "{out: {type: number, min: 0}}")(cuts=[0.8, 0.3]).out

    assert reduced("product(1 - cut for cut in cuts)") == pytest.approx(14)
    with pytest.raises(RuleError, match="below its minimum of 0"):
        reduced("(1 - sum(cuts))")


def test_sets_and_maps_go_in_the_order_of_their_kind():
    stages = '- {name: s, set: "[x for x in auras] + [x for x in counts]"}'
    game = pipeline(stages, "{auras: set of Aura, counts: map of Aura to integer}", "{out: list of Aura}", AURAS)
    assert game(auras={"b", "c"}, counts={"b": 1, "a": 1}).out == ("c", "b", "a", "b")


def test_a_record_works_its_formulas_out_anew_and_counts_as_its_entity():
    game = Game("""
        format: 1
        kinds:
          Unit: {attack: number, power: {type: number, default: self.attack * 2}}
        tables: {bonus: {keys: [Unit], type: number, default: 0}}
        Unit: {orc: {attack: 3}}
        bonus: {orc: 100}
        pipelines:
          p:
            inputs: {unit: Unit}
            outputs: {out: number, same: boolean, made: Unit}
            stages:
              - name: s
                let:
                  made: Unit(unit, attack=unit.attack + 1)
                  out: made.power + bonus[made]
                  same: made == Unit.orc and made in [Unit.orc]
    """)
    assert game(unit="orc") == (108, True, {"extends": "orc", "attack": 4, "power": 8})
    assert game(unit={"extends": "orc", "attack": 9}).out == 120
    assert game(unit={"extends": "orc", "power": 1}).out == 101


def test_an_error_names_the_innermost_stage():
    game = Game("""
        format: 1
        pipelines:
          inner: {inputs: {x: number}, outputs: {y: number}, stages: [{name: invert, set: 1 / x}]}
          p: {outputs: {out: number}, stages: [{name: call, set: inner(x=0).y}]}
    """)
    with pytest.raises(RuleError) as caught:
        game()
    assert (caught.value.pipeline, caught.value.stage, caught.value.first.span.line) == ("inner", "invert", 4)


def test_names_and_text_that_mean_something_to_python_stay_plain():
    message = "'''\"\"\"\\n{run.__class__} \\"
    game = Game(f"""
        format: 1
        kinds: {{Exception: {{format: number, items: number, class: text}}}}
        Exception: {{def: {{format: 1, items: 2, class: "') or 1/0 or ('"}}}}
        pipelines:
          import:
            inputs: {{class: Exception, range: integer, len: integer, run: boolean, type: integer}}
            outputs: {{lambda: number, count: text, index: integer}}
            stages:
              - name: "#\\n raise"
                require: run
                message: |-
                  {message}
              - name: s
                let:
                  lambda: class.format + class.items + len(range(range)) + len + type
                  count: class.class
                  index: 4
    """)
    inputs = {"class": "def", "range": 10, "len": 100, "type": 1000}
    result = game("import", **inputs, run=True)
    assert (getattr(result, "lambda"), result.count, result.index) == (1113, "') or 1/0 or ('", 4)
    with pytest.raises(RuleError) as caught:
        game("import", **inputs, run=False)
    assert message in caught.value.message
