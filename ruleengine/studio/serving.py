"""Serves the studio on this machine's loopback address."""

from __future__ import annotations

import logging
import secrets
import sys

from waitress.server import create_server

from ruleengine.diagnostics import RuleError
from ruleengine.studio.app import make_app
from ruleengine.studio.workspace import Workspace

_HOST = "127.0.0.1"
_THREADS = 12  # Twice the connections that a browser opens, since cancelled work takes a moment to stop.
_SWITCH_INTERVAL = 0.0005  # At Python's usual 5 ms, each step of a quick request would wait that long for a slow one.


class Studio:
    """It listens on the first of `ports` that is free. Port 0 is any free one."""

    def __init__(self, workspace: Workspace, ports: range) -> None:
        token = secrets.token_urlsafe(18)
        app = make_app(workspace, token)
        for port in ports:
            try:
                # Reading ahead is how waitress sees that a page has hung up.
                self.server = create_server(app, host=_HOST, port=port, threads=_THREADS, channel_request_lookahead=1)
                break
            except OSError as error:
                if port == ports[-1]:
                    message = f"can't listen on port {port}: {error.strerror}"
                    raise RuleError.of("no-port", message, help="choose another with `--port`") from None
        self.address = f"http://{_HOST}:{self.server.effective_port}/?token={token}"

    def run(self) -> None:
        """Returns on Ctrl+C."""
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        sys.setswitchinterval(_SWITCH_INTERVAL)
        self.server.run()
