"""The day or the period that a note's name or folders give it."""

import re
from collections.abc import Sequence
from functools import cache

from memory_garden.text.patterns import lazy
from memory_garden.vault.dates.periods import (
    WEEK_OF,
    day_within,
    is_journal_word,
    named_period,
    period_between,
    period_of,
)
from memory_garden.vault.dates.spellings import MONTH_NAME, WEEKDAY, YEAR, DateReader, day, number, ordinary
from memory_garden.vault.obsidian import PeriodicNotes
from memory_garden.vault.parsed import When

_WORD = r"[^\W\d_]{1,12}\.?"
_MOMENT_TOKENS = {
    "YYYY": ("year", r"\d{4}"),
    "YY": ("short_year", r"\d\d"),
    "MMMM": ("month_name", rf"\d\d?月|{_WORD}"),
    "MMM": ("month_name", rf"\d\d?月|{_WORD}"),
    "MM": ("month", r"\d\d"),
    "M": ("month", r"\d\d?"),
    "DD": ("day", r"\d\d"),
    "Do": ("day", r"\d\d?(?:st|nd|rd|th|日|\.)?"),
    "D": ("day", r"\d\d?"),
    **dict.fromkeys(("dddd", "ddd", "dd", "A", "a"), ("other", _WORD)),
    **dict.fromkeys(("gggg", "GGGG"), ("week_year", r"\d{4}")),
    **dict.fromkeys(("ww", "WW", "w", "W"), ("week", r"\d\d?")),
    "Q": ("quarter", "[1-4]"),
    **dict.fromkeys(("HH", "hh", "mm", "ss", "H", "h", "d", "E", "e"), ("other", r"\d\d?")),
}
_MOMENT_TOKEN = lazy(rf"\[([^\[\]]*)\]|{'|'.join(_MOMENT_TOKENS)}|.")
_LONGEST_FORMAT = 100
_LAST_SHORT_YEAR = 68  # As in Moment.js, 69 is 1969.

_SPREAD_OVER_FOLDERS = lazy(
    rf"(?:^|/)(?P<year>{YEAR})年?(?:/(?P=year))?[-/._年]?"
    rf"(?P<month>\d\d?|{MONTH_NAME})月?(?:[-. _]{{1,3}}{MONTH_NAME})?(?:/(?P=month))?(?:[-/._ 月]|(?<=/\d\d)(?=\d\d))"
    rf"(?P<day>\d\d?)(?:日[^/]*|(?:st|nd|rd|th)?(?:[-, _]+{WEEKDAY})?|(?<=\d\d[-.]\d\d) [^/]*"
    rf"|(?<=/\d\d)(?: [-–—] | ?{WEEKDAY}\W|_)[^/]*|(?<=/0\d)[- ][^/]*)(?:/|$)",
    re.IGNORECASE,
)
_HAS_YEAR = lazy(YEAR)
_DIARY_OF_A_YEAR = lazy(rf"(?i)^(?=.*(?:diary|journal|log\b|日[记志]|随笔))\D*({YEAR})\D*$")
_WEEKDAY_FIRST = lazy(rf"{WEEKDAY}\W*", re.IGNORECASE)
_PART_OF_YEAR = lazy(r"\d\d|(?:w|week ?|q)\d\d?|第.{1,3}(?:周|季度)", re.IGNORECASE)


def path_day(path: str, layouts: Sequence[PeriodicNotes], within: When | None, dates: DateReader) -> str | None:
    """`within` is the year or month that the folders are for."""
    stem = _stem(path)
    for layout in layouts:
        if layout.precision == "day" and (found := _pattern(layout).match(stem)) and (date := _day_of(found)):
            return date
    *folders, name = stem.split("/")
    if date := dates.find(name):
        return date
    if found := _SPREAD_OVER_FOLDERS.search(stem):
        return _day_of(found)
    lead = _WEEKDAY_FIRST.match(name)
    if within and not name.isdecimal() and (partial := day_within(name, lead.end() if lead else 0, within, dates)):
        return partial[0].date
    # `Export 2024-01-05/` is named for when it was made, not for when its notes were written.
    return next(filter(None, (dates.find(folder) for folder in reversed(folders) if folder[:1].isdigit())), None)


