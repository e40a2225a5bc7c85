"""What reading a note yields."""

from dataclasses import dataclass
from typing import NamedTuple

from memory_garden.records import Authorship, DateSource, Precision
from memory_garden.vault.spans import Span


class When(NamedTuple):
    date: str  # The first day. Empty where a date stands that cannot be read: any other would be a wrong one.
    precision: Precision = "day"


class Voice(NamedTuple):
    authorship: Authorship
    reason: str


@dataclass(slots=True)
class Draft:
    """A passage whose voice and date may still be changed by what follows it."""

    text: str
    start: int
    line: int
    headings: tuple[str, ...]  # Outermost first.
    items: tuple[Span, ...]  # The list items that hold it, outermost first.
    part: int  # How many headings and rules stand above it.
    voice: Voice | None
    when: When | None
    date_source: DateSource = "heading"  # Of `when`, which is None where only the note's date holds.


class ParsedPassage(NamedTuple):
    text: str  # An exact substring of the decoded note, beginning on `line`.
    line: int
    date: str | None
    date_source: DateSource | None
    authorship: Authorship
    authorship_reason: str  # A short code, such as "blockquote"; empty for plain own text.
    heading: str  # The nearest heading above, for search.
    precision: Precision = "day"


class ParsedNote(NamedTuple):
    recorded_at: str | None
    date_source: DateSource | None
    precision: Precision
    event_time: str | None
    private: bool
    title: str
    tags: tuple[str, ...]
    aliases: tuple[str, ...]
    links: tuple[str, ...]
    warnings: tuple[str, ...]
    passages: tuple[ParsedPassage, ...]
