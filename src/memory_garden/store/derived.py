"""Caches of what models and engines made. Losing any of it costs only time."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from memory_garden.records import Passage
from memory_garden.store.database import EACH, Database, into, listed
from memory_garden.store.passages import CAN_HOLD_A_VIEW, Scope

MarkKey = tuple[str, str]  # A passage's digest, and a hash of the context in which it was read.


class SavedMarks(NamedTuple):
    digest: str
    context: str
    views: int
    marks: str  # JSON.
    features: bytes


class Derived:
    def __init__(self, db: Database) -> None:
        self._db = db

    def without_vectors(self, space: str, scope: Scope) -> list[int]:
        clause, parameters = scope.sql()
        return self._db.column(
            f"SELECT min(id) FROM passages p WHERE {clause}"
            " AND NOT EXISTS (SELECT 1 FROM vectors v WHERE space = ? AND v.digest = p.digest) GROUP BY digest",
            *parameters,
            space,
        )

    def add_vectors(self, space: str, vectors: Iterable[tuple[str, bytes]]) -> None:
        self._db.write_many(
            "INSERT OR IGNORE INTO vectors (space, digest, vector) VALUES (?, ?, ?)", ((space, *row) for row in vectors)
        )

    def vectors(self, space: str) -> list[tuple[int, int, bytes]]:
        """Each passage's id, size in bytes, and vector."""
        return self._db.rows(
            "SELECT p.id, length(CAST(text AS BLOB)), vector"
            " FROM passages p CROSS JOIN vectors v ON space = ? AND v.digest = p.digest",
            space,
        )

    def newest_vector(self) -> int:
        return int(self._db.value("SELECT coalesce(max(rowid), 0) FROM vectors"))

    def mark_keys(self, extractor: str) -> set[MarkKey]:
        return set(self._db.rows("SELECT digest, context FROM marks WHERE extractor = ?", extractor))

    def marks(self, extractor: str, digests: Iterable[str]) -> dict[MarkKey, SavedMarks]:
        """Those of the passages with these digests."""
        sql = f"SELECT {', '.join(SavedMarks._fields)} FROM marks WHERE extractor = ? AND digest IN {EACH}"
        return {(row[0], row[1]): SavedMarks(*row) for row in self._db.rows(sql, extractor, listed(digests))}

    def count_views(self, extractors: Sequence[str]) -> int:
        """Each passage counts once, by the first of the extractors that read it."""
        by_one = "(SELECT max(views) FROM marks m WHERE extractor = ? AND m.digest = p.digest), "
        sql = f"SELECT total(coalesce({by_one * len(extractors)}0)) FROM passages p WHERE {CAN_HOLD_A_VIEW}"
        return int(self._db.value(sql, *extractors))

    def add_marks(self, extractor: str, saved: Iterable[SavedMarks]) -> None:
        sql = f"INSERT OR REPLACE {into('marks', 'extractor', *SavedMarks._fields)}"
        self._db.write_many(sql, ((extractor, *row) for row in saved))

    def drop_marks(self, extractor: str, keys: Collection[MarkKey]) -> None:
        if keys:
            sql = "DELETE FROM marks WHERE extractor = ? AND digest = ? AND context = ?"
            self._db.write_many(sql, ((extractor, *key) for key in keys))

    def drop_all_marks(self, extractors: Iterable[str]) -> None:
        with self._db.transaction():
            self._db.write(f"DELETE FROM marks WHERE extractor IN {EACH}", listed(extractors))
            self._db.write("DELETE FROM analysis")

    def analysis(self) -> tuple[str, str] | None:
        """The latest analysis, with the key of what it was made from."""
        return next(iter(self._db.rows("SELECT key, value FROM analysis")), None)

    def save_analysis(self, key: str, value: str) -> None:
        with self._db.transaction():
            self._db.write("DELETE FROM analysis")
            self._db.write("INSERT INTO analysis (key, value) VALUES (?, ?)", key, value)


class Memo:
    """An engine's own cache; see `engines.protocol.Memo`."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        return dict(self._db.rows(f"SELECT key, value FROM memo WHERE key IN {EACH}", listed(keys)))

    def put(self, entries: Iterable[tuple[str, bytes, Sequence[Passage]]]) -> None:
        rows = [(key, value, " ".join(passage.digest for passage in sources)) for key, value, sources in entries]
        self._db.write_many("INSERT OR REPLACE INTO memo (key, value, sources) VALUES (?, ?, ?)", rows)
