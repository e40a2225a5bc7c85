"""From tagged statements to marks: the told changes first, then the other views."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from memory_garden.engines.local import points, told
from memory_garden.engines.local.calibration import Calibration
from memory_garden.engines.local.rereading import reread
from memory_garden.engines.local.statements import is_reported
from memory_garden.engines.local.tagging import TaggedStatement, tagged
from memory_garden.engines.protocol import Mark, Section
from memory_garden.engines.rules.marks import find_marks, polarity
from memory_garden.models.local import LocalModels
from memory_garden.records import LONGEST_QUOTE
from memory_garden.text.likeness import units
from memory_garden.text.normal import is_chinese
from memory_garden.text.sentences import Span, trimmed, without_stray_marks

# Low, since a view that is missed here is lost to every later reader.
_LEAST_VIEW, _LEAST_TOLD = 0.25, 0.12
_FEWEST_UNITS, _ENOUGH_UNITS = 3, 7
_PLAIN_VIEW, _LONGEST_PLAIN_VIEW = 0.7, 12
_ASIDE = 4.0  # How far a clause's log-odds lie below the best one's, when it is no part of the view.
_POINTS_BACK = re.compile(
    r"(?:(?:but|and|so) )?(?:it|this|that|they|these|those)\b|(?:但是?|所以|而)?[这那它]", re.IGNORECASE
)


class Found(NamedTuple):
    passage: int
    mark: Mark
    statement: TaggedStatement
    subject: str  # The words that say what it is about.


def marks(models: LocalModels, calibration: Calibration, sections: Sequence[Section]) -> list[list[Mark]]:
    read = zip(sections, reread(models, sections, tagged(models, sections)), strict=True)
    found = [(row, each) for row, section in enumerate(read) for each in views_in(*section, calibration)]
    texts = [(each.subject, sections[row][0].about, each.statement.tags.odds["favours"]) for row, each in found]
    by_passage: list[list[list[Mark]]] = [[[] for _ in section] for section in sections]
    for (row, each), features in zip(found, points.features(models, texts), strict=True):
        by_passage[row][each.passage].append(replace(each.mark, features=features))
    return [sorted(each, key=lambda mark: mark.span) for section in by_passage for each in section]


def views_in(section: Section, statements: Sequence[TaggedStatement], calibration: Calibration) -> Iterator[Found]:
    taken: set[int] = set()
    for claim in told.claims(statements):
        if (sureness := calibration.told(claim.signals)) >= _LEAST_TOLD:
            taken.update(claim.statements)
            yield told_change(section, statements, claim, sureness)
    for index, statement in enumerate(statements):
        strength = _strength(statement)
        if index not in taken and strength >= _LEAST_VIEW and len(units(statement.words)) >= _FEWEST_UNITS:
            text, (start, end) = section[statement.passage].text, _core(statement)
            # The quote takes in the sentence that it points back to, unless that is a quote of its own.
            before = statements[index - 1] if index and index - 1 not in taken else None
            joins = before and before.passage == statement.passage and _POINTS_BACK.match(statement.words)
            if before and joins and start == statement.span[0] and end - before.span[0] <= LONGEST_QUOTE * 2 // 3:
                start = before.span[0]
            taken.add(index)
            subject = subject_words(statements, index)
            yield Found(statement.passage, Mark(_quotable(text, (start, end)), "", "", strength), statement, subject)


def _strength(statement: TaggedStatement) -> float:
    if is_reported(statement.words):
        return 0.0
    return max(statement.chance("view"), _PLAIN_VIEW * _is_plain_view(statement.words))


def _is_plain_view(words: str) -> bool:
    """The tagger can take "I hate swimming." for the mood of one day, when it stands among that day's events."""
    is_short = len(units(words)) <= _LONGEST_PLAIN_VIEW
    return is_short and any(mark.own and not mark.declared for mark in find_marks(words)) and bool(polarity(words))


def _core(statement: TaggedStatement) -> Span:
    """A Chinese sentence often chains a view to the day's events. Those at its ends are left out."""
    odds = statement.tags.view
    if not (odds and is_chinese(statement.words)):
        return statement.span
    kept = [clause for clause, each in zip(statement.clauses, odds, strict=True) if each >= min(0, max(odds) - _ASIDE)]
    return (kept[0][0], kept[-1][1]) if kept[-1][1] - kept[0][0] >= _ENOUGH_UNITS else statement.span


def subject_words(statements: Sequence[TaggedStatement], index: int) -> str:
    """A statement that is short, or opens with a pronoun, needs the one before it to say what it is about."""
    start = index - 1 if index and _needs_lead_in(statements[index]) else index
    return " ".join(statement.words for statement in statements[start : index + 1])


def told_change(section: Section, statements: Sequence[TaggedStatement], claim: told.Claim, sureness: float) -> Found:
    old, new, statement = claim.old, claim.new, statements[claim.statements[0]]
    mark = Mark(
        _quotable(section[new.passage].text, new.span),
        statement.subject,
        "",
        max(statement.chance("view"), sureness),
        declared=sureness,
    )
    if old:
        mark = replace(
            mark, former=_quotable(section[old.passage].text, old.span), former_passage=old.passage - new.passage
        )
    return Found(new.passage, mark, statement, " ".join(statements[index].words for index in sorted(claim.statements)))


def _quotable(text: str, span: Span) -> Span:
    return trimmed(text, without_stray_marks(text, span))


def _needs_lead_in(statement: TaggedStatement) -> bool:
    return len(units(statement.words)) < _ENOUGH_UNITS or bool(_POINTS_BACK.match(statement.words))
