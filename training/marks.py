"""A labelled text as the tagger meets it: statements in order, each with the targets that its labels give."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from memory_garden.engines.local.statements import Statement, clause_wordings, statements_of, wording
from memory_garden.models.local.inputs import Clauses
from memory_garden.text.sentences import Span
from training.base import layout

UNKNOWN = math.nan

_MARKED = re.compile("⟦(?P<view>.*?)⟧|⟪(?P<old>.*?)⟫|⟨(?P<new>.*?)⟩", re.DOTALL)
_MARKS = re.compile("[⟦⟧⟪⟫⟨⟩]")


@dataclass(frozen=True)
class Mark:
    kind: str  # view, old, new, turn, lookalike, mistake or quoted.
    span: Span
    weight: float = 1.0  # How firm a view is, or how sure a told change.
    favours: float = UNKNOWN
    subject: str = ""


@dataclass(eq=False)
class Line:
    """One statement. `past` has a target for each clause: 1 in the old part of a told change, 0 in the new."""

    text: str
    clauses: list[str]
    span: Span
    tokens: Clauses
    targets: dict[str, float]
    past: list[float]
    marks: list[Mark] = field(repr=False)

    def has(self, *kinds: str) -> bool:
        return any(mark.kind in kinds for mark in self.marks)


def lines_of(text: str, marks: Sequence[Mark], offset: int = 0, all_views_marked: bool = True) -> list[Line]:
    """`offset` is where the passage `text` begins among the marks' offsets."""
    statements, lines = statements_of(text), []
    for statement, clauses in zip(statements, clause_wordings(text, statements), strict=True):
        moved = Statement(_moved(statement.span, offset), [_moved(span, offset) for span in statement.clauses])
        here = _covering(marks, moved.span)
        past = [_past(_covering(here, clause)) for clause in moved.clauses]
        targets = _targets(here, 0.0 if all_views_marked else UNKNOWN)
        bare, tokens = [clause.lstrip("\n") for clause in clauses], layout().statement(clauses)
        lines.append(Line(wording(text, statement.span), bare, moved.span, tokens, targets, past, here))
    return lines


def marked_lines(source: str, all_views_marked: bool = True, subject: str = "") -> list[Line]:
    """Lines from text with ⟦view⟧, ⟪old⟫ and ⟨new⟩ marks, in which ¶ opens a paragraph."""
    source = source.replace("¶", "\n\n")

    def unmarked(position: int) -> int:
        return len(_MARKS.sub("", source[:position]))

    marks = [
        Mark(str(m.lastgroup), (unmarked(m.start()), unmarked(m.end())), subject=subject)
        for m in _MARKED.finditer(source)
    ]
    paragraphs = re.finditer(r"\S.*(?:\n.+)*", _MARKS.sub("", source))
    return [line for each in paragraphs for line in lines_of(each[0], marks, each.start(), all_views_marked)]


def _targets(marks: Sequence[Mark], unmarked_view: float) -> dict[str, float]:
    def weight(*kinds: str) -> float:
        return max((mark.weight for mark in marks if mark.kind in kinds), default=0.0)

    views = [mark for mark in marks if mark.kind == "view"]
    other_view = UNKNOWN if weight("new", "turn") else 0.0 if weight("old") else unmarked_view
    return {
        "view": 0.75 + weight("view") / 4 if views else other_view,
        "old": weight("old"),
        "new": weight("new"),
        "told": weight("old", "new", "turn"),
        "quoted": weight("quoted"),
        "favours": views[0].favours if views else UNKNOWN,
    }


def _past(marks: Iterable[Mark]) -> float:
    kinds = {mark.kind for mark in marks} & {"old", "new"}
    return float(kinds == {"old"}) if len(kinds) == 1 else UNKNOWN


def _covering(marks: Iterable[Mark], span: Span) -> list[Mark]:
    """The marks that share at least half of the shorter of the two."""

    def covers(start: int, end: int) -> bool:
        return 2 * (min(end, span[1]) - max(start, span[0])) >= max(1, min(end - start, span[1] - span[0]))

    return [mark for mark in marks if covers(*mark.span)]


def _moved(span: Span, offset: int) -> Span:
    return span[0] + offset, span[1] + offset
