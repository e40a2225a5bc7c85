"""The plain records that `Garden` returns. Field names are also the keys of the JSON output."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import PurePath
from typing import Any, Literal

Authorship = Literal["own", "quoted", "ai"]
DateSource = Literal["heading", "timestamp", "frontmatter", "path", "git", "revision", "correction"]
Precision = Literal["day", "week", "month", "quarter", "year"]
SearchMode = Literal["hybrid", "blend", "keyword", "vector", "trigram", "stemmed", "rrf"]
Relation = Literal["wording_drift", "deepening", "true_change", "parallel_stance", "contextual_stance", "unrelated"]
Signal = Literal["explicit_contrast", "snapshot_pair", "revision", "proposed"]
Reaction = Literal["true", "false", "boring"]
VerdictKind = Literal[
    "accurate", "partly_accurate", "not_a_change", "not_my_view", "insufficient_evidence", "undecided"
]
AnswerType = Literal["traced_change", "no_change", "insufficient_evidence", "lookup", "discovery", "conversation"]
RevisitAnswer = Literal["still", "changed", "unsure"]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
Claim = Literal["change", "no_change"]
Purpose = Literal["ask", "extract", "capture", "private"]

CHANGES: tuple[Relation, ...] = ("true_change", "parallel_stance")
LONGEST_QUOTE = 400
LONGEST_REQUEST = 20_000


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
    relation: Literal["within_interval"] | None = None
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
class Provider:
    id: str
    name: str
    base_url: str
    needs_key: bool


@dataclass(frozen=True)
class ModelStatus:
    ready: bool
    download_megabytes: int
    folder: str
    unavailable: str | None = None  # Why the local engine cannot run on this machine.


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


@dataclass(frozen=True)
class Extraction:
    snapshots: int
    extracted: int
    engine: str


@dataclass(frozen=True)
class Candidate:
    """A possible change of view. `score_parts` multiply to `score`; `signals` are what the engine weighed."""

    id: str
    topic: str
    kind: Relation
    signal: Signal
    confidence: float
    score: float
    earlier: Evidence
    later: Evidence
    score_parts: Mapping[str, float] = field(default_factory=dict)
    signals: Mapping[str, float] = field(default_factory=dict)
    reaction: Reaction | None = None
    verdict: VerdictKind | None = None
    reader: str = ""  # Who read it: `rules`, `local`, `user`, `prepared` for the demo, or a model's or a host's name.


@dataclass(frozen=True)
class GivenReaction:
    candidate_id: str
    reaction: Reaction
    topic: str
    earlier: Evidence
    later: Evidence
    created_at: str


@dataclass(frozen=True)
class Revisit:
    """An old view, put to its author in the week that starts on `week`: do you still think so?"""

    id: str
    view: Evidence
    topic: str
    week: str
    answer: RevisitAnswer | None = None
    now: str | None = None
    answered_at: str | None = None


@dataclass(frozen=True)
class Said:
    """What the user said about `view` in the garden. It is no quote from the vault."""

    date: str
    view: Evidence
    answer: RevisitAnswer | None
    now: str | None


@dataclass(frozen=True)
class Discovery:
    """`why_empty` says why there is no candidate, and what to do. `pending`: some notes are not analysed yet."""

    candidates: tuple[Candidate, ...]
    engine: str
    why_empty: str | None = None
    pending: bool = False
    revisits: tuple[Revisit, ...] = ()


@dataclass(frozen=True)
class Timeline:
    """A topic's views, oldest first. `sides[i]` is -1 for the earlier view, 1 for the later, 0 when unknown."""

    topic: str
    entries: tuple[Evidence, ...]
    sides: tuple[int, ...]
    turning_point: int | None = None
    change: Candidate | None = None
    silent_since: str | None = None
    interval_events: tuple[Evidence, ...] = ()
    counter_evidence: tuple[Evidence, ...] = ()
    said: tuple[Said, ...] = ()


@dataclass(frozen=True)
class TopicSummary:
    name: str
    dates: tuple[str, ...]
    turning_date: str | None
    silent_since: str | None
    muted: bool


@dataclass(frozen=True)
class Verdict:
    id: str
    subject_id: str
    topic: str
    kind: VerdictKind
    note: str | None
    earlier: Evidence | None
    later: Evidence | None
    created_at: str
    claim: Claim = "change"  # What was judged: an answer may have said that the view held.
    now: str | None = None  # What the user thinks now, in words typed here. Never a quote from the vault.


@dataclass(frozen=True)
class Week:
    """How the candidates first shown in one week were received."""

    start: str
    shown: int
    true: int


@dataclass(frozen=True)
class TraceStep:
    kind: Literal["tool", "model", "guard", "stop"]
    name: str
    detail: str


@dataclass(frozen=True)
class Answer:
    id: str
    question: str
    answer_type: AnswerType
    reply: str
    engine: str
    stop_reason: str
    conversation: str = ""
    topic: str = ""
    earlier: Evidence | None = None
    later: Evidence | None = None
    interval_events: tuple[Evidence, ...] = ()
    support: tuple[Evidence, ...] = ()
    counter_evidence: tuple[Evidence, ...] = ()
    citations: tuple[Evidence, ...] = ()
    unknowns: tuple[str, ...] = ()
    question_to_user: str | None = None
    offers_verdict: bool = False
    consulted: tuple[str, ...] = ()  # The ids of every note that shaped it, quoted or not.
    trace: tuple[TraceStep, ...] = ()

    def quoted(self) -> tuple[Evidence, ...]:
        ends = tuple(end for end in (self.earlier, self.later) if end)
        return ends + self.interval_events + self.support + self.counter_evidence + self.citations


@dataclass(frozen=True)
class Conversation:
    id: str
    title: str
    updated_at: str
    turns: int


@dataclass(frozen=True)
class Consent:
    host: str
    purpose: Purpose
    granted_at: str


@dataclass(frozen=True)
class Sent:
    """One request to a model, or one result given to a host. `passages` are `path:line`; the text itself is not kept."""

    at: str
    destination: str
    purpose: str
    characters: int
    passages: tuple[str, ...]


@dataclass(frozen=True)
class Transfer:
    """An export or an import: how many records of each kind."""

    path: str
    counts: Mapping[str, int]


@dataclass(frozen=True)
class Purge:
    """What erasing a note takes with it: how many records of each kind."""

    path: str
    counts: Mapping[str, int]
    erased: bool


@dataclass(frozen=True)
class Check:
    name: str
    state: Literal["ok", "warning", "problem"]
    detail: str
    remedy: str | None = None


_ABSENT_WHEN_UNSET = ("revision", "role", "relation")


def to_json(value: Any) -> Any:
    """Records as the plain lists and dicts of the JSON output."""
    if is_dataclass(value):
        plain = {f.name: to_json(getattr(value, f.name)) for f in fields(value)}
        unset = [key for key in _ABSENT_WHEN_UNSET if plain[key] is None] if isinstance(value, Evidence) else []
        return {key: item for key, item in plain.items() if key not in unset}
    if isinstance(value, Mapping):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    return str(value) if isinstance(value, PurePath) else value
