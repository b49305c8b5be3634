"""The ruleset that a studio has open, kept in step with its files. A broken file leaves the last good one in place."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock

from ruleengine.api.engine import open_ruleset
from ruleengine.diagnostics import Diagnostic, RuleError
from ruleengine.locations import is_yaml, locate
from ruleengine.studio.drafts import Draft, Typed, Version

_DRAFTS_KEPT = 4


class Workspace:
    """`revision` changes with each good load, and `problems` says why the files don't load now."""

    def __init__(self, ruleset: str, overlays: Sequence[str] = ()) -> None:
        self.overlays = tuple(overlays)
        self.path = locate(ruleset).absolute()
        self.problems: tuple[Diagnostic, ...] = ()
        self._lock = Lock()
        self._drafts: dict[tuple[Typed, ...], Draft] = {}
        self._folders = {path.absolute().parent for path in (self.path, *map(Path, overlays))}
        self._seen = self._look()
        self._load()

    def refresh(self) -> None:
        """Loads the files again if any has changed, come or gone."""
        with self._lock:
            if (seen := self._look()) == self._seen:
                return
            self._seen = seen
            try:
                self._load()
            except RuleError as error:
                self.problems = error.diagnostics
                self._watch(each.span.source.path for each in error.diagnostics if each.span)

    def draft(self, typed: tuple[Typed, ...]) -> Draft:
        """The page asks several things of each draft, so the latest are kept."""
        with self._lock:
            draft = self._drafts.pop(typed, None) or Draft(self.saved, typed)
            self._drafts = dict([*self._drafts.items(), (typed, draft)][-_DRAFTS_KEPT:])
            return draft

    def _load(self) -> None:
        engine = open_ruleset(self.path, self.overlays)
        self.saved, self.revision, self.problems = Version(engine), secrets.token_hex(8), ()
        self._drafts = {}
        self._watch(source.path for layer in engine.rules.layers for source in layer.sources)

    def _watch(self, paths: Iterable[str | None]) -> None:
        """A folder that is new here was not looked at before loading, so the next look loads once more."""
        self._folders |= {Path(path).parent for path in paths if path}

    def _look(self) -> dict[Path, tuple[int, ...]]:
        seen: dict[Path, tuple[int, ...]] = {}
        for folder in self._folders:
            with suppress(OSError):
                for path in folder.iterdir():
                    with suppress(OSError):
                        if path == self.path or is_yaml(path) or (path.is_dir() and path.name[0] != "."):
                            status = path.stat()
                            seen[path] = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        return seen
