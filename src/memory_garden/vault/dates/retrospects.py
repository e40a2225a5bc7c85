"""Days that a note looks back on. A review was written in one go, and a diary on the days that its headings name."""

from memory_garden.support.periods import last_day
from memory_garden.text.patterns import lazy
from memory_garden.vault.dates.note_date import NoteDate
from memory_garden.vault.parsed import Draft, When

# "Retrospectives" and 每日总结 are running logs, so a title counts only if it looks back on a year or the like.
_REVIEW = lazy(
    r"(?i)\bin review|(?:annual|year(?:ly|[- ]end)?|\d{4}) (?:review|recap|retrospective)|look(?:ing)? back"
    r"|年终|(?:年度|\d{4} ?年?) ?(?:总结|回顾|盘点)"
)
_DIARY = lazy(r"(?i)journal|diary|\blog\b|export|import|backup|notes|日[记志]|笔记|导[出入]|备份")
_NAMED_FOR_A_DAY = lazy(r"\d{4}-\d\d-\d\d\W")
_SHARE_OF_OTHER_SECTIONS = 0.2


def date_recollections(drafts: list[Draft], note: NoteDate, name: str, title: str) -> None:
    """Take their dates from the passages that only tell of an earlier day, so that they have the note's."""
    if not note.when or (note.within and note.is_firm):
        return
    written = note.when.date
    earlier = [draft for draft in drafts if draft.when and draft.when.date and last_day(*draft.when) < written]
    if not earlier:
        return
    headed = [draft for draft in earlier if draft.date_source == "heading"]
    names = " | ".join((name, title, *drafts[0].headings[:1]))
    if _REVIEW.search(names):
        _redate(earlier, None)
    elif headed and note.is_firm and not _DIARY.search(names):
        if _goes_on_to_other_subjects(drafts, headed[0]):
            _redate(headed, None)
        elif _NAMED_FOR_A_DAY.match(name) and not note.is_daily:
            _redate(headed, When(""))  # A post that recalls those days, or one that collects what was written on them.


def _goes_on_to_other_subjects(drafts: list[Draft], first: Draft) -> bool:
    """A diary may have a preface, but from its first entry on it is entries."""
    rest = [draft for draft in drafts if draft.start >= first.start]
    undated = sum(len(draft.text) for draft in rest if not draft.when)
    return undated >= _SHARE_OF_OTHER_SECTIONS * sum(len(draft.text) for draft in rest)


def _redate(drafts: list[Draft], when: When | None) -> None:
    for draft in drafts:
        draft.when = when
