"""How the vault is quoted."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

Authorship = Literal["own", "quoted", "ai"]
DateSource = Literal["heading", "timestamp", "frontmatter", "path", "git", "revision", "correction"]
Precision = Literal["day", "week", "month", "quarter", "year"]
SearchMode = Literal["hybrid", "blend", "keyword", "vector", "trigram", "stemmed", "rrf"]
LONGEST_QUOTE = 400


@dataclass(frozen=True, slots=True)
class Evidence:
    """The one shape in which the vault is quoted. `quote` is exact, and begins on `line`."""

    id: str
    path: str
    line: int
    line_end: int
    date: str | None
    authorship: Authorship
    quote: str
    note_id: str
    date_source: DateSource | None = None
    revision: int | str | None = None  # Our own revision number, or a git commit.
    role: Literal["latest_memory_candidate"] | None = None
    relation: Literal["within_interval", "nearby"] | None = None  # Nearby: less surely on the subject.
    precision: Precision = "day"  # For a longer period, `date` is its first day.
    about: str = field(default="", compare=False)  # The note's title, and the heading above the quote.


class Found(list[Evidence]):
    """Search results, best first. Unless `close`, nothing matches well and these are only the nearest."""

    def __init__(self, results: Iterable[Evidence], close: bool) -> None:
        super().__init__(results)
        self.close = close


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, list item or chat message. `revision` is set when only an earlier revision holds it."""

    id: int
    note_id: str
    path: str
    line: int
    text: str
    digest: str
    date: str | None
    date_source: DateSource | None
    authorship: Authorship
    private: bool = False
    revision: int | str | None = None
    precision: Precision = "day"
    about: str = ""

    def evidence(self, start: int = 0, end: int | None = None) -> Evidence:
        """Quote the passage or a slice of it. Quotes are only ever cut, never typed, so they are exact."""
        quote = self.text[start:end]
        line = self.line + self.text.count("\n", 0, start)
        return Evidence(
            id=f"R{self.id}" if self.revision else f"A{self.id}",
            path=self.path,
            line=line,
            line_end=line + quote.count("\n"),
            date=self.date,
            authorship=self.authorship,
            quote=quote,
            note_id=self.note_id,
            date_source=self.date_source,
            revision=self.revision,
            precision=self.precision,
            about=self.about,
        )

    def find(self, quote: str) -> Evidence | None:
        start = self.text.find(quote)
        return self.evidence(start, start + len(quote)) if start >= 0 else None
