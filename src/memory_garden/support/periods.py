"""A date may stand for a week, a month, a quarter or a year. It is then the first day of that period."""

from datetime import date, timedelta
from typing import Protocol

from memory_garden.records import Precision

_MONTHS = {"month": 1, "quarter": 3, "year": 12}


class Dated(Protocol):
    @property
    def date(self) -> str | None: ...

    @property
    def precision(self) -> Precision: ...


class Placed(Dated, Protocol):
    @property
    def note_id(self) -> str: ...


def last_day(first: str, precision: Precision) -> str:
    if precision == "day":
        return first
    start = date.fromisoformat(first)
    if precision == "week":
        return (start + timedelta(6)).isoformat()
    years, month = divmod(start.month - 1 + _MONTHS[precision], 12)
    return (date(start.year + years, month + 1, 1) - timedelta(1)).isoformat()


def is_before(earlier: Dated, later: Dated) -> bool:
    """Whether the order is certain. A day is neither before nor after the month that holds it."""
    return bool(earlier.date and later.date and last_day(earlier.date, earlier.precision) < later.date)


def may_be_reworded_as(old: Placed, new: Placed) -> bool:
    """For a wording that was replaced. Within its own note, it came first even on the same day or in the same month."""
    return bool(old.date and new.date and old.date <= new.date) and (
        old.precision == "day" or old.note_id == new.note_id
    )


def is_between(event: Dated, earlier: Dated, later: Dated) -> bool:
    """Whether all of the event's period lies between the two, or on one's own day."""
    if not (event.date and earlier.date and later.date):
        return False
    return (
        last_day(earlier.date, earlier.precision) <= event.date and last_day(event.date, event.precision) <= later.date
    )


def written(first: str | None, precision: Precision) -> str:
    """As periodic notes are named: 2021-03-04, 2021-W09, 2021-03, 2021-Q1 or 2021. Empty for no date."""
    if not first or precision == "day":
        return first or ""
    if precision == "week":
        # By its middle, so that a week which starts on Sunday has the number of the days that follow.
        year, week, _ = (date.fromisoformat(first) + timedelta(3)).isocalendar()
        return f"{year}-W{week:02}"
    return {"month": first[:7], "quarter": f"{first[:4]}-Q{(int(first[5:7]) + 2) // 3}", "year": first[:4]}[precision]


def when(dated: Dated) -> str:
    return written(dated.date, dated.precision)
