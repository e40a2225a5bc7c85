"""Verdicts, reactions, showings and topic edits. Each keeps its own copy of the quotes that it is about."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

from memory_garden.records import Candidate, Evidence, Reaction, Verdict, to_json
from memory_garden.store.database import EACH, Database, listed
from memory_garden.store.quotes import Quotes
from memory_garden.store.user_data import Row, record_from
from memory_garden.support import clock

TopicAction = Literal["rename", "merge", "mute", "unmute"]


class Reacted(NamedTuple):
    candidate_id: str
    reaction: Reaction
    earlier: Evidence
    later: Evidence
    created_at: str


class Showing(NamedTuple):
    week: str
    candidate_id: str
    topic: str
    earlier: Evidence
    later: Evidence
    created_at: str


class TopicEdit(NamedTuple):
    id: str
    action: TopicAction
    name: str
    anchors: list[list[Evidence]]


class Feedback:
    def __init__(self, db: Database, follows_edits: bool = False) -> None:
        self._db, self._follows_edits = db, follows_edits

    def today(self) -> Feedback:
        """The same records, with each quote in today's wording and place: for comparing with today's views."""
        return Feedback(self._db, follows_edits=True)

    def verdicts(self) -> list[Verdict]:
        """Those that stand, oldest first."""
        rows = self._db.records("SELECT * FROM verdicts WHERE retracted_at IS NULL ORDER BY created_at, rowid")
        return [record_from(Verdict, self._with_ends(row)) for row in rows]

    def retracted_verdict(self, verdict_id: str) -> Verdict | None:
        rows = self._db.records("SELECT * FROM verdicts WHERE id = ? AND retracted_at IS NOT NULL", verdict_id)
        return record_from(Verdict, self._with_ends(rows[0])) if rows else None

    def add_verdict(self, verdict: Verdict) -> None:
        self._db.insert("verdicts", to_json(verdict))

    def retract_verdict(self, verdict_id: str) -> None:
        self._db.write("UPDATE verdicts SET retracted_at = ? WHERE id = ?", clock.now(), verdict_id)

    def reactions(self) -> list[Reacted]:
        rows = self._db.records(f"SELECT {', '.join(Reacted._fields)} FROM reactions ORDER BY rowid")
        return [Reacted(**self._with_ends(row)) for row in rows]

    def react(self, candidate_id: str, reaction: Reaction, earlier: Evidence, later: Evidence) -> None:
        row = Reacted(candidate_id, reaction, earlier, later, clock.now())
        self._db.insert("reactions", to_json(row._asdict()), replace=True)

    def drop_reaction(self, candidate_id: str) -> None:
        self._db.write("DELETE FROM reactions WHERE candidate_id = ?", candidate_id)

    def showings(self) -> list[Showing]:
        rows = self._db.records(f"SELECT {', '.join(Showing._fields)} FROM showings ORDER BY rowid")
        return [Showing(**self._with_ends(row)) for row in rows]

    def show(self, week: str, candidate: Candidate) -> None:
        row = Showing(week, candidate.id, candidate.topic, candidate.earlier, candidate.later, clock.now())
        self._db.insert("showings", to_json(row._asdict()), ignore=True)

    def topic_edits(self) -> list[TopicEdit]:
        rows = self._db.rows("SELECT id, action, name, anchors FROM topic_edits ORDER BY created_at, rowid")
        return [
            TopicEdit(id_, action, name, [[self._quote(q) for q in topic] for topic in json.loads(anchors)])
            for id_, action, name, anchors in rows
        ]

    def edit_topic(self, edit: TopicEdit) -> None:
        self._db.insert("topic_edits", to_json(edit._asdict()) | {"created_at": clock.now()})

    def drop_topic_edits(self, ids: Iterable[str]) -> None:
        self._db.write(f"DELETE FROM topic_edits WHERE id IN {EACH}", listed(ids))

    def _with_ends(self, row: Row) -> Row:
        return row | {end: row[end] and self._quote(json.loads(row[end])) for end in ("earlier", "later")}

    def _quote(self, stored: Row) -> Evidence:
        quote = record_from(Evidence, stored)
        return Quotes(self._db).today(quote) if self._follows_edits else quote
