"""Routes from a query to ranked passages. `hybrid` is the default; the others are its parts and its baselines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable

from memory_garden.models.protocol import TextEncoder
from memory_garden.records import Passage, SearchMode
from memory_garden.search import keywords
from memory_garden.search.keywords import Scores
from memory_garden.store import Store
from memory_garden.store.passages import Place, Scope

_RRF_DAMPING = 60
_WORDS, _CHARACTERS, _PHRASE = 1.0, 0.4, 0.8
_DENSE, _HASHED = 1.0, 0.3
_NEIGHBOUR_SHARE, _NOTE_SHARE = 0.3, 0.4


class Search:
    """`encoder` is called only by the routes that need vectors, so keyword search loads no model and no NumPy."""

    def __init__(self, store: Store, encoder: Callable[[], TextEncoder]) -> None:
        self._store, self._encoder = store, encoder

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
                return self._by_vector(query, scope)
            case "rrf":
                return _fused_by_rank(keywords.by_trigrams(index, query, scope), self._by_vector(query, scope))
            case "keyword":
                return self._by_keywords(query, scope)
            case "hybrid":
                return self._hybrid(query, scope)

    def _by_keywords(self, query: str, scope: Scope) -> Scores:
        index = self._store.fulltext
        words = keywords.by_words(index, query, scope)
        return _summed(
            (_WORDS, words or keywords.by_trigrams(index, query, scope)),
            (_CHARACTERS, keywords.by_characters(index, query, scope)),
            (_PHRASE, keywords.by_phrase(index, query, scope)),
        )

    def _by_vector(self, query: str, scope: Scope) -> Scores:
        from memory_garden.search.vectors import by_vector

        return by_vector(self._store, self._encoder(), query, scope)

    def _hybrid(self, query: str, scope: Scope) -> Scores:
        by_keywords, by_vector = self._by_keywords(query, scope), self._by_vector(query, scope)
        if self._encoder().space.startswith("hashed"):
            # Spelling alone may reorder what the keywords found, but it is too noisy to add results.
            scores = _summed((1.0, by_keywords), (_HASHED, {i: s for i, s in by_vector.items() if i in by_keywords}))
        else:
            scores = _summed((1.0, by_keywords), (_DENSE, by_vector))
        return _with_context(scores, self._store.passages.places(scores, scope))


def _summed(*routes: tuple[float, Scores]) -> Scores:
    """Each route is scaled so that its best passage scores its weight."""
    total: Scores = defaultdict(float)
    for weight, scores in routes:
        scale = weight / (max(scores.values(), default=0) or 1)
        for id_, score in scores.items():
            total[id_] += score * scale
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
