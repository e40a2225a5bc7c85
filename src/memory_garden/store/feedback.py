"""Verdicts, reactions, showings and topic edits. Each keeps its own copy of the quotes that it is about."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from memory_garden.records import Candidate, Evidence, Reaction, Verdict, to_json
from memory_garden.store.database import EACH, Database, listed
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
    def __init__(self, db: Database) -> None:
        self._db = db

    def verdicts(self) -> list[Verdict]:
        """Those that stand, oldest first."""
        rows = self._db.rows("SELECT * FROM verdicts WHERE retracted_at IS NULL ORDER BY created_at, rowid")
        return [
            Verdict(id_, subject, topic, kind, note, earlier and _quote(earlier), later and _quote(later), at, claim)
            for id_, subject, topic, kind, note, earlier, later, at, claim, _ in rows
        ]

    def add_verdict(self, verdict: Verdict) -> None:
        self._db.write(
            "INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            *(verdict.id, verdict.subject_id, verdict.topic, verdict.kind, verdict.note),
            *(_json(verdict.earlier), _json(verdict.later), verdict.created_at, verdict.claim),
        )

    def retract_verdict(self, verdict_id: str) -> None:
        self._db.write("UPDATE verdicts SET retracted_at = ? WHERE id = ?", clock.now(), verdict_id)

    def reactions(self) -> list[Reacted]:
        return [
            Reacted(id_, reaction, _quote(earlier), _quote(later), created_at)
            for id_, reaction, earlier, later, created_at in self._db.rows("SELECT * FROM reactions ORDER BY rowid")
        ]

    def react(self, candidate_id: str, reaction: Reaction, earlier: Evidence, later: Evidence) -> None:
        row = (candidate_id, reaction, _json(earlier), _json(later), clock.now())
        self._db.write("INSERT OR REPLACE INTO reactions VALUES (?, ?, ?, ?, ?)", *row)

    def drop_reaction(self, candidate_id: str) -> None:
        self._db.write("DELETE FROM reactions WHERE candidate_id = ?", candidate_id)

    def showings(self) -> list[Showing]:
        return [
            Showing(week, id_, topic, _quote(earlier), _quote(later), created_at)
            for week, id_, topic, earlier, later, created_at in self._db.rows("SELECT * FROM showings ORDER BY rowid")
        ]

    def show(self, week: str, candidate: Candidate) -> None:
        row = (week, candidate.id, candidate.topic, _json(candidate.earlier), _json(candidate.later), clock.now())
        self._db.write("INSERT OR IGNORE INTO showings VALUES (?, ?, ?, ?, ?, ?)", *row)

    def topic_edits(self) -> list[TopicEdit]:
        return [
            TopicEdit(id_, action, name, [[Evidence(**quote) for quote in topic] for topic in json.loads(anchors)])
            for id_, action, name, anchors, _ in self._db.rows("SELECT * FROM topic_edits ORDER BY created_at, rowid")
        ]

    def edit_topic(self, edit: TopicEdit) -> None:
        row = (edit.id, edit.action, edit.name, _json(edit.anchors), clock.now())
        self._db.write("INSERT INTO topic_edits VALUES (?, ?, ?, ?, ?)", *row)

    def drop_topic_edits(self, ids: Iterable[str]) -> None:
        self._db.write(f"DELETE FROM topic_edits WHERE id IN {EACH}", listed(ids))


def _json(value: Any) -> str | None:
    return None if value is None else json.dumps(to_json(value), ensure_ascii=False)


def _quote(stored: str) -> Evidence:
    return Evidence(**json.loads(stored))
