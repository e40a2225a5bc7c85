"""The words that say what a text is about."""

from functools import cache, lru_cache
from typing import Any

from memory_garden.text.normal import HAN, fold, plain
from memory_garden.text.patterns import lazy
from memory_garden.text.stopwords import STOPWORDS

_TOKEN = lazy(rf"([{HAN}]+)|([^\W\d_{HAN}][^\W_{HAN}]*(?:'[a-z]+)?[+#]*)")


def content_words(text: str) -> list[str]:
    """Words in order, folded but not stemmed, without function words."""
    words: list[str] = []
    for chinese, latin in _TOKEN.findall(fold(plain(text))):
        words += segment(chinese) if chinese else [latin.removesuffix("'s")] * (len(latin) > 1)
    return [word for word in words if word not in STOPWORDS]


@lru_cache(maxsize=50_000)
def terms(text: str) -> frozenset[str]:
    """Stemmed content words, for comparing two texts."""
    return frozenset(map(stem, content_words(text)))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer keeps its work in itself, so threads cannot share one.
    return str(_stemmers().stemmer("english").stemWord(word)) if word.isascii() else word


@cache
def _stemmers() -> Any:
    import snowballstemmer

    return snowballstemmer


def segment(run: str, guess: bool = True) -> list[str]:
    """With `guess`, characters may be joined into words that the dictionary lacks."""
    import rjieba  # Loads its dictionary, so English text never pays for it.

    return list(rjieba.cut(run, guess))
