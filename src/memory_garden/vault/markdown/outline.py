"""What the headings above a passage say about it."""

from typing import NamedTuple

from memory_garden.support.periods import last_day
from memory_garden.text.normal import plain
from memory_garden.text.patterns import lazy
from memory_garden.vault.authorship.voices import bare_name, names_ai_answer, names_own_section
from memory_garden.vault.dates.labels import Labels, is_vaguely_later, names_an_update
from memory_garden.vault.dates.note_date import NoteDate
from memory_garden.vault.dates.plans import names_plans
from memory_garden.vault.parsed import Voice, When

_LONGEST_HEADING = 200
_MARKUP = lazy(r"[\[<*_`=~]|\s\s")


class Section(NamedTuple):
    """A section inherits the date and the voice of the one that it lies in."""

    level: int = 0
    headings: tuple[str, ...] = ()
    name: str = ""  # Its own heading, folded and bare.
    when: When | None = None
    is_dated: bool = False  # By its own heading.
    within: When | None = None  # The period that gives a year or a month to the days in it.
    voice: Voice | None = None


class Outline:
    def __init__(self, labels: Labels, note: NoteDate) -> None:
        self._labels, self._note = labels, note
        self.open = [Section(within=note.within)]

    def enter(self, level: int, written: str) -> Section:
        written = written[: 2 * _LONGEST_HEADING]
        is_title = level == 1 and len(self.open) == 1
        while self.open[-1].level >= level:
            self.open.pop()
        outer = self.open[-1]
        heading = (plain(written) if _MARKUP.search(written) else written)[:_LONGEST_HEADING]
        when, period = self._labels.of_heading(written, outer.within)
        if self._note.is_firm and not self._note.within:
            period = None  # "March 2021" in a note that has its day is what the note looks back on.
        if period and period.precision != "year" and not self._note.is_firm:
            when = period
        around = outer.when or (self._note.when if self._note.is_firm else None)
        if when and around and around.date and when.date > last_day(*around) and names_plans(outer.name):
            when = None if outer.when or self._note.is_daily else When("")  # "Training plan" may head a log.
        elif not (when or is_title) and is_vaguely_later(heading):
            when = When("")
        name = bare_name(heading)
        voice = Voice("ai", "ai_heading") if names_ai_answer(name) else None if names_own_section(name) else outer.voice
        headings, within = (*outer.headings, heading), period or outer.within
        self.open.append(Section(level, headings, name, when or outer.when, bool(when), within, voice))
        return self.open[-1]

    def date_update(self, when: When) -> Section | None:
        """Give a section such as "A year later" the date that stands right under its heading. None for any other."""
        section = self.open[-1]
        if not (section.headings and names_an_update(section.headings[-1])):
            return None
        self.open[-1] = section._replace(when=when, is_dated=True)
        return self.open[-1]
