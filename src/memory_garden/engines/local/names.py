"""Short names for topics, in the author's own words: the word or phrase that lies nearest to a topic's views."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from memory_garden.engines.local.links import Link
from memory_garden.engines.local.stances import surroundings
from memory_garden.engines.local.views import View
from memory_garden.engines.protocol import Memo
from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import SUBJECTS
from memory_garden.models.local.network import unit_rows
from memory_garden.models.local.weights import Floats
from memory_garden.records import Passage
from memory_garden.text.normal import digest, fold, is_chinese
from memory_garden.text.terms import content_words, segment, terms

_WORDS_PER_VIEW = 12
_NAMING_VIEWS = 4
_FINALISTS = 3
_LEAST_FIRMNESS = 0.1
_WORTH_OF_RECURRING = 0.15
_COST_OF_A_WORD = 0.05
_STAND_IN_CHARACTERS = 12

Sourced = dict[str, Passage]  # Words, each with a passage that holds it, so that a purge can erase its vector.


class Namer:
    def __init__(self, models: LocalModels, memo: Memo) -> None:
        self._models, self._memo = models, memo
        self._version = models.shelf.version(SUBJECTS)

    def guesses(self, views: Sequence[tuple[str, Floats, Passage]]) -> list[str]:
        """For each text, its word that is nearest to its subject."""
        vectors = self._vectors({word: passage for text, _, passage in views for word in _naming_words(text)})
        return [
            max(
                _naming_words(text),
                key=lambda word: vectors[word] @ subject - _clumsiness(word),
                default=text[:_STAND_IN_CHARACTERS],
            )
            for text, subject, _ in views
        ]

    def names(self, groups: Sequence[Sequence[View]], links: Sequence[Link]) -> list[str]:
        """A name that is taken gets a second word."""
        firmness: dict[View, float] = defaultdict(lambda: _LEAST_FIRMNESS)
        for link in links:
            for view in (link.earlier, link.later):
                firmness[view] = max(firmness[view], link.same_subject * (1 + link.reading.opposed) / 2)
        cores = [_Core(group, firmness) for group in groups]
        ranked = self._ranked(cores, [core.words() for core in cores])
        finalists = [core.with_phrases(words[:_FINALISTS]) for core, words in zip(cores, ranked, strict=True)]
        given: dict[str, None] = {}
        for group, best, words in zip(groups, self._ranked(cores, finalists), ranked, strict=True):
            first = best[0] if best else group[0].text[:_STAND_IN_CHARACTERS]
            options = [first, *(f"{first} · {word}" for word in words if not terms(word) & terms(first))]
            given[next((name for name in options if name not in given), f"{first} {len(given)}")] = None
        return list(given)

    def _ranked(self, cores: Sequence[_Core], options: Sequence[Sourced]) -> list[list[str]]:
        vectors = self._vectors({name: passage for names in options for name, passage in names.items()})
        return [
            sorted(names, key=lambda name: -core.fit(name, vectors[name]))
            for core, names in zip(cores, options, strict=True)
        ]

    def _vectors(self, words: Sourced) -> dict[str, Floats]:
        keys = {word: digest(f"{self._version}\n{word}") for word in words}
        known = self._memo.get(keys.values())
        if new := [word for word in words if keys[word] not in known]:
            encoded = zip(new, self._models.subjects.encode(new).astype("<f2"), strict=True)
            entries = [(keys[word], vector.tobytes(), [words[word]]) for word, vector in encoded]
            self._memo.put(entries)
            known |= {key: packed for key, packed, _ in entries}
        return {word: np.frombuffer(known[key], "<f2").astype(np.float32) for word, key in keys.items()}


class _Core:
    """The views that stand for a topic: its told changes and its most firmly linked, opposed ones first."""

    def __init__(self, group: Sequence[View], firmness: Mapping[View, float]) -> None:
        weights = {view: (firmness[view] + view.snapshot.stance.declared) ** 2 for view in group if view.snapshot}
        self._weights = {view: weights[view] for view in sorted(weights, key=lambda v: -weights[v])[:_NAMING_VIEWS]}
        self._centre = unit_rows(np.sum([weight * view.subject for view, weight in self._weights.items()], axis=0))

    def words(self) -> Sourced:
        """A view's surroundings often name a subject that the view only points at."""
        return {word: passage for text, passage in self._texts() for word in _naming_words(text)}

    def with_phrases(self, words: Sequence[str]) -> Sourced:
        """These words, and each with a word that stands next to it."""
        found = {word: passage for word, passage in self.words().items() if word in words}
        for text, passage in self._texts():
            nearby = content_words(text)
            for first, second in pairwise(nearby):
                side_by_side = re.search(f"{re.escape(first)}[ -]?{re.escape(second)}", fold(text))
                if side_by_side and (first in words or second in words):
                    found[side_by_side[0]] = passage
        return found

    def fit(self, name: str, vector: Floats) -> float:
        using = [view for view in self._weights if terms(name) <= view.terms | terms(_around(view))]
        recurs = len({view.occasion for view in using}) > 1
        recurring = sum(map(self._weights.__getitem__, using)) / sum(self._weights.values()) if recurs else 0.0
        return float(vector @ self._centre) + _WORTH_OF_RECURRING * recurring - _clumsiness(name)

    def _texts(self) -> Iterator[tuple[str, Passage]]:
        for view in self._weights:
            if snapshot := view.snapshot:
                yield view.text, snapshot.passage
                yield _around(view), snapshot.passage


def _clumsiness(name: str) -> float:
    """A longer name is nearly always nearer. A stray Chinese character is mostly the start of another thought."""
    words = segment(name, guess=False) if is_chinese(name) else content_words(name)
    return _COST_OF_A_WORD * (len(words) + sum(len(word) == 1 for word in words))


def _around(view: View) -> str:
    found = view.snapshot
    return surroundings(found.passage.text, found.stance.former or found.stance.span) if found else ""


def _naming_words(text: str) -> list[str]:
    return [word for word in dict.fromkeys(content_words(text)) if len(word) > 2 or not word.isascii()][
        :_WORDS_PER_VIEW
    ]
