"""The notes as they were read, and what a sync did."""

from __future__ import annotations

from dataclasses import dataclass

from memory_garden.records.evidence import DateSource, Evidence, Precision


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    reason: str


@dataclass(frozen=True)
class SyncReport:
    added: int
    changed: int
    moved: int
    removed: int
    unchanged: int
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True)
class Share:
    """One kind of text: its part of all the text from 0 to 1, how many notes hold some, and those that hold the most."""

    of_text: float
    notes: int
    largest: tuple[str, ...]


@dataclass(frozen=True)
class UnreadFiles:
    format: str
    files: int
    advice: str  # How to get them into Markdown.


@dataclass(frozen=True)
class Survey:
    """How the vault was read. Only `own` text, which is the user's and dated, can be an end of a change."""

    own: Share
    undated: Share
    quoted: Share
    ai: Share
    unread: tuple[UnreadFiles, ...]


@dataclass(frozen=True)
class Verification:
    vault_unchanged: bool
    sync_idempotent: bool
    quotes_exact: bool
    fingerprint: str


@dataclass(frozen=True)
class Status:
    vault: str | None
    notes: int
    passages: int
    snapshots: int
    undated_notes: int
    private_notes: int
    engine: str


@dataclass(frozen=True)
class Note:
    id: str
    path: str
    recorded_at: str | None
    date_source: DateSource | None
    event_time: str | None
    private: bool
    tags: tuple[str, ...]
    aliases: tuple[str, ...]
    links: tuple[str, ...]
    warnings: tuple[str, ...]
    revisions: int
    passages: tuple[Evidence, ...]
    precision: Precision = "day"


@dataclass(frozen=True)
class Revision:
    number: int
    path: str
    seen_at: str
    text: str


@dataclass(frozen=True)
class SavedCorrection:
    """`quote` is the passage that it is about, or empty for the whole note."""

    quote: str
    field: str
    value: str


@dataclass(frozen=True)
class Source:
    """A quoted passage in its note. `private` is of the passage, and `corrections` are all that the note has."""

    passage: Evidence
    authorship_reason: str
    note: Note
    text: str
    revisions: tuple[Revision, ...]
    link: str
    private: bool = False
    corrections: tuple[SavedCorrection, ...] = ()
