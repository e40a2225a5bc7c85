"""Views: marked once for each passage, context and extractor version, and saved batch by batch."""

from __future__ import annotations

import json
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from memory_garden.discovery.sections import likeliest_first
from memory_garden.engines.protocol import MARK_SCHEMA, Engine, Extractor, Mark, Section, View
from memory_garden.errors import ModelError, Refused
from memory_garden.records import LONGEST_QUOTE, Passage
from memory_garden.store import Store
from memory_garden.store.derived import MarkKey, SavedMarks
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import digest

if TYPE_CHECKING:
    from memory_garden.engines.llm import LlmEngine

_SHORT_BATCHES = 8  # To one of the usual size, where someone is waiting.


@dataclass(frozen=True)
class Readers:
    """`best` extracts, and `offline` takes what it may not see or failed to read; often they are the same.

    `offline` always groups and judges. With a chat `model`, that then reads the tasks, and its opinions outrank.
    """

    best: Extractor
    offline: Engine
    model: LlmEngine | None = None
    withholds_private: bool = False

    @property
    def name(self) -> str:
        return (self.model or self.offline).name

    @property
    def finds_views(self) -> bool:
        """Rules miss most views, so a strong reader gets the passages themselves."""
        return self.best.name != "rules"

    @property
    def engines(self) -> list[Extractor]:
        return [self.best] if self.best is self.offline else [self.best, self.offline]

    @property
    def extractors(self) -> list[str]:
        return list(map(_extractor, self.engines))

    def may_send(self, passage: Passage) -> bool:
        return not (self.withholds_private and passage.private)

    def say_fallback(self, error: Exception, reporter: Reporter) -> None:
        name = self.offline.name
        reporter.notice(f"{error} " + tr(f"Using the {name} engine instead.", f"改用 {name} 引擎。"))


class CaughtUp(NamedTuple):
    extracted: int
    complete: bool  # `best` has read all that it may.
    failed: bool  # `best` stopped answering.
    cut_short: bool  # The time ran out.


