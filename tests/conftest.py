import os
import shutil
import subprocess
import textwrap

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from ruleengine.cli.main import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def native_cache(tmp_path_factory):
    """Keeps the machine code of batches out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEENGINE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Moves into an empty project. `write("rules/game.yaml", text)` dedents the text and gives the file's path."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
        return path

    return write


@pytest.fixture
def cli():
    """`cli("run", "game", "hit", exits=1)` runs the command, checks its exit status, and gives click's result."""

    def cli(*arguments, exits=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == exits, result.output
        return result

    return cli


@pytest.fixture(scope="session")
def program():
    """`program("node")` gives its path. Where it is missing the test skips, or fails when CI=true."""

    def program(name):
        if path := shutil.which(name):
            return path
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"`{name}` is not on the PATH")

    return program


@pytest.fixture
def commit(program):
    """`commit()` commits all of the current folder, which it makes a git repository."""

    def commit():
        git = [program("git"), "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "A version"]):
            subprocess.run([*git, *arguments], check=True)

    return commit
