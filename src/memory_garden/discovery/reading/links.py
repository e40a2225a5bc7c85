"""Which views should be read together. A passage's views form one unit, since they explain each other."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from memory_garden.engines.protocol import Mark, View
from memory_garden.engines.reading import Excerpt
from memory_garden.records import LONGEST_QUOTE, Passage
from memory_garden.text.sentences import Span, clause_spans, sentence_spans
from memory_garden.text.terms import terms

_UNIT_CHARACTERS = 2000  # A longer passage makes several.
_RARE, _NEAREST_BY_WORDS = 20, 5  # In units.
_BY_WORDS, _NEXT_IN_SECTION = 0.6, 0.5  # Beside 1 for the nearest in subject.
_SURELY_TOLD = 0.85  # Below this, the halves are too often cut in the wrong place.


@dataclass(eq=False)
class Unit:
    excerpts: dict[int, Excerpt] = field(default_factory=dict)  # By start.
    promise: float = 0.0  # How likely it is to hold an end of a change.
    links: dict[Unit, float] = field(default_factory=lambda: defaultdict(float))
    partners: list[Unit] = field(default_factory=list)  # These must be read with it.
    told: list[tuple[Excerpt, Excerpt]] = field(default_factory=list)  # The old and the new half of each change.
    words: set[str] = field(default_factory=set)
    doubted: bool = False  # The offline engine shows a change here that no strong reader has seen.

    @property
    def passage(self) -> Passage:
        return next(iter(self.excerpts.values())).passage


def units_of(
    views: Sequence[View], nearest: Sequence[Sequence[int]], unchecked: Sequence[tuple[Excerpt, Excerpt]]
) -> list[Unit]:
    """Oldest first. `nearest` are rows of `views`, and `unchecked` the ends of the offline engine's changes."""
    units: dict[tuple[int, int], Unit] = defaultdict(Unit)

    def place(excerpt: Excerpt) -> Unit:
        unit = units[excerpt.passage.id, excerpt.start // _UNIT_CHARACTERS]
        if not any(each.start <= excerpt.start and excerpt.end <= each.end for each in unit.excerpts.values()):
            unit.excerpts[excerpt.start] = excerpt
        return unit

    homes = [place(Excerpt(view.passage, *view.mark.span)) for view in views]
    for view, unit, near in zip(views, homes, nearest, strict=True):
        unit.promise = max(unit.promise, view.mark.strength + view.mark.declared)
        unit.words |= terms(f"{view.quote} {view.mark.topic}")
        for rank, row in enumerate(near):
            _link(unit, homes[row], 1 / (rank + 1))
        if view.mark.former:
            _bind(unit, place(former := Excerpt(view.other_passage or view.passage, *view.mark.former)))
            if view.mark.declared >= _SURELY_TOLD:
                unit.told.append((former, Excerpt(view.passage, *view.mark.span)))
    for earlier, later in ([place(end) for end in ends] for ends in unchecked):
        _bind(earlier, later)
        later.doubted, later.promise = True, later.promise + 1
    for one, other in pairwise(dict.fromkeys(homes)):
        if (one.passage.note_id, one.passage.about) == (other.passage.note_id, other.passage.about):
            _link(one, other, _NEXT_IN_SECTION)
    _link_by_rare_words(list(units.values()))
    return list(units.values())


def as_views(passage: Passage) -> list[View]:
    """A whole passage in quotable pieces, for when nothing can tell its views from the rest."""
    pieces: list[Span] = []
    for start, end in _quotable(passage.text):
        if pieces and end - pieces[-1][0] <= LONGEST_QUOTE:
            start = pieces.pop()[0]
        pieces.append((start, end))
    return [View(passage, Mark(piece, "", "", 0.0)) for piece in pieces]


def _quotable(text: str) -> Iterator[Span]:
    for sentence in sentence_spans(text):
        for start, end in [sentence] if sentence[1] - sentence[0] <= LONGEST_QUOTE else clause_spans(text, sentence):
            yield from ((cut, min(cut + LONGEST_QUOTE, end)) for cut in range(start, end, LONGEST_QUOTE))


def _link(one: Unit, other: Unit, weight: float) -> None:
    if one is not other:
        one.links[other] += weight
        other.links[one] += weight


def _bind(one: Unit, other: Unit) -> None:
    if one is not other:
        one.partners.append(other)
        other.partners.append(one)
        _link(one, other, 2)


def _link_by_rare_words(units: Sequence[Unit]) -> None:
    """The two sides of a change may share nothing but a name."""
    holders = defaultdict(list)
    for unit in units:
        for word in unit.words:
            holders[word].append(unit)
    for unit in units:
        shared: dict[Unit, float] = defaultdict(float)
        for sharing in (holders[word] for word in sorted(unit.words) if len(holders[word]) <= _RARE):
            for other in (other for other in sharing if other.passage.date != unit.passage.date):
                shared[other] += 1 / math.sqrt(len(sharing) * len(other.words))
        for rank, other in enumerate(sorted(shared, key=shared.__getitem__, reverse=True)[:_NEAREST_BY_WORDS]):
            _link(unit, other, _BY_WORDS / (rank + 1))
