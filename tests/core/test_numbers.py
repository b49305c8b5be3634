import math
import random
from decimal import Decimal, localcontext

import pytest

from ruleengine import RuleError
from ruleengine.semantics import powers
from tests.core.everywhere import pipeline, value_of


@pytest.mark.parametrize(
    ("function", "x", "expected"),
    [
        *[("round_half_up", x, n) for x, n in [(2.5, 3), (-2.5, -2), (2.4999999999, 3), (2.49, 2)]],
        *[("round_half_down", x, n) for x, n in [(2.5, 2), (-2.5, -3), (2.5000000001, 2), (2.51, 3)]],
        *[("round_half_even", x, n) for x, n in [(2.5, 2), (-2.5, -2), (3.5, 4), (-3.5, -4)]],
        *[("floor", x, n) for x, n in [(100 * 0.58, 58), (1e7 * 1.13, 11300000), (100 * 1.15, 115), (-0.5, -1)]],
        *[("ceil", x, n) for x, n in [(100 * 1.1, 110), (1.0001, 2), (2.0**53, 2**53)]],
        *[("trunc", x, n) for x, n in [(-1.9, -1), (1.9, 1), (-100 * 0.58, -58)]],
        ("floor", 2.0**44 + 0.9921875, 2**44),  # However large the number, closeness stops at 2^-8.
    ],
)
def test_rounding_snaps_to_a_close_whole_or_half(function, x, expected):
    assert repr(value_of(f"{function}(x)", "integer", x=x)) == repr(expected)
    assert value_of(f"{function}({x!r})", "integer") == expected


@pytest.mark.parametrize(
    ("formula", "type", "expected"),
    [
        ("1 // 0.1", "integer", 10),
        ("mod(1, 0.1)", "number", 0.0),
        ("-7 // 2", "integer", -4),
        ("mod(-7, 2)", "integer", 1),
        ("mod(7.5, -2)", "number", -0.5),
        ("9007199254740991 // 2", "integer", 4503599627370495),
        ("4.1 - 4 >= 0.1", "boolean", True),
        ("0.1 + 0.2 == 0.3", "boolean", True),
        ("0.1 + 0.2 > 0.3", "boolean", False),
        ("1 < 1.00000001", "boolean", True),
        ("9007199254740991 < 9007199254740992", "boolean", True),
        ("1.1%", "number", 1.1e-2),
        ("7 / 2", "number", 3.5),
        ("-2 ** 2", "number", -4.0),
        ("2 ** 3 ** 2", "number", 512.0),
        ("2 ** -2", "number", 0.25),
        ("1.1 ** 3", "number", 1.1 * (1.1 * 1.1)),
        ("0.1 + 0.2 + 0.3", "number", (0.1 + 0.2) + 0.3),
        ("sum([1.0, 1e100, 1.0, -1e100])", "number", 2.0),
        ("sum(x for x in [1] if false)", "integer", 0),
        ("product(x for x in [2.0] if false)", "number", 1.0),
        ("-0.0 * 5", "number", 0.0),
        ("interpolate({1: 10, 3: 20}, 2)", "number", 15.0),
        ("interpolate({3: 20, 1: 10}, -5) + interpolate({3: 20, 1: 10}, 9)", "number", 30.0),
        ("1 if true else 1 // 0", "integer", 1),
        ("false and 1 / 0 > 1", "boolean", False),
        ("[k for k in {3: 1, -1: 1, 2: 1}]", "list of integer", (-1, 2, 3)),
    ],
)
def test_values(formula, type, expected):
    assert repr(value_of(formula, type)) == repr(expected)


@pytest.mark.parametrize(
    ("formula", "inputs", "code"),
    [
        ("a / (a + b)", {"a": 0.0, "b": 0.0}, "division-by-zero"),
        ("a // b", {"a": 1, "b": 0}, "division-by-zero"),
        ("mod(a, b)", {"a": 1.0, "b": 0.0}, "division-by-zero"),
        ("a ** -1", {"a": 0.0}, "division-by-zero"),
        ("min(1, a * a)", {"a": 1e200}, "overflow"),
        ("1 / (a * a)", {"a": 1e200}, "overflow"),
        ("a * a * 0", {"a": 1e200}, "overflow"),
        ("a + 1 - 1", {"a": 2**53}, "overflow"),
        ("a * a", {"a": 2**32}, "overflow"),
        ("floor(a)", {"a": 1e16}, "overflow"),
        ("exp(a)", {"a": 710.0}, "overflow"),
        ("sqrt(a)", {"a": -1.0}, "not-a-number"),
        ("log(a)", {"a": 0.0}, "not-a-number"),
        ("a ** 0.5", {"a": -4.0}, "not-a-number"),
        ("clamp(a, 2, 1)", {"a": 0.0}, "reversed-bounds"),
        ("max(x for x in range(a))", {"a": 0}, "empty"),
        ("{1: 2}[a]", {"a": 2}, "missing-key"),
        ("[1, 2][a]", {"a": 2}, "missing-key"),
    ],
)
def test_errors_name_the_stage_and_the_inputs(formula, inputs, code):
    with pytest.raises(RuleError) as caught:
        value_of(formula, **inputs)
    assert (caught.value.code, caught.value.stage) == (code, "the stage")
    assert "(inputs: a=" in caught.value.message


def test_an_overflow_is_an_error_even_if_a_later_stage_drops_it():
    stages = "- {name: start, set: a}\n- {name: grow, multiply: a}\n- {name: %s}"
    for last in ("cap, at_most: 5", "again, set: 1"):
        with pytest.raises(RuleError, match='stage "grow"'):
            pipeline(stages % last, "{a: number}")(a=1e200)


@pytest.mark.parametrize(("ours", "exact", "span"), [(powers.exp, Decimal.exp, 700), (powers.log, Decimal.ln, None)])
def test_exp_and_log_are_within_one_ulp(ours, exact, span):
    pick = random.Random(1)
    with localcontext(prec=40):
        for _ in range(3000):
            x = pick.uniform(-1, 1) * pick.choice((1, 700))
            x = x if span else math.exp(x)
            assert abs(Decimal(ours(x)) - exact(Decimal(x))) < Decimal(math.ulp(ours(x))), x


def test_log10_is_exact_on_powers_of_ten():
    assert [powers.log10(float(f"1e{n}")) for n in range(-300, 309)] == list(range(-300, 309))
