"""The period that a question keeps to: "in 2019", "since March", "before last year", 2019 到 2021 年, 最近三年."""

from __future__ import annotations

import calendar
import re
from datetime import date, timedelta
from typing import NamedTuple

from memory_garden.support import clock


class Period(NamedTuple):
    """Both days are inside it. None leaves that end open."""

    date_from: str | None = None
    date_to: str | None = None


ALWAYS = Period()

_MONTHS = "january february march april may june july august september october november december".split()
_MONTH = "|".join([*_MONTHS, "sept", *(name[:3] for name in _MONTHS)])
_COUNTS = {
    word: count
    for words in (
        "one two three four five six seven eight nine ten eleven twelve",
        "一 二 三 四 五 六 七 八 九 十 十一 十二",
    )
    for count, word in enumerate(words.split(), 1)
} | {"a": 1, "两": 2}
_COUNT = rf"\d{{1,2}}|{'|'.join(sorted(_COUNTS, key=len, reverse=True))}"
_YEAR = r"(?<![\d.])(?:19|20)\d\d(?!\d)"
_YEARS_AGO = {"this year": 0, "last year": 1, "the year before last": 2, "今年": 0, "去年": 1, "前年": 2}
_MONTHS_AGO = {"this month": 0, "last month": 1, "这个月": 0, "本月": 0, "上个月": 1, "上月": 1}
_DAYS_AGO = {"yesterday": 1, "昨天": 1, "前天": 2}
_WEEKS_AGO = {"this week": 0, "last week": 1, "这周": 0, "本周": 0, "上周": 1, "上个星期": 1}

_TIME = re.compile(
    rf"(?P<iso>{_YEAR}-\d\d(?:-\d\d)?)(?!\d)"
    rf"|(?:\b(?:the )?(?:last|past) |(?:最近|过去|近)的? ?)(?P<recent>{_COUNT}) ?(?P<unit>years?|months?|年|个月)[来里内]?"
    rf"|\b(?:the (?:last|past)|past) (?P<one_unit>year|month)\b"
    rf"|(?<![a-z\d])(?P<ago>{_COUNT})(?: years? ago| ?年[以之]?前)"
    rf"|(?P<near>{'|'.join([*_MONTHS_AGO, *_DAYS_AGO, *_WEEKS_AGO])})"
    rf"|(?:\b(?P<name>{_MONTH})\.?,? (?:of )?)?(?P<year>{_YEAR}|{'|'.join(_YEARS_AGO)})"
    rf"(?: ?年)?(?: ?(?P<month>{_COUNT}) ?月份?(?: ?(?P<day>\d\d?) ?[日号])?)?"
    rf"|\b(?P<name_alone>{_MONTH})\b|(?P<month_alone>{_COUNT}) ?月份?",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"(?:\b(?:(?P<compared>(?:than|versus|vs\.?|compared (?:to|with))(?: I \w+)?(?: back)?(?: in)?)"
    r"|(?P<since>(?:ever )?since|starting(?: in)?)|(?P<after>after)|(?P<before>before|prior to)"
    r"|(?P<until>until|till|up to|by|through)|(?:back )?in|during|on|over|around|from|between)"
    r"(?: early| late| the \w+ of)? |(?P<compared_zh>[和跟与比]|相比) ?|(?P<since_zh>自从?|从) ?|(?P<until_zh>截[至止]到?) ?|在 ?)$",
    re.IGNORECASE,
)
_TAIL = re.compile(
    r" ?(?:(?P<since>[以之]后|以来|至今|到现在|开始|后(?!来)|起| ?on(?:wards?)?(?=\W*$)| ?onwards?)"
    r"|(?P<before>[以之]前|前(?!后))|(?P<until>为止)|的?时候|期间|之间|那会儿?|[里间时](?![间候]))?的?",
    re.IGNORECASE,
)
_UP_TO = re.compile(r" ?(?:to|through|until|till|[-–—~到至]) ?", re.IGNORECASE)


