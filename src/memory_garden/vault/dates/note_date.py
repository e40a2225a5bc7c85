"""The date of a whole note, from its properties and its path."""

from typing import NamedTuple

from memory_garden.records import DateSource
from memory_garden.vault.conventions import Conventions
from memory_garden.vault.dates.path_dates import is_named_for_its_day, path_day, path_period
from memory_garden.vault.dates.periods import named_period
from memory_garden.vault.dates.spellings import DateReader, ordinary
from memory_garden.vault.frontmatter import Frontmatter
from memory_garden.vault.parsed import When

# Without their separators, and the best first.
_CHOSEN_KEYS = ("date", "日期", "journaldate", "entrydate", "diarydate", "datewritten")
_STAMPED_KEYS = (
    *("created", "datecreated", "creationdate", "创建时间", "createdat", "createdon", "createddate", "createdtime"),
    *("创建日期", "createtime", "createdate", "creationtime", "timecreated"),
)
# These often hold something else, which is then no cause for a warning.
_LOOSE_KEYS = ("day", "written", "datetime", "timestamp", "epoch", "ctime", "time", "时间", "pubdate", "publishdate")


class NoteDate(NamedTuple):
    when: When | None = None
    source: DateSource | None = None
    is_firm: bool = False  # The writer chose it. `created` is often the day of an import.
    within: When | None = None  # The period that gives a year or a month to the days in the text.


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
            days = dates.of_property(*properties[key], quietly)
            if len(days) == 1 and days[0] in (possible or days):
                return days[0]
            possible = possible or days
        return None

    path = conventions.prefix + path
    chosen = first_day(_CHOSEN_KEYS)
    period, is_named_for_it = path_period(path, conventions.periodic_notes, dates)
    # Templates for weeks and months fill `date` with the first day.
    if period and is_named_for_it and chosen in (None, period.date):
        return NoteDate(period, "path", True, period)
    if chosen:
        return NoteDate(When(chosen), "frontmatter", True)

    named = path_day(path, conventions.periodic_notes, period, dates)
    stamped = first_day(_STAMPED_KEYS) or first_day(_LOOSE_KEYS, quietly=True)
    if named and (
        (not stamped and named in (possible or (named,)))
        or (stamped and (named < stamped or is_named_for_its_day(path, dates)))
    ):
        return NoteDate(When(named), "path", True)
    title = ordinary(next(iter(frontmatter.values("title")), ""))
    if not (stamped or possible) and dates.match(title, 0) and (titled := dates.find(title)):
        return NoteDate(When(titled), "frontmatter", True)
    within = named_period(title) or period
    return NoteDate(When(stamped), "frontmatter", False, within) if stamped else NoteDate(within=within)
