"""Stance snapshots: extracted once for each passage text and extractor version, and saved batch by batch."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memory_garden.engines.protocol import SNAPSHOT_SCHEMA, Engine, Snapshot, Stance
from memory_garden.errors import ModelError, Refused
from memory_garden.records import LONGEST_QUOTE, Passage
from memory_garden.store import Store
from memory_garden.store.derived import Extracted
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter


@dataclass(frozen=True)
class Readers:
    """The engines in use. `offline` reads what `best` may not see or failed to read; often they are the same."""

    best: Engine
    offline: Engine
    best_is_remote: bool = False

    @property
    def extractors(self) -> list[str]:
        return list(dict.fromkeys(map(_extractor, (self.best, self.offline))))

    @property
    def fell_short(self) -> bool:
        """Whether `best` has left any of its work to `offline`. Only an engine that can fail in part says so."""
        return getattr(self.best, "fell_short", False)

    def may_send(self, passage: Passage) -> bool:
        return not (self.best_is_remote and passage.private)

    def say_fallback(self, error: Exception, reporter: Reporter) -> None:
        name = self.offline.name
        reporter.notice(f"{error} " + tr(f"Using the {name} engine instead.", f"改用 {name} 引擎。"))


class CaughtUp(NamedTuple):
    extracted: int
    complete: bool  # `best` has read all that it may.
    failed: bool  # `best` stopped answering.


class Snapshots:
    def __init__(self, store: Store, reporter: Reporter) -> None:
        self._store, self._reporter = store, reporter

    def catch_up(self, readers: Readers, passages: Sequence[Passage]) -> CaughtUp:
        extracted, failed, allowed = 0, False, [passage for passage in passages if readers.may_send(passage)]
        if readers.best is not readers.offline:
            try:
                for count in self._extract(readers.best, self.pending([_extractor(readers.best)], allowed)):
                    extracted += count
            except (ModelError, Refused) as error:
                readers.say_fallback(error, self._reporter)
                failed = True
        extracted += self.catch_up_offline(readers, passages)
        return CaughtUp(extracted, not self.pending([_extractor(readers.best)], allowed), failed)

    def catch_up_offline(self, readers: Readers, passages: Sequence[Passage]) -> int:
        return sum(self._extract(readers.offline, self.pending(readers.extractors, passages)))

    def pending(self, extractors: Sequence[str], passages: Sequence[Passage]) -> list[Passage]:
        done = set().union(*map(self._store.derived.extracted_digests, extractors))
        return list({passage.digest: passage for passage in passages if passage.digest not in done}.values())

    def own_views(self, readers: Readers, passages: Sequence[Passage]) -> list[Snapshot]:
        """What has been extracted from these passages, by the best engine that read each, oldest first."""
        snapshots, remaining = [], passages
        for extractor in readers.extractors:
            found, done = self._store.derived.extractions(extractor), self._store.derived.extracted_digests(extractor)
            for passage in (passage for passage in remaining if passage.digest in found):
                snapshots += [Snapshot(passage, stance) for stance in _unpacked(found[passage.digest]) if stance.own]
            remaining = [passage for passage in remaining if passage.digest not in done]
        return sorted(snapshots, key=lambda snapshot: snapshot.order)

    def _extract(self, engine: Engine, pending: Sequence[Passage]) -> Iterator[int]:
        task = tr("Reading views", "正在提取观点")
        for start in range(0, len(pending), engine.batch_size):
            self._reporter.progress(task, start, len(pending))
            batch = pending[start : start + engine.batch_size]
            results = zip(batch, engine.extract(batch), strict=True)
            rows = [_packed(passage, stances) for passage, stances in results if stances is not None]
            self._store.derived.add_extractions(_extractor(engine), rows)
            yield sum(row.snapshots for row in rows)
        if pending:
            self._reporter.progress(task, len(pending), len(pending))


def _extractor(engine: Engine) -> str:
    return f"{engine.extractor_version} schema {SNAPSHOT_SCHEMA}"


def _quotable(stance: Stance, text: str) -> bool:
    spans = filter(None, (stance.span, stance.former))
    return all(0 <= start < end <= min(len(text), start + LONGEST_QUOTE) for start, end in spans)


def _packed(passage: Passage, stances: Sequence[Stance]) -> Extracted:
    kept = [stance for stance in stances if _quotable(stance, passage.text)]
    rows = [(s.span, s.topic, s.stance, s.strength, s.own, s.declared, s.former, len(s.features)) for s in kept]
    return Extracted(
        passage.digest, len(kept), json.dumps(rows, ensure_ascii=False), b"".join(s.features for s in kept)
    )


def _unpacked(row: Extracted) -> Iterator[Stance]:
    offset = 0
    for span, topic, stance, strength, own, declared, former, size in json.loads(row.stances):
        features, offset = row.features[offset : offset + size], offset + size
        yield Stance(tuple(span), topic, stance, strength, own, declared, former and tuple(former), features)
