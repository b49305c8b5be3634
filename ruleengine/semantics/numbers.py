"""Arithmetic, comparison and rounding.

A number is a finite double and an integer is exact up to 2^53. These functions stay within the Python that numba
compiles. The sign of a zero can't be observed, so no function here minds it.
"""

import math

from ruleengine.semantics.faults import Fault

MAX_INTEGER = 2**53
NEAR = 1e-9  # Numbers this near are always close,
FAR = 2.0**-8  # and numbers further apart than this never are.
RELATIVE = 2.0**-48


def finite(x: float) -> float:
    if x - x != 0.0:
        raise Fault("overflow", "a number grew too large")
    return x


def whole(n: int) -> int:
    if n > MAX_INTEGER or n < -MAX_INTEGER:
        raise Fault("overflow", "an integer grew past 2^53")
    return n


def nonzero(x: float) -> None:
    if x == 0:
        raise Fault("division-by-zero", "division by zero")


def tolerance(a: float, b: float) -> float:
    return min(FAR, max(NEAR, RELATIVE * max(abs(a), abs(b))))


def close(a: float, b: float) -> bool:
    return abs(a - b) <= tolerance(a, b)


def less(a: float, b: float) -> bool:
    gap = b - a
    return gap > FAR or (gap > NEAR and gap > tolerance(a, b))


def divide(a: float, b: float) -> float:
    nonzero(b)
    return finite(a / b)


def floor(x: float) -> int:
    if abs(x) > MAX_INTEGER:
        raise Fault("overflow", "an integer grew past 2^53")
    n = math.floor(x)
    return n + 1 if x - n > 0.99 and close(x, n + 1.0) else n


def ceil(x: float) -> int:
    return -floor(-x)


def trunc(x: float) -> int:
    return floor(x) if x >= 0.0 else ceil(x)


def past_half(x: float, below: int) -> int:
    """-1, 0 or 1 as `x` is under, close to or over the half that follows `below`."""
    gap = x - below - 0.5
    if abs(gap) <= FAR and abs(gap) <= tolerance(x, below + 0.5):
        return 0
    return 1 if gap > 0.0 else -1


def round_half_up(x: float) -> int:
    n = floor(x)
    return n + 1 if past_half(x, n) >= 0 else n


def round_half_down(x: float) -> int:
    n = floor(x)
    return n + 1 if past_half(x, n) > 0 else n


def round_half_even(x: float) -> int:
    n = floor(x)
    side = past_half(x, n)
    return n + 1 if side > 0 or (side == 0 and n % 2 == 1) else n


def floor_divide(a: float, b: float) -> int:
    return floor(divide(a, b))


def mod(a: float, b: float) -> float:
    """What `a // b` leaves over: nothing, when that quotient snapped to a whole."""
    quotient = divide(a, b)
    n = float(floor(quotient))
    return 0.0 if n != 0.0 and close(quotient, n) else finite(a - b * n)


def int_floor_divide(a: int, b: int) -> int:
    nonzero(b)
    return a // b


def int_mod(a: int, b: int) -> int:
    nonzero(b)
    return a % b


def clamp(x: float, low: float, high: float) -> float:
    if less(high, low):
        raise Fault("reversed-bounds", "`clamp` has its low bound above its high one")
    return min(max(x, low), high)


def sqrt(x: float) -> float:
    if x < -NEAR:
        raise Fault("not-a-number", "`sqrt` of a negative number")
    return math.sqrt(max(x, 0.0))


def accumulate(total: float, lost: float, x: float) -> tuple[float, float]:
    """One step of Neumaier's sum, whose result is `finite(total + lost)`.

    The rounding error of each addition is found without a branch. It is exact, so the bits are the same.
    """
    added = total + x
    taken = added - total
    return added, lost + ((total - (added - taken)) + (x - taken))
