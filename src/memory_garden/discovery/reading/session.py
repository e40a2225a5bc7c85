"""One strong reader at work: what it has left to read, and what becomes of its answers."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from memory_garden.discovery.changes import JudgedTopic
from memory_garden.discovery.opinions import OpinionTable, Reader, opinion_of
from memory_garden.discovery.reading.choice import worth_reading
from memory_garden.discovery.reading.links import as_views, units_of
from memory_garden.discovery.reading.tasks import tasks_for
from memory_garden.discovery.views import Readers
from memory_garden.engines.protocol import View
from memory_garden.engines.reading import TASK_TOKENS, Excerpt, Pair, ReadingTask
from memory_garden.engines.rules.marks import find_marks
from memory_garden.errors import BadInput
from memory_garden.records import Evidence
from memory_garden.store import Store
from memory_garden.store.opinions import Opinion, Place, Reading
from memory_garden.support import clock


class Outcome(NamedTuple):
    accepted: list[Opinion]
    rejected: list[tuple[Pair, str]]  # With the reason.


class ReadingSession:
    def __init__(self, store: Store, reader: Reader) -> None:
        self._store, self._reader = store, reader

    def tasks(
        self, readers: Readers, views: Sequence[View], offline: Sequence[JudgedTopic], tokens: int = TASK_TOKENS
    ) -> list[ReadingTask]:
        """`offline` is the offline engine's analysis, whose changes are put before the reader too."""
        private_too = self._reader.role == "endpoint" and not readers.withholds_private
        text = [passage for passage in self._store.passages.that_can_hold_views() if private_too or not passage.private]
        if readers.finds_views:
            views = worth_reading([view for view in views if private_too or not view.passage.private], text)
        else:
            views = [view for passage in text for view in as_views(passage)]
        unchecked = [ends for ends in self._unchecked(offline) if private_too or not any(e[0].private for e in ends)]
        # A host outranks every endpoint, so what one has read is done for all.
        done = (r for r in self._store.opinions.readings() if r.role == "host" or (r.reader, r.role) == self._reader)
        units = units_of(views, readers.offline.related(views), unchecked)
        return tasks_for(units, (place for reading in done for place in reading.places), tokens)

    def submit(self, task: ReadingTask, pairs: Sequence[Pair]) -> Outcome:
        """Keep the pairs that hold, and the task as read. The same answer again changes nothing."""
        with self._store.db.transaction():
            outcome = self.check(task, pairs)
            for opinion in outcome.accepted:
                self._store.opinions.add(opinion)
            standing = self._standing(task.excerpts.values())
            places = [Place(p.note_id, p.digest, a, b, id_ in task.own) for id_, (p, a, b) in standing.items()]
            self._store.opinions.add_reading(Reading(task.id, *self._reader, places, clock.now()))
        return outcome

    def check(self, task: ReadingTask, pairs: Sequence[Pair]) -> Outcome:
        outcome, standing = Outcome([], []), self._standing(task.excerpts.values())
        for pair in pairs:
            try:
                ends = self._ends(task, _view(standing, pair.earlier), _view(standing, pair.later))
                outcome.accepted.append(
                    opinion_of(self._reader, *ends, pair.topic, pair.kind, pair.confidence, task.id)
                )
            except BadInput as error:
                outcome.rejected.append((pair, str(error)))
        return outcome

    def _ends(self, task: ReadingTask, earlier: Excerpt, later: Excerpt) -> tuple[Evidence, Evidence]:
        if earlier == later and len(known := self._standing(task.halves_of(later) or ())) == 2:
            earlier, later = known.values()
        return halves(earlier.evidence, later.evidence, self._store)

    def _standing(self, excerpts: Collection[Excerpt]) -> dict[str, Excerpt]:
        """By id. A note may have been edited or purged since the task went out."""
        now = self._store.passages.get(excerpt.passage.id for excerpt in excerpts)
        return {
            excerpt.id: excerpt._replace(passage=passage)
            for excerpt in excerpts
            if (passage := now.get(excerpt.passage.id)) and passage.digest == excerpt.passage.digest
        }

    def _unchecked(self, offline: Sequence[JudgedTopic]) -> Iterator[tuple[Excerpt, Excerpt]]:
        table = OpinionTable(self._store)
        for change in (change for topic in offline for change in table.without_overruled(topic).changes):
            earlier, later = self._excerpt(change.earlier), self._excerpt(change.later)
            if earlier and later:
                yield earlier, later

    def _excerpt(self, quote: Evidence) -> Excerpt | None:
        passage = None if quote.revision else self._store.passages.find(quote.id)
        start = passage.text.find(quote.quote) if passage else -1
        return Excerpt(passage, start, start + len(quote.quote)) if passage and start >= 0 else None


def halves(earlier: Evidence, later: Evidence, store: Store) -> tuple[Evidence, Evidence]:
    """A change told in one quote is cut into its old and new part, where its wording shows them plainly."""
    if earlier == later and (passage := store.passages.find(later.id)):
        start = passage.text.find(later.quote)
        told = [(mark.former, mark.span) for mark in find_marks(later.quote) if mark.former]
        if len(told) == 1 and start >= 0:
            earlier, later = (passage.evidence(start + first, start + last) for first, last in told[0])
    return earlier, later


def _view(excerpts: dict[str, Excerpt], id_: str) -> Excerpt:
    if not (excerpt := excerpts.get(id_.strip().upper())):
        raise BadInput(f"{id_[:40]!r} is not the id of a view in this task, or its note has changed since.")
    return excerpt
