"""Days that a note looks ahead to. A plan was not written on its day, as an entry that was added later was."""

from collections.abc import Iterator
from typing import Literal

from memory_garden.text.patterns import lazy
from memory_garden.vault.parsed import Draft

Reading = Literal["plan", "entry", "either"]

_PLANS = lazy(
    r"(?i)[\W_]*(?:(?:my|future|travel|upcoming|important|key) )?"
    r"(?:plan(?:s|ned)?|upcoming|coming up|to[- ]?dos?|schedule|agenda|itinerary|deadlines?|reminders?|goals|roadmap"
    r"|next (?:steps|week|month|year)|(?:looking|week) ahead|tomorrow)(?: (?:for|events|dates)\b.{0,20})?[\W_]*"
    r"|\W*.{0,6}(?:计划|安排|待办|日程|行程)\W*"
)
_AHEAD = lazy(
    r"(?i)\b(?:will|going to|plan to|due|deadline|appointment|(?:need|have) to|must)\b|['’]ll\b|[要将]|打算|截止|记得"
)
_BEHIND = lazy(
    r"(?i)\b(?:was|were|had|did(?:n['’]t)?|went|ran|slept|felt|saw|took|got|turned out|(?:i|we) \w+[^e\W]ed"
    r"|in hindsight|looking back)\b|了"
)
_STATEMENT = lazy(r"(?i)\b(?:i|is|are|it['’]s|now|still|not|love|hate|prefer)\b|[我很是太不。]|现在|觉得|[.!]$|.{70}")


def names_plans(title: str) -> bool:
    return len(title) < 50 and bool(_PLANS.fullmatch(title))


def listed_as_plans(drafts: list[Draft]) -> Iterator[int]:
    """Where each passage starts that has a heading, a lead-in or a bullet such as "Upcoming" above it."""
    lead: Draft | None = None
    part, is_headed = -1, False
    for draft in drafts:
        if draft.part != part:
            lead, part, is_headed = None, draft.part, bool(draft.headings) and names_plans(draft.headings[-1])
        if not (lead and len(draft.items) > len(lead.items)):
            lead = draft if names_plans(draft.text) else None
        if is_headed or (lead and lead is not draft):
            yield draft.start


def reading(text: str, is_listed: bool, in_a_day: bool) -> Reading:
    """Of words under a later date than the text around them. `in_a_day`: that is one day's note or entry, not a log."""
    is_behind = _BEHIND.search(text)
    if not in_a_day:
        return "either" if is_listed and not is_behind else "entry"
    is_ahead = is_listed or _AHEAD.search(text)
    if is_behind:
        return "either" if is_ahead else "entry"
    return "plan" if is_ahead or not _STATEMENT.search(text) else "either"
