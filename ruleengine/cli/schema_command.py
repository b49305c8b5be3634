from __future__ import annotations

import json
from pathlib import Path

import click

from ruleengine.api.engine import open_ruleset
from ruleengine.cli.options import overlay_option, ruleset_argument
from ruleengine.loading.editor_schema import editor_schema
from ruleengine.saving import save_text


@click.command("schema")
@ruleset_argument
@click.option("-o", "--output", type=Path, metavar="FILE", help="Write it here, and not to standard output.")
@overlay_option
def command(ruleset: str, output: Path | None, overlays: tuple[str, ...]) -> None:
    """Write a JSON Schema, so that editors complete ids and fields.

    It fits the ruleset's rules file, content and overlays. Write it again after adding kinds, fields or ids.
    """
    text = json.dumps(editor_schema(open_ruleset(ruleset, overlays).rules), indent=2) + "\n"
    if output:
        save_text(output, text)
    click.echo(f"wrote {output}\n" if output else text, nl=False)
