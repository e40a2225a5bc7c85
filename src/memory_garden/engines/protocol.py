"""What an engine does: extract stances, group them into topics, and judge a topic's timeline.

Engines only point at text, by offsets. Caching of stances, quoting, ranking and feedback belong to `discovery`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Protocol

from memory_garden.records import LONGEST_QUOTE, Evidence, Passage, Relation
from memory_garden.text.sentences import Span

SNAPSHOT_SCHEMA = 1


@dataclass(frozen=True, slots=True)
class Stance:
    """One view in one passage. It depends on the passage's text alone, which is its cache key."""

    span: Span  # The exact quote, at most LONGEST_QUOTE characters.
    topic: str  # A first guess at the subject; `group` has the last word.
    stance: str  # The position taken, in a few words.
    strength: float  # From 0 to 1: how surely this is a held view.
    own: bool = True  # False for reported speech, which never reaches `group`.
    declared: float = 0.0  # From 0 to 1: how surely the author tells of their own change here.
    former: Span | None = None  # With `declared`: where the old view is stated; `span` is then the new one.
    features: bytes = b""  # Whatever the engine wants back later, such as a vector.


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A stance with the dated, own passage that holds it."""

    passage: Passage
    stance: Stance

    @property
    def quote(self) -> str:
        return self.passage.text[slice(*self.stance.span)]

    @property
    def former_quote(self) -> str | None:
        return self.passage.text[slice(*self.stance.former)] if self.stance.former else None

    @property
    def told(self) -> Evidence:
        """The view as it is shown beside others. Half of a self-declared change would not make sense alone."""
        spans = self.stance.span, self.stance.former or self.stance.span
        start, end = min(span[0] for span in spans), max(span[1] for span in spans)
        return self.passage.evidence(*((start, end) if end - start <= LONGEST_QUOTE else self.stance.span))

    @property
    def date(self) -> str:
        return self.passage.date or ""

    @property
    def order(self) -> tuple[str, str, int, int]:
        return self.date, self.passage.path, self.passage.line, self.stance.span[0]


@dataclass(frozen=True)
class Topic:
    name: str
    timeline: tuple[Snapshot, ...]  # Oldest first.


@dataclass(frozen=True)
class Judgement:
    """How two views relate. For a self-declared change with no older note, both ends are the same snapshot."""

    earlier: Snapshot
    later: Snapshot
    relation: Relation
    confidence: float
    signals: Mapping[str, float] = field(default_factory=dict)


class Memo(Protocol):
    """Durable memory for an engine's costly steps, so that interrupted work resumes."""

    def get(self, keys: Iterable[str]) -> dict[str, bytes]: ...

    def put(self, entries: Iterable[tuple[str, bytes, Sequence[Passage]]]) -> None:
        """Save (key, value, passages that it derives from); purging any of those passages erases it."""


class Engine(Protocol):
    """Making one is cheap: models load on first use. Any method may raise ModelError."""

    name: str
    extractor_version: str  # A new value re-extracts.
    judge_version: str  # A new value groups and judges again.
    threshold: float  # The least confidence at which a change is worth showing.
    batch_size: int  # Passages per `extract` call; results are saved after each.

    def extract(self, passages: Sequence[Passage]) -> Sequence[Sequence[Stance] | None]:
        """The stances of each passage: often none, and None where the engine failed to read it."""

    def group(self, snapshots: Sequence[Snapshot]) -> Sequence[Topic]:
        """Sort snapshots, given oldest first, into topics. Each goes into at most one."""

    def judge(self, topics: Sequence[Topic]) -> Sequence[Sequence[Judgement]]:
        """For each topic, how its views relate: steady pairs as well as changes."""

    def match(self, subject: str, snapshots: Sequence[Snapshot]) -> Sequence[float]:
        """From 0 to 1, how surely each snapshot is about a subject or question."""

    def agreement(self, statement: str, texts: Sequence[str]) -> Sequence[float]:
        """From -1 (the text opposes the statement) through 0 (unrelated) to 1 (it agrees)."""


def timeline_pairs(timeline: Sequence[Snapshot]) -> list[tuple[Snapshot, Snapshot]]:
    """Neighbours in time, and first with last so that slow drift is not missed."""
    pairs = list(pairwise(timeline))
    if len(timeline) > 2:
        pairs.append((timeline[0], timeline[-1]))
    return [(earlier, later) for earlier, later in pairs if earlier.date < later.date or earlier.passage.revision]
