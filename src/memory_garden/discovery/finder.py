"""Runs the stages in order, and keeps the last analysis so that a repeat loads no model."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence

from memory_garden.discovery import findings
from memory_garden.discovery.analysis import Rewrite, analyse, rewrites
from memory_garden.discovery.findings import JudgedTopic, restricted, visible_part
from memory_garden.discovery.snapshots import Readers, Snapshots
from memory_garden.discovery.topics import edited
from memory_garden.discovery.trace import Trace, trace
from memory_garden.engines.protocol import Snapshot
from memory_garden.errors import ModelError, Refused
from memory_garden.records import Evidence, Extraction, Passage
from memory_garden.search.ranking import Search
from memory_garden.store import GENERATION, Store
from memory_garden.store.passages import Scope
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import digest

_PASSAGES_PER_SUBJECT = 80
_FELL_BACK = " fell back"


class Finder:
    def __init__(self, store: Store, search: Search, readers: Callable[[], Readers], reporter: Reporter) -> None:
        self._store, self._search, self.readers, self._reporter = store, search, readers, reporter
        self._snapshots = Snapshots(store, reporter)
        self._analysing = threading.Lock()

    def extract(self, rebuild: bool = False) -> Extraction:
        readers = self.readers()
        if rebuild:
            self._store.derived.drop_extractions(readers.extractors)
        extracted, complete, _ = self._snapshots.catch_up(readers, self._store.passages.that_can_hold_views())
        engine = readers.best if complete else readers.offline
        return Extraction(self._store.derived.count_snapshots(readers.extractors), extracted, engine.name)

    def topics(self) -> tuple[list[JudgedTopic], str]:
        """Every topic, after catching up on all pending work, and the name of the engine that judged them."""
        with self._analysing:
            readers = self.readers()
            key, saved = self._key(readers), self._store.derived.analysis()
            if saved and saved[0] == key:
                topics, engine = findings.loads(saved[1]), readers.best.name
            else:
                topics, engine, complete = self._analyse(readers)
                # Work that fell back is marked, so that the next run tries the better engine again.
                self._store.derived.save_analysis(key if complete else key + _FELL_BACK, findings.dumps(topics))
        return edited(topics, self._store.feedback.topic_edits()), engine

    def ready_topics(self) -> tuple[list[JudgedTopic], bool]:
        """The last analysis, less what has left the vault since, and whether work is pending. It never waits."""
        key, saved = self._store.derived.analysis() or ("", "[]")
        topics, pending = findings.loads(saved), key.removesuffix(_FELL_BACK) != self._key(self.readers())
        if pending:
            topics = self._still_true(topics)
        return edited(topics, self._store.feedback.topic_edits()), pending

    def trace(self, subject: str, may_see: Callable[[Evidence], bool] | None = None) -> Trace:
        readers, scope = self.readers(), Scope(own_only=True, shareable_only=may_see is not None)
        near = self._search.find(subject, _PASSAGES_PER_SUBJECT, scope, "blend")
        self._snapshots.catch_up_offline(readers, [passage for passage in near if passage.date])
        passages = [p for p in self._store.passages.that_can_hold_views() if not (may_see and p.private)]
        known = self.ready_topics()[0]
        visible = visible_part(known, may_see) if may_see else known
        return trace(subject, self._snapshots.own_views(readers, passages), visible, readers.offline)

    def _key(self, readers: Readers) -> str:
        merges = [edit.id for edit in self._store.feedback.topic_edits() if edit.action == "merge"]
        engines = [(engine.judge_version, engine.threshold) for engine in (readers.best, readers.offline)]
        return digest(repr((self._store.fact(GENERATION), readers.extractors, engines, readers.best_is_remote, merges)))

    def _analyse(self, readers: Readers) -> tuple[list[JudgedTopic], str, bool]:
        passages, replacements = self._store.passages.that_can_hold_views(), self._store.passages.replacements()
        old, successors = [was for was, _ in replacements], list({now.id: now for _, now in replacements}.values())
        _, complete, failed = self._snapshots.catch_up(readers, passages + old + successors)
        views = self._snapshots.own_views(readers, passages)
        rewritten = rewrites(replacements, *(self._snapshots.own_views(readers, each) for each in (old, successors)))
        edits = self._store.feedback.topic_edits()

        def part(wanted: bool) -> tuple[list[Snapshot], list[Rewrite]]:
            pairs = [pair for pair in rewritten if readers.may_send(pair[1].passage) == wanted]
            return [view for view in views if readers.may_send(view.passage) == wanted], pairs

        if not failed:
            try:
                topics = analyse(readers.best, *part(True), edits) + analyse(readers.offline, *part(False), edits)
                return topics, readers.best.name, complete and not readers.fell_short
            except (ModelError, Refused) as error:
                if readers.best is readers.offline:
                    raise
                readers.say_fallback(error, self._reporter)
        return analyse(readers.offline, views, rewritten, edits), readers.offline.name, False

    def _still_true(self, topics: Sequence[JudgedTopic]) -> list[JudgedTopic]:
        wanted = {int(quote.id[1:]) for topic in topics for quote in topic.quotes if not quote.revision}
        passages = self._store.passages.get(wanted)
        return restricted(
            topics, lambda quote: None if quote.revision else _requoted(quote, passages.get(int(quote.id[1:])))
        )


def _requoted(quote: Evidence, passage: Passage | None) -> Evidence | None:
    """The same quote with today's path and line, if it is still the author's own on the same date."""
    return passage.find(quote.quote) if passage and (passage.authorship, passage.date) == ("own", quote.date) else None
