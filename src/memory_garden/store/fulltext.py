"""Keyword matching. Every term is bound as a quoted FTS5 string, so no query is ever syntax."""

from __future__ import annotations

import math
from collections.abc import Iterable

from memory_garden.store.database import EACH, Database, listed
from memory_garden.store.passages import Scope
from memory_garden.text.normal import UNSPACED
from memory_garden.text.patterns import lazy

_UNSPACED_RUN = lazy(f"[{UNSPACED}]+")
_CONTEXT_WEIGHT = 0.3


def spaced(folded: str) -> str:
    """Make each Chinese character a token: any word, however short, is then a phrase that BM25 can weigh."""
    return folded if folded.isascii() else _UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", folded)


def phrase(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'


class FullText:
    """Each method takes folded terms, and scores the best `limit` passages that hold any of them."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def by_words(self, terms: Iterable[str], scope: Scope, limit: int) -> dict[int, float]:
        return self._bm25("passage_words", f", 1.0, {_CONTEXT_WEIGHT}", map(spaced, terms), scope, limit)

    def rarity(self, terms: Iterable[str]) -> float:
        """The sum of the terms' weights in BM25, as FTS5 computes them."""
        total = self._db.value("SELECT count(*) FROM passages")
        sql = "SELECT count(*) FROM passage_words WHERE passage_words MATCH ?"
        counts = (self._db.value(sql, phrase(spaced(term))) for term in terms)
        return (
            sum(max(math.log((total - count + 0.5) / (count + 0.5)), 1e-6) for count in counts if count <= total) or 1
        )

    def holding(self, term: str, among: Iterable[int]) -> list[int]:
        # The plus keeps FTS5 from running the match once for each id.
        sql = f"SELECT rowid FROM passage_words WHERE passage_words MATCH ? AND +rowid IN {EACH}"
        return self._db.column(sql, phrase(spaced(term)), listed(among))

    def by_trigrams(self, terms: Iterable[str], scope: Scope, limit: int) -> dict[int, float]:
        return self._bm25("passage_trigrams", "", terms, scope, limit)

    def by_substring(self, term: str, scope: Scope, limit: int) -> dict[int, float]:
        """A scan, for terms under three characters, which trigrams cannot match. Weighted by rarity."""
        clause, parameters = scope.sql()
        ids = self._db.column(
            f"SELECT id FROM passages p WHERE instr(coalesce(folded, lower(text)), ?) AND {clause} ORDER BY length(text)",
            term,
            *parameters,
        )
        rarity = math.log(1 + self._db.value("SELECT count(*) FROM passages") / max(len(ids), 1))
        return dict.fromkeys(ids[:limit], rarity)

    def _bm25(self, table: str, weights: str, terms: Iterable[str], scope: Scope, limit: int) -> dict[int, float]:
        query = " OR ".join(map(phrase, terms))
        if not query:
            return {}
        clause, parameters = scope.sql()
        join = f"CROSS JOIN passages p ON p.id = {table}.rowid" if any(scope) else ""
        return dict(
            self._db.rows(
                f"SELECT {table}.rowid, -bm25({table}{weights}) AS score FROM {table} {join}"
                f" WHERE {table} MATCH ? AND {clause} ORDER BY score DESC LIMIT ?",
                *(query, *parameters, limit),
            )
        )
