"""Questions and their answers, grouped into conversations."""

import json

from memory_garden.records import Answer, Conversation, Evidence, TraceStep, to_json
from memory_garden.store.database import Database
from memory_garden.store.user_data import record_from
from memory_garden.support import clock


class Conversations:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, answer: Answer) -> None:
        row = {"id": answer.id, "conversation": answer.conversation, "answer": to_json(answer)}
        self._db.insert("answers", row | {"created_at": clock.now()})

    def answer(self, answer_id: str) -> Answer | None:
        return next(map(_answer, self._db.column("SELECT answer FROM answers WHERE id = ?", answer_id)), None)

    def turns(self, conversation: str) -> list[Answer]:
        sql = "SELECT answer FROM answers WHERE conversation = ? ORDER BY created_at, rowid"
        return list(map(_answer, self._db.column(sql, conversation)))

    def recent(self) -> list[Conversation]:
        rows = self._db.rows(
            "SELECT conversation, (SELECT json_extract(answer, '$.question') FROM answers WHERE conversation ="
            " a.conversation ORDER BY rowid LIMIT 1), max(created_at), count(*)"
            " FROM answers a GROUP BY conversation ORDER BY max(created_at) DESC, max(rowid) DESC"
        )
        return [Conversation(*row) for row in rows]


def _answer(stored: str) -> Answer:
    fields = json.loads(stored)
    for end in ("earlier", "later"):
        fields[end] = fields[end] and record_from(Evidence, fields[end])
    for name in ("interval_events", "support", "counter_evidence", "citations"):
        fields[name] = tuple(record_from(Evidence, quote) for quote in fields[name])
    fields["trace"] = tuple(record_from(TraceStep, step) for step in fields["trace"])
    return record_from(Answer, fields | {name: tuple(fields[name]) for name in ("unknowns", "consulted")})
