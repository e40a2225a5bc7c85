"""Days as people spell them. A day that could be two days is never guessed."""

import datetime
import re
import unicodedata
from functools import cached_property

from memory_garden.support.language import tr
from memory_garden.text.normal import is_chinese
from memory_garden.text.patterns import lazy
from memory_garden.vault.dates.respelling import respelled
from memory_garden.vault.parsed import When

_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_HAN_DIGITS = str.maketrans("〇零○一二三四五六七八九", "000123456789")

YEAR = r"(?:19|20)\d\d"
MONTH_NAME = "(?:" + "|".join(f"{name}|{name[:3]}" for name in _MONTH_NAMES) + "|sept)"
WEEKDAY = (
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?(?![a-z])|(?:周|星期|礼拜)[一二三四五六日天])"
)
HAN_NUMBER = r"(?:\d\d?|[一二三]?十[一二三四五六七八九]?|[一二三四五六七八九])"
ORDINAL = r"\d\d?(?:st|nd|rd|th)?"
# In each spelling, the groups' first letters say what they hold: year, month, day, or `a` and `b` for either.
_SPELLINGS = (
    rf"(?P<y1>{YEAR})(?P<gap>[-/._ ])(?P<m1>\d\d?|{MONTH_NAME})(?P=gap)(?P<d1>\d\d?)",
    rf"(?P<y2>{YEAR}|[一二][〇零○九][〇零○一二三四五六七八九]{{2}}) ?年 ?(?P<m2>{HAN_NUMBER}) ?月 ?(?P<d2>{HAN_NUMBER})"
    r"(?: ?[日号]|(?!\w))",
    rf"(?<![a-z])(?P<y3>{YEAR})(?P<m3>0[1-9]|1[0-2])(?P<d3>[0-3]\d)(?:[0-2]\d[0-5]\d(?:[0-5]\d)?)?",
    rf"(?<![a-z])(?P<m4>{MONTH_NAME})\.?[ -](?P<d4>{ORDINAL})(?:, ?|[ -])(?P<y4>{YEAR})",
    rf"(?P<d5>{ORDINAL})(?: of |\.? |-)(?P<m5>{MONTH_NAME})\.?,?[ -](?P<y5>{YEAR})",
    rf"(?P<a6>\d\d?)(?P<sep>[-/._])(?P<b6>\d\d?)(?P=sep)(?P<y6>{YEAR})",
)
_DATE = lazy(rf"(?<!\d)(?:{'|'.join(_SPELLINGS)})(?!\d)", re.IGNORECASE)
_HAS_YEAR = lazy(rf"{YEAR}|年")
_LONGEST_LABEL = 200
_MOST_WARNINGS = 10
_EPOCH = lazy(r"(1\d{9}|9\d{8})(?:\d{3}|\d{6}|\.\d+)?")  # Seconds or their fractions, from 1998 to 2033.
_SHORT_YEAR = lazy(r"^(\W*\d\d?/\d\d?/)([0-3]\d\W*)$")
_YEAR_LAST = lazy(r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2(?:19|20)?\d\d(?![\d./-])")


class DateReader:
    """Reads the dates of one note, and keeps a warning for each that it had to refuse."""

    def __init__(self, order: str, note: str) -> None:
        self._order, self._note = order, note
        self.warnings: list[str] = []

    @cached_property
    def order(self) -> str:
        """As it is set, or as the note's other dates show it: beside 3/24/21, 3/4/21 is in March."""
        if self._order != "auto":
            return self._order
        pairs = [(int(found[1]), int(found[3])) for found in _YEAR_LAST.finditer(self._note)]
        shown = {"dmy" if a > b else "mdy" for a, b in pairs if 0 < min(a, b) <= 12 < max(a, b) <= 31}
        return shown.pop() if len(shown) == 1 else "auto"

    def with_century(self, line: str) -> str:
        """For `3/24/21` alone on a line. In Chinese the year would come first."""
        return _SHORT_YEAR.sub(r"\g<1>20\2", line) if "/" in line and not self._is_chinese else line

    @cached_property
    def _is_chinese(self) -> bool:
        return is_chinese(self._note[:2000])

    def find(self, label: str) -> str | None:
        """The first day in a short text, such as a property or a file name."""
        found = self.search(ordinary(label))
        return (self.settled(found).date or None) if found else None

    def search(self, label: str) -> re.Match[str] | None:
        return _DATE.search(label) if _HAS_YEAR.search(label) else None

    def match(self, label: str, start: int) -> re.Match[str] | None:
        return _DATE.match(label, start)

    def settled(self, found: re.Match[str] | When) -> When:
        """Reading a match may warn, so it waits until the date is known to be a label."""
        if isinstance(found, When):
            return found
        days = self._days(found)
        return When(days[0] if len(days) == 1 else "")

    def of_epoch(self, value: str) -> str | None:
        found = _EPOCH.fullmatch(value)
        return datetime.date.fromtimestamp(int(found[1])).isoformat() if found else None

    def of_property(self, key: str, value: str, quietly: bool) -> tuple[str, ...]:
        """The days that it may name: one, two if it is ambiguous, or none."""
        if found := self.search(ordinary(value)):
            return self._days(found)
        if date := self.of_epoch(value):
            return (date,)
        if not quietly:
            self._warn(
                tr(
                    f"`{key}: {value[:40]}` names no day. Write it as YYYY-MM-DD.",
                    f"`{key}: {value[:40]}` 不是具体的某一天，请写成 YYYY-MM-DD。",
                )
            )
        return ()

    def _days(self, found: re.Match[str]) -> tuple[str, ...]:
        parts = parts_of(found)
        if "a" in parts:
            readings = {"dmy": day(parts["y"], parts["b"], parts["a"]), "mdy": day(parts["y"], parts["a"], parts["b"])}
        else:
            readings = {"ymd": day(parts["y"], parts["m"], parts["d"])}
        possible = set(filter(None, readings.values()))
        if len(possible) > 1 and (settled := readings.get(self.order)):
            return (settled,)
        if len(possible) != 1:
            self._warn(_ambiguous(found[0]) if possible else _impossible(found[0]))
        return tuple(possible)

    def _warn(self, warning: str) -> None:
        if len(self.warnings) < _MOST_WARNINGS and warning not in self.warnings:
            self.warnings.append(warning)


def parts_of(found: re.Match[str]) -> dict[str, int]:
    """The numbers in groups such as `y1` and `m3`, by their letter."""
    return {name[0]: number(value) for name, value in found.groupdict().items() if value and name[1].isdigit()}


def day(year: int, month: int, day_of_month: int) -> str | None:
    try:
        return datetime.date(year, month, day_of_month).isoformat()
    except ValueError:
        return None


def number(written: str) -> int:
    """The value of `07`, `2nd`, `March` or `二十一`; 0 for anything else."""
    written = written.casefold().removesuffix("月").translate(_HAN_DIGITS)
    if counted := re.fullmatch(r"(\d?)十(\d?)", written):
        return 10 * int(counted[1] or 1) + int(counted[2] or 0)
    if digits := re.match(r"\d+", written):
        return int(digits[0])
    return next((month for month, name in enumerate(_MONTH_NAMES, 1) if name[:3] == written[:3]), 0)


def ordinary(label: str) -> str:
    return respelled(" ".join(unicodedata.normalize("NFKC", label[:_LONGEST_LABEL]).split()))


def _ambiguous(written: str) -> str:
    return tr(
        f"The date {written} is ambiguous: day first or month first? Set MG_DATE_ORDER to dmy or mdy.",
        f"日期 {written} 有歧义：日在前还是月在前？请把 MG_DATE_ORDER 设为 dmy 或 mdy。",
    )


def _impossible(written: str) -> str:
    return tr(f"The date {written} is not in the calendar. Correct it.", f"日期 {written} 不存在，请更正。")
