"""Possible changes of view, and what the user said of them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from memory_garden.records.evidence import Evidence

Relation = Literal["wording_drift", "deepening", "true_change", "parallel_stance", "contextual_stance", "unrelated"]
Signal = Literal["explicit_contrast", "snapshot_pair", "revision", "proposed"]
Reaction = Literal["true", "false", "boring"]
VerdictKind = Literal[
    "accurate", "partly_accurate", "not_a_change", "not_my_view", "insufficient_evidence", "undecided"
]
RevisitAnswer = Literal["still", "changed", "unsure"]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
Claim = Literal["change", "no_change"]
CHANGES: tuple[Relation, ...] = ("true_change", "parallel_stance")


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
