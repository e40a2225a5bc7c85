"""Reading passages, present and replaced. `passage_writer` is the only thing that writes them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from memory_garden.records import Passage
from memory_garden.store.database import EACH, Database, listed

_SELECT = (
    "SELECT p.id, note_id, path, line, text, p.digest, date, p.date_source, authorship, p.private, NULL,"
    " p.precision, p.about FROM passages p CROSS JOIN notes n ON n.id = note_id"
)
_SELECT_REPLACED = (
    "SELECT r.id, r.note_id, path, r.line, r.text, r.digest, r.date, r.date_source, 'own', p.private OR repeats_private, revision,"
    " r.precision, p.about, successor, replaced_on, replaced_source"
    " FROM replaced_passages r JOIN notes n ON n.id = r.note_id JOIN passages p ON p.id = successor"
)
CAN_HOLD_A_VIEW = "authorship = 'own' AND date IS NOT NULL"


class Scope(NamedTuple):
    """Which passages a search may return. A date bound leaves out the undated."""

    since: str | None = None
    until: str | None = None
    own_only: bool = False
    shareable_only: bool = False

    def sql(self) -> tuple[str, list[str]]:
        conditions = {
            "p.date >= ?": self.since,
            "p.date <= ?": self.until,
            "p.authorship = 'own'": self.own_only,
            "NOT p.private": self.shareable_only,
        }
        clause = " AND ".join(condition for condition, wanted in conditions.items() if wanted)
        return clause or "1", [day for day in (self.since, self.until) if day]


class Place(NamedTuple):
    note_id: str
    position: int


class Passages:
    def __init__(self, db: Database) -> None:
        self._db = db

    def count(self) -> int:
        return int(self._db.value("SELECT count(*) FROM passages"))

    def latest_date(self) -> str | None:
        day: str | None = self._db.value(f"SELECT max(date) FROM passages WHERE {CAN_HOLD_A_VIEW}")
        return day

    def years_written(self) -> list[int]:
        return self._db.column(f"SELECT DISTINCT CAST(date AS INTEGER) FROM passages WHERE {CAN_HOLD_A_VIEW}")

    def get(self, ids: Iterable[int]) -> dict[int, Passage]:
        return {passage.id: passage for passage in self._select(f"p.id IN {EACH}", listed(ids))}

    def find(self, evidence_id: str) -> Passage | None:
        """The passage that an Evidence's `id` names."""
        letter, number = evidence_id[:1].upper(), evidence_id[1:]
        if not number.isdecimal() or len(number) > 18:
            return None
        if letter == "R":
            return next(
                (_passage(row[:13]) for row in self._db.rows(f"{_SELECT_REPLACED} WHERE r.id = ?", int(number))), None
            )
        return self.get([int(number)]).get(int(number)) if letter == "A" else None

    def of_note(self, note_id: str) -> list[Passage]:
        return self._select("note_id = ? ORDER BY position", note_id)

    def within(self, scope: Scope) -> list[Passage]:
        clause, parameters = scope.sql()
        return self._select(f"{clause} ORDER BY date, path, position", *parameters)

    def ids_within(self, scope: Scope) -> list[int]:
        clause, parameters = scope.sql()
        return self._db.column(f"SELECT id FROM passages p WHERE {clause}", *parameters)

    def written_in(self, months: Iterable[str], among: Iterable[int]) -> list[int]:
        """A month is YYYY-MM, in which a question mark stands for any digit."""
        return self._db.column(
            f"SELECT id FROM passages WHERE id IN {EACH}"
            " AND EXISTS (SELECT 1 FROM json_each(?) WHERE substr(date, 1, 7) GLOB value)",
            listed(among),
            listed(months),
        )

    def shareable_size(self, views_only: bool) -> tuple[int, int]:
        """How many passages are not private, and their bytes."""
        sql = "SELECT count(*), total(length(CAST(text AS BLOB))) FROM passages WHERE NOT private"
        ((count, size),) = self._db.rows(sql + f" AND {CAN_HOLD_A_VIEW}" * views_only)
        return count, int(size)

    def about_events_within(self, scope: Scope) -> list[Passage]:
        """The openings of notes whose event lies in the period, whenever they were written."""
        clause, _ = scope._replace(since=None, until=None).sql()
        return self._select(f"event_time BETWEEN ? AND ? AND position = 0 AND {clause}", scope.since, scope.until)

    def that_can_hold_views(self) -> list[Passage]:
        return self._select(f"{CAN_HOLD_A_VIEW} ORDER BY date, path, position")

    def that_can_hold_views_near(self, notes: Iterable[str], words: Sequence[str]) -> list[Passage]:
        """Those of these notes, and of any other in which a passage has all of the folded `words`."""
        has_words = " AND ".join(["instr(coalesce(folded, lower(text)), ?)"] * len(words)) or "0"
        chosen = f"note_id IN (SELECT value FROM json_each(?) UNION SELECT note_id FROM passages WHERE {has_words})"
        return self._select(f"{CAN_HOLD_A_VIEW} AND {chosen} ORDER BY date, path, position", listed(notes), *words)

    def replacements(self) -> list[tuple[Passage, Passage]]:
        """Each replaced passage with its successor, which is dated by the day on which it took over."""
        rows = self._db.rows(f"{_SELECT_REPLACED} WHERE authorship = 'own'")
        successors = self.get(row[13] for row in rows)
        return [
            (_passage(row[:13]), replace(successors[row[13]], date=row[14], date_source=row[15], precision="day"))
            for row in rows
            if row[13] in successors
        ]

    def places(self, ids: Iterable[int], scope: Scope) -> dict[int, Place]:
        """Where these passages stand, and the passages just before and after them."""
        clause, parameters = scope.sql()
        rows = self._db.rows(
            "SELECT DISTINCT p.id, p.note_id, p.position FROM passages hit CROSS JOIN passages p"
            " ON p.note_id = hit.note_id AND p.position BETWEEN hit.position - 1 AND hit.position + 1"
            f" WHERE hit.id IN {EACH} AND {clause}",
            listed(ids),
            *parameters,
        )
        return {id_: Place(note_id, position) for id_, note_id, position in rows}

    def authorship_reason(self, passage_id: int) -> str:
        return self._db.value("SELECT authorship_reason FROM passages WHERE id = ?", passage_id) or ""

    def _select(self, clause: str, *parameters: Any) -> list[Passage]:
        return list(map(_passage, self._db.rows(f"{_SELECT} WHERE {clause}", *parameters)))


def _passage(row: tuple[Any, ...]) -> Passage:
    id_, note_id, path, line, text, digest, date, date_source, authorship, private, *rest = row
    return Passage(id_, note_id, path, line, text, digest, date, date_source, authorship, bool(private), *rest)
