"""Which passages each date in a note's text holds for. That depends on where it stands, and on where the others do."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from memory_garden.support.periods import last_day
from memory_garden.text.patterns import lazy
from memory_garden.vault.dates import plans
from memory_garden.vault.dates.labels import Kind
from memory_garden.vault.dates.note_date import NoteDate
from memory_garden.vault.parsed import Draft, When
from memory_garden.vault.spans import Span

_ALONE = ("line", "created")
_MAY_BE_PLANS = ("opening", "timestamp", "line")
_SENTENCE_ENDS = tuple(".!?。！？")
_FIELDS = lazy(r"(?:[\w *]{2,24}[:：].{0,80}(?<![.!?。！？])(?:\n|$))++")
_FEWEST_IN_A_LOG = 3
_END = 2**62

MarkKind = Kind | Literal["timestamp"]


class Mark(NamedTuple):
    when: When
    kind: MarkKind
    span: Span  # From the date to the end of its paragraph.
    holders: tuple[Span, ...]  # The list items or the quote around it, outermost first.
    level: int  # Of its section.
    is_spoken: bool = False  # A chat program stamped it.


class Divider(NamedTuple):
    start: int
    level: int  # 0 for a rule.
    is_dated: bool


class _Reach(NamedTuple):
    start: int
    end: int
    mark: Mark


def date_entries(
    drafts: list[Draft], marks: Sequence[Mark], dividers: Sequence[Divider], note: NoteDate
) -> When | None:
    """Give the drafts their marks' dates. Returns the date of the whole note, if one mark gives it."""
    entries = _Entries(drafts, dividers)
    # Notion lists an entry's `Date` and its `Created` together.
    chosen = {mark.span[1] for mark in marks if mark.kind == "line"}
    reaches = list(entries.reaches([mark for mark in marks if mark.kind != "created" or mark.span[1] not in chosen]))
    if note.when and note.is_firm:
        reaches = _beside_a_firm_date(reaches, entries, note.when)
    listed = set(plans.listed_as_plans(drafts) if any(mark.kind in _MAY_BE_PLANS for mark in marks) else ())
    is_log = not note.is_daily and len(reaches) >= max(_FEWEST_IN_A_LOG, len(drafts) / 2)
    for start, end, mark in sorted(reaches, key=lambda reach: (reach.start, -reach.end)):
        reached = entries.between(start, end)
        when = _day_of_writing(mark, reached[0], note, reached[0].start in listed, is_log) if reached else None
        for draft in reached if when else ():
            if mark.span[0] <= draft.start or not draft.when or draft.date_source != "heading" or mark.holders:
                draft.when, draft.date_source = when, "timestamp"
    alone = [reach for reach in reaches if reach.mark.kind in _ALONE]
    if len(alone) != 1 or not alone[0].start <= drafts[-1].start < alone[0].end or not alone[0].mark.when.date:
        return None
    # A title and other fields may stand above it, but no sentence.
    is_whole = not any(draft.text.endswith(_SENTENCE_ENDS) for draft in entries.between(0, alone[0].start))
    return alone[0].mark.when if is_whole else None


def _day_of_writing(mark: Mark, first: Draft, note: NoteDate, is_listed: bool, is_log: bool) -> When | None:
    """None for a plan, which was made when the text around it was written."""
    around = first.when or note.when
    is_later = not (around and around.date) or mark.when.date > last_day(*around)
    if not is_later or mark.is_spoken or mark.kind not in _MAY_BE_PLANS:
        return mark.when
    is_bullet = bool(mark.holders) and mark.kind != "line"
    in_a_day = (note.is_daily and (is_listed or is_bullet or mark.kind != "line")) or (
        is_bullet and not is_log and bool(first.when or note.is_firm)
    )
    reading = plans.reading(first.text, is_listed and (is_bullet or note.is_daily), in_a_day)
    return {"plan": None, "entry": mark.when, "either": When("")}[reading]


def _beside_a_firm_date(reaches: list[_Reach], entries: _Entries, firm: When) -> list[_Reach]:
    """In a note that has its day, a few earlier dates are a timeline, and a lone stamp says when it was imported."""
    recalled = {each for each in reaches if each.mark.kind in ("opening", "line") and each.mark.when.date < firm.date}
    openings = [each for each in recalled if each.mark.kind == "opening"]
    is_journal = len(openings) < len(recalled) or 2 * len(openings) >= len(entries.between(0, _END))
    alone = [each for each in reaches if each.mark.kind in _ALONE]
    left_out = set() if is_journal else recalled
    if len(alone) == 1 and (alone[0] in recalled or alone[0].mark.kind == "created" or _is_below(alone[0])):
        left_out.add(alone[0])
    # A later line that was put above all the text is not the opening of that text.
    return [
        each._replace(end=each.mark.span[1]) if not is_journal and _is_above_all(each, entries) else each
        for each in reaches
        if each not in left_out
    ]


def _is_above_all(reach: _Reach, entries: _Entries) -> bool:
    return reach.mark.kind == "opening" and not reach.mark.holders and not entries.any(0, reach.start)


def _is_below(reach: _Reach) -> bool:
    return reach.start < reach.mark.span[0] and not reach.mark.holders


