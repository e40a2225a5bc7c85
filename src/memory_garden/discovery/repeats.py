"""Readers meet one change in several tasks, and give it under other names and with other ends. It is shown once."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from memory_garden.discovery.anchors import Holders, same_words
from memory_garden.discovery.turns import same_turn, share_a_passage
from memory_garden.records import Evidence
from memory_garden.store.opinions import Opinion
from memory_garden.text.normal import HAN, fold
from memory_garden.text.stopwords import STOPWORDS
from memory_garden.text.terms import stem

_WORD = re.compile(rf"(?=([{HAN}]{{2}}))|([^\W{HAN}]+)")
_ALIKE, _NEARLY_THE_SAME = 0.3, 0.6


def by_subject(opinions: Iterable[Opinion], topics: Holders) -> list[list[Opinion]]:
    """Those with one name go together, and a repeat goes with what it repeats. `topics` are the offline engine's."""
    groups: list[list[Opinion]] = []
    named: dict[str, int] = {}
    near: dict[str, list[tuple[int, Opinion]]] = defaultdict(list)
    for opinion in opinions:
        keys = [opinion.earlier.id, opinion.later.id, *sorted(_words(opinion.topic))]
        repeated = (row for key in keys for row, other in near[key] if _repeats(opinion, other, topics))
        row = named.setdefault(opinion.topic.casefold(), next(repeated, len(groups)))
        if row == len(groups):
            groups.append([])
        groups[row].append(opinion)
        for key in keys:
            near[key].append((row, opinion))
    return groups


def _repeats(one: Opinion, other: Opinion, topics: Holders) -> bool:
    """The less the names agree, the more the ends must. What one reading gave as two is two unless both agree."""
    sides = (one.earlier, other.earlier), (one.later, other.later)
    names = _likeness(one.topic, other.topic)
    if one.task and one.task == other.task:
        return names >= _NEARLY_THE_SAME and share_a_passage(one, other)
    if any(same_words(*side) for side in sides):
        return True
    if not (one.task and same_turn(one, other)):  # A pair that was put forward by itself is meant as it stands.
        return False
    close = sum(_in_one_section(*side) or bool(topics.of(side[0]) & topics.of(side[1])) for side in sides)
    return names >= _NEARLY_THE_SAME or (names >= _ALIKE and close > 0) or all(a.id == b.id for a, b in sides)


def _in_one_section(one: Evidence, other: Evidence) -> bool:
    return (one.note_id, one.about, one.date) == (other.note_id, other.about, other.date)


def _likeness(one: str, other: str) -> float:
    first, second = _words(one), _words(other)
    return 2 * len(first & second) / (len(first) + len(second) + 0.5)  # The half makes one shared word count for less.


@lru_cache(maxsize=4096)
def _words(name: str) -> frozenset[str]:
    """Chinese goes by pairs of characters, so that showing changes loads no dictionary."""
    found = (pair or word for pair, word in _WORD.findall(fold(name).replace("的", "")))
    return frozenset(stem(word) for word in found if word not in STOPWORDS)
