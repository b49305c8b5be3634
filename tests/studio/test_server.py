"""What the real server refuses, on loopback."""

import http.client
import json
import socket
from contextlib import closing
from urllib.parse import urlsplit

import pytest

EDITS = [{"place": ["counter", "melee", "light"], "text": "2", "was": ""}]


@pytest.fixture
def post(address):
    """`post(name, body, Header=...)` gives the status and the answer. It sends the token unless told otherwise."""
    url = urlsplit(address)

    def post(name, body=None, **headers):
        headers = {"Content-Type": "application/json", "X-Studio-Token": url.query.partition("=")[2]} | headers
        with closing(http.client.HTTPConnection(url.netloc)) as connection:
            connection.request("POST", f"/api/{name}", json.dumps(body or {}), headers)
            response = connection.getresponse()
            return response.status, json.loads(response.read().splitlines()[-1])

    return post


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_strangers_and_writes_without_the_token_are_refused(post, address, project):
    before, save = (
        files(project),
        {"edits": EDITS, "diff": post("preview", {"edits": EDITS})[1]["diff"], "name": "o.yml"},
    )
    assert urlsplit(address).hostname == "127.0.0.1"
    for headers in ({"Host": "example.com"}, {"Origin": "http://example.com"}, {"Origin": "null"}):
        assert post("outline", **headers)[0] == post("save", save, **headers)[0] == 403
    for token in ("", "wrong"):
        assert {post(name, save, **{"X-Studio-Token": token})[0] for name in ("save", "save-overlay")} == {403}
    assert files(project) == before
    assert post("save", save) == (200, ["content/dawn_of_embers/counters.yaml"])


def test_an_overlay_is_a_new_yaml_file_under_the_starting_folder(post, project, tmp_path):
    (project / "link").symlink_to(tmp_path)
    (project / "old.yaml").write_text("{}")
    before = files(tmp_path)
    outside = ["../out.yaml", str(tmp_path / "out.yaml"), "link/out.yaml", ".github/workflows/out.yaml"]
    for name in [*outside, "out.py", "old.yaml", "rules/out.yaml", "content/dawn_of_embers/out.yaml", "a\0.yaml"]:
        status, answer = post("save-overlay", {"edits": EDITS, "name": name})
        assert (status, answer["diagnostics"][0]["code"]) == (422, "bad-path"), name
    assert files(tmp_path) == before
    assert post("save-overlay", {"edits": EDITS, "name": "new/out.yaml"})[0] == 200
    assert "light: 2" in (project / "new/out.yaml").read_text()


def test_a_file_that_changes_after_the_preview_is_not_written(post, project):
    diff = post("preview", {"edits": EDITS})[1]["diff"]
    (path := project / "content/dawn_of_embers/counters.yaml").write_text("counter: {fire: {hull: 2}}\n")
    assert post("save", {"edits": EDITS, "diff": diff})[1]["diagnostics"][0]["code"] == "changed-on-disk"
    assert path.read_text() == "counter: {fire: {hull: 2}}\n"


def test_bad_requests_get_a_message(post):
    tune = {"vary": "counter", "step": "", "low": "", "high": ""}
    for status, name, body in [
        (404, "nothing", {}),
        (400, "cells", {"report": 1}),
        (400, "review", {"edits": [{"place": "x"}]}),
        (422, "axes", {"report": "nothing"}),
        (422, "source", {"file": "../pyproject.toml", "line": 1}),
        (422, "explain", {"pipeline": "hit", "inputs": {}, "seed": "-1"}),
        (422, "tune", tune | {"step": "big"}),
        (422, "tune", tune | {"low": "1"}),
    ]:
        found, answer = post(name, body)
        assert found == status and answer["diagnostics"][0]["message"], (name, answer)


def test_a_sweep_shows_the_armour_breakpoint(post):
    inputs = {"attacker": "swordsman", "target": "spearman"}
    asked = {"pipeline": "hit", "inputs": inputs, "path": "target.defense", "output": "damage", "whole": True}
    curves = post("sweep", asked | {"start": 11, "end": 15, "edits": EDITS})[1]
    assert (curves["saved"], curves["draft"]) == ({"damage": [3, 2, 1, 1, 1]}, {"damage": [17, 16, 15, 14, 13]})


def test_a_port_that_is_taken(cli):
    with socket.create_server(("127.0.0.1", 0)) as held:
        assert "error[no-port]" in cli("studio", "army", "--port", held.getsockname()[1], exits=1).stderr
