"""What an engine does: mark the views in passages, group them into topics, and judge a topic's timeline.

Engines only point at text, by offsets. Caching of views, quoting, ranking and feedback belong to `discovery`. No call
depends on an earlier one: what `judge` needs from `group` or `match` travels in the `Topic`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Protocol

from memory_garden.records import LONGEST_QUOTE, Evidence, Passage, Relation
from memory_garden.support.periods import is_before, may_be_reworded_as
from memory_garden.text.sentences import Span

MARK_SCHEMA = 1

Section = Sequence[Passage]  # Passages that follow one another in a note, under one heading and date.


@dataclass(frozen=True, slots=True)
class Mark:
    """Where a view stands in a passage, and what the engine made of it."""

    span: Span  # The exact quote, at most LONGEST_QUOTE characters.
    topic: str  # A first guess at the subject, if the engine has one; `group` has the last word.
    position: str  # The side taken, in a few words, if the engine can say.
    strength: float  # From 0 to 1: how surely this is a held view.
    own: bool = True  # False for reported speech, which never reaches `group`.
    declared: float = 0.0  # From 0 to 1: how surely the author tells of their own change here.
    former: Span | None = None  # With `declared`: where the old view is stated; `span` is then the new one.
    features: bytes = b""  # Whatever the engine wants back later, such as a vector.
    former_passage: int = 0  # How many passages after this one, within the section, `former` lies. Negative is before.


@dataclass(frozen=True, slots=True)
class View:
    """A mark with the dated, own passage that holds it."""

    passage: Passage
    mark: Mark
    other_passage: Passage | None = None  # The one that holds the old view of a told change, if it is another.

    @classmethod
    def in_section(cls, section: Section, index: int, mark: Mark) -> View:
        return cls(section[index], mark, section[index + mark.former_passage] if mark.former_passage else None)

    @property
    def quote(self) -> str:
        return self.passage.text[slice(*self.mark.span)]

    @property
    def former(self) -> Evidence | None:
        return self.mark.former and (self.other_passage or self.passage).evidence(*self.mark.former)

    @property
    def former_quote(self) -> str | None:
        return self.mark.former and (self.other_passage or self.passage).text[slice(*self.mark.former)]

    @property
    def evidence(self) -> Evidence:
        """The view as it is shown beside others: with the old half of a told change, where one quote can hold both."""
        spans = self.mark.span, (not self.other_passage and self.mark.former) or self.mark.span
        start, end = min(span[0] for span in spans), max(span[1] for span in spans)
        return self.passage.evidence(*((start, end) if end - start <= LONGEST_QUOTE else self.mark.span))

    @property
    def date(self) -> str:
        return self.passage.date or ""

    def may_follow(self, earlier: View) -> bool:
        """Whether it was certainly written afterwards. An edit on the same day was."""
        return is_before(earlier.passage, self.passage) or (
            bool(earlier.passage.revision) and may_be_reworded_as(earlier.passage, self.passage)
        )

    @property
    def order(self) -> tuple[str, str, int, int]:
        return self.date, self.passage.path, self.passage.line, self.mark.span[0]


Matches = Mapping[View, float]  # The chance that each is about a subject. A view with no strength is a bare sentence.


@dataclass(frozen=True)
class Topic:
    name: str
    timeline: tuple[View, ...]  # Oldest first.
    # By places in the timeline, earlier first: how surely two views share a subject, where `group` has measured it.
    links: Mapping[tuple[int, int], float] = field(default_factory=dict)
    among: int = 0  # How many views it was picked from with no subject in mind. The more, the more pairs fit by chance.
    matches: Sequence[float] = ()  # For a subject that was asked about, what `match` gave each view.


@dataclass(frozen=True)
class Judgement:
    """How two views relate. For a told change with no older note, both ends are the same view."""

    earlier: View
    later: View
    relation: Relation
    confidence: float
    signals: Mapping[str, float] = field(default_factory=dict)


class Memo(Protocol):
    """Durable memory for an engine's costly steps, so that interrupted work resumes."""

    def get(self, keys: Iterable[str]) -> dict[str, bytes]: ...

    def put(self, entries: Iterable[tuple[str, bytes, Sequence[Passage]]]) -> None:
        """Save (key, value, passages that it derives from); purging any of those passages erases it."""


class Extractor(Protocol):
    """Making one is cheap: models load on first use. Any method may raise ModelError."""

    name: str
    extractor_version: str  # A new value re-extracts.
    batch_size: int  # About how many passages an `extract` call gets; results are saved after each.
    reads_context: bool  # If not, each section is one passage, and an edit leaves its neighbours' marks standing.

    def extract(self, sections: Sequence[Section]) -> Sequence[Sequence[Mark] | None]:
        """The marks of each passage of each section in turn: often none, and None where the engine failed to read it."""


class Engine(Extractor, Protocol):
    """One that works offline. A chat model only extracts, and answers the tasks of `reading`."""

    judge_version: str  # A new value groups and judges again.
    threshold: float  # The least confidence at which a change is worth showing.
    beyond_chance: float  # A confidence that a pair hardly reaches by accident, however many views its subject has.

    def related(self, views: Sequence[View]) -> Sequence[Sequence[int]]:
        """For each view, the rows of its nearest in subject from other notes, nearest first. Shared words aside."""

    def group(self, views: Sequence[View], until: float = math.inf) -> Sequence[Topic]:
        """Sort views, given oldest first, into topics. Each goes into at most one.

        Past `until`, a reading of `time.monotonic`, it may raise TimeoutError. The next call then has less to do.
        """

    def judge(self, topics: Sequence[Topic]) -> Sequence[Sequence[Judgement]]:
        """For each topic, how its views relate: steady pairs as well as changes."""

    def match(self, subject: str, views: Sequence[View]) -> Sequence[float]:
        """From 0 to 1, how surely each view is about a subject or question."""

    def reconsider(self, subject: str, matches: Matches, sections: Sequence[Section], places: int) -> Matches:
        """A dearer look at the first few `places` among the `matches`, and at what stands around them in `sections`.

        It gives every sentence that it read, with a change `declared` only where that is on this very subject.
        """

    def agreement(self, statement: str, texts: Sequence[str]) -> Sequence[float]:
        """From -1 (the text opposes the statement) through 0 (unrelated) to 1 (it agrees)."""


def timeline_pairs(timeline: Sequence[View]) -> list[tuple[View, View]]:
    """Neighbours in time, and first with last so that slow drift is not missed."""
    pairs = list(pairwise(timeline))
    if len(timeline) > 2:
        pairs.append((timeline[0], timeline[-1]))
    return [(earlier, later) for earlier, later in pairs if later.may_follow(earlier)]
