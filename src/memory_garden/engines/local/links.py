"""Links between views: the judge's reading of a pair, weighed with how near the two are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from memory_garden.engines.local.calibration import Calibration, log_odds
from memory_garden.engines.local.readings import Reading, Readings, Texts
from memory_garden.engines.local.views import Landscape, View

Pair = tuple[View, View]

_LEAST_PROMISE = 0.004


@dataclass(frozen=True)
class Link:
    earlier: View
    later: View
    reading: Reading
    signals: Mapping[str, float]
    same_subject: float

    @property
    def agreement(self) -> float:
        return self.same_subject * (1 - 2 * self.reading.opposed)


@dataclass(frozen=True)
class Linker:
    landscape: Landscape
    readings: Readings
    calibration: Calibration

    def promise(self, pairs: Sequence[Pair]) -> list[float]:
        """The chance of one subject, at no cost."""
        return list(map(self.calibration.promising, self.landscape.signals(pairs)))

    def most_promising(self, pairs: Sequence[Pair], budget: int, least: float = _LEAST_PROMISE) -> list[Pair]:
        """The best pairs first, until `budget` of them are new to the judge."""
        worth = [
            chance * held(one) * held(other) for chance, (one, other) in zip(self.promise(pairs), pairs, strict=True)
        ]
        chosen: list[Pair] = []
        new: set[tuple[str, str]] = set()
        for index in sorted(range(len(pairs)), key=lambda index: -worth[index]):
            texts = pairs[index][0].text, pairs[index][1].text
            if not self.readings.knows(*texts) and len(new) < budget and worth[index] >= least:
                new.add(texts)
            if texts in new or self.readings.knows(*texts):
                chosen.append(pairs[index])
        return chosen

    def link(self, pairs: Sequence[Pair]) -> list[Link]:
        readings = self.readings.read([_texts(*pair) for pair in pairs])
        links = []
        for pair, nearness, reading in zip(pairs, self.landscape.signals(pairs), readings, strict=True):
            signals = nearness | {"related": log_odds(reading.related)}
            links.append(Link(*pair, reading, signals, self.calibration.same_subject(signals)))
        return links


def held(view: View) -> float:
    return view.snapshot.stance.strength if view.snapshot else 1.0


def _texts(earlier: View, later: View) -> Texts:
    sources = (earlier.snapshot.passage, later.snapshot.passage) if earlier.snapshot and later.snapshot else ()
    return Texts(earlier.text, later.text, sources)
