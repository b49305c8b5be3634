"""The `ruleengine` command. The subcommand NAME is `command` in the module `NAME_command`."""

from __future__ import annotations

from importlib import import_module
from typing import Any

import click

from ruleengine.cli.output import print_diagnostics
from ruleengine.diagnostics import RuleError

COMMANDS = "init check run show compile schema odds simulate table diff tune audit export import studio".split()  # noqa: SIM905


class _Commands(click.Group):
    """Imports a command only when it is used, and turns a RuleError into its diagnostics and exit status 1."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return import_module(f"ruleengine.cli.{cmd_name}_command").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RuleError as error:
            print_diagnostics(error.diagnostics, ctx.meta.get("format", "text"), failed=True)
            ctx.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="ruleengine")
def main() -> None:
    """A game's combat rules, written once in YAML.

    RULESET is a path, a name under ./rules, or a bundled name. Exit status 0 is clean, 1 is a fault in content or
    inputs, and 2 is a wrong call.
    """
