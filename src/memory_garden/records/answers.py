"""Questions, and their answers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from memory_garden.records.evidence import Evidence

AnswerType = Literal["traced_change", "no_change", "insufficient_evidence", "lookup", "discovery", "conversation"]
LONGEST_REQUEST = 20_000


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
