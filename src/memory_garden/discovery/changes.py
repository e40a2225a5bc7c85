"""What the engines concluded, in quotes alone, so that it can be saved and shown again without loading a model."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from memory_garden.discovery.sides import Lean, leans
from memory_garden.engines.protocol import Engine, Judgement, Topic
from memory_garden.records import CHANGES, Evidence, Relation, Signal, to_json
from memory_garden.text.normal import digest


@dataclass(frozen=True)
class Change:
    kind: Relation
    signal: Signal
    confidence: float
    earlier: Evidence
    later: Evidence
    signals: Mapping[str, float]
    reader: str = ""
    rank: int = 0  # The higher, the stronger its reader. The offline engines have 0.
    task: str = ""  # The reading task in which it was proposed.

    @property
    def id(self) -> str:
        return change_id(self.earlier, self.later)


def change_id(earlier: Evidence, later: Evidence) -> str:
    return "C" + digest("\n".join((earlier.note_id, earlier.quote, later.note_id, later.quote)))[:8]


@dataclass(frozen=True)
class JudgedTopic:
    """A topic's views, oldest first, and the changes among them: the strongest reader's most confident first."""

    name: str
    entries: tuple[Evidence, ...]
    changes: tuple[Change, ...]
    leans: tuple[Lean, ...] = ()
    muted: bool = False
    named_after: tuple[Evidence, ...] = ()  # The quotes that the user had in view when naming it.

    @property
    def quotes(self) -> list[Evidence]:
        return [*self.entries, *(end for change in self.changes for end in (change.earlier, change.later))]


def judged(topic: Topic, judgements: Sequence[Judgement], engine: Engine) -> JudgedTopic:
    found = tuple(replace(change, reader=engine.name) for change in changes_among(judgements, engine.threshold))
    known = leans(topic, judgements, engine) if found else ()
    return JudgedTopic(topic.name, tuple(view.evidence for view in topic.timeline), found, known)


def joined(name: str, parts: Sequence[JudgedTopic]) -> JudgedTopic:
    entries = {entry for part in parts for entry in part.entries}
    by_id: dict[str, Change] = {}
    for change in sorted((c for part in parts for c in part.changes), key=lambda c: (-c.rank, -c.confidence)):
        by_id.setdefault(change.id, change)
    return JudgedTopic(
        name,
        tuple(sorted(entries, key=lambda e: (e.date or "", not e.revision, e.path, e.line, e.quote))),
        tuple(by_id.values()),
        tuple(lean for part in parts for lean in part.leans),
    )


def changes_among(judgements: Iterable[Judgement], threshold: float) -> tuple[Change, ...]:
    found = [_change(j) for j in judgements if j.relation in CHANGES and j.confidence >= threshold and _in_order(j)]
    return tuple(sorted(found, key=lambda change: -change.confidence))


def _in_order(judgement: Judgement) -> bool:
    earlier, later = judgement.earlier, judgement.later
    if earlier == later:
        return bool(later.mark.declared)
    return later.may_follow(earlier)


def _change(judgement: Judgement) -> Change:
    earlier, later = judgement.earlier, judgement.later
    signal: Signal = (
        "revision" if earlier.passage.revision else "explicit_contrast" if later.mark.declared else "snapshot_pair"
    )
    old, new = earlier.evidence, later.evidence
    if earlier == later and later.former:
        old, new = later.former, later.passage.evidence(*later.mark.span)
    signals = {name: round(float(value), 4) for name, value in judgement.signals.items()}
    return Change(judgement.relation, signal, round(float(judgement.confidence), 4), old, new, signals)


def visible_part(topics: Sequence[JudgedTopic], may_see: Callable[[Evidence], bool]) -> list[JudgedTopic]:
    """Topics without their private quotes. A name that a private quote may have shaped is replaced too."""
    visible = []
    for topic in topics:
        for part in restricted([topic], lambda quote: quote if may_see(quote) else None):
            whole = len(part.quotes) == len(topic.quotes) and all(map(may_see, topic.named_after))
            visible.append(part if whole else replace(part, name=part.entries[0].quote[:30]))
    return visible


def restricted(topics: Sequence[JudgedTopic], keep: Callable[[Evidence], Evidence | None]) -> list[JudgedTopic]:
    kept = []
    for topic in topics:
        ends = ((change, keep(change.earlier), keep(change.later)) for change in topic.changes)
        found = tuple(replace(f, earlier=earlier, later=later) for f, earlier, later in ends if earlier and later)
        if entries := tuple(filter(None, map(keep, topic.entries))):
            kept.append(replace(topic, entries=entries, changes=found))
    return kept


def dumps(topics: Sequence[JudgedTopic]) -> str:
    return json.dumps(to_json(topics), ensure_ascii=False)


def loads(saved: str) -> list[JudgedTopic]:
    return [
        JudgedTopic(
            topic["name"],
            tuple(Evidence(**entry) for entry in topic["entries"]),
            tuple(Change(**f | {end: Evidence(**f[end]) for end in ("earlier", "later")}) for f in topic["changes"]),
            tuple(map(tuple, topic.get("leans", ()))),
        )
        for topic in json.loads(saved)
    ]
