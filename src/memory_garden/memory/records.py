"""The plain records that `Memory` returns. Field names are also the keys of the JSON output."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from memory_garden.records import Evidence, Skipped

Layer = Literal["evidence", "knowledge", "memory", "rule", "skill"]  # The page's rings, from the outside in.
Status = Literal["active", "pending", "rejected", "forgotten", "withdrawn", "superseded", "quarantined", "archived"]
LinkType = Literal["derived_from", "explains", "constrains", "provenance"]
Relation = Literal[LinkType, "supersedes", "beside"]  # What `link` takes. The last two are kept as properties.
SkillKind = Literal["integration", "generative", "procedural", "knowledge", "publishing"]
Speaker = Literal["user", "assistant"]
Grant = Literal["write", "review"]
Role = Literal["read", "write", "review", "person"]
Decision = Literal["allow", "warn", "block"]

LAYERS: tuple[Layer, ...] = get_args(Layer)
STATUSES: tuple[Status, ...] = get_args(Status)
LINK_TYPES: tuple[LinkType, ...] = get_args(LinkType)
SKILL_KINDS: tuple[SkillKind, ...] = get_args(SkillKind)
LIVE: tuple[Status, ...] = ("active", "pending")
DEFAULT_IMPORTANCE, PROTECTED_FROM = 0.5, 0.7
DEFAULT_BUDGET = 4000


@dataclass(frozen=True, slots=True)
class Actor:
    """Who asks or writes."""

    name: str
    role: Role

    @property
    def is_person(self) -> bool:
        return self.role == "person"


PERSON = Actor("user", "person")
STARTER = "built-in starter"  # The author of the starter cards. No token can have this name.


@dataclass(frozen=True, slots=True)
class Link:
    source: str
    target: str
    type: LinkType


@dataclass(frozen=True, slots=True)
class Card:
    """One Markdown file. `file` is relative to the home; `links` are those that start here."""

    id: str
    layer: Layer
    text: str
    status: Status = "active"
    importance: float = DEFAULT_IMPORTANCE
    protected: bool = field(init=False)
    file: str = ""
    author: str = PERSON.name
    recorded_at: str = ""
    valid_from: str | None = None
    valid_until: str | None = None  # The last day on which it holds.
    applies_when: str | None = None
    conversation: str | None = None
    identity: bool = False
    private: bool = False  # Its own mark. What it quotes or derives from can keep it private too.
    mentions: int = 1  # How often it was written; a duplicate merges into the card that came first.
    reason: str | None = None  # Why it is not active.
    conflicts_with: tuple[str, ...] = ()
    superseded_by: str | None = None
    verdict: str | None = None
    evidence: tuple[Evidence, ...] = ()
    links: tuple[Link, ...] = ()
    said: str | None = None  # The exact words of a conversation from which a model wrote it.
    approved_by: tuple[str, ...] = ()  # Under dual review, the reviewer who waits for a second.
    skill_kind: SkillKind | None = None  # Only where the user chose one; `skills.kind_of` says otherwise.

    def __post_init__(self) -> None:
        object.__setattr__(self, "protected", self.importance >= PROTECTED_FROM)

    def expired(self, today: str) -> bool:
        return bool(self.valid_until and self.valid_until < today)

    def upcoming(self, today: str) -> bool:
        return bool(self.valid_from and self.valid_from > today)


@dataclass(frozen=True)
class Signal:
    """Something to remember, with what its writer says about it. Without a `layer`, the layers are derived."""

    text: str
    layer: Layer | None = None
    importance: float | None = None
    valid_from: str | None = None
    valid_until: str | None = None
    applies_when: str | None = None
    conversation: str | None = None
    identity: bool = False
    private: bool = False
    supersedes: str | None = None  # The card that it replaces. From an agent, that is a proposal.


@dataclass(frozen=True)
class Written:
    """`committed`: the cards are on disk. `refused`: a gate stood in the way, and `reasons` say which.

    `related` are older cards that the new ones may replace.
    """

    committed: bool
    cards: tuple[Card, ...] = ()
    links: tuple[Link, ...] = ()
    reasons: tuple[str, ...] = ()
    refused: bool = False
    related: tuple[Card, ...] = ()
    may_replace: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # For each new card, its `related`.


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: Speaker
    text: str
    at: str


@dataclass(frozen=True)
class Recall:
    """`context` is the cards as text for a model, within the budget. `left_out` fitted the query but not the budget."""

    cards: tuple[Card, ...]
    blindspot: bool
    context: str
    identity: tuple[Card, ...] = ()
    not_yet_valid: tuple[str, ...] = ()
    left_out: int = 0
    newer: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # For a card, those that may replace it.
    turns: tuple[Turn, ...] = ()  # The conversation's last turns, oldest first. They are not cards.


@dataclass(frozen=True)
class Ruling:
    decision: Decision
    rules: tuple[Card, ...] = ()
    facts: tuple[Card, ...] = ()


@dataclass(frozen=True)
class Graph:
    """Every link and conflict joins two of the `cards`."""

    cards: tuple[Card, ...]
    links: tuple[Link, ...]
    conflicts: tuple[tuple[str, str], ...]


def graph_of(cards: Sequence[Card]) -> Graph:
    ids = {card.id for card in cards}
    links = tuple(link for card in cards for link in card.links if link.target in ids)
    conflicts = tuple(
        (card.id, other) for card in cards if card.status == "pending" for other in card.conflicts_with if other in ids
    )
    return Graph(tuple(cards), links, conflicts)


@dataclass(frozen=True)
class Health:
    """`layers` counts the active cards, `statuses` all. `broken` are the files that could not be read as cards."""

    layers: Mapping[Layer, int]
    statuses: Mapping[Status, int]
    broken: tuple[Skipped, ...]


@dataclass(frozen=True)
class Suggestion:
    """One step of governance. It names cards and never quotes them, so an erased card leaves no words here."""

    stage: Literal["conflicts", "evolution", "synthesis"]
    action: Literal["review", "quarantine", "archive", "reweigh", "synthesise"]
    cards: tuple[str, ...]  # The card acted on comes first; for a synthesis, the facts.
    reason: str
    importance: float | None = None
    created: str | None = None  # The card that an applied synthesis made.


@dataclass(frozen=True)
class Batch:
    id: str
    at: str
    actor: str
    applied: bool
    suggestions: tuple[Suggestion, ...]


@dataclass(frozen=True)
class AuditEntry:
    at: str
    actor: str
    action: str
    cards: tuple[str, ...]
    detail: str


@dataclass(frozen=True)
class Token:
    """`secret` is set only when the token is made."""

    name: str
    role: Grant
    created_at: str
    revoked_at: str | None = None
    secret: str | None = None
