"""The notes that the user purged, and that must not be read again."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from memory_garden.store.database import EACH, Database, listed
from memory_garden.support import clock

if TYPE_CHECKING:
    from memory_garden.text.phrases import Phrase


class Purged(NamedTuple):
    path: str
    digest: str
    phrases: frozenset[Phrase] | None  # None in a record of format 1.


class PurgedFiles:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> dict[str, Purged]:
        rows = self._db.rows("SELECT path, digest, phrases FROM purged")
        return {path: Purged(path, digest, _phrases(phrases) if phrases else None) for path, digest, phrases in rows}

    def mark(self, purged: Purged) -> None:
        self._db.write(
            "INSERT INTO purged (path, digest, phrases, created_at) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (path) DO UPDATE SET digest = excluded.digest, phrases = excluded.phrases",
            *(purged.path, purged.digest, None if purged.phrases is None else listed(sorted(purged.phrases))),
            clock.now(),
        )

    def rename(self, path: str, name: str) -> None:
        self._db.write("UPDATE OR REPLACE purged SET path = ? WHERE path = ?", name, path)

    def unmark(self, paths: Sequence[str]) -> None:
        for table in ("purged", "rejected_files"):
            self._db.write(f"DELETE FROM {table} WHERE path IN {EACH}", listed(paths))


def _phrases(stored: str) -> frozenset[Phrase]:
    from memory_garden.text.phrases import Phrase

    return frozenset(map(Phrase._make, json.loads(stored)))