class _Entries:
    def __init__(self, drafts: list[Draft], dividers: Sequence[Divider]) -> None:
        self._drafts, self._starts = drafts, [draft.start for draft in drafts]
        self._dividers, self._divider_starts = dividers, [divider.start for divider in dividers]

    def between(self, start: int, end: int) -> list[Draft]:
        return self._drafts[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def any(self, start: int, end: int) -> bool:
        return bisect_left(self._starts, start) < bisect_left(self._starts, end)

    def reaches(self, marks: Sequence[Mark]) -> Iterator[_Reach]:
        groups: dict[Span | None, list[Mark]] = {}
        following = _END  # The next update that stands in no list or quote.
        for mark in reversed(marks):
            # A bullet that is only a date has no text of its own to date, so it stands for the list around it.
            if mark.holders and mark.kind != "update" and not self.any(*mark.holders[-1]):
                mark = mark._replace(holders=mark.holders[:-1])
            if mark.kind.startswith("update"):
                yield _Reach(mark.span[0], min(self._end_of_update(mark), following), mark)
                following = following if mark.holders else mark.span[0]
            else:
                groups.setdefault(mark.holders[-1] if mark.holders else None, []).append(mark)
        for holder, group in groups.items():
            yield from self._of_group(group[::-1], *(holder or (0, _END)))

    def _of_group(self, marks: list[Mark], start: int, end: int) -> Iterator[_Reach]:
        """The marks of one list item or quote, or those that stand in none."""
        starts = [mark.span[0] for mark in marks]
        if all(mark.kind in _ALONE for mark in marks) and self._stand_below(marks, start, end):
            yield from map(_Reach, [start, *starts], starts, marks)
            return
        if len(marks) == 1 and marks[0].holders and marks[0].kind in _ALONE:
            yield _Reach(start, end, marks[0])
            return
        level, reached = 0, -1
        for mark, following in zip(marks, [*starts[1:], end], strict=True):
            # A heading within the entry above is part of that entry, and holds none of those that follow.
            level = min(level, mark.level) if reached == mark.span[0] else mark.level
            reached = self._end_of_entry(mark, level, following)
            yield _Reach(mark.span[0], reached, mark)

    def _stand_below(self, marks: list[Mark], start: int, end: int) -> bool:
        """Whether the dates sign the text above them: none follows the last, or each ends a part or a paragraph."""
        starts = [mark.span[0] for mark in marks]
        # A date between two rules is frontmatter that has slipped down.
        if not self.any(start, starts[0]) or (self._follows_rule(starts[0]) and self._precedes_rule(starts[0])):
            return False
        return (
            self._only_fields_follow(marks[-1], end)
            or all(map(self._precedes_rule, starts))
            or all(map(self._closes_a_paragraph, marks))
        )

    def _only_fields_follow(self, mark: Mark, end: int) -> bool:
        """Such as `Updated: …` and `Tags: …`, in the date's own paragraph."""
        rest = self.between(*mark.span)
        return not self.any(mark.span[1], end) and all(_FIELDS.fullmatch(draft.text) for draft in rest)

    def _closes_a_paragraph(self, mark: Mark) -> bool:
        above = self._drafts[bisect_left(self._starts, mark.span[0]) - 1]
        is_next_line = mark.span[0] == above.start + len(above.text) + 1
        return is_next_line and above.text.endswith(_SENTENCE_ENDS) and not self.any(*mark.span)

    def _follows_rule(self, position: int) -> bool:
        index = bisect_right(self._divider_starts, position) - 1
        return index >= 0 and not self._dividers[index].level and not self.any(self._divider_starts[index], position)

    def _precedes_rule(self, position: int) -> bool:
        below = next(self._dividers_between(position, _END), None)
        return bool(below and not below.level and not self.any(position, below.start))

    def _end_of_entry(self, mark: Mark, level: int, limit: int) -> int:
        line = "".join(draft.text for draft in self.between(*mark.span)[:1])
        stands_alone = mark.kind in _ALONE or (line.startswith("**") and line.find("**", 2) == len(line) - 2)
        for divider in self._dividers_between(mark.span[0], limit):
            is_title = not self.any(mark.span[0], divider.start)
            if not stands_alone or divider.is_dated or (0 < divider.level <= level and not is_title):
                return divider.start
        return limit

    def _end_of_update(self, mark: Mark) -> int:
        """An update is its paragraph, item or quote. One that opens a later part of the note is all of that part."""
        start, end = mark.span
        if mark.holders:
            return mark.holders[-1][1]
        if self.any(0, start) and (self._follows_rule(start) or mark.kind == "update line"):
            return next((divider.start for divider in self._dividers_between(start, _END)), _END)
        first = bisect_left(self._starts, start)
        if first == len(self._starts):
            return end
        last = first
        if self._drafts[first].text.endswith((":", "：")):  # With the list that it leads into.
            while last + 1 < len(self._drafts) and self._drafts[last + 1].items:
                last += 1
        return max(end, self._starts[last] + 1)

    def _dividers_between(self, start: int, end: int) -> Iterator[Divider]:
        first, last = (bisect_left(self._divider_starts, position) for position in (start, end))
        return (self._dividers[index] for index in range(first, last))
