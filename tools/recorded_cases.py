"""Compares the bundled games with results recorded elsewhere: `python -m tools.recorded_cases FILE...`.

A file's columns say what it holds. tests/games/data/README.md describes the formats and credits the sources.
"""

from __future__ import annotations

import csv
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

import click

import ruleengine

Case = dict[str, Any]
DUEL_TOLERANCE = 1e-9
SHARD_TARGETS = {"weak": "wolver", "neutral": "zombie", "resistant": "jelly_cube"}
SHARD_BONUS_LEVELS = 4

game = cache(ruleengine.load)


def pokemon_hit(case: Case) -> Iterator[str]:
    """Every roll's damage, with exactly its chance."""
    odds = game("pokemon").pipeline("hit", output="damage").odds(**case["inputs"])
    rolls: list[int] = case["rolls"]
    recorded: dict[Any, Any] = {damage: Fraction(count, len(rolls)) for damage, count in Counter(rolls).items()}
    if odds != recorded:
        yield f"the rolls are {rolls}, but the odds are {odds}"


def pokemon_knock_out(case: Case) -> Iterator[str]:
    """The fewest hits that can do it, and exactly the chance that so many do."""
    odds = game("pokemon").pipeline("knock_out").odds(**case["inputs"])
    fewest = min(((result.hits, chance) for result, chance in odds.items() if result.fainted), default=None)
    recorded: tuple[Any, Any] = case["hits"], Fraction(case["numerator"], case["denominator"])
    if fewest != recorded:
        yield f"the fewest hits and their chance are {fewest}, not ({recorded[0]}, {recorded[1]})"


def wesnoth_duel(case: Case) -> Iterator[str]:
    """Each side's hit points, and its chance to end slowed where that is recorded."""
    odds = game("wesnoth").pipeline("duel").odds(**case["inputs"])
    for output in sorted(case.keys() - {"inputs"}):
        chances: dict[Any, float] = defaultdict(float)
        for result, chance in odds.items():
            chances[getattr(result, output)] += chance
        if output.endswith("_slowed"):
            recorded: dict[Any, float] = {True: case[output], False: 1 - case[output]}
        else:
            recorded = {int(hp): chance for hp, chance in case[output].items()}
        for value in sorted(chances.keys() | recorded.keys()):
            if not abs(chances[value] - recorded.get(value, 0)) <= DUEL_TOLERANCE:
                yield f"`{output}` is {value} with a chance of {chances[value]}, not {recorded.get(value, 0)}"


def shard_bomb(case: Case) -> Iterator[str]:
    """The number that the game showed."""
    rules = game("spiral_knights")
    bonus = dict.fromkeys(rules.codes("Family"), SHARD_BONUS_LEVELS * int(case["family_bonus"]))
    target = SHARD_TARGETS[case["matchup"]]
    hit = rules.pipeline("hit")(weapon=case["attack"], target=target, depth=int(case["depth"]), family_bonus=bonus)
    if off := hit.shown - int(case["shown_damage"]):
        yield f"shows {hit.shown}, not {case['shown_damage']}: off by {abs(off)}"


CHECKERS: dict[str, Callable[[Case], Iterator[str]]] = {
    "rolls": pokemon_hit,
    "numerator": pokemon_knock_out,
    "attacker_hp": wesnoth_duel,
    "shown_damage": shard_bomb,
}


def read_cases(path: Path) -> list[Case]:
    lines = [line for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    return list(csv.DictReader(lines) if path.suffix == ".csv" else map(json.loads, lines))


def differences(case: Case) -> list[str]:
    """How the game's answer departs from the record. A refusal is a difference too."""
    for column, checker in CHECKERS.items():
        if column in case:
            try:
                return list(checker(case))
            except ruleengine.RuleError as error:
                return [error.message]
    return [f"it has none of the columns {', '.join(CHECKERS)}"]


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(files: tuple[Path, ...]) -> None:
    """Count the cases that match in each .jsonl or .csv file. Exits 1 unless all of them do."""
    failed = False
    for path in files:
        try:
            found = [differences(case) for case in read_cases(path)]
        except (KeyError, TypeError, ValueError) as error:
            raise click.ClickException(f"{path} is not a file of recorded cases: {error!r}") from None
        for number, complaints in enumerate(found, 1):
            if complaints:
                click.echo(f"{path}: case {number}: {complaints[0]}")
        click.echo(f"{path}: {found.count([])} of {len(found)} match")
        failed |= any(found) or not found
    raise click.exceptions.Exit(int(failed))


if __name__ == "__main__":
    main()
