"""Weeks, months, quarters and years as people name them, and days that take their year or month from one."""

import datetime
import re

from memory_garden.records import Precision
from memory_garden.support.periods import last_day
from memory_garden.text.patterns import lazy
from memory_garden.vault.dates.spellings import (
    HAN_NUMBER,
    MONTH_NAME,
    ORDINAL,
    WEEKDAY,
    YEAR,
    DateReader,
    day,
    number,
    parts_of,
)
from memory_garden.vault.parsed import When

_GAP = r"[-_./, ]{0,3}"
_MONTH = rf"(?:{MONTH_NAME})(?![a-z])"
_PERIOD = lazy(
    "(?:"
    + "|".join(
        (
            rf"(?P<y1>{YEAR}) ?年?{_GAP}(?:(?:\d\d|Q\d){_GAP})??(?:(?:w|wk|week|[ck]w)[-_ ]?|第 ?(?=\d+ ?周))(?P<w1>\d\d?)(?: ?周)?",
            rf"(?:w|week)[-_ ]?(?P<w2>\d\d?)(?: of )?{_GAP}(?P<y2>{YEAR})",
            rf"(?P<y3>{YEAR}) ?年?{_GAP}(?:q|第? ?(?=. ?季))(?P<q3>[1-4一二三四])(?: ?季度?)?",
            rf"q(?P<q4>[1-4]){_GAP}(?P<y4>{YEAR})",
            rf"(?P<y5>{YEAR})(?: ?年 ?/?|[-_./ ]{{1,3}})(?P<m5>{HAN_NUMBER}(?= ?月)|{_MONTH})(?: ?月份?)?",
            rf"(?P<y6>{YEAR})(?:[-_./]m?|m)(?P<m6>\d\d|(?<=[./-])\d)(?:[-_. ]{{1,3}}{_MONTH})?(?![-./]\d)",
            rf"(?:(?P<m7>{_MONTH})\.?{_GAP}|(?P<m8>\d\d)[-/.])(?P<y7>{YEAR})",
            r"(?P<y0>20(?:1[3-9]|[2-9]\d))(?P<m0>0[1-9]|1[0-2])",  # Before 2013 it may be a day: 20-11-03.
            rf"(?P<y9>{YEAR})(?: ?年度?)?(?![-./]\d)",
        )
    )
    + r")(?!\d)",
    re.IGNORECASE,
)
_JOURNAL_WORDS = (
    r"(?:[\W_]|(?:week|month|quarter|year)(?:ly)?|daily|notes?|reviews?|journal|diary|log|plan|goals|recap|summary"
    r"|retro(?:spective)?|reflections?|my|in|for|[周月季年]度?[记报志]?|日[记志]|总结|回顾|复盘|计划|小结|笔记|随笔|我的)*+"
)
_BEFORE = lazy(_JOURNAL_WORDS, re.IGNORECASE)
_AFTER = lazy(rf"{_JOURNAL_WORDS}(?:(?<=- ).*|(?<=\().*)?", re.IGNORECASE)
WEEK_OF = lazy(r"\W*week (?:of|starting|beginning|commencing)\b\W*", re.IGNORECASE)
_MONTH_ALONE = lazy(rf"(?:\d\d[-_. ]{{1,3}})?({_MONTH}|{HAN_NUMBER}(?= ?月))(?: ?月份?)?\W*", re.IGNORECASE)

_ENDS = rf"(?=[\W_]*+(?:$|{WEEKDAY}|更新|补充)|[*_]*[:：)])"
_YEARLESS = lazy(
    rf"(?i)(?P<m1>{_MONTH})\.? (?P<d1>{ORDINAL})(?!\w)|(?P<d2>{ORDINAL})(?: of)? (?P<m2>{_MONTH})"
    rf"|(?P<m3>{HAN_NUMBER}) ?月 ?(?P<d3>{HAN_NUMBER})(?: ?[日号]|(?!\w))"
    rf"|(?:(?P<a4>\d\d)[-.]?(?P<b4>\d\d)|(?P<a6>\d\d?)/(?P<b6>\d\d?)){_ENDS}"
    rf"|(?P<d5>\d\d?)(?:(?:st|nd|rd|th| ?[日号]){_ENDS}|(?=[\W_]*+(?:$|{WEEKDAY})))"
)
_LONGER_THAN_A_DAY: tuple[Precision, ...] = ("week", "month", "quarter", "year")
_WEEKDAY_WORD = lazy(WEEKDAY, re.IGNORECASE)
_WEEKDAY_ALONE = lazy(rf"\W*({WEEKDAY})\W*", re.IGNORECASE)
_MONDAY_TO_SATURDAY = ("mo|一", "tu|二", "we|三", "th|四", "fr|五", "sa|六")  # A Sunday may open or close its week.


