"""Changes that the author tells of: from the tags of a section's statements to an old part and a new part."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from memory_garden.engines.local.statements import is_reported
from memory_garden.engines.local.tagging import TaggedStatement
from memory_garden.records import LONGEST_QUOTE
from memory_garden.text.sentences import Span

_LEAST_NEW, _LEAST_OLD = 0.02, 0.25
_ONE_TELLING = 4  # Statements. Two new views that lie nearer than this are one change, told at length.
_OLD_BEFORE, _OLD_AFTER = 6, 2
_FADING = 0.8  # For each statement between the two parts.
_CLEAR_TURN = 2.0  # The fall in the log-odds of the past at which one statement is cut into its two parts.
_SHORTEST_PART = 6  # Characters.
_PART_OF_THE_TELLING = 0.15  # Of the new view's own chance.
_RUNS_ON = tuple("，、：；,:;")


class Part(NamedTuple):
    passage: int
    span: Span


class Claim(NamedTuple):
    """A possible told change. `statements` are those that its parts take up, the new view's first."""

    statements: Sequence[int]
    old: Part | None
    new: Part
    signals: Mapping[str, float]


def claims(section: Sequence[TaggedStatement]) -> Iterator[Claim]:
    """Someone else's view is no part of one."""
    taken = {index for index, statement in enumerate(section) if is_reported(statement.words)}
    for index in sorted(range(len(section)), key=lambda index: -section[index].tags.odds["new"]):
        if section[index].chance("new") < _LEAST_NEW:
            return
        if index not in taken:
            claim = _claim(section, index, taken)
            taken.update(claim.statements, range(index - _ONE_TELLING + 1, index + _ONE_TELLING))
            yield claim


def _claim(section: Sequence[TaggedStatement], index: int, taken: set[int]) -> Claim:
    here = section[index]
    near = range(max(0, index - _OLD_BEFORE), min(len(section), index + _OLD_AFTER + 1))
    fit = {i: section[i].chance("old") * _FADING ** abs(i - index) for i in near if i != index and i not in taken}
    before = max(fit, key=fit.__getitem__, default=index)
    signals = {"new": here.tags.odds["new"], "old": max(section[i].tags.odds["old"] for i in near)}
    if (halves := _halves(here)) and here.chance("old") >= max(_LEAST_OLD, fit.get(before, 0)):
        return Claim([index], Part(here.passage, halves[0]), Part(here.passage, halves[1]), signals)
    old = [before] if fit.get(before, 0) >= _LEAST_OLD else []
    new = _widened(section, index, {*old, *taken})
    span = section[min(new)].span[0], section[max(new)].span[1]
    return Claim(
        [*new, *old],
        Part(section[before].passage, section[before].span) if old else None,
        Part(here.passage, span),
        signals,
    )


def _halves(statement: TaggedStatement) -> tuple[Span, Span] | None:
    """The old and the new part of a statement that holds both, in whichever order it gives them."""
    past, clauses = statement.tags.past, statement.clauses

    def says_enough(first: int, end: int) -> bool:
        return clauses[end - 1][1] - clauses[first][0] >= _SHORTEST_PART

    falls = {
        cut: fmean(past[:cut]) - fmean(past[cut:])
        for cut in range(1, len(past))
        if says_enough(0, cut) and says_enough(cut, len(past))
    }
    cut = max(falls, key=lambda cut: abs(falls[cut]) * (cut * (len(past) - cut)) ** 0.5, default=0)
    if not cut or abs(falls[cut]) < _CLEAR_TURN:
        return None
    first, second = (statement.span[0], statement.clauses[cut - 1][1]), (statement.clauses[cut][0], statement.span[1])
    return (first, second) if falls[cut] > 0 else (second, first)


def _widened(section: Sequence[TaggedStatement], index: int, taken: set[int]) -> list[int]:
    """The new view with its neighbours in the telling, such as the sentence that announces the turn."""
    here, run = section[index], [index]
    beside = (i for i in (index - 1, index + 1) if 0 <= i < len(section) and i not in taken)
    for other in sorted(beside, key=lambda i: -section[i].tags.odds["told"]):
        first, last = section[min(*run, other)], section[max(*run, other)]
        fits = first.passage == last.passage and last.span[1] - first.span[0] <= LONGEST_QUOTE
        unfinished = other > index and here.words.endswith(_RUNS_ON)
        if fits and (unfinished or section[other].chance("told") >= _PART_OF_THE_TELLING * here.chance("new")):
            run.append(other)
    return run