def split_period(text: str) -> tuple[str, Period]:
    """The text without its period, and that period. Times that are compared bound nothing."""
    named = [found for time in _TIME.finditer(text) if (found := _Named.at(text, time))]
    if not named:
        return text, ALWAYS
    first, last = named[0], named[-1]
    link = text[first.time.end() : last.time.start()]
    is_range = len(named) == 2 and (_UP_TO.fullmatch(link) or (link == " and " and "between" in first.words.lower()))
    named = [each for each in named if each.is_a_time]
    if is_range and named:
        days = sorted([*first.days, *last.days])
        return f"{text[: first.start]} {text[last.end :]}", Period(days[0].isoformat(), days[-1].isoformat())
    for each in reversed(named):
        text = f"{text[: each.start]} {text[each.end :]}"
    return text, named[0].period if len(named) == 1 else ALWAYS


def before(day: str) -> Period:
    return Period(None, _shifted(date.fromisoformat(day), -1))


def after(day: str) -> Period:
    return Period(_shifted(date.fromisoformat(day), 1), None)


class _Named(NamedTuple):
    """A time in a question, with the words around it that say how it bounds."""

    time: re.Match[str]
    days: tuple[date, date]
    lead_in: re.Match[str] | None
    tail: re.Match[str] | None

    @classmethod
    def at(cls, text: str, time: re.Match[str]) -> _Named | None:
        try:
            days = _days(time, date.fromisoformat(clock.today()))
        except ValueError:  # No such day.
            return None
        return cls(
            time, days, _LEAD_IN.search(text, max(0, time.start() - 40), time.start()), _TAIL.match(text, time.end())
        )

    @property
    def start(self) -> int:
        return (self.lead_in or self.time).start()

    @property
    def end(self) -> int:
        return (self.tail or self.time).end()

    @property
    def words(self) -> str:
        return self.time.string[self.start : self.end]

    @property
    def is_a_time(self) -> bool:
        """A bare number or month may be a name: 1984, Windows 2000, April."""
        may_be_a_name = self.time[0].isdecimal() or self.time["name_alone"]
        return not may_be_a_name or (self.words.strip() != self.time[0] and not re.match("(?i)on ", self.words))

    @property
    def period(self) -> Period:
        said = {
            kind.removesuffix("_zh")
            for part in (self.lead_in, self.tail)
            if part
            for kind, word in part.groupdict().items()
            if word
        }
        first, last = (day.isoformat() for day in self.days)
        if "compared" in said:
            return ALWAYS
        if "before" in said:
            return before(first)
        if "after" in said:
            return after(last)
        if "until" in said:
            return Period(None, last)
        return Period(first, None if "since" in said or self.time["recent"] or self.time["one_unit"] else last)


def _days(time: re.Match[str], today: date) -> tuple[date, date]:
    if time["iso"]:
        return _within(*map(int, time["iso"].split("-")))
    if unit := (time["unit"] or time["one_unit"] or "").lower():
        months = _count(time["recent"] or "1") * (12 if unit.startswith(("year", "年")) else 1)
        return _months_back(today, months)[0], today
    if time["ago"]:
        return _within(today.year - _count(time["ago"]))
    if near := (time["near"] or "").lower():
        if near in _MONTHS_AGO:
            return _months_back(today, _MONTHS_AGO[near])
        start = today - timedelta(_DAYS_AGO.get(near) or today.weekday() + 7 * _WEEKS_AGO[near])
        return start, start + timedelta(6 * (near in _WEEKS_AGO))
    name = (time["name"] or time["name_alone"] or "").lower()
    month = (
        [each[:3] for each in _MONTHS].index(name[:3]) + 1
        if name
        else _count(time["month"] or time["month_alone"] or "0")
    )
    if not (year := (time["year"] or "").lower()):
        return _within(today.year - (month > today.month), month)
    return _within(today.year - _YEARS_AGO[year] if year in _YEARS_AGO else int(year), month, int(time["day"] or 0))


def _within(year: int, month: int = 0, day: int = 0) -> tuple[date, date]:
    last_day = day or calendar.monthrange(year, month or 12)[1]
    return date(year, month or 1, day or 1), date(year, month or 12, last_day)


def _months_back(today: date, months: int) -> tuple[date, date]:
    year, month = divmod(today.year * 12 + today.month - 1 - months, 12)
    return _within(year, month + 1)


def _count(word: str) -> int:
    return int(word) if word.isdecimal() else _COUNTS[word.lower()]


def _shifted(day: date, days: int) -> str:
    return (day + timedelta(days)).isoformat()
