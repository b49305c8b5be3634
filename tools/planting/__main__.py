"""Plants every fault, one at a time, and prints the rate at which each kind is found as a Markdown table."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import click

from tools.planting.faults import KINDS
from tools.planting.judging import game, judge

GAMES = ("dawn_of_embers", "spiral_knights", "army", "pokemon", "wesnoth")


@click.command()
@click.option("--game", "games", multiple=True, default=GAMES, type=click.Choice(GAMES))
@click.option("--kind", "kinds", multiple=True, default=list(KINDS), type=click.Choice(list(KINDS)))
def main(games: tuple[str, ...], kinds: tuple[str, ...]) -> None:
    """Each fault's verdict goes to standard error as it is reached."""
    planted = [(name, kind, fault) for kind in kinds for name in games for fault in KINDS[kind][0](game(name))]
    counts: dict[str, Counter[str]] = {kind: Counter() for kind in kinds}
    with ProcessPoolExecutor() as pool:
        for (name, kind, fault), verdict in zip(planted, pool.map(judge, *zip(*planted, strict=True)), strict=True):
            click.echo(f"{verdict}: {kind} in {name}, {fault.site}", err=True)
            counts[kind][verdict] += 1
    counts["**All the kinds that have a code**"] = sum((counts[kind] for kind in kinds if KINDS[kind][1]), Counter())
    click.echo("| Fault | Left out | Planted | Found without laws | Found with laws |\n|---|--:|--:|--:|--:|")
    for kind, count in counts.items():
        alone, left_out = count["found without laws"], count["refused"] + count["harmless"]
        total = count.total() - left_out
        rates = (f"{found} ({found / max(1, total):.0%})" for found in (alone, alone + count["found with laws"]))
        click.echo(f"| {kind[0].upper()}{kind[1:]} | {left_out} | {total} | {' | '.join(rates)} |")


if __name__ == "__main__":
    main()
