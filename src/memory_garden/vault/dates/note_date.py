"""The date of a whole note, from its properties and its path."""

from typing import NamedTuple

from memory_garden.records import DateSource
from memory_garden.support.periods import last_day
from memory_garden.vault.conventions import Conventions
from memory_garden.vault.dates.path_dates import is_named_for_its_day, path_day, path_period
from memory_garden.vault.dates.periods import named_period, period_between
from memory_garden.vault.dates.spellings import DateReader, ordinary
from memory_garden.vault.frontmatter import Frontmatter
from memory_garden.vault.parsed import When

# Without their separators, and the best first.
_CHOSEN_KEYS = ("date", "日期", "journaldate", "entrydate", "diarydate", "datewritten", "datejournal", "datum", "fecha")
_STAMPED_KEYS = (
    *("created", "datecreated", "creationdate", "创建时间", "createdat", "createdon", "createddate", "createdtime"),
    *(
        "创建日期",
        "createtime",
        "createdate",
        "creationtime",
        "timecreated",
        "建立時間",
        "建立日期",
        "創建時間",
        "作成日",
    ),
)
# These often hold something else, which is then no cause for a warning.
_LOOSE_KEYS = ("day", "written", "datetime", "timestamp", "epoch", "ctime", "time", "时间", "pubdate")
# In a note on a book or an article, these are its dates and not the note's.
_PUBLISHED_KEYS = ("publishdate", "published", "publishedat", "datepublished", "publisheddate", "发布时间")
_OF_A_WORK = {"author", "authors", "作者", "publisher", "isbn", "isbn10", "isbn13", "source", "url"}
_PERIOD_KEYS = ("date", "日期", "week", "month", "quarter", "period")


class NoteDate(NamedTuple):
    when: When | None = None
    source: DateSource | None = None
    is_firm: bool = False  # The writer chose it. `created` is often the day of an import.
    within: When | None = None  # The period that gives a year or a month to the days in the text.
    is_daily: bool = False  # It is named for its day or its period, and for nothing else.


def _names_a_period(value: str) -> bool:
    return bool(len(value) < len("2021-03-04") and (period := named_period(value)) and period.precision != "year")


def note_date(path: str, frontmatter: Frontmatter, conventions: Conventions, dates: DateReader) -> NoteDate:
    properties = {
        key.replace(" ", "").replace(".", ""): (key, values[0])
        for key, values in frontmatter.properties.items()
        if values
    }
    possible: tuple[str, ...] = ()  # After an ambiguous date, a lesser source counts only if it agrees.

    def first_day(keys: tuple[str, ...], quietly: bool = False) -> str | None:
        nonlocal possible
        for key in filter(properties.__contains__, keys):
            days = dates.of_property(*properties[key], quietly or _names_a_period(properties[key][1]))
            if len(days) == 1 and days[0] in (possible or days):
                return days[0]
            possible = possible or days
        return None

    path = conventions.prefix + path
    period, is_named_for_it = path_period(path, conventions.periodic_notes, dates)
    if span := period_between(first_day(("journalstartdate",)), first_day(("journalenddate",))):
        return NoteDate(span, "frontmatter", True, span)
    chosen = first_day(_CHOSEN_KEYS)
    # Templates for weeks and months fill `date` with the first day.
    if period and is_named_for_it and chosen in (None, period.date):
        return NoteDate(period, "path", True, period)
    if chosen:
        return NoteDate(When(chosen), "frontmatter", True)

    named = path_day(path, conventions.periodic_notes, period, dates)
    loose = (*_LOOSE_KEYS, *(key for key in properties if key.startswith("creat")))
    stamped = first_day(_STAMPED_KEYS) or first_day(
        loose if _OF_A_WORK & properties.keys() else loose + _PUBLISHED_KEYS, quietly=True
    )
    if named and (
        (not stamped and named in (possible or (named,)))
        or (stamped and (named < stamped or is_named_for_its_day(path, dates)))
    ):
        return NoteDate(When(named), "path", True)
    title = ordinary(next(iter(frontmatter.values("title")), ""))
    if not (stamped or possible) and dates.match(title, 0) and (titled := dates.find(title)):
        return NoteDate(When(titled), "frontmatter", True)
    for value in (*frontmatter.values(*_PERIOD_KEYS), title):
        # A note that was made within the period only links to it.
        span = named_period(ordinary(value))
        if span and span.precision != "year" and not (stamped and span.date <= stamped <= last_day(*span)):
            return NoteDate(span, "frontmatter", True, span)
    within = named_period(title) or period
    return NoteDate(When(stamped), "frontmatter", False, within) if stamped else NoteDate(within=within)
