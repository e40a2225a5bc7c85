"""Topics from the links between views."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from memory_garden.engines.local.links import Link, Linker
from memory_garden.engines.local.views import View

_LEAST_LINK = 0.25
_LEAST_MEAN_LINK = 0.2
_LARGEST_TOPIC = 40


def cluster(views: Sequence[View], links: Sequence[Link], linker: Linker) -> list[list[View]]:
    """Join along the surest links first, unless the two groups as wholes have little in common."""
    judged = {frozenset((link.earlier, link.later)): link.same_subject for link in links}
    groups = {view: [view] for view in views}
    for link in sorted(links, key=lambda link: -link.same_subject):
        one, other = groups[link.earlier], groups[link.later]
        if link.same_subject < _LEAST_LINK or one is other or len(one) + len(other) > _LARGEST_TOPIC:
            continue
        across = list(product(one, other))
        chances = [
            judged.get(frozenset(pair), guess) for pair, guess in zip(across, linker.promise(across), strict=True)
        ]
        if sum(chances) / len(chances) >= _LEAST_MEAN_LINK:
            one += other
            groups |= dict.fromkeys(other, one)
    order = {view: index for index, view in enumerate(views)}
    return [sorted(group, key=order.__getitem__) for view, group in groups.items() if view is group[0]]
