"""Views as vectors, and how near two of them are when measured against the rest of the vault."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from memory_garden.engines.local.neighbours import ABSENT, Neighbours
from memory_garden.engines.local.statements import wording
from memory_garden.engines.protocol import View
from memory_garden.models.local import LocalModels
from memory_garden.models.local.weights import Floats, unit_rows
from memory_garden.text.terms import terms

_TITLE_WEIGHT = 0.5
_NEIGHBOURS = 10
_LEAST_VAULT = 60  # Below this, a vault says too little about what is near or rare in it.
_USUAL_CROWDING = 0.35
_RARE = 5
_OPENING_CLAUSE, _LONGEST_OPENING = re.compile(r"[^，。！？\n]+，\Z"), 40


@dataclass(frozen=True, eq=False)
class Point:
    """A view, or a loose text such as a question when `view` is None."""

    text: str
    features: Floats
    view: View | None = None

    @property
    def subject(self) -> Floats:
        return self.features[1:].reshape(2, -1)[0]  # type: ignore[no-any-return]

    @property
    def setting(self) -> Floats:
        """The subject, blended with that of the title and heading."""
        return self.features[1:].reshape(2, -1)[1]  # type: ignore[no-any-return]

    @property
    def claim(self) -> str:
        """What the judge reads: of a told change, the new view alone."""
        quote = self.view.quote if self.view else ""
        return (wording(quote, (0, len(quote))) or self.text).rstrip("。.")

    @property
    def favours(self) -> float:
        """From -1, against its subject, to 1."""
        return math.tanh(self.features[0] / 2)

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms(self.text)

    @cached_property
    def occasion(self) -> tuple[str, str] | None:
        """Views from one note on one day are near for reasons that say nothing of the vault."""
        return (self.view.passage.note_id, self.view.date) if self.view else None


def features(models: LocalModels, texts: Sequence[tuple[str, str, float]]) -> list[bytes]:
    """A mark's `features`, from its words, its title, and the log-odds that it favours its subject."""
    distinct = list(dict.fromkeys(text for words, title, _ in texts for text in (words, title or words)))
    vectors = dict(zip(distinct, models.subjects.encode(distinct) if distinct else (), strict=True))

    def packed(words: str, title: str, favours: float) -> bytes:
        setting = unit_rows(vectors[words] + _TITLE_WEIGHT * vectors[title or words])
        return np.concatenate([[favours], vectors[words], setting]).astype("<f2").tobytes()

    return [packed(*each) for each in texts]


def of_views(models: LocalModels, views: Sequence[View]) -> list[Point]:
    """Views that another engine marked are encoded on the spot."""
    quotes = (" ".join(filter(None, (view.former_quote, _with_its_opening(view)))) for view in views)
    texts = list(zip((wording(quote, (0, len(quote))) for quote in quotes), views, strict=True))
    fresh = iter(features(models, [(text, view.passage.about, 0) for text, view in texts if not view.mark.features]))
    return [Point(text, _unpacked(view.mark.features or next(fresh)), view) for text, view in texts]


def of_texts(models: LocalModels, texts: Sequence[str]) -> list[Point]:
    words = [wording(text, (0, len(text))) for text in texts]
    packed = features(models, [(text, "", 0) for text in words])
    return [Point(text, _unpacked(each)) for text, each in zip(words, packed, strict=True)]


def _with_its_opening(view: View) -> str:
    """A Chinese view is quoted without the clause that opens its sentence, which often names the subject."""
    text, (start, end) = view.passage.text, view.mark.span
    opening = _OPENING_CLAUSE.search(text, max(0, start - _LONGEST_OPENING), start) if not view.mark.former else None
    return text[opening.start() if opening else start : end]


def _unpacked(packed: bytes) -> Floats:
    return np.frombuffer(packed, "<f2").astype(np.float32)


class Surroundings:
    """A vault's views. Nearness counts for less where they crowd, and a shared word for more when it is rare."""

    def __init__(self, points: Sequence[Point]) -> None:
        self.points = points
        self._holders: dict[str, list[int]] = defaultdict(list)
        for row, point in enumerate(points):
            for term in point.terms:
                self._holders[term].append(row)

    def signals(self, one: Point, other: Point) -> dict[str, float]:
        crowding = self._crowding
        return {
            "subject": float(one.subject @ other.subject),
            "setting": float(one.setting @ other.setting),
            "crowding": (crowding.get(one, _USUAL_CROWDING) + crowding.get(other, _USUAL_CROWDING)) / 2,
            "shared_words": math.sqrt(sum(map(self.rarity, sorted(one.terms & other.terms)))),
        }

    def rarity(self, term: str) -> float:
        """One over the number of other notes whose views use it."""
        return 1 / max(self._notes_using[term] - 1, 1 if len(self.points) >= _LEAST_VAULT else 2)

    def near_pairs(self) -> list[tuple[int, int]]:
        """Rows, earlier first, and a bounded number for each view: the nearest, and sharers of rare words."""
        rows = {(min(row, other), max(row, other)) for row, near in enumerate(self._nearest) for other in near}
        rows.update(
            pair for sharing in self._holders.values() if len(sharing) <= _RARE for pair in combinations(sharing, 2)
        )
        return [(one, other) for one, other in sorted(rows) if self.points[one].occasion != self.points[other].occasion]

    @cached_property
    def _notes_using(self) -> Counter[str]:
        return Counter({term: len({self.points[row].occasion for row in rows}) for term, rows in self._holders.items()})

    @cached_property
    def _crowding(self) -> dict[Point, float]:
        if len(self.points) < _LEAST_VAULT:
            return {}
        return {
            point: sum(near.values()) / len(near)
            for point, near in zip(self.points, self._nearest, strict=True)
            if near
        }

    @cached_property
    def _nearest(self) -> list[dict[int, float]]:
        """For each view, the rows of its nearest from other occasions, with their likeness."""
        places = unit_rows(np.array([point.subject + point.setting for point in self.points], np.float32))
        numbers = {point.occasion: row for row, point in enumerate(self.points)}
        occasions = np.array([numbers[point.occasion] for point in self.points], np.int64)
        rows, likeness = Neighbours(places, occasions).nearest(places, occasions, _NEIGHBOURS)
        return [
            {row: value for row, value in zip(*near, strict=True) if value > ABSENT}
            for near in zip(rows.tolist(), likeness.tolist(), strict=True)
        ]