def is_named_for_its_day(path: str, dates: DateReader) -> bool:
    """Not so `Deadline 2021-05-01.md`, which may have been written long before."""
    name = ordinary(_stem(path).rpartition("/")[2])
    found = dates.search(name)
    return not found or is_journal_word(name[: found.start()])


def is_only_a_date(name: str, dates: DateReader) -> bool:
    """Whether a dated note's name gives it no subject, so that it is a page of a journal."""
    name = ordinary(name)
    found = dates.search(name)
    return bool(named_period(name)) or is_journal_word(re.sub(r"\d", "", name.replace(found[0], "") if found else name))


def path_period(path: str, layouts: Sequence[PeriodicNotes], dates: DateReader) -> tuple[When | None, bool]:
    """The period that the note is for, and True; or else the nearest that it lies in, and False."""
    stem = _stem(path)
    for layout in layouts:
        if layout.precision != "day" and (found := _pattern(layout).match(stem)):
            parts = _parts(found)
            wanted = {"y": parts.get("year", 0), layout.precision[0]: parts.get(layout.precision, 0)}
            first = _day_of(found)
            if period := When(first, layout.precision) if first else period_of(wanted):
                return period, True
    if not _HAS_YEAR.search(stem):
        return None, False
    *folders, name = map(ordinary, stem.split("/"))
    if found := dates.search(name):
        rest = name[found.end() :]
        if dates.search(rest) and (period := period_between(dates.find(name), dates.find(rest))):
            return period, True
        first = dates.find(name) if WEEK_OF.match(name) else None
        return (When(first, "week"), True) if first else (None, False)
    within = None
    for folder in folders:
        within = _period_named(folder, within) or within
    period = _period_named(name, within)
    if not period and (diary := _DIARY_OF_A_YEAR.search(name)):
        within = When(f"{diary[1]}-01-01", "year")
    # `2021.md` and `1984.md` may be about anything.
    return period or within, bool(period and period.precision != "year")


def _period_named(name: str, within: When | None) -> When | None:
    if period := named_period(name, within):
        return period
    is_part = (
        within and (within.precision in ("year", "quarter") or not name.isdecimal()) and _PART_OF_YEAR.fullmatch(name)
    )
    return named_period(f"{within.date[:4]}-{name}") if within and is_part else None


def _stem(path: str) -> str:
    return path.rpartition(".")[0] or path


@cache
def _pattern(layout: PeriodicNotes) -> re.Pattern[str]:
    """The format as a pattern for whole paths. A part that comes twice is taken from its last place."""
    pieces, named = [], {"other"}
    for token in reversed(list(_MOMENT_TOKEN.finditer(layout.format[:_LONGEST_FORMAT]))):
        if token[0] in _MOMENT_TOKENS:
            part, pattern = _MOMENT_TOKENS[token[0]]
            pieces.append(f"(?>{pattern})" if part in named else f"(?P<{part}>{pattern})")
            named.add(part)
        else:
            pieces.append(re.escape(token[0] if token[1] is None else token[1]))
    folder = re.escape(f"{layout.folder}/") if layout.folder else ""
    return re.compile(rf"{folder}(?:[^/]+/)*?{''.join(reversed(pieces))}(?:[ _-][^/]*)?$", re.IGNORECASE)


def _parts(found: re.Match[str]) -> dict[str, int]:
    parts = {part: number(written) for part, written in found.groupdict().items()}
    if (short := parts.get("short_year")) is not None:
        parts.setdefault("year", short + (2000 if short <= _LAST_SHORT_YEAR else 1900))
    if "week_year" in parts and (("week" in parts and "day" not in parts) or "year" not in parts):
        parts["year"] = parts["week_year"]
    return {"month": parts.get("month_name", 0)} | parts


def _day_of(found: re.Match[str]) -> str | None:
    parts = _parts(found)
    return day(parts.get("year", 0), parts["month"], parts.get("day", 0))
