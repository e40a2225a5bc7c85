"""Writing passages and their two full-text indexes, inside the caller's transaction.

Indexing is half of a first sync. It runs as one statement a batch, which SQLite executes without Python's lock, so a
second thread indexes one batch while the caller parses the next.
"""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, Self

from memory_garden.records import Authorship, DateSource, Precision
from memory_garden.store.database import into
from memory_garden.store.fulltext import spaced
from memory_garden.text.normal import fold


class NewPassage(NamedTuple):
    line: int
    digest: str
    date: str | None
    date_source: DateSource | None
    authorship: Authorship
    authorship_reason: str
    private: bool
    context: str
    text: str
    precision: Precision
    about: str


class NewReplacement(NamedTuple):
    revision: int | str
    line: int
    digest: str
    date: str
    date_source: DateSource
    text: str
    successor: int  # A position among the note's passages.
    replaced_on: str
    replaced_source: DateSource
    precision: Precision


_ADD_PASSAGE = f"INSERT {into('passages', 'id', 'note_id', 'position', *NewPassage._fields, 'folded')}"
_ADD_REPLACED = f"INSERT {into('replaced_passages', 'id', 'note_id', *NewReplacement._fields)}"
_Indexed = tuple[int, str, str]  # Passage id, folded text, folded context.


class PassageWriter:
    """Call `wait` before any other use of the connection that follows `index_in_background`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._thread = ThreadPoolExecutor(1)
        self._indexing: Future[None] | None = None
        self._added: list[_Indexed] = []
        self._dropped: list[_Indexed] = []
        self.forgotten = 0  # Passages whose text is no longer in their note.
        self._last_id = int(
            *connection.execute("SELECT value FROM facts WHERE name = 'last passage'").fetchone() or [0]
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        with self._thread:
            if error is None:
                self.wait()
                self._index(self._dropped, self._added)
                self._connection.execute(
                    "INSERT OR REPLACE INTO facts (name, value) VALUES ('last passage', ?)", [self._last_id]
                )

    def replace(self, note_id: str, passages: Sequence[NewPassage], replaced: Iterable[NewReplacement] = ()) -> None:
        """Make these a note's passages. One whose text is unchanged keeps its id."""
        old_ids, replaced_ids = self._remove(note_id)
        rows = []
        for position, passage in enumerate(passages):
            id_ = old_ids[passage.digest].popleft() if old_ids.get(passage.digest) else self._new_id()
            folded = fold(passage.text)
            rows.append((id_, note_id, position, *passage, None if passage.text.isascii() else folded))
            self._added.append((id_, folded, passage.context))
        self._connection.executemany(_ADD_PASSAGE, rows)
        self._connection.executemany(
            _ADD_REPLACED,
            [
                (
                    replaced_ids.pop((old.revision, old.digest), None),
                    note_id,
                    *old._replace(successor=rows[old.successor][0]),
                )
                for old in replaced
            ],
        )
        self.forgotten += sum(map(len, old_ids.values()))

    def index_in_background(self) -> None:
        self._indexing = self._thread.submit(self._index, self._dropped, self._added)
        self._dropped, self._added = [], []

    def wait(self) -> None:
        if self._indexing:
            self._indexing.result()

    def _new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def _remove(self, note_id: str) -> tuple[dict[str, deque[int]], dict[tuple[int | str, str], int]]:
        """Returns the ids that its passages had, and those of its replaced passages."""
        old_ids: dict[str, deque[int]] = defaultdict(deque)
        for id_, digest, folded, context in self._connection.execute(
            "SELECT id, digest, coalesce(folded, lower(text)), context FROM passages WHERE note_id = ? ORDER BY position",
            [note_id],
        ):
            old_ids[digest].append(id_)
            self._dropped.append((id_, folded, context))
        if not old_ids:
            return old_ids, {}
        replaced = self._connection.execute(
            "SELECT revision, digest, id FROM replaced_passages WHERE note_id = ?", [note_id]
        )
        replaced_ids = {(revision, digest): id_ for revision, digest, id_ in replaced}
        self._connection.execute("DELETE FROM passages WHERE note_id = ?", [note_id])
        self._connection.execute("DELETE FROM replaced_passages WHERE note_id = ?", [note_id])
        return old_ids, replaced_ids

    def _index(self, dropped: list[_Indexed], added: list[_Indexed]) -> None:
        if dropped:
            dropped, added = list(set(dropped) - set(added)), list(set(added) - set(dropped))
        # A contentless index forgets a row by being told again what the row held.
        for command, entries in (("delete", dropped), (None, added)):
            if not (fresh := sorted(entries)):
                continue
            self._connection.execute(
                "INSERT INTO passage_trigrams (passage_trigrams, rowid, text) SELECT ?, key + 0, value FROM json_each(?)",
                (command, json.dumps({id_: text for id_, text, _ in fresh}, ensure_ascii=False)),
            )
            self._connection.execute(
                "INSERT INTO passage_words (passage_words, rowid, text, context)"
                " SELECT ?, json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]')"
                " FROM json_each(?)",
                (
                    command,
                    json.dumps([(i, spaced(text), spaced(context)) for i, text, context in fresh], ensure_ascii=False),
                ),
            )
