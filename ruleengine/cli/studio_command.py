from __future__ import annotations

import webbrowser
from importlib.util import find_spec
from threading import Thread

import click

from ruleengine.cli.options import overlay_option, ruleset_argument
from ruleengine.diagnostics import missing_extra

_USUAL_PORTS = range(8750, 8770)  # A browser keeps drafts by port, so the same one is used whenever it is free.


@click.command("studio")
@ruleset_argument
@click.option("--port", type=click.IntRange(0, 65535), help="0 is any free one.  [default: the first free from 8750]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@overlay_option
def command(ruleset: str, port: int | None, no_browser: bool, overlays: tuple[str, ...]) -> None:
    """Open a ruleset in the browser, to see it, change it and watch what moves."""
    if not (find_spec("flask") and find_spec("waitress")):
        raise missing_extra("studio", "the studio")
    from ruleengine.studio.serving import Studio
    from ruleengine.studio.workspace import Workspace

    workspace = Workspace(ruleset, overlays)
    studio = Studio(workspace, _USUAL_PORTS if port is None else range(port, port + 1))
    click.echo(f"The studio for {workspace.saved.engine.rules.name} is at {studio.address}\nPress Ctrl+C to stop it.")
    if not no_browser:
        Thread(target=webbrowser.open, args=[studio.address], daemon=True).start()  # Some browsers don't return.
    studio.run()
