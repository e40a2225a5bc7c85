"""Keyword scores. A Chinese question is cut into overlapping pairs of characters, which needs no dictionary."""

from collections import Counter
from collections.abc import Collection

from memory_garden.store.fulltext import FullText
from memory_garden.store.passages import Scope
from memory_garden.text.normal import UNSPACED, fold
from memory_garden.text.patterns import lazy
from memory_garden.text.stopwords import STOPWORDS

Scores = dict[int, float]

POOL = 400  # Passages that each route puts forward.
_MOST_TERMS = 200
_LONGEST_PHRASE = 200
_TOKEN = lazy(rf"([{UNSPACED}]+)|([^\W_{UNSPACED}]+(?:'[a-z]+)?)")


def by_words(index: FullText, query: str, scope: Scope) -> Scores:
    """BM25 over stemmed words and Chinese pairs."""
    return index.by_words(_terms(query, 2), scope, POOL)


def full_score(index: FullText, query: str) -> float:
    """About what `by_words` gives a passage that holds the whole query."""
    return index.rarity(_terms(query, 2))


def coverage(index: FullText, query: str, ids: Collection[int]) -> Scores:
    """The share of the query that each passage holds, with rare words counting for more."""
    weights = {term: index.rarity([term]) for term in _terms(query, 2)}
    shares, total = dict.fromkeys(ids, 0.0), sum(weights.values())
    for term, weight in weights.items():
        for id_ in index.holding(term, ids):
            shares[id_] += weight / total
    return shares


def by_characters(index: FullText, query: str, scope: Scope) -> Scores:
    """BM25 over single Chinese characters, which often carry over between synonyms."""
    characters = [term for term in _terms(query, 1) if len(term) == 1 and not term.isascii()]
    return index.by_words(characters, scope, POOL)


def by_trigrams(index: FullText, query: str, scope: Scope) -> Scores:
    """BM25 over substrings, with a scan for Chinese words that are too short for trigrams."""
    terms = _terms(query, 3)
    scores = Counter(index.by_trigrams([term for term in terms if len(term) >= 3], scope, POOL))
    for term in [term for term in terms if len(term) < 3 and not term.isascii()][:3]:
        scores.update(index.by_substring(term, scope, POOL))
    return dict(scores)


def by_phrase(index: FullText, query: str, scope: Scope) -> Scores:
    """The query letter for letter, symbols included: `C++`, `24/7`, part of a word."""
    phrase = " ".join(fold(query).strip("\"' ").split())
    if len(phrase) < 3:
        return index.by_substring(phrase, scope, POOL) if phrase and not phrase.isalnum() else {}
    return index.by_trigrams([phrase], scope, POOL) if len(phrase) <= _LONGEST_PHRASE else {}


def _terms(query: str, width: int) -> list[str]:
    terms = []
    for run, word in _TOKEN.findall(fold(query)):
        terms += (
            [word.removesuffix("'s")] if word else [run[i : i + width] for i in range(max(1, len(run) - width + 1))]
        )
    telling = [term for term in terms if term not in STOPWORDS and (term.isascii() or not STOPWORDS.issuperset(term))]
    return list(dict.fromkeys(telling or terms))[:_MOST_TERMS]
