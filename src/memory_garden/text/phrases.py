"""Fingerprints by which words are known again in any text, whatever their case, markup, spacing or punctuation.

A phrase is a sentence, or a stretch of a long one. Its fingerprint holds none of its text, so it may outlive a purge.
Sizes are UTF-8 bytes of letters and digits, by which a Chinese character weighs about as much as it says.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

from memory_garden.text.likeness import units
from memory_garden.text.sentences import sentence_spans

_SHORTEST = 6
_OPENING = 18  # Anything shorter is too common to be sought within other text, so it matches only a whole text.
_STRETCH = 36  # About eight English words, or twelve Chinese characters.
_LINE_OF_PROSE = re.compile(r"(?:[\w-]++: )?(.+[.!。！])\W{0,4}")
_NOT_PROSE = re.compile(r"\A---\n.*?\n---$|^#+ [^\n]*", re.DOTALL | re.MULTILINE)


class Phrase(NamedTuple):
    opening: int  # A checksum of its first bytes, by which it is looked up.
    size: int
    checksum: int


class Wording:
    """A text in which phrases are sought."""

    def __init__(self, text: str) -> None:
        words = [word.encode() for word in units(text)]
        self._letters = b"".join(words)
        self.openings: dict[int, list[int]] = {}
        for start in accumulate(map(len, words), initial=0):
            if start and start + _OPENING > len(self._letters):
                break
            self.openings.setdefault(crc32(self._letters[start : start + _OPENING]), []).append(start)

    def holds(self, phrase: Phrase) -> bool:
        starts = self.openings.get(phrase.opening, ())
        return any(crc32(self._letters[start : start + phrase.size]) == phrase.checksum for start in starts)


def phrases(texts: Iterable[str]) -> dict[Phrase, list[str]]:
    """The phrases of some passages, each with its words."""
    found = {}
    for text in texts:
        sentences = [units(text[start:end]) for start, end in sentence_spans(text)]
        only_short = all(_size(words) < _OPENING for words in sentences)
        for sentence in sentences + [units(text)] * only_short:
            for words in _stretches(sentence):
                if len(letters := "".join(words).encode()) >= _SHORTEST:
                    found[Phrase(crc32(letters[:_OPENING]), len(letters), crc32(letters))] = words
    return found


def phrases_of_note(text: str) -> dict[Phrase, list[str]]:
    """For a note that is not parsed. Properties and headings are left out, since other notes have the same."""
    return phrases(_NOT_PROSE.sub("", text).split("\n"))


def sentences_beside(passages: Iterable[str], note: str) -> list[str]:
    """The whole sentences in a note's headings, properties, comments and code, none of which is a passage."""
    prose = {line.strip()[-_OPENING:] for passage in passages for line in passage.split("\n")}
    lines = (line.strip() for line in note.split("\n"))
    found = (_LINE_OF_PROSE.fullmatch(line) for line in lines if line[-_OPENING:] not in prose)
    return [line[1] for line in found if line and len(line[1].encode()) >= _STRETCH]


def _stretches(words: list[str]) -> Iterator[list[str]]:
    """They overlap by half, so that most of them survive an edit to the sentence."""
    offsets = list(accumulate((len(word.encode()) for word in words), initial=0))
    last = max(bisect_left(offsets, offsets[-1] - _STRETCH + 1) - 1, 0)
    start = 0
    while start < last:
        yield words[start : bisect_left(offsets, offsets[start] + _STRETCH)]
        start = bisect_left(offsets, offsets[start] + _STRETCH // 2)
    yield words[last:]


def _size(words: list[str]) -> int:
    return len("".join(words).encode())
