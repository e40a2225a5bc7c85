"""Routes from a query to ranked passages. `hybrid` is the default; the others are its parts and its baselines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from memory_garden.records import Passage, SearchMode
from memory_garden.search import keywords
from memory_garden.search.keywords import Scores
from memory_garden.store import Store
from memory_garden.store.passages import Place, Scope

if TYPE_CHECKING:
    from memory_garden.search.vectors import VectorIndex

_RRF_DAMPING = 60
_CHARACTERS, _PHRASE = 0.4, 0.8  # Beside the stemmed words, which weigh 1.
_DENSE, _HASHED = 0.25, 0.02  # For each standard deviation above the average passage.
_NO_WHOLE_WORD = 0.1
_NEIGHBOUR_SHARE, _NOTE_SHARE = 0.3, 0.4


class Search:
    """Models are asked for only by the routes that need them, so keyword search loads none, and no NumPy."""

    def __init__(self, store: Store, vectors: Callable[[], VectorIndex]) -> None:
        self._store, self._vectors = store, vectors

    def find(self, query: str, limit: int, scope: Scope, route: SearchMode = "hybrid") -> list[Passage]:
        scores = self._scores(query, scope, route)
        best = sorted(scores, key=lambda id_: (-scores[id_], id_))[:limit]
        passages = self._store.passages.get(best)
        return [passages[id_] for id_ in best if id_ in passages]

    def _scores(self, query: str, scope: Scope, route: SearchMode) -> Scores:
        index = self._store.fulltext
        match route:
            case "trigram":
                return keywords.by_trigrams(index, query, scope)
            case "stemmed":
                return keywords.by_words(index, query, scope)
            case "vector":
                return self._vectors().scores(query, scope)
            case "rrf":
                return _fused_by_rank(keywords.by_trigrams(index, query, scope), self._vectors().scores(query, scope))
            case "keyword":
                return self._by_keywords(query, scope)
            case "blend" | "hybrid":
                return self._blend(query, scope)

    def _by_keywords(self, query: str, scope: Scope) -> Scores:
        """Words count for as much of the query as their best passage covers: one stray word must not beat meaning."""
        index = self._store.fulltext
        words = keywords.by_words(index, query, scope)
        covered = min(1.0, max(words.values()) / keywords.full_score(index, query)) if words else _NO_WHOLE_WORD
        return _summed(
            _scaled(words or keywords.by_trigrams(index, query, scope), covered),
            _scaled(keywords.by_characters(index, query, scope), covered * _CHARACTERS),
            _scaled(keywords.by_phrase(index, query, scope), _PHRASE),
        )

    def _blend(self, query: str, scope: Scope) -> Scores:
        vectors, by_keywords = self._vectors(), self._by_keywords(query, scope)
        near = vectors.scores(query, scope)
        if vectors.knows_meaning:
            scores = _summed(by_keywords, {id_: _DENSE * score for id_, score in near.items()})
            return _with_context(scores, self._store.passages.places(scores, scope))
        # Spelling alone may reorder what the keywords found, but it is too noisy to add results.
        scores = _summed(by_keywords, {id_: _HASHED * near[id_] for id_ in near.keys() & by_keywords.keys()})
        places = self._store.passages.places(scores, scope)
        return _with_context(scores, {id_: places[id_] for id_ in scores.keys() & places.keys()})


def _scaled(scores: Scores, best: float) -> Scores:
    scale = best / (max(scores.values(), default=0) or 1)
    return {id_: score * scale for id_, score in scores.items()}


def _summed(*routes: Scores) -> Scores:
    total: Scores = defaultdict(float)
    for scores in routes:
        for id_, score in scores.items():
            total[id_] += score
    return total


def _fused_by_rank(*routes: Scores) -> Scores:
    total: Scores = defaultdict(float)
    for scores in routes:
        for rank, id_ in enumerate(sorted(scores, key=scores.__getitem__, reverse=True), 1):
            total[id_] += 1 / (_RRF_DAMPING + rank)
    return total


def _with_context(scores: Scores, places: dict[int, Place]) -> Scores:
    """An answer often stands next to the words that were asked for, so a passage shares in its surroundings."""
    at_place = {place: scores.get(id_, 0.0) for id_, place in places.items()}
    best_in_note: dict[str, float] = defaultdict(float)
    for place, score in at_place.items():
        best_in_note[place.note_id] = max(best_in_note[place.note_id], score)

    def neighbours(place: Place) -> Iterable[float]:
        return (at_place.get(Place(place.note_id, place.position + step), 0.0) for step in (-1, 1))

    return {
        id_: at_place[place] + _NEIGHBOUR_SHARE * max(neighbours(place)) + _NOTE_SHARE * best_in_note[place.note_id]
        for id_, place in places.items()
    }
