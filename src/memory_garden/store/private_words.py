"""What is private: fingerprints of the marked words, the folders known to be private, and each passage's flag."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from memory_garden.records import Evidence
from memory_garden.store.database import EACH, Database, into, listed

if TYPE_CHECKING:  # Its patterns take too long to compile for a quick command.
    from memory_garden.text.phrases import Phrase

# The values of `private`, for a note or a passage.
OPEN = 0
MARKED = 1  # By its note's text or folder, or by a correction.
WITHHELD = 2  # It repeats private words, or its note cannot be read for marks.

_FOLDERS, _UNREADABLE = "private folders", "unreadable notes"  # Facts.
_STANDING = "private folders on disk"
_TEXTS_AT_ONCE = 500


class Flagged(NamedTuple):
    id: int
    note_id: str
    text: str
    private: int
    about: str  # Its title and heading, which leave with it.


class FlaggedNote(NamedTuple):
    path: str
    live: bool
    private: int


class PrivateWords:
    def __init__(self, db: Database) -> None:
        self._db = db

    # Fingerprints

    def sources(self) -> set[str]:
        """The ids of the notes in which words were marked."""
        return set(self._db.column("SELECT DISTINCT note_id FROM private_phrases"))

    def phrases_from(self, note_id: str) -> set[Phrase]:
        from memory_garden.text.phrases import Phrase

        rows = self._db.rows("SELECT opening, size, checksum FROM private_phrases WHERE note_id = ?", note_id)
        return set(map(Phrase._make, rows))

    def add(self, note_id: str, phrases: Iterable[Phrase]) -> None:
        sql = f"INSERT OR IGNORE {into('private_phrases', 'opening', 'size', 'checksum', 'note_id')}"
        self._db.write_many(sql, ((*phrase, note_id) for phrase in phrases))

    def drop(self, note_id: str, phrases: Iterable[Phrase]) -> None:
        sql = "DELETE FROM private_phrases WHERE (opening, size, checksum, note_id) = (?, ?, ?, ?)"
        self._db.write_many(sql, ((*phrase, note_id) for phrase in phrases))

    def repeated_in(self, texts: Sequence[str], apart_from: str = "") -> list[bool]:
        """Whether each text holds private words, leaving aside those marked in the note `apart_from`."""
        if not self._db.value("SELECT 1 FROM private_phrases LIMIT 1"):
            return [False] * len(texts)
        from memory_garden.text.phrases import Phrase, Wording

        sql = f"SELECT opening, size, checksum FROM private_phrases WHERE opening IN {EACH} AND note_id != ?"
        repeats = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            wordings = [Wording(text) for text in texts[start : start + _TEXTS_AT_ONCE]]
            likely: dict[int, list[Phrase]] = {}
            for row in self._db.rows(sql, listed(key for each in wordings for key in each.openings), apart_from):
                likely.setdefault(row[0], []).append(Phrase(*row))
            repeats += [
                any(each.holds(phrase) for key in likely.keys() & each.openings.keys() for phrase in likely[key])
                for each in wordings
            ]
        return repeats

    # Flags

    def notes(self) -> dict[str, FlaggedNote]:
        return {row[0]: FlaggedNote(*row[1:]) for row in self._db.rows("SELECT id, path, live, private FROM notes")}

    def last_passage_id(self) -> int:
        """Any later passage gets a higher one."""
        return int(self._db.value("SELECT coalesce(max(id), 0) FROM passages"))

    def passages_of(self, note_ids: Iterable[str]) -> list[Flagged]:
        return self._passages(f"note_id IN {EACH}", listed(note_ids))

    def marked_passages_of(self, note_ids: Iterable[str]) -> list[Flagged]:
        return self._passages(f"private > 0 AND private = {MARKED} AND +note_id IN {EACH}", listed(note_ids))

    def withheld_passages(self) -> list[Flagged]:
        return self._passages(f"private > 0 AND private = {WITHHELD}")

    def passages_near(self, wordings: Collection[Sequence[str]]) -> list[Flagged]:
        """At least the passages that hold all the words of one of these. For many, reading all passages is quicker."""
        if len(wordings) * 10 > self._db.value("SELECT count(*) FROM passages"):
            return self._passages("1")
        sql = "SELECT rowid FROM passage_words WHERE passage_words MATCH ?"
        queries = (" ".join(f'"{word}"' for word in words) for words in wordings)
        return self._passages(
            f"id IN {EACH}", listed({id_ for query in queries for id_ in self._db.column(sql, query)})
        )

    def flag_passages(self, flags: Iterable[tuple[int, int]]) -> None:
        """Each is a value of `private`, and a passage's id."""
        self._db.write_many("UPDATE passages SET private = ? WHERE id = ?", flags)

    def flag_copies(self, note_ids: Iterable[str]) -> None:
        """A note in which every passage is private counts as a private note."""
        self._db.write(
            f"UPDATE notes SET private = {WITHHELD} * coalesce((SELECT min(private) = {WITHHELD} FROM passages"
            f" WHERE note_id = notes.id), 0) WHERE live AND private != {MARKED} AND id IN {EACH}",
            listed(note_ids),
        )

    def flag_replaced(self, note_ids: Iterable[str] | None) -> None:
        """Look again at the earlier wordings of these notes, or of all."""
        if note_ids is None:
            rows = self._db.rows("SELECT id, text FROM replaced_passages")
        else:
            rows = self._db.rows(f"SELECT id, text FROM replaced_passages WHERE note_id IN {EACH}", listed(note_ids))
        flags = zip(self.repeated_in([text for _, text in rows]), (id_ for id_, _ in rows), strict=True)
        self._db.write_many("UPDATE replaced_passages SET repeats_private = ? WHERE id = ?", flags)

    def is_private(self, quote: Evidence) -> bool:
        """By the passage in which the quote stands; if it has left its note, by its words."""
        number = quote.id[1:] if quote.id[1:].isdecimal() else ""
        holders = "FROM passages WHERE note_id = ?1 AND instr(text, ?2)"
        if quote.revision:
            holders = (
                "FROM (SELECT r.id, r.note_id, r.text, p.private OR repeats_private AS private FROM replaced_passages r"
                " JOIN passages p ON p.id = successor) WHERE note_id = ?1 AND instr(text, ?2)"
            )
        flag = self._db.value(
            f"SELECT coalesce((SELECT private {holders} AND id = ?3), (SELECT max(private) {holders}))",
            *(quote.note_id, quote.quote, number),
        )
        if flag is not None:
            return bool(flag)
        return self.repeated_in([quote.quote])[0] or bool(
            self._db.value(  # A quote may be too short to hold a whole phrase.
                "SELECT EXISTS (SELECT 1 FROM passages WHERE private > 0 AND instr(text, ?2)) OR EXISTS (SELECT 1 FROM"
                " corrections WHERE (note_id, field, value) = (?1, 'private', 'true') AND instr(quote, ?2))",
                *(quote.note_id, quote.quote),
            )
        )

    def notes_with_any(self) -> set[str]:
        """The ids of the notes in which anything is or was private."""
        return self.sources().union(
            self._db.column(
                "SELECT note_id FROM passages WHERE private > 0"
                " UNION SELECT note_id FROM replaced_passages WHERE repeats_private"
            )
        )

    # Facts

    def folders(self) -> set[str]:
        return self._names(_FOLDERS)

    def set_folders(self, folders: Iterable[str]) -> None:
        self._set_names(_FOLDERS, folders)

    def standing_folders(self) -> set[str]:
        """The private folders that were on disk when they were set, or at the last sync."""
        return self._names(_STANDING)

    def set_standing_folders(self, folders: Iterable[str]) -> None:
        self._set_names(_STANDING, folders)

    def unreadable(self) -> set[str]:
        """The ids of the notes that the last sync could not read."""
        return self._names(_UNREADABLE)

    def set_unreadable(self, note_ids: Iterable[str]) -> None:
        self._set_names(_UNREADABLE, note_ids)

    def _names(self, fact: str) -> set[str]:
        return set(json.loads(self._db.value("SELECT value FROM facts WHERE name = ?", fact) or "[]"))

    def _set_names(self, fact: str, names: Iterable[str]) -> None:
        self._db.write("INSERT OR REPLACE INTO facts (name, value) VALUES (?, ?)", fact, listed(sorted(names)))

    def _passages(self, clause: str, *parameters: str) -> list[Flagged]:
        rows = self._db.rows(f"SELECT id, note_id, text, private, about FROM passages WHERE {clause}", *parameters)
        return list(map(Flagged._make, rows))
