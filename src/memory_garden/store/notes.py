"""Notes, their immutable revisions, and what the user said about how to read them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memory_garden.records import DateSource, Evidence, Note, Precision, Revision
from memory_garden.store.database import EACH, Database, into, listed
from memory_garden.support import clock
from memory_garden.text.deltas import Delta, delta, restored

# Stored in place of a file's time.
UNSETTLED = -1  # Hash it again.
OUTDATED = -2  # Parse it again, even if its bytes are the same.

TRACED = "traced history of "  # Before a note's id, a key of the memo.

_SHORTEST_WORTH_A_DELTA = 2000


class NoteState(NamedTuple):
    """What sync needs to tell whether a file is the same as last time."""

    id: str
    path: str
    live: bool
    size: int
    mtime_ns: int
    digest: str
    in_git: bool


class NoteFacts(NamedTuple):
    private: bool
    recorded_at: str | None
    date_source: DateSource | None
    precision: Precision
    event_time: str | None
    details: dict[str, tuple[str, ...]]


class Correction(NamedTuple):
    quote: str  # Empty for the whole note.
    field: str
    value: str


class Rejection(NamedTuple):
    path: str
    size: int
    mtime_ns: int
    reason: str


class Notes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def states(self) -> list[NoteState]:
        return list(map(NoteState._make, self._db.rows(f"SELECT {', '.join(NoteState._fields)} FROM notes")))

    def id_at(self, path: str) -> str | None:
        note_id: str | None = self._db.value("SELECT id FROM notes WHERE live AND path = ?", path)
        return note_id

    def live_paths(self) -> dict[str, str]:
        return dict(self._db.rows("SELECT id, path FROM notes WHERE live"))

    def get(self, note_id: str, passages: Sequence[Evidence]) -> Note:
        ((path, recorded_at, date_source, precision, event_time, private, details, revisions),) = self._db.rows(
            "SELECT path, recorded_at, date_source, precision, event_time, private, details,"
            " (SELECT count(*) FROM revisions WHERE note_id = id) FROM notes WHERE id = ?",
            note_id,
        )
        lists = {name: tuple(items) for name, items in json.loads(details).items()}
        return Note(
            note_id, path, recorded_at, date_source, event_time, bool(private),
            revisions=revisions, passages=tuple(passages), precision=precision, **lists,
        )  # fmt: skip

    def counts(self) -> tuple[int, int, int]:
        """Notes, those in which nothing has a date, and private ones."""
        ((notes, undated, private),) = self._db.rows(
            "SELECT count(*), total(recorded_at IS NULL AND NOT EXISTS"
            " (SELECT 1 FROM passages WHERE note_id = notes.id AND date IS NOT NULL)), total(private > 0)"
            " FROM notes WHERE live"
        )
        return notes, int(undated), int(private)

    def sizes_by_kind(self) -> list[tuple[str, int, int, int, int]]:
        """Each note's path, and its characters of dated own, undated own, quoted and AI text."""
        own = "authorship = 'own' AND date"
        kinds = (f"{own} NOT NULL", f"{own} IS NULL", "authorship = 'quoted'", "authorship = 'ai'")
        sums = ", ".join(f"sum(iif({kind}, length(text), 0))" for kind in kinds)
        return self._db.rows(f"SELECT path, {sums} FROM passages JOIN notes ON notes.id = note_id GROUP BY note_id")

    def shareable_ids(self) -> set[str]:
        return set(self._db.column("SELECT id FROM notes WHERE live AND NOT private"))

    def save(self, state: NoteState, facts: NoteFacts) -> None:
        row = (*state, *facts[:-1], json.dumps(facts.details, ensure_ascii=False))
        self._db.write(f"INSERT OR REPLACE {into('notes', *NoteState._fields, *NoteFacts._fields)}", *row)

    def touch(self, note_id: str, size: int, mtime_ns: int) -> None:
        self._db.write("UPDATE notes SET size = ?, mtime_ns = ? WHERE id = ?", size, mtime_ns, note_id)

    def read_again(self, note_id: str) -> None:
        self._db.write("UPDATE notes SET mtime_ns = ? WHERE id = ?", OUTDATED, note_id)

    def hide(self, note_id: str, quote: str) -> None:
        """Make a note, or the passages that hold `quote`, private now. The next sync may be long in coming."""
        self._db.write("UPDATE passages SET private = 1 WHERE note_id = ? AND instr(text, ?)", note_id, quote)
        if not quote:
            self._db.write("UPDATE notes SET private = 1 WHERE id = ?", note_id)

    def add_absent(self, note_id: str, path: str, digest: str) -> None:
        """A note known only from an export. Sync gives it its file, if the vault has one."""
        details = json.dumps(dict.fromkeys(("tags", "aliases", "links", "warnings"), ()))
        sql = "INSERT INTO notes (id, path, live, digest, details) VALUES (?, ?, 0, ?, ?)"
        self._db.write(sql, note_id, path, digest, details)

    def retire(self, note_ids: Iterable[str]) -> None:
        self._db.write(f"UPDATE notes SET live = 0 WHERE id IN {EACH}", listed(note_ids))

    def revisions(self, note_id: str) -> list[Revision]:
        return [Revision(*about, "\n".join(lines)) for about, lines in self._newest_first(note_id, 0)][::-1]

    def daily_revisions(self, note_id: str, after: int) -> list[Revision]:
        """The first, and the last of each day. An editor that saves every few seconds leaves hundreds between."""
        kept: list[Revision] = []
        for (number, path, seen_at), lines in self._newest_first(note_id, after):
            if not kept or number == 1 or seen_at[:10] != kept[-1].seen_at[:10]:
                kept.append(Revision(number, path, seen_at, "\n".join(lines)))
        return kept[::-1]

    def _newest_first(self, note_id: str, after: int) -> Iterator[tuple[tuple[int, str, str], list[str]]]:
        """The latest revision is stored whole, and each older one as its difference from the next."""
        lines: list[str] = []
        for number, path, seen_at, text, recipe in self._db.rows(
            "SELECT number, path, seen_at, text, recipe FROM revisions WHERE note_id = ? AND number > ? ORDER BY 1 DESC",
            *(note_id, after),
        ):
            lines = restored(Delta(text, recipe), lines) if recipe else text.split("\n")
            yield (number, path, seen_at), lines

    def paths_seen(self, note_ids: Iterable[str]) -> list[tuple[str, str]]:
        """(note id, path) for each place where one of these notes had a revision."""
        return self._db.rows(f"SELECT DISTINCT note_id, path FROM revisions WHERE note_id IN {EACH}", listed(note_ids))

    def latest_text(self, note_id: str) -> str | None:
        text: str | None = self._db.value(
            "SELECT text FROM revisions WHERE note_id = ? ORDER BY number DESC LIMIT 1", note_id
        )
        return text

    def last_seen(self, note_id: str) -> str | None:
        moment: str | None = self._db.value(
            "SELECT seen_at FROM revisions WHERE note_id = ? ORDER BY number DESC LIMIT 1", note_id
        )
        return moment

    def add_revision(self, note_id: str, path: str, text: str, seen_at: str) -> None:
        latest = self._db.rows("SELECT number, text FROM revisions WHERE note_id = ? ORDER BY 1 DESC LIMIT 1", note_id)
        number, old = latest[0] if latest else (0, "")
        if len(old) >= _SHORTEST_WORTH_A_DELTA:
            sql = "UPDATE revisions SET text = ?, recipe = ? WHERE note_id = ? AND number = ?"
            self._db.write(sql, *delta(old, text), note_id, number)
        row = {"note_id": note_id, "number": number + 1, "path": path, "seen_at": seen_at, "text": text}
        self._db.write(f"INSERT {into('revisions', *row)}", *row.values())

    def set_revisions(self, note_id: str, revisions: Iterable[Revision]) -> None:
        """For an import, which may put earlier revisions before those seen here."""
        self._db.write("DELETE FROM revisions WHERE note_id = ?", note_id)
        self._db.write("DELETE FROM memo WHERE key = ?", TRACED + note_id)
        for each in revisions:
            self.add_revision(note_id, each.path, each.text, each.seen_at)

    def corrections(self) -> dict[str, list[Correction]]:
        by_note: dict[str, list[Correction]] = {}
        for note_id, *correction in self._db.rows(
            "SELECT note_id, quote, field, value FROM corrections ORDER BY rowid"
        ):
            by_note.setdefault(note_id, []).append(Correction(*correction))
        return by_note

    def correct(self, note_id: str, correction: Correction) -> None:
        row = {"note_id": note_id, **correction._asdict(), "created_at": clock.now()}
        self._db.insert("corrections", row, replace=True)

    def drop_corrections(self, note_id: str, quotes: Iterable[str]) -> None:
        self._db.write(f"DELETE FROM corrections WHERE note_id = ? AND quote IN {EACH}", note_id, listed(quotes))

    def drop_correction(self, note_id: str, quote: str, field: str) -> None:
        self._db.write("DELETE FROM corrections WHERE (note_id, quote, field) = (?, ?, ?)", note_id, quote, field)

    def rejections(self) -> dict[str, Rejection]:
        return {
            row[0]: Rejection(*row) for row in self._db.rows("SELECT path, size, mtime_ns, reason FROM rejected_files")
        }

    def set_rejections(self, rejections: Iterable[Rejection]) -> None:
        self._db.write("DELETE FROM rejected_files")
        self._db.write_many("INSERT INTO rejected_files (path, size, mtime_ns, reason) VALUES (?, ?, ?, ?)", rejections)
