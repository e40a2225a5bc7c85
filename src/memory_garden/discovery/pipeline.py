"""Runs the stages in order, and keeps the last analysis so that a repeat loads no model."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from memory_garden.discovery.analysis import analyse, rewrites
from memory_garden.discovery.changes import JudgedTopic, dumps, loads, restricted, visible_part
from memory_garden.discovery.opinions import OpinionTable, Reader
from memory_garden.discovery.ranking import Ranking
from memory_garden.discovery.sections import sections_of
from memory_garden.discovery.subject.gathering import known_quotes, records_of
from memory_garden.discovery.subject.trace import Trace
from memory_garden.discovery.topics import edited
from memory_garden.discovery.views import Readers, ViewCache
from memory_garden.engines.protocol import Section, View
from memory_garden.errors import ModelError, Refused
from memory_garden.records import Evidence, Extraction, Passage
from memory_garden.search.ranking import Search
from memory_garden.store import GENERATION, Store
from memory_garden.store.passages import Scope
from memory_garden.support.reporting import Reporter
from memory_garden.text.asking import keywords
from memory_garden.text.normal import digest
from memory_garden.text.terms import content_words

if TYPE_CHECKING:
    from memory_garden.engines.llm import LlmEngine
    from memory_garden.engines.reading import ReadingTask

_PASSAGES_SEARCHED, _PASSAGES_READ, _READING_SECONDS = 200, 80, 4.0  # For one subject.
_WORDS_SOUGHT = 20
_FELL_BACK, _UNFINISHED = " fell back", " unfinished"
_READ_BY_MODEL = "read by the model"  # A fact: the key of the analysis whose tasks the chat model last went through.
_FIRST_STAGE_SECONDS, _LONGEST_STAGE_SECONDS = 15.0, 120.0


class Analysis(NamedTuple):
    topics: list[JudgedTopic]
    engine: str  # The name of the one that judged them.
    pending: bool = False


class Pipeline:
    def __init__(self, store: Store, search: Search, readers: Callable[[], Readers], reporter: Reporter) -> None:
        self._store, self._search, self.readers, self._reporter = store, search, readers, reporter
        self._views = ViewCache(store, reporter)
        self._analysing = threading.Lock()

    def extract(self, rebuild: bool = False) -> Extraction:
        readers = self.readers()
        if rebuild:
            self._store.derived.drop_all_marks(readers.extractors)
            self._store.set_fact(_READ_BY_MODEL, "")
        caught_up = self._views.catch_up(readers, self._sections())
        if readers.model and readers.best is readers.offline:
            self.topics()  # The chat model picks out no views here, so its share of the reading is the tasks.
        elif readers.model:
            readers.model.say_what_was_spent()
        engine = readers.best if caught_up.complete else readers.offline
        return Extraction(self._store.derived.count_views(readers.extractors), caught_up.extracted, engine.name)

    def views(self) -> list[View]:
        """All that have been extracted so far, oldest first."""
        return self._views.own_views(self.readers(), self._sections())

    def topics(self, until: float = math.inf) -> Analysis:
        """Every topic, after catching up on pending work. Reading stops at `until`, a reading of `time.monotonic`."""
        readers = self.readers()
        analysis = self.offline_analysis(readers, until)
        if readers.model:
            if analysis.engine == readers.name and not analysis.pending:
                analysis = self._read_by_model(readers, readers.model, analysis, until)
            readers.model.say_what_was_spent()
        return analysis._replace(topics=self._as_shown(analysis.topics))

    def offline_analysis(self, readers: Readers, until: float) -> Analysis:
        """Before any stronger reader's opinions, and the user's edits."""
        with self._analysing:
            key, saved = self.key(readers), self._store.derived.analysis()
            if saved and saved[0] == key:
                return Analysis(loads(saved[1]), readers.name)
            return self._analyse_in_stages(readers, key, until)

    def ready_topics(self) -> tuple[list[JudgedTopic], bool]:
        """The last analysis, less what has left the vault since, and whether work is pending. It never waits."""
        key, saved = self._store.derived.analysis() or ("", "[]")
        readers = self.readers()
        topics, pending = loads(saved), key.removesuffix(_FELL_BACK) != self.key(readers)
        if pending:
            topics = self._still_true(topics)
        elif readers.model:
            pending = (self._store.fact(_READ_BY_MODEL) or "").removesuffix(_FELL_BACK) != self._model_key(readers)
        return self._as_shown(topics), pending

    def trace(self, subject: str, may_see: Callable[[Evidence], bool] | None = None) -> Trace:
        readers, scope = self.readers(), Scope(own_only=True, shareable_only=may_see is not None)
        found = [p for p in self._search.find(keywords(subject), _PASSAGES_SEARCHED, scope, "blend") if p.date]
        known = self.ready_topics()[0]
        known = visible_part(known, may_see) if may_see else known
        notes = {each.note_id for each in found} | {quote.note_id for quote in known_quotes(subject, known)}
        near = self._store.passages.that_can_hold_views_near(notes, content_words(keywords(subject))[:_WORDS_SOUGHT])
        sections = [section for section in sections_of(near) if not (may_see and section[0].private)]
        read_all = self._views.catch_up_nearest(readers, sections, found[:_PASSAGES_READ], _READING_SECONDS)
        views, engine = self._views.own_views(readers, sections), readers.offline
        records = records_of(subject, views, sections, found, known, engine)
        opinions = OpinionTable(self._store)
        return Trace(subject, records(None, None), records, known, engine, opinions.without_overruled, not read_all)

    def _as_shown(self, topics: Sequence[JudgedTopic]) -> list[JudgedTopic]:
        return edited(OpinionTable(self._store).over(topics), self._store.feedback.today().topic_edits())

    def _sections(self) -> list[Section]:
        return sections_of(self._store.passages.that_can_hold_views())

    def key(self, readers: Readers) -> str:
        """Of all that the offline analysis is made from."""
        merges = [edit.id for edit in self._store.feedback.topic_edits() if edit.action == "merge"]
        judge = readers.offline.judge_version, readers.offline.threshold
        return digest(
            repr((self._store.fact(GENERATION), readers.extractors, judge, readers.withholds_private, merges))
        )

    def _read_by_model(self, readers: Readers, model: LlmEngine, offline: Analysis, until: float) -> Analysis:
        from memory_garden.discovery.reading.session import ReadingSession

        session, done = ReadingSession(self._store, Reader(model.model, "endpoint")), self._model_key(readers)
        if self._store.fact(_READ_BY_MODEL) == done:
            return offline

        def plan(tokens: int) -> Sequence[ReadingTask]:
            return session.tasks(readers, self.views(), offline.topics, tokens)

        try:
            with self._store.turn_to_send(until - time.monotonic()):
                for task, pairs in model.read(plan, until):
                    session.submit(task, pairs)
        except TimeoutError:
            return offline._replace(pending=True)
        except (ModelError, Refused) as error:
            readers.say_fallback(error, self._reporter)
            self._store.set_fact(_READ_BY_MODEL, done + _FELL_BACK)
            return offline._replace(engine=readers.offline.name)
        self._store.set_fact(_READ_BY_MODEL, done + _FELL_BACK * model.fell_short)
        return offline

    def _model_key(self, readers: Readers) -> str:
        return f"{self.key(readers)} {readers.model.model}" if readers.model else ""

    def _analyse_in_stages(self, readers: Readers, key: str, until: float) -> Analysis:
        """A long first reading pauses now and then, so that the changes told so far can be seen."""
        sections, replacements = self._sections(), self._store.passages.replacements()
        old, successors = [[was] for was, _ in replacements], list({now.id: [now] for _, now in replacements}.values())
        everything, stage = [*sections, *old, *successors], _FIRST_STAGE_SECONDS
        while (caught_up := self._views.catch_up(readers, everything, _end_of(stage, until))).cut_short:
            so_far = self._unfinished(readers, key, sections)
            if time.monotonic() >= until:
                return so_far
            self._reporter.found_so_far(Ranking(self._store.feedback).open_candidates(self.ready_topics()[0]))
            # Where the best engine fails, trying it again at each stage would only repeat the failure.
            stage = math.inf if caught_up.failed else min(2 * stage, _LONGEST_STAGE_SECONDS)
        self._views.drop_outdated(readers, everything)
        rewritten = rewrites(replacements, *(self._views.own_views(readers, each) for each in (old, successors)))
        edits = self._store.feedback.today().topic_edits()
        try:
            topics = analyse(readers.offline, self._views.own_views(readers, sections), rewritten, edits, until)
        except TimeoutError:
            return self._unfinished(readers, key, sections)
        # Work that fell back is marked, so that the next run tries the better engine again.
        self._store.derived.save_analysis(key if caught_up.complete else key + _FELL_BACK, dumps(topics))
        if not caught_up.complete:
            self._store.set_fact(_READ_BY_MODEL, self._model_key(readers) + _FELL_BACK)
        return Analysis(topics, readers.offline.name if caught_up.failed else readers.name)

    def _unfinished(self, readers: Readers, key: str, sections: Sequence[Section]) -> Analysis:
        topics = self._told_so_far(readers, sections)
        self._store.derived.save_analysis(key + _UNFINISHED, dumps(topics))
        return Analysis(topics, readers.name, pending=True)

    def _told_so_far(self, readers: Readers, sections: Sequence[Section]) -> list[JudgedTopic]:
        """Beside what the last whole analysis found, which a large import must not take away while it is read."""
        key, saved = self._store.derived.analysis() or ("", "[]")
        known = self._still_true(loads(saved))
        if key.endswith(_UNFINISHED):
            known = [topic for topic in known if len(topic.entries) > 1]
        seen = {entry.quote for topic in known for entry in topic.entries}
        views = self._views.own_views(readers, sections)
        sure = readers.offline.threshold
        told = [view for view in views if view.mark.declared >= sure and view.evidence.quote not in seen]
        return known + analyse(readers.offline, told, [], [])

    def _still_true(self, topics: Sequence[JudgedTopic]) -> list[JudgedTopic]:
        wanted = {int(quote.id[1:]) for topic in topics for quote in topic.quotes if not quote.revision}
        passages = self._store.passages.get(wanted)
        return restricted(
            topics, lambda quote: None if quote.revision else _requoted(quote, passages.get(int(quote.id[1:])))
        )


def _end_of(stage: float, until: float) -> float:
    """A pause takes time, so none is made shortly before the end."""
    now = time.monotonic()
    return now + stage if now + 2 * stage < until else until


def _requoted(quote: Evidence, passage: Passage | None) -> Evidence | None:
    """The same quote with today's path and line, if it is still the author's own on the same date."""
    return passage.find(quote.quote) if passage and (passage.authorship, passage.date) == ("own", quote.date) else None