class ViewCache:
    """`until` is a reading of `time.monotonic`. The batch that is under way then is finished."""

    def __init__(self, store: Store, reporter: Reporter) -> None:
        self._store, self._reporter = store, reporter

    def catch_up(self, readers: Readers, sections: Sequence[Section], until: float = math.inf) -> CaughtUp:
        extracted, failed, allowed = 0, False, [section for section in sections if readers.may_send(section[0])]
        if readers.best is not readers.offline:
            try:
                with suppress(TimeoutError), self._store.turn_to_send(until - time.monotonic()):
                    for count in self._extract(readers.best, [readers.best], allowed, until):
                        extracted += count
            except (ModelError, Refused) as error:
                readers.say_fallback(error, self._reporter)
                failed = True
        if readers.best is readers.offline or time.monotonic() < until:
            extracted += self.catch_up_offline(readers, sections, until)
        complete = not self._unread([readers.best], allowed)
        cut_short = time.monotonic() >= until and bool(
            self._unread(readers.engines, sections) or not (complete or failed)
        )
        return CaughtUp(extracted, complete, failed, cut_short)

    def catch_up_offline(self, readers: Readers, sections: Sequence[Section], until: float = math.inf) -> int:
        return sum(self._extract(readers.offline, readers.engines, sections, until))

    def catch_up_nearest(
        self, readers: Readers, sections: Sequence[Section], passages: Sequence[Passage], seconds: float
    ) -> bool:
        """Read the sections that hold these passages, in their order, for a while. Returns whether all were read."""
        ranks, until = {passage.id: rank for rank, passage in enumerate(passages)}, time.monotonic() + seconds

        def rank(section: Section) -> int:
            return min(ranks.get(passage.id, len(ranks)) for passage in section)

        unread = sorted(self._unread(readers.engines, [s for s in sections if rank(s) < len(ranks)]), key=rank)
        for batch in _batches(unread, readers.offline.batch_size // _SHORT_BATCHES):
            if time.monotonic() >= until:
                return False
            self.catch_up_offline(readers, batch)
        return True

    def own_views(self, readers: Readers, sections: Sequence[Section]) -> list[View]:
        """What has been extracted from these sections, by the best engine that read each passage, oldest first."""
        digests = [passage.digest for section in sections for passage in section]
        saved = [(engine, self._store.derived.marks(_extractor(engine), digests)) for engine in readers.engines]
        views = []
        for section in sections:
            rows = [[known.get(key) for key in _keys(engine, section)] for engine, known in saved]
            for index, by_engine in enumerate(zip(*rows, strict=True)):
                if (row := next(filter(None, by_engine), None)) and row.views:
                    views += [View.in_section(section, index, mark) for mark in _unpacked(row) if mark.own]
        return sorted(views, key=lambda view: view.order)

    def drop_outdated(self, readers: Readers, sections: Sequence[Section]) -> None:
        """Given all sections. Each edit would otherwise leave its section's old marks behind."""
        for engine in (engine for engine in readers.engines if engine.reads_context):
            current = {key for section in sections for key in _keys(engine, section)}
            self._store.derived.drop_marks(
                _extractor(engine), self._store.derived.mark_keys(_extractor(engine)) - current
            )

    def _unread(self, engines: Sequence[Extractor], sections: Sequence[Section]) -> list[Section]:
        """The sections with a passage that none of the engines has read, as the last of them reads sections."""
        done = [(engine, self._store.derived.mark_keys(_extractor(engine))) for engine in engines]
        unread: dict[MarkKey, Section] = {}
        for section in sections:
            read = [[key in keys for key in _keys(engine, section)] for engine, keys in done]
            if left := [p for p, *by in zip(section, *read, strict=True) if not any(by)]:
                for part in [section] if engines[-1].reads_context else [[passage] for passage in left]:
                    unread[_keys(engines[-1], part)[0]] = part
        return list(unread.values())

    def _extract(
        self, engine: Extractor, among: Sequence[Extractor], sections: Sequence[Section], until: float
    ) -> Iterator[int]:
        if not (unread := self._unread(among, sections)):
            return
        task, total = tr("Reading views", "正在提取观点"), sum(map(len, sections))
        done = total - sum(map(len, unread))
        for batch in _batches(likeliest_first(unread) if engine.reads_context else unread, engine.batch_size):
            self._reporter.progress(task, done, total)
            places = [(section, *each) for section in batch for each in enumerate(_keys(engine, section))]
            results = zip(places, engine.extract(batch), strict=True)
            rows = [_packed(*place, marks) for place, marks in results if marks is not None]
            self._store.derived.add_marks(_extractor(engine), rows)
            done += len(places)
            yield sum(row.views for row in rows)
            if done < total and time.monotonic() >= until:
                return
        self._reporter.progress(task, total, total)


def _extractor(engine: Extractor) -> str:
    return f"{engine.extractor_version} schema {MARK_SCHEMA}"


def _keys(engine: Extractor, section: Section) -> list[MarkKey]:
    if not engine.reads_context:
        return [(passage.digest, "") for passage in section]
    whole = digest(" ".join([section[0].about, *(passage.digest for passage in section)]))
    return [(passage.digest, f"{whole} {index}") for index, passage in enumerate(section)]


def _batches(sections: Sequence[Section], passages: int) -> Iterator[list[Section]]:
    batch, size = [], 0
    for section in sections:
        batch.append(section)
        if (size := size + len(section)) >= passages:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _quotable(view: View) -> bool:
    parts = (view.mark.span, view.passage), (view.mark.former, view.other_passage or view.passage)
    return all(0 <= span[0] < span[1] <= min(len(p.text), span[0] + LONGEST_QUOTE) for span, p in parts if span)


def _packed(section: Section, index: int, key: MarkKey, marks: Sequence[Mark]) -> SavedMarks:
    kept = [mark for mark in marks if _quotable(View.in_section(section, index, mark))]
    rows = [
        (m.span, m.topic, m.position, m.strength, m.own, m.declared, m.former, len(m.features), m.former_passage)
        for m in kept
    ]
    return SavedMarks(*key, len(kept), json.dumps(rows, ensure_ascii=False), b"".join(m.features for m in kept))


def _unpacked(row: SavedMarks) -> Iterator[Mark]:
    offset = 0
    for span, topic, position, strength, own, declared, former, size, *rest in json.loads(row.marks):
        features, offset = row.features[offset : offset + size], offset + size
        yield Mark(tuple(span), topic, position, strength, own, declared, former and tuple(former), features, *rest)
