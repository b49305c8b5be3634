"""The odds of a Wesnoth duel, by hand and in icepool. Both merge equal states after every strike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import icepool

State = tuple[int, int, bool, bool]  # Each side's hit points, then whether each is slowed.
Side = dict[str, Any]
_NO_WEAPON = {"damage": 0, "strikes": 0, "type": "", "specials": []}


def _strike(striker: Side, foe: Side, attacking: bool, lawful_bonus: int) -> tuple[int, Callable[..., State]]:
    """The percent chance to hit, and what a hit does to a state. Its damage is worked out here, once."""
    weapon = striker.get("weapon", _NO_WEAPON)
    specials = weapon["specials"]
    base = weapon["damage"] * (1 + ("charge" in (striker if attacking else foe).get("weapon", _NO_WEAPON)["specials"]))
    bonus = lawful_bonus * {"lawful": 1, "neutral": 0, "chaotic": -1}[striker["alignment"]]
    bonus = max(0, bonus) if striker["fearless"] else bonus
    bonus += 25 * max(0, striker.get("leader_level", 0) - striker["level"])
    scaled = base * (100 + bonus) * (100 - foe["resistance"].get(weapon["type"], 0))
    damage = [max(min(base, 1), (scaled + unit // 2 - (scaled > base * unit)) // unit) for unit in (10000, 20000)]
    percent = 70 if "magical" in specials else 100 - foe["terrain_defense"]
    percent = max(percent, 60) if attacking and "marksman" in specials else percent
    drains, slows, most = "drain" in specials and not foe["undrainable"], "slow" in specials, striker["max_hp"]

    def attacker_hits(own: int, other: int, slowed: bool, other_slowed: bool) -> State:
        removed = min(other, damage[slowed])
        return min(most, own + removed // 2) if drains else own, other - removed, slowed, other_slowed or slows

    def defender_hits(other: int, own: int, other_slowed: bool, slowed: bool) -> State:
        removed = min(other, damage[slowed])
        return other - removed, min(most, own + removed // 2) if drains else own, other_slowed or slows, slowed

    return percent, attacker_hits if attacking else defender_hits


def _plan(attacker: Side, defender: Side, lawful_bonus: int) -> tuple[State, list[tuple[int, Callable[..., State]]]]:
    """The first state, and every strike in order."""
    weapons = [side.get("weapon", _NO_WEAPON) for side in (attacker, defender)]
    strikes = _strike(attacker, defender, True, lawful_bonus), _strike(defender, attacker, False, lawful_bonus)
    first = "firststrike" in weapons[1]["specials"] and "firststrike" not in weapons[0]["specials"]
    turns = range(max(weapon["strikes"] for weapon in weapons))
    one_round = [strikes[side] for turn in turns for side in (first, not first) if turn < weapons[side]["strikes"]]
    rounds = 30 if any("berserk" in weapon["specials"] for weapon in weapons) else 1
    return (attacker["hp"], defender["hp"], attacker["slowed"], defender["slowed"]), one_round * rounds


def by_loop(attacker: Side, defender: Side, lawful_bonus: int) -> dict[State, float]:
    """Finished duels are set aside."""
    start, strikes = _plan(attacker, defender, lawful_bonus)
    states: dict[State, float] = {start: 1.0}
    finished: dict[State, float] = defaultdict(float)
    for percent, hits in strikes:
        hit, miss = percent / 100, (100 - percent) / 100
        after: dict[State, float] = defaultdict(float)
        for state, chance in states.items():
            if miss:
                after[state] += chance * miss
            if hit:
                struck = hits(*state)
                (after if struck[0] and struck[1] else finished)[struck] += chance * hit
        states = after
    return {**states, **finished}


def by_icepool(attacker: Side, defender: Side, lawful_bonus: int) -> dict[State, float]:
    def step(hits: Callable[..., State], state: State, lands: bool) -> State:
        return hits(*state) if lands and state[0] and state[1] else state

    start, strikes = _plan(attacker, defender, lawful_bonus)
    states = icepool.Die([start])
    for percent, hits in strikes:
        states = icepool.map(partial(step, hits), states, icepool.coin(percent, 100).simplify(), star=False)
    return {state: quantity / states.denominator() for state, quantity in states.items() if quantity}
