"""The old views that the user was asked about, and the answers. Each keeps its own copy of the quote."""

from __future__ import annotations

import json

from memory_garden.records import Evidence, Revisit, RevisitAnswer, to_json
from memory_garden.store.database import Database
from memory_garden.store.user_data import record_from
from memory_garden.support import clock


class RevisitLog:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Revisit]:
        """In the order in which they were asked."""
        rows = self._db.records(
            "SELECT id, week, topic, r.view, answer, now, iif(answer IS NULL, NULL, a.created_at) AS answered_at"
            " FROM revisits r LEFT JOIN revisit_answers a USING (id) ORDER BY week, r.rowid"
        )
        return [record_from(Revisit, row | {"view": record_from(Evidence, json.loads(row["view"]))}) for row in rows]

    def ask(self, revisit: Revisit) -> None:
        row = {"id": revisit.id, "week": revisit.week, "topic": revisit.topic, "view": to_json(revisit.view)}
        self._db.insert("revisits", row | {"created_at": clock.now()}, ignore=True)

    def answer(self, revisit: Revisit, answer: RevisitAnswer | None, now: str | None) -> None:
        row = {"id": revisit.id, "view": to_json(revisit.view), "answer": answer, "now": now}
        self._db.insert("revisit_answers", row | {"created_at": clock.now()}, replace=True)
