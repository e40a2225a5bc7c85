"""What reading a note yields."""

from typing import NamedTuple

from memory_garden.records import Authorship, DateSource


class ParsedPassage(NamedTuple):
    text: str  # An exact substring of the decoded note, beginning on `line`.
    line: int
    date: str | None
    date_source: DateSource | None
    authorship: Authorship
    authorship_reason: str  # A short code, such as "blockquote"; empty for plain own text.
    heading: str  # The nearest heading above, for search.


class ParsedNote(NamedTuple):
    recorded_at: str | None
    date_source: DateSource | None
    event_time: str | None
    private: bool
    title: str
    tags: tuple[str, ...]
    aliases: tuple[str, ...]
    links: tuple[str, ...]
    warnings: tuple[str, ...]
    passages: tuple[ParsedPassage, ...]
