"""Reading by an MCP host, by today's settings and marks. Nothing private is in a task, and each one is logged."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import NamedTuple

from memory_garden.discovery.denials import Denials
from memory_garden.discovery.feedback.pairs import propose
from memory_garden.discovery.opinions import SURE_ENOUGH, Reader, opinion_of
from memory_garden.discovery.pipeline import Pipeline
from memory_garden.discovery.reading.session import Outcome, ReadingSession, halves
from memory_garden.engines.reading import Pair, ReadingTask
from memory_garden.errors import BadInput
from memory_garden.privacy import Gate
from memory_garden.records import Candidate, Evidence
from memory_garden.store import Store

_EXTRACTING_SECONDS = 180  # A larger vault is handed out in stages, so that the host need not wait for all of it.


class Plan(NamedTuple):
    tasks: list[ReadingTask]
    made_from: str  # What `state` was.
    pending: bool  # More views are to come.


class HostReading:
    def __init__(self, store: Store, pipeline: Pipeline, gate: Gate, host: str) -> None:
        self._store, self._pipeline, self._gate, self._reader = store, pipeline, gate, Reader(host, "host")
        self._session = ReadingSession(store, self._reader)

    def state(self) -> str:
        """Changes with the notes, their private marks and the engine."""
        return self._pipeline.key(self._pipeline.readers())

    def plan(self) -> Plan:
        state, readers = self.state(), self._pipeline.readers()
        offline = self._pipeline.offline_analysis(readers, time.monotonic() + _EXTRACTING_SECONDS)
        return Plan(self._session.tasks(readers, self._pipeline.views(), offline.topics), state, offline.pending)

    def finished(self) -> set[str]:
        return {reading.task for reading in self._store.opinions.readings() if reading.role == "host"}

    def hand_out(self, task: ReadingTask) -> None:
        self._gate.release(self._reader.name, "get_reading_task", task.quotes, len(str(task.views)))

    def submit(self, task: ReadingTask, pairs: Sequence[Pair], dry_run: bool = False) -> Outcome:
        return self._session.check(task, pairs) if dry_run else self._session.submit(task, pairs)

    def propose(self, earlier: Evidence, later: Evidence, pair: Pair, dry_run: bool = False) -> Candidate:
        """The quotes are as a tool once returned them. The result holds nothing of the topic that it joins."""
        today = [self._store.quotes.today(end) for end in (earlier, later)]
        if [end.quote for end in today] != [earlier.quote, later.quote] or not all(map(self._gate.shareable(), today)):
            raise BadInput("One of these quotes is no longer available. Search again.")
        if pair.confidence < SURE_ENOUGH:
            raise BadInput(f"Propose only a change with a confidence of at least {SURE_ENOUGH}.")
        ends = halves(today[0], today[1], self._store)
        if Denials(self._store.feedback).within()(*ends):
            raise BadInput("The user has already said that this is not a change. Do not offer it again.")
        made = opinion_of(self._reader, *ends, pair.topic, pair.kind, pair.confidence)
        if not dry_run:
            propose(self._store, self._pipeline, made)
        self._gate.release(self._reader.name, "propose_change", ends, sum(len(end.quote) for end in ends))
        return Candidate(
            *(made.candidate_id, pair.topic, made.kind, "proposed", made.confidence, made.confidence, *ends),
            reader=self._reader.name,
        )