def period_at(label: str, start: int) -> tuple[When, int] | None:
    """The period that is named here, and where its name ends."""
    if not (found := _PERIOD.match(label, start)):
        return None
    when = period_of(parts_of(found))
    return (when, found.end()) if when else None


def period_of(parts: dict[str, int]) -> When | None:
    """From a year `y` and perhaps a week `w`, a quarter `q` or a month `m`."""
    year = parts.get("y", 0)
    try:
        if "w" in parts:
            # Counted on from week 1, since calendars that start on Sunday have a week 53 where ISO has none.
            monday = datetime.date.fromisocalendar(year, 1, 1) + datetime.timedelta(weeks=parts["w"] - 1)
            return When(monday.isoformat(), "week") if 1 <= parts["w"] <= 53 else None
        first = datetime.date(year, parts.get("m", 3 * parts.get("q", 1) - 2), 1).isoformat()
    except ValueError:
        return None
    return When(first, "month" if "m" in parts else "quarter" if "q" in parts else "year")


def named_period(name: str, within: When | None = None) -> When | None:
    """The period that a name or a heading stands for, as `2023-04 Review` does and `Japan in April 2023` does not."""
    if within and (month := _MONTH_ALONE.fullmatch(name)):
        return period_of({"y": int(within.date[:4]), "m": number(month[1])})
    if not (("19" in name or "20" in name) and (found := _PERIOD.search(name))):
        return None
    is_all = _BEFORE.fullmatch(name, 0, found.start()) and _AFTER.fullmatch(name, found.end())
    when = period_of(parts_of(found))
    # A week's number is typed for no other reason.
    return when if when and (is_all or when.precision == "week") else None


def is_journal_word(text: str) -> bool:
    """Such as "Daily note", or nothing at all."""
    return bool(_BEFORE.fullmatch(_WEEKDAY_WORD.sub("", text)))


def period_between(first: str | None, last: str | None) -> When | None:
    """The week, month, quarter or year that has these two days as its ends."""
    periods = (When(first, precision) for precision in _LONGER_THAN_A_DAY) if first else ()
    return next((period for period in periods if last_day(*period) == last), None)


def day_within(label: str, start: int, period: When, dates: DateReader) -> tuple[When, int] | None:
    """A day written without its year, such as `March 4`, or in a month without that too; and where it ends."""
    if not (found := _YEARLESS.match(label, start)):
        return None
    parts, year, month = parts_of(found), int(period.date[:4]), int(period.date[5:7])
    if "a" in parts:
        month_first, day_first = (parts["a"], parts["b"]), (parts["b"], parts["a"])
        either = [month_first, day_first] if found["a6"] else [month_first]
        readings = {"dmy": [day_first], "mdy": [month_first]}.get(dates.order, either)
    elif "m" in parts or period.precision == "month":
        readings = [(parts.get("m", month), parts["d"])]
    else:
        return None
    end = last_day(*period)
    days = {date for each in {year, int(end[:4])} for reading in readings if (date := day(each, *reading))}
    days = {date for date in days if period.date <= date <= end} or days
    return (When(days.pop()), found.end()) if len(days) == 1 else None


def weekday_within(heading: str, week: When) -> When | None:
    found = _WEEKDAY_ALONE.fullmatch(heading)
    first = datetime.date.fromisoformat(week.date)
    for index, name in enumerate(_MONDAY_TO_SATURDAY):
        if found and re.match(rf"(?i)(?:周|星期|礼拜)?(?:{name})", found[1]):
            return When((first + datetime.timedelta((index - first.weekday()) % 7)).isoformat())
    return None
