"""Writes files whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ruleengine.diagnostics import RuleError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Gives a temporary file to write, which takes the place of `path` in one step if all goes well."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise RuleError.of("no-file", f"can't write `{path}`: it is not a regular file")
    temporary = target.with_name(f".{os.urandom(6).hex()}.{target.name}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            with temporary.open("ab") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            os.replace(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise RuleError.of("no-file", f"can't write `{path}`: {error.strerror}") from None


def save_text(path: str | os.PathLike[str], text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(text.encode())
