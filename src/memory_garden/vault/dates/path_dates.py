"""The day that a note's name or folders give it."""

import re
from functools import cache

from memory_garden.vault.dates.spellings import MONTH_NAME, WEEKDAY, YEAR, DateReader, day, number
from memory_garden.vault.obsidian import DailyNotes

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
    **dict.fromkeys(("gggg", "GGGG"), ("other", r"\d{4}")),
    **dict.fromkeys(("ww", "WW", "HH", "hh", "mm", "ss", "w", "W", "H", "h", "Q", "d", "E", "e"), ("other", r"\d\d?")),
}
_MOMENT_TOKEN = re.compile(rf"\[([^\[\]]*)\]|{'|'.join(_MOMENT_TOKENS)}|.")
_LONGEST_FORMAT = 100
_LAST_SHORT_YEAR = 68  # As in Moment.js, 69 is 1969.

_SPREAD_OVER_FOLDERS = re.compile(
    rf"(?:^|/)(?P<year>{YEAR})年?(?:/(?P=year))?[-/._年]?"
    rf"(?P<month>\d\d?|{MONTH_NAME})月?(?:[-. _]{{1,3}}{MONTH_NAME})?(?:/(?P=month))?(?:[-/._ 月]|(?<=/\d\d)(?=\d\d))"
    rf"(?P<day>\d\d?)(?:日[^/]*|(?:st|nd|rd|th)?(?:[-, _]+{WEEKDAY})?|(?<=\d\d[-.]\d\d) [^/]*)(?:/|$)",
    re.IGNORECASE,
)


def path_date(path: str, daily_notes: tuple[DailyNotes, ...], dates: DateReader) -> str | None:
    stem = path.rpartition(".")[0] or path
    for daily in daily_notes:
        if (found := _daily_pattern(daily).match(stem)) and (date := _day_of(found)):
            return date
    *folders, name = stem.split("/")
    if date := dates.find(name):
        return date
    if found := _SPREAD_OVER_FOLDERS.search(stem):
        return _day_of(found)
    # `Export 2024-01-05/` is named for when it was made, not for when its notes were written.
    return next(filter(None, (dates.find(folder) for folder in reversed(folders) if folder[:1].isdigit())), None)


@cache
def _daily_pattern(daily: DailyNotes) -> re.Pattern[str]:
    """The format as a pattern for whole paths. A part that comes twice is taken from its last place."""
    pieces, named = [], {"other"}
    for token in reversed(list(_MOMENT_TOKEN.finditer(daily.format[:_LONGEST_FORMAT]))):
        if token[0] in _MOMENT_TOKENS:
            part, pattern = _MOMENT_TOKENS[token[0]]
            pieces.append(f"(?>{pattern})" if part in named else f"(?P<{part}>{pattern})")
            named.add(part)
        else:
            pieces.append(re.escape(token[0] if token[1] is None else token[1]))
    folder = re.escape(f"{daily.folder}/") if daily.folder else ""
    return re.compile(rf"{folder}(?:[^/]+/)*?{''.join(reversed(pieces))}(?:[ _-][^/]*)?$", re.IGNORECASE)


def _day_of(found: re.Match[str]) -> str | None:
    parts = {part: number(written) for part, written in found.groupdict().items()}
    if (short := parts.get("short_year")) is not None:
        parts.setdefault("year", short + (2000 if short <= _LAST_SHORT_YEAR else 1900))
    return day(parts.get("year", 0), parts.get("month") or parts.get("month_name", 0), parts.get("day", 0))
