from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import click

from ruleengine.api.engine import Engine, open_ruleset
from ruleengine.cli.options import overlay_option, ruleset_argument


def _xlsx(engine: Engine, output: Path) -> None:
    from ruleengine.sheets.workbook_writing import write_workbook

    write_workbook(engine.rules, output)


def _csv(engine: Engine, output: Path) -> None:
    from ruleengine.sheets.csv_files import write_folder

    write_folder(engine.rules, output)


_TARGETS: dict[str, Callable[[Engine, Path], None]] = {"xlsx": _xlsx, "csv": _csv}


@click.command("export")
@ruleset_argument
@click.option("--to", "target", type=click.Choice(list(_TARGETS)), required=True, help="What to write.")
@click.option("-o", "--output", type=Path, required=True, metavar="PATH", help="The file, or for CSV the folder.")
@overlay_option
def command(ruleset: str, target: str, output: Path, overlays: tuple[str, ...]) -> None:
    """Write a ruleset for another program.

    xlsx is a workbook with a sheet for each kind and table, and csv a folder with a file for each. `import` brings
    their changes back.
    """
    _TARGETS[target](open_ruleset(ruleset, overlays), output)
    click.echo(f"wrote {output}")
