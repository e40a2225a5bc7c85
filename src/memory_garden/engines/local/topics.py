"""Topics grow along the pairs of views that most surely share a subject."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations, product
from statistics import fmean
from typing import NamedTuple

from memory_garden.engines.local.calibration import Calibration
from memory_garden.engines.local.points import Point, Surroundings

_LEAST_LINK, _LEAST_MEAN_LINK = 0.3, 0.2
_LARGEST_TOPIC = 40


class Group(NamedTuple):
    rows: Sequence[int]  # Among the vault's views, oldest first.
    points: Sequence[Point]
    links: Mapping[tuple[int, int], float]  # As in `Topic`.


def cluster(vault: Surroundings, calibration: Calibration) -> list[Group]:
    """Join two groups unless as wholes they have little in common. A view left alone is kept if it tells of a change."""

    @cache
    def link(earlier: int, later: int) -> float:
        return calibration.same_subject(vault.signals(vault.points[earlier], vault.points[later]))

    groups = [[row] for row in range(len(vault.points))]
    sure = (pair for pair in vault.near_pairs() if link(*pair) >= _LEAST_LINK)
    for first, second in sorted(sure, key=lambda pair: -link(*pair)):
        one, other = groups[first], groups[second]
        if one is other or len(one) + len(other) > _LARGEST_TOPIC:
            continue
        if fmean(link(*sorted(pair)) for pair in product(one, other)) >= _LEAST_MEAN_LINK:
            one += other
            for row in other:
                groups[row] = one

    def is_topic(rows: Sequence[int]) -> bool:
        view = vault.points[rows[0]].view
        return len(rows) > 1 or bool(view and view.mark.declared)

    return [
        Group(
            rows,
            [vault.points[row] for row in rows],
            {(i, j): link(rows[i], rows[j]) for i, j in combinations(range(len(rows)), 2)},
        )
        for rows in (sorted(group) for row, group in enumerate(groups) if row == group[0] and is_topic(group))
    ]
