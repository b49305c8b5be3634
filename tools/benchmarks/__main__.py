"""Runs the benchmarks, and prints their figures as a Markdown table."""

import pkgutil
import platform
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import click

from tools.benchmarks.measuring import figures_of

_SUBJECTS = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name not in ("__main__", "measuring", "baselines")
]


@click.command()
@click.argument("subjects", nargs=-1, type=click.Choice(_SUBJECTS))
def main(subjects: tuple[str, ...]) -> None:
    """Run the named benchmarks, or all of them."""
    click.echo(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}\n")
    click.echo("| Work | Measured | Goal | Behind it |\n|---|---|---|---|")
    for subject in subjects or _SUBJECTS:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # So that no subject inherits another's memory.
            figures = fresh.submit(figures_of, subject).result()
        for figure in figures:
            value = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
            goal = figure.goal + ("" if figure.met else " (missed)")
            click.echo(f"| {figure.name} | {value}{figure.unit} | {goal} | {figure.detail} |")


if __name__ == "__main__":
    main()
