"""One subject can turn twice. Two changes on a topic are the same turn unless one is over before the other begins."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from memory_garden.discovery.anchors import same_words
from memory_garden.records import Evidence


class HasEnds(Protocol):
    @property
    def earlier(self) -> Evidence: ...

    @property
    def later(self) -> Evidence: ...


class Ends(NamedTuple):
    earlier: Evidence
    later: Evidence


def same_turn(one: HasEnds, other: HasEnds) -> bool:
    return same_words(one.later, other.later) or not (_is_over_before(one, other) or _is_over_before(other, one))


def share_a_passage(one: HasEnds, other: HasEnds) -> bool:
    return one.earlier.id == other.earlier.id or one.later.id == other.later.id


def _is_over_before(first: HasEnds, second: HasEnds) -> bool:
    if same_words(first.earlier, second.earlier) and not same_words(first.later, second.earlier):
        return False  # Both leave the same old view.
    end = first.later.date or ""
    return end <= (second.earlier.date or "") and end < (second.later.date or "")
