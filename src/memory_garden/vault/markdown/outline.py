"""What the headings above a passage say about it."""

import re
from typing import NamedTuple

from memory_garden.text.normal import plain
from memory_garden.vault.authorship.voices import Voice, bare_name, names_ai, names_ai_answer, names_asker
from memory_garden.vault.dates.spellings import DateReader

_LONGEST_HEADING = 200
_MARKUP = re.compile(r"[\[<*_`=~]|\s\s")


class Section(NamedTuple):
    """A section inherits the date and the voice of the one that it lies in."""

    level: int = 0
    heading: str = ""
    date: str | None = None  # Empty under a date heading that cannot be read.
    voice: Voice | None = None


class Outline:
    def __init__(self, dates: DateReader, owner_names: tuple[str, ...]) -> None:
        self._dates = dates
        self._owner_names = owner_names
        self._open = [Section()]
        self._is_transcript = False

    def enter(self, level: int, written: str) -> Section:
        written = written[: 2 * _LONGEST_HEADING]
        while self._open[-1].level >= level:
            self._open.pop()
        outer = self._open[-1]
        heading = (plain(written) if _MARKUP.search(written) else written)[:_LONGEST_HEADING]
        date = self._dates.of_heading(written)
        section = Section(level, heading, outer.date if date is None else date, self._voice(heading, outer))
        self._open.append(section)
        return section

    def _voice(self, heading: str, outer: Section) -> Voice | None:
        name = bare_name(heading)
        if names_asker(name, self._owner_names):
            self._is_transcript = self._is_transcript or not name.startswith(("my ", "我的"))
            return None
        is_label = self._is_transcript or heading.endswith((":", "："))
        is_ai = names_ai(name) if is_label else names_ai_answer(name)
        return Voice("ai", "ai_heading") if is_ai else outer.voice
