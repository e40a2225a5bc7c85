"""Short names for topics, in the author's own words.

A told change has the name that the judge picked out. Else it is the phrase in or above the views that lies nearest to them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from memory_garden.engines.local.points import Point, Surroundings
from memory_garden.engines.protocol import Memo
from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import GRANITE, SUBJECTS_FILE
from memory_garden.models.local.weights import Floats, unit_rows
from memory_garden.records import Passage
from memory_garden.text.normal import digest, fold
from memory_garden.text.nouns import noun_phrases
from memory_garden.text.terms import terms

_NAMING_VIEWS = 4
_FINALISTS = 10
_WORTH_OF_RECURRING, _WORTH_OF_A_TITLE = 0.15, 0.03
_COST_OF_A_WORD = 0.03
_STAND_IN_CHARACTERS = 20
_SURE_TELLING = 0.2

Sourced = dict[str, Passage]  # Phrases, each with a passage that holds it, so that a purge can erase its vector.


def of_groups(models: LocalModels, memo: Memo, groups: Sequence[Sequence[Point]], vault: Surroundings) -> list[str]:
    """A name that is taken gives way to the next best."""
    cores = [_Core(group, vault) for group in groups]
    vectors = _vectors(models, memo, {phrase: passage for core in cores for phrase, passage in core.phrases.items()})
    names, taken = [""] * len(cores), set[str]()
    for row in sorted(range(len(cores)), key=lambda row: -cores[row].weight):
        ranked = [*cores[row].given, *cores[row].ranked(vectors)] or [groups[row][0].text[:_STAND_IN_CHARACTERS]]
        names[row] = next((name for name in ranked if fold(name) not in taken), ranked[0])
        taken.add(fold(names[row]))
    return names


class _Core:
    """The views that stand for a topic: its told changes, then those nearest to its middle."""

    def __init__(self, group: Sequence[Point], vault: Surroundings) -> None:
        middle = unit_rows(np.sum([point.subject for point in group], axis=0))
        weights = {p: float(p.subject @ middle) + 2 * p.view.mark.declared for p in group if p.view}
        self._points = sorted(weights, key=lambda point: -weights[point])[:_NAMING_VIEWS]
        self._centre = unit_rows(np.sum([weights[p] ** 2 * (p.subject + p.setting) for p in self._points], axis=0))
        self._titles = terms(" ".join(point.view.passage.about for point in self._points if point.view))
        self.weight = weights[self._points[0]]
        marks = (point.view.mark for point in self._points if point.view)
        self.given = [mark.topic for mark in marks if mark.topic and mark.declared >= _SURE_TELLING]
        every = {
            phrase: point.view.passage
            for point in self._points
            if point.view
            for text in (point.text, point.view.passage.about)
            for phrase in noun_phrases(text)
        }

        # Encoding is the cost, so only the phrases that look most telling are read.
        def promise(phrase: str) -> float:
            rarest = max(map(vault.rarity, terms(phrase)), default=0)
            return self._support(phrase) + _WORTH_OF_A_TITLE * min(1.0, 5 * rarest)

        self.phrases: Sourced = {
            phrase: every[phrase] for phrase in sorted(every, key=promise, reverse=True)[:_FINALISTS]
        }

    def ranked(self, vectors: Mapping[str, Floats]) -> list[str]:
        return sorted(self.phrases, key=lambda phrase: -float(vectors[phrase] @ self._centre) - self._support(phrase))

    def _support(self, phrase: str) -> float:
        """A longer name is nearly always nearer, so each word has a cost."""
        words = terms(phrase)
        using = sum(words <= point.terms for point in self._points)
        recurring = using / len(self._points) if using > 1 else 0.0
        return (
            _WORTH_OF_RECURRING * recurring + _WORTH_OF_A_TITLE * (words <= self._titles) - _COST_OF_A_WORD * len(words)
        )


def _vectors(models: LocalModels, memo: Memo, phrases: Sourced) -> dict[str, Floats]:
    version = models.cache.version(GRANITE, SUBJECTS_FILE)
    keys = {phrase: digest(f"{version}\n{phrase}") for phrase in phrases}
    known = memo.get(keys.values())
    if new := [phrase for phrase in phrases if keys[phrase] not in known]:
        encoded = zip(new, models.subjects.encode(new).astype("<f2"), strict=True)
        entries = [(keys[phrase], vector.tobytes(), [phrases[phrase]]) for phrase, vector in encoded]
        memo.put(entries)
        known |= {key: packed for key, packed, _ in entries}
    return {phrase: np.frombuffer(known[key], "<f2").astype(np.float32) for phrase, key in keys.items()}
