"""The index of the memory's card files. It holds cards as JSON, and knows only the columns that it searches by."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from memory_garden.store.database import EACH, Database, listed
from memory_garden.store.fulltext import FullText, phrase, spaced
from memory_garden.store.passages import Scope

_AMONG = f"status IN {EACH} AND layer IN {EACH}"
_VERSION = "number || ' ' || layer || stamp || wording"  # A number alone may be used again.


class CardIndex:
    def __init__(self, db: Database) -> None:
        self._db = db

    def stamps(self, files: Iterable[str] | None = None) -> dict[str, str]:
        if files is None:
            return dict(self._db.rows("SELECT file, stamp FROM card_files"))
        return dict(self._db.rows(f"SELECT file, stamp FROM card_files WHERE file IN {EACH}", listed(files)))

    def put(self, card: Mapping[str, Any], stamp: str, wording: str, folded: str, keys: Iterable[str]) -> None:
        """`card` is the card as JSON."""
        with self._db.transaction() as connection:
            self.drop(card["file"])
            number = connection.execute(
                "INSERT INTO card_files (file, stamp, id, layer, status, wording, identity, verdict, card)"
                " VALUES (:file, :stamp, :id, :layer, :status, :wording, :identity, :verdict, :card)",
                {**card, "stamp": stamp, "wording": wording, "card": json.dumps(card, ensure_ascii=False)},
            ).lastrowid
            connection.execute("INSERT INTO card_words (rowid, words) VALUES (?, ?)", (number, spaced(folded)))
            connection.executemany(
                "INSERT OR IGNORE INTO card_links (source, target, type) VALUES (:source, :target, :type)",
                card["links"],
            )
            connection.executemany(
                "INSERT INTO card_keys (key, recorded_at, number) VALUES (?, ?, ?)",
                ((key, card["recorded_at"], number) for key in keys),
            )

    def put_problem(self, file: str, stamp: str, problem: str) -> None:
        self.drop(file)
        self._db.write("INSERT INTO card_files (file, stamp, problem) VALUES (?, ?, ?)", file, stamp, problem)

    def drop(self, file: str) -> None:
        for number, id_ in self._db.rows("SELECT number, id FROM card_files WHERE file = ?", file):
            self._db.write("DELETE FROM card_words WHERE rowid = ?", number)
            self._db.write("DELETE FROM card_vectors WHERE number = ?", number)
            self._db.write("DELETE FROM card_keys WHERE number = ?", number)
            self._db.write("DELETE FROM card_links WHERE source = ?", id_)
            self._db.write("DELETE FROM card_files WHERE number = ?", number)

    def clear(self) -> None:
        for table in ("card_words", "card_vectors", "card_keys", "card_links", "card_files"):
            self._db.write(f"DELETE FROM {table}")

    def scrub(self) -> None:
        """FTS5 keeps a deleted row's words until its segments are merged."""
        self._db.write("INSERT INTO card_words (card_words) VALUES ('rebuild')")

    def problems(self) -> list[tuple[str, str]]:
        return sorted(self._db.rows("SELECT file, problem FROM card_files WHERE problem IS NOT NULL"))

    def counts(self) -> list[tuple[str, str, int]]:
        """(status, layer, how many)."""
        return self._db.rows("SELECT status, layer, count(*) FROM card_files WHERE status NOT NULL GROUP BY 1, 2")

    def by_id(self, card_id: str) -> list[str]:
        return self._cards("id = ?", card_id)

    def by_numbers(self, numbers: Iterable[int]) -> dict[int, str]:
        return dict(self._db.rows(f"SELECT number, card FROM card_files WHERE number IN {EACH}", listed(numbers)))

    def by_wording(self, wording: str) -> list[str]:
        return self._cards("wording = ?", wording)

    def by_key(self, key: str, limit: int) -> list[str]:
        """Newest first."""
        return self._db.column(
            "SELECT card FROM card_keys CROSS JOIN card_files USING (number) WHERE key = ?"
            " ORDER BY recorded_at DESC, number DESC LIMIT ?",
            *(key, limit),
        )

    def by_most_keys(self, keys: Iterable[str], since: str, limit: int) -> list[str]:
        """Of the cards recorded from `since` on, those with most of the keys; of equals, the newest."""
        return self._db.column(
            f"SELECT card FROM (SELECT number FROM card_keys WHERE key IN {EACH} AND recorded_at >= ? GROUP BY number"
            " ORDER BY count(*) DESC, recorded_at DESC LIMIT ?) CROSS JOIN card_files USING (number)",
            *(listed(keys), since, limit),
        )

    def known_keys(self, keys: Iterable[str]) -> list[str]:
        return self._db.column(f"SELECT DISTINCT key FROM card_keys WHERE key IN {EACH}", listed(keys))

    def number(self, card_id: str) -> int | None:
        number: int | None = self._db.value("SELECT number FROM card_files WHERE id = ?", card_id)
        return number

    def among(self, statuses: Sequence[str], layers: Sequence[str]) -> list[str]:
        return self._cards(_AMONG, listed(statuses), listed(layers))

    def of_identity(self) -> list[str]:
        return self._cards("identity")

    def of_verdicts(self) -> list[str]:
        return self._cards("verdict IS NOT NULL")

    def links(self, card_id: str) -> list[Any]:
        """(source, target, type), from both ends."""
        return self._db.rows(
            "SELECT source, target, type FROM card_links WHERE source = ?1 OR target = ?1 ORDER BY 1, 2, 3", card_id
        )

    def words(self, layers: Sequence[str], required: str | None = None) -> FullText:
        return _CardWords(self._db, layers, required)

    def active_versions(self) -> set[str]:
        """One text for each active card, which changes when the card does. As rows, they take twice as long to fetch."""
        joined = self._db.value(f"SELECT group_concat({_VERSION}) FROM card_files WHERE +status = 'active'")
        return set(joined.split(",") if joined else ())

    def without_vectors(self, space: str, versions: Iterable[str]) -> list[int]:
        has_one = "SELECT 1 FROM card_vectors WHERE number = value AND space = ?"
        return self._db.column(f"SELECT value FROM {EACH} WHERE NOT EXISTS ({has_one})", _numbers(versions), space)

    def add_vectors(self, space: str, vectors: Iterable[tuple[int, str, bytes]]) -> None:
        """Takes (number, card, vector), and skips a card that another writer has replaced meanwhile."""
        self._db.write_many(
            "INSERT OR REPLACE INTO card_vectors (number, space, vector)"
            " SELECT number, ?, ? FROM card_files WHERE number = ? AND card = ?",
            ((space, vector, number, card) for number, card, vector in vectors),
        )

    def vectors(self, space: str, versions: Iterable[str]) -> list[tuple[str, int, str, bytes]]:
        """(version, number, layer, vector), of the active cards that have those numbers now."""
        return self._db.rows(
            f"SELECT {_VERSION}, number, layer, vector FROM card_vectors CROSS JOIN card_files USING (number)"
            f" WHERE number IN {EACH} AND status = 'active' AND space = ?",
            *(_numbers(versions), space),
        )

    def _cards(self, clause: str, *parameters: str) -> list[str]:
        # The plus keeps SQLite from scanning the table for the sake of its order.
        return self._db.column(f"SELECT card FROM card_files WHERE {clause} ORDER BY +number", *parameters)


class _CardWords(FullText):
    """Lets the garden's keyword search run over the active cards of some layers, or those with a `required` word."""

    def __init__(self, db: Database, layers: Sequence[str], required: str | None) -> None:
        super().__init__(db)
        self._layers, self._required = layers, required

    def by_words(self, terms: Iterable[str], scope: Scope, limit: int) -> dict[int, float]:
        if not (query := " OR ".join(phrase(spaced(term)) for term in terms)):
            return {}
        if self._required:
            query = f"{phrase(spaced(self._required))} AND ({query})"
        # Any word may be in thousands of cards. To list all the numbers is then quicker than to look each card up.
        cards = f"SELECT number FROM card_files WHERE {_AMONG}"
        among = f"EXISTS ({cards} AND number = card_words.rowid)" if self._required else f"+rowid IN ({cards})"
        return dict(
            self._db.rows(
                "SELECT rowid, -bm25(card_words) AS score FROM card_words"
                f" WHERE card_words MATCH ? AND {among} ORDER BY score DESC LIMIT ?",
                *(query, listed(["active"]), listed(self._layers), limit),
            )
        )


def _numbers(versions: Iterable[str]) -> str:
    return listed(int(version.partition(" ")[0]) for version in versions)
