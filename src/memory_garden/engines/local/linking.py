"""Which views share a subject. Topics grow along the surest links."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations, product
from statistics import fmean
from typing import NamedTuple

from memory_garden.engines.local.calibration import Calibration, log_odds
from memory_garden.engines.local.points import Point, Surroundings
from memory_garden.engines.local.readings import Reading, Readings
from memory_garden.engines.protocol import View
from memory_garden.text.normal import is_chinese

Pair = tuple[int, int]  # Two places among views, the earlier first.

_CALIBRATED_ON, _FEWEST_COUNTED = 300, 175  # In views.
_LEAST_WORTH, _ALWAYS_WORTH = 0.025, 0.85
_LIKELY_RETELLING = 0.4
_SURE_VIEW = 0.7
_LEAST_LINK, _LEAST_MEAN_LINK = 0.2, 0.15
_LARGEST_TOPIC = 40


class Group(NamedTuple):
    rows: Sequence[int]  # Among the vault's views, oldest first.
    points: Sequence[Point]
    links: Mapping[Pair, float]  # As in `Topic`.


def held(view: View) -> float:
    return min(1.0, view.mark.strength / _SURE_VIEW)


def by_chance(among: int) -> float:
    """How many times likelier a false pair is among this many views than in the vaults that were calibrated on."""
    return (max(among, _FEWEST_COUNTED) / _CALIBRATED_ON) ** 2 if among else 1.0


def worth_reading(worth: float, among: int) -> bool:
    """A large vault shows only its surest pairs, so the judge is spared the rest."""
    return worth >= min(_LEAST_WORTH * max(1, among / _CALIBRATED_ON) ** 2.5, _ALWAYS_WORTH)


def same_subject(calibration: Calibration, vault: Surroundings, one: Point, other: Point, reading: Reading) -> float:
    """The judge learnt from pairs within one language. Across two it may lower the chance, but not raise it."""
    nearness = vault.signals(one, other)
    chance = calibration.same_subject({**nearness, "related": log_odds(reading.related)})
    return chance if is_chinese(one.text) == is_chinese(other.text) else min(chance, calibration.promising(nearness))


def groups(
    views: Sequence[View], vault: Surroundings, readings: Readings, calibration: Calibration, budget: int
) -> list[Group]:
    """Join two groups unless as wholes they have little in common. A view left alone is kept if it tells of a change."""
    points = vault.points

    @cache
    def promise(one: int, other: int) -> float:
        return calibration.promising(vault.signals(points[one], points[other]))

    near = vault.near_pairs()
    worth = {(i, j): promise(i, j) * held(views[i]) * held(views[j]) for i, j in near}
    # Told changes are shown anyway, so among them alone the judge looks only for retellings.
    least = _LIKELY_RETELLING if all(view.mark.declared for view in views) else 0
    promising = (pair for pair in near if worth[pair] >= least and worth_reading(worth[pair], len(views)))
    chosen = sorted(promising, key=lambda pair: -worth[pair])[:budget]
    read = {
        (i, j): same_subject(calibration, vault, points[i], points[j], reading)
        for (i, j), reading in zip(chosen, readings.of([(points[i], points[j]) for i, j in chosen]), strict=True)
    }

    def link(one: int, other: int) -> float:
        return read.get((one, other)) or promise(one, other)

    members = [[row] for row in range(len(views))]
    for first, second in sorted((pair for pair in near if link(*pair) >= _LEAST_LINK), key=lambda pair: -link(*pair)):
        one, other = members[first], members[second]
        fits = one is not other and len(one) + len(other) <= _LARGEST_TOPIC
        if fits and fmean(link(*sorted(pair)) for pair in product(one, other)) >= _LEAST_MEAN_LINK:
            one += other
            for row in other:
                members[row] = one
    kept = (
        sorted(rows) for row, rows in enumerate(members) if row == rows[0] and (rows[1:] or views[row].mark.declared)
    )
    return [
        Group(
            rows,
            [points[row] for row in rows],
            {(i, j): link(rows[i], rows[j]) for i, j in combinations(range(len(rows)), 2)},
        )
        for rows in kept
    ]
