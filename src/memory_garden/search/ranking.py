"""Routes from a query to ranked passages. `hybrid` or `blend` is the default; the rest are its parts and baselines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from memory_garden.records import Passage, SearchMode
from memory_garden.search import keywords, months
from memory_garden.search.keywords import Scores
from memory_garden.store import Store
from memory_garden.store.passages import Place, Scope

if TYPE_CHECKING:
    from memory_garden.search.vectors import Nearest, VectorIndex

_RRF_DAMPING = 60
_CHARACTERS, _PHRASE = 0.15, 0.8  # Beside the stemmed words, which weigh 1.
_DENSE, _HASHED = 0.25, 0.02  # For each standard deviation above the average passage.
_NO_WHOLE_WORD = 0.1
_NEIGHBOUR_SHARE, _NOTE_SHARE = 0.3, 0.4
_NAMED_MONTH = 0.6  # Of the best score.

CLOSE = 0.4  # From this relevance on, a passage is seldom about something else.
_SHARE_OF_BEST = 0.35
_MOST_GUESSES = 5


class Match(NamedTuple):
    passage: Passage
    relevance: float  # From 0 to 1, on one scale for every query.


class Search:
    """Models are asked for only by the routes that need them, so keyword search loads none, and no NumPy."""

    def __init__(self, store: Store, vectors: Callable[[], VectorIndex]) -> None:
        self._store, self._vectors = store, vectors

    def find(self, query: str, limit: int, scope: Scope, route: SearchMode = "hybrid") -> list[Passage]:
        """The best passages, however poor: candidates for a caller that judges them itself."""
        return self._best(_Query(self._store, self._vectors, query, scope).scores(route), limit)

    def matches(self, query: str, limit: int, scope: Scope, route: SearchMode = "hybrid") -> list[Match]:
        """The best passages, as far as they are relevant."""
        asked = _Query(self._store, self._vectors, query, scope)
        scores = asked.scores(route)
        passages = self._best(scores, limit)
        by_words = asked.coverage([passage.id for passage in passages])
        by_meaning = asked.likeness(route)
        least = _SHARE_OF_BEST * max(scores.values(), default=0)
        found = [
            Match(passage, relevance)
            for passage in passages
            if (relevance := 1 - (1 - by_words[passage.id] ** 2) * (1 - by_meaning.get(passage.id, 0))) >= CLOSE
            or scores[passage.id] >= least
        ]
        # A true paraphrase can score below a subject that the vault lacks, so a few guesses are always kept.
        return found if any_close(found) or not by_meaning else found[:_MOST_GUESSES]

    def _best(self, scores: Scores, limit: int) -> list[Passage]:
        best = sorted(scores, key=lambda id_: (-scores[id_], id_))[:limit]
        passages = self._store.passages.get(best)
        return [passages[id_] for id_ in best if id_ in passages]


def any_close(matches: Iterable[Match]) -> bool:
    return any(match.relevance >= CLOSE for match in matches)


class _Query:
    """One query's scores. What both the order and the relevance need is worked out once."""

    def __init__(self, store: Store, vectors: Callable[[], VectorIndex], text: str, scope: Scope) -> None:
        self._index, self._passages = store.fulltext, store.passages
        self._vectors, self._text, self._scope = cache(vectors), text, scope

    def scores(self, route: SearchMode) -> Scores:
        match route:
            case "trigram":
                return keywords.by_trigrams(self._index, self._text, self._scope)
            case "stemmed":
                return keywords.by_words(self._index, self._text, self._scope)
            case "vector":
                return self._nearest.scores
            case "rrf":
                return _fused_by_rank(self.scores("trigram"), self._nearest.scores)
            case "keyword":
                return self._by_keywords()
            case "blend" | "hybrid":
                return self._blend()

    def coverage(self, ids: list[int]) -> Scores:
        shares = keywords.coverage(self._index, self._text, ids)
        return shares | dict.fromkeys(shares.keys() & self._by_phrase.keys(), 1.0)

    def likeness(self, route: SearchMode) -> Scores:
        """Empty when the route or the encoder knows nothing of meaning."""
        knows_meaning = route not in ("keyword", "stemmed", "trigram") and self._vectors().knows_meaning
        return self._nearest.likeness if knows_meaning else {}

    @cached_property
    def _nearest(self) -> Nearest:
        return self._vectors().nearest(self._text, self._scope)

    @cached_property
    def _by_phrase(self) -> Scores:
        return keywords.by_phrase(self._index, self._text, self._scope)

    def _by_keywords(self) -> Scores:
        """Words count for as much of the query as their best passage covers: one stray word must not beat meaning."""
        words = self.scores("stemmed")
        covered = (
            min(1.0, max(words.values()) / keywords.full_score(self._index, self._text)) if words else _NO_WHOLE_WORD
        )
        # Squared, so that half of the words are worth much less than half.
        squared = {id_: score**2 for id_, score in (words or self.scores("trigram")).items()}
        return _summed(
            _scaled(squared, covered),
            _scaled(keywords.by_characters(self._index, self._text, self._scope), covered * _CHARACTERS),
            _scaled(self._by_phrase, _PHRASE),
        )

    def _blend(self) -> Scores:
        by_keywords, near = self._by_keywords(), self._nearest.scores
        if self._vectors().knows_meaning:
            scores = _summed(by_keywords, {id_: _DENSE * score for id_, score in near.items()})
            places = self._passages.places(scores, self._scope)
        else:
            # Spelling alone may reorder what the keywords found, but it is too noisy to add results.
            # It shrinks with them: a word that half of the passages hold scores next to nothing.
            weight = _HASHED * min(1.0, max(by_keywords.values(), default=0) / _NO_WHOLE_WORD)
            scores = _summed(by_keywords, {id_: weight * near[id_] for id_ in near.keys() & by_keywords.keys()})
            places = {id_: at for id_, at in self._passages.places(scores, self._scope).items() if id_ in scores}
        scores = _with_context(scores, places)
        if named := months.named_in(self._text):
            bonus = _NAMED_MONTH * max(scores.values(), default=0)
            return _summed(scores, dict.fromkeys(self._passages.written_in(named, scores), bonus))
        return scores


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
    """A tie goes to the earlier route."""
    total: Scores = defaultdict(float)
    for order, scores in enumerate(routes):
        for rank, id_ in enumerate(sorted(scores, key=scores.__getitem__, reverse=True), 1):
            total[id_] += 1 / (_RRF_DAMPING + rank + order / len(routes))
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
