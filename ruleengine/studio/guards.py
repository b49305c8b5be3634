"""Who may talk to the studio: its own page, on this machine. Only the holder of its token may write."""

from __future__ import annotations

import secrets

from flask import Response, abort, request

_NAMES = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refuse_strangers() -> None:
    """Another site can point its own name at this machine, or post to it, but can't forge these two headers."""
    host, port = request.headers.get("Host", ""), request.environ["SERVER_PORT"]
    if host not in [name if port == "80" else f"{name}:{port}" for name in _NAMES]:
        abort(403, f"the studio answers only as 127.0.0.1:{port} or localhost:{port}")
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        abort(403, "the studio answers only its own page")


def require_token(token: str) -> None:
    """Other users of this machine can reach the port, but have not seen the address that the command printed."""
    if not secrets.compare_digest(request.headers.get("X-Studio-Token", "").encode(), token.encode()):
        abort(403, "to save, open the whole address that `ruleengine studio` printed; your draft is kept")


def confine_page(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
