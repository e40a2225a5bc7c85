"""Deals the unread views out into tasks. Each grows around one subject, and then takes in its nearest from outside."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from memory_garden.discovery.reading.links import Unit
from memory_garden.engines.reading import Excerpt, ReadingTask, tokens_of
from memory_garden.store.opinions import Place
from memory_garden.text.normal import digest

_OVERLAP = 0.12  # The share of a full task that is kept for views of other tasks.


def tasks_for(units: Sequence[Unit], read: Iterable[Place], tokens: int) -> list[ReadingTask]:
    """The likeliest first. After new notes there is room for all that their views are linked to."""
    settled = defaultdict(list)
    for place in (place for place in read if place.settled):
        settled[place.note_id, place.digest].append(place)

    def is_read(excerpt: Excerpt) -> bool:
        places = settled.get((excerpt.passage.note_id, excerpt.passage.digest), ())
        return any(place.start < excerpt.end and excerpt.start < place.end for place in places)

    unread = [unit for unit in units if unit.doubted or not all(map(is_read, unit.excerpts.values()))]
    if not unread:
        return []
    cost = {unit: tokens_of(list(unit.excerpts.values())) for unit in units}
    total = sum(cost[unit] for unit in unread)
    share = total / math.ceil(total / (tokens * (1 - _OVERLAP)))
    room = tokens if len(unread) < len(units) else min(tokens, share / (1 - _OVERLAP))
    cores = sorted(_cores(unread, cost, share), key=lambda core: -sum(unit.promise for unit in core) / len(core))
    return [_task(core, _neighbours(core, cost, room, tokens)) for core in cores]


def _cores(unread: Sequence[Unit], cost: dict[Unit, int], share: float) -> Iterator[list[Unit]]:
    left = dict.fromkeys(sorted(unread, key=lambda unit: -unit.promise))
    weight = {unit: sum(unit.links.values()) for unit in unread}
    while left:
        core: list[Unit] = []
        size, pull = 0, defaultdict[Unit, float](float)
        while left and size < share:
            unit = max(pull, key=pull.__getitem__) if pull else next(iter(left))
            del left[unit]
            pull.pop(unit, None)
            core.append(unit)
            size += cost[unit]
            for other in (other for other in unit.links if other in left):
                pull[other] += unit.links[other] / weight[other]
        yield core


def _neighbours(core: Sequence[Unit], cost: dict[Unit, int], room: float, most: int) -> list[Unit]:
    inside, pull = set(core), defaultdict[Unit, float](float)
    for unit in core:
        for other in (other for other in unit.links if other not in inside):
            pull[other] += unit.links[other] ** 2 * (1 + other.promise) / math.sqrt(cost[other])
    partners = {other for unit in core for other in unit.partners}
    taken: list[Unit] = []
    size = sum(cost[unit] for unit in core)
    for other in sorted(pull, key=lambda other: (other not in partners, -pull[other])):
        if size + cost[other] <= (most if other in partners else room) or not taken:
            taken.append(other)
            size += cost[other]
    return taken


def _task(core: Sequence[Unit], neighbours: Sequence[Unit]) -> ReadingTask:
    every = (excerpt for unit in (*core, *neighbours) for excerpt in unit.excerpts.values())
    ordered = sorted(every, key=lambda each: (each.passage.date, each.passage.path, each.passage.line, each.start))
    own = frozenset(excerpt.id for unit in core for excerpt in unit.excerpts.values())
    name = digest(repr([(each.passage.note_id, each.passage.digest, *each[1:], each.id in own) for each in ordered]))
    told = [ends for unit in (*core, *neighbours) for ends in unit.told]
    return ReadingTask(f"T{name[:10]}", {excerpt.id: excerpt for excerpt in ordered}, own, told)
