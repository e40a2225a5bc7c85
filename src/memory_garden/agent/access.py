"""The garden as one caller may see it. From outside the machine, private notes and all they shaped do not exist."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from memory_garden.discovery.anchors import same_words
from memory_garden.discovery.changes import JudgedTopic, visible_part
from memory_garden.discovery.pipeline import Pipeline
from memory_garden.discovery.ranking import Ranking
from memory_garden.discovery.subject.context import Context
from memory_garden.discovery.subject.trace import Trace
from memory_garden.privacy import Gate
from memory_garden.records import Evidence, Revisit, Verdict
from memory_garden.search.ranking import Search
from memory_garden.store import Store
from memory_garden.text.terms import terms


@dataclass
class Access:
    store: Store
    search: Search
    pipeline: Pipeline
    gate: Gate
    outside: bool = False
    use_verdicts: bool = True

    def __post_init__(self) -> None:
        self.surfaced: dict[str, list[Evidence]] = {}  # The quotes returned so far, by id.
        self.consulted: set[str] = set()  # The ids of the notes that shaped any result.
        self.traces: dict[tuple[str, str | None, str | None], Trace] = {}
        self._context: Context | None = None

    def context(self) -> Context:
        self._context = self._context or Context(self.store, self.search, self.pipeline.readers().offline, self.outside)
        return self._context

    def refresh(self) -> None:
        """Drop what was worked out from the vault, which may have been edited since."""
        self.traces.clear()
        self._context = None

    def ranking(self) -> Ranking:
        return Ranking(self.store.feedback if self.use_verdicts else None)

    def trace(self, subject: str, since: str | None = None, until: str | None = None) -> Trace:
        if (key := (subject, since, until)) not in self.traces:
            if since or until:
                self.traces[key] = self.trace(subject).within(since, until)
            else:
                self.traces[key] = self.pipeline.trace(subject, self._may_see())
            self.consulted |= {quote.note_id for quote in self.traces[key].quotes}
        return self.traces[key]

    def topics(self) -> tuple[list[JudgedTopic], bool]:
        topics, pending = self.pipeline.ready_topics()
        topics = [topic for topic in topics if topic.changes]
        if may_see := self._may_see():
            topics = visible_part(topics, may_see)
        self.consulted |= {quote.note_id for topic in topics for quote in topic.quotes}
        return topics, pending

    def verdicts_on(self, subject: str) -> list[Verdict]:
        found = []
        for verdict in reversed(self.store.feedback.verdicts() if self.use_verdicts else []):
            stored = [end for end in (verdict.earlier, verdict.later) if end]
            if self._bears_on(subject, stored, verdict.topic, f"{verdict.note or ''}\n{verdict.now or ''}"):
                earlier, later = (self._as_it_stands(end) if end else None for end in (verdict.earlier, verdict.later))
                found.append(replace(verdict, earlier=earlier, later=later))
        return found

    def revisits_on(self, subject: str) -> list[tuple[Revisit, Evidence | None]]:
        """The answered ones, newest first, each with its view if the note still holds it."""
        answered = [each for each in self.store.revisits.all() if each.answer and self.use_verdicts]
        return [
            (each, self._as_it_stands(each.view))
            for each in sorted(answered, key=lambda each: each.answered_at or "", reverse=True)
            if self._bears_on(subject, [each.view], each.topic, each.now or "")
        ]

    def _bears_on(self, subject: str, stored: Sequence[Evidence], topic: str, words: str) -> bool:
        """Whether what the user said of these quotes is on the subject, and this caller may see it."""
        may_see, wanted = self._may_see(), terms(subject)
        ends = [end for end in map(self._as_it_stands, stored) if end]
        if may_see and not (len(ends) == len(stored) and all(map(may_see, ends))):
            return False
        if may_see and self.gate.holds_private_words(f"{topic}\n{words}"):
            return False
        named = wanted & terms(" ".join([topic, *(end.quote for end in stored)]))
        return 2 * len(named) >= max(len(wanted), 1) or any(
            same_words(end, quote) for end in ends for quote in self.trace(subject).quotes
        )

    def _as_it_stands(self, quote: Evidence) -> Evidence | None:
        """A stored quote with today's id, path and line, or None if its note no longer holds it."""
        passages = self.store.passages
        holders = [was for was, _ in passages.replacements()] if quote.revision else passages.of_note(quote.note_id)
        return next(
            filter(None, (passage.find(quote.quote) for passage in holders if passage.note_id == quote.note_id)), None
        )

    def _may_see(self) -> Callable[[Evidence], bool] | None:
        return self.gate.shareable() if self.outside else None
