"""A year or a month named in a question."""

import calendar
import re
from typing import NamedTuple

from memory_garden.support import clock

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEARS_AGO = {"this year": 0, "last year": 1, "今年": 0, "去年": 1, "前年": 2}
_PERIOD = re.compile(
    rf"\b(?:in|during|from|of) (?:(?P<name>{'|'.join(_MONTHS)})[a-z]*,? )?(?P<year>(?:19|20)\d\d)\b"
    rf"|(?:(?P<nian>(?:19|20)\d\d) ?年|(?P<relative>{'|'.join(_YEARS_AGO)}))(?: ?(?P<month>1[0-2]|0?[1-9]) ?月份?)?",
    re.IGNORECASE,
)


class Period(NamedTuple):
    date_from: str
    date_to: str


def split_period(text: str) -> tuple[str, Period | None]:
    """The text without its period, and that period. Two periods are a comparison, and bound nothing."""
    found = list(_PERIOD.finditer(text))
    rest = _PERIOD.sub(" ", text)
    if len(found) != 1:
        return rest, None
    (named,) = found
    ago = _YEARS_AGO.get((named["relative"] or "").lower(), 0)
    year = int(named["year"] or named["nian"] or int(clock.today()[:4]) - ago)
    month = _MONTHS.index(named["name"].lower()) + 1 if named["name"] else int(named["month"] or 0)
    first, last = (month, month) if month else (1, 12)
    return rest, Period(f"{year}-{first:02}-01", f"{year}-{last:02}-{calendar.monthrange(year, last)[1]}")
