"""The changes that readers proposed, and what each of them has read."""

from __future__ import annotations

import json
from typing import Literal, NamedTuple

from memory_garden.records import Evidence, Relation, to_json
from memory_garden.store.database import Database
from memory_garden.store.user_data import record_from

Role = Literal["prepared", "endpoint", "host", "user"]  # From the weakest to the strongest.


class Opinion(NamedTuple):
    candidate_id: str
    reader: str
    role: Role
    task: str
    topic: str
    kind: Relation
    confidence: float
    earlier: Evidence
    later: Evidence
    created_at: str


class Place(NamedTuple):
    """A quote by its offsets in the passage that has this digest, so wherever that passage is moved."""

    note_id: str
    digest: str
    start: int
    end: int
    settled: bool = False  # It was read beside its own nearest views, and not only as another's neighbour.


class Reading(NamedTuple):
    task: str
    reader: str
    role: Role
    places: list[Place]
    created_at: str


class Opinions:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Opinion]:
        """Oldest first."""
        rows = self._db.records(f"SELECT {', '.join(Opinion._fields)} FROM opinions ORDER BY rowid")
        for row in rows:
            row.update({end: record_from(Evidence, json.loads(row[end])) for end in ("earlier", "later")})
        return [Opinion(**row) for row in rows]

    def add(self, opinion: Opinion, replace: bool = False) -> None:
        self._db.insert("opinions", to_json(opinion._asdict()), replace=replace, ignore=not replace)

    def drop(self, opinion: Opinion) -> None:
        sql = "DELETE FROM opinions WHERE candidate_id = ? AND reader = ?"
        self._db.write(sql, opinion.candidate_id, opinion.reader)

    def readings(self) -> list[Reading]:
        """Oldest first."""
        rows = self._db.rows(f"SELECT {', '.join(Reading._fields)} FROM readings ORDER BY rowid")
        return [
            Reading(task, reader, role, [Place(*each) for each in json.loads(places)], created_at)
            for task, reader, role, places, created_at in rows
        ]

    def private_texts(self) -> dict[str, str]:
        """By digest."""
        return dict(self._db.rows("SELECT digest, text FROM passages WHERE private"))

    def add_reading(self, reading: Reading) -> None:
        self._db.insert("readings", to_json(reading._asdict()), ignore=True)
