"""One named subject, followed through the vault. Only the passages that it needs are extracted, and on this machine."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from memory_garden.discovery.findings import JudgedTopic, judged
from memory_garden.engines.protocol import Engine, Snapshot, Topic
from memory_garden.records import Evidence

_ABOUT_THE_SUBJECT = 0.5
_MOST_VIEWS = 12
_STEADY = ("wording_drift", "deepening")


@dataclass(frozen=True)
class Trace:
    topic: JudgedTopic
    held: tuple[Evidence, Evidence] | None  # Two views that say the same, as far apart as were found.
    contextual: tuple[Evidence, Evidence] | None  # Two views that differ only by their situation.


def trace(subject: str, views: Sequence[Snapshot], known: Sequence[JudgedTopic], engine: Engine) -> Trace:
    """`known` are the topics of the last full analysis, which may have been made by a better engine."""
    timeline = _closest(views, engine.match(subject, views)) if views else ()
    judgements = engine.judge([Topic(subject, timeline)])[0] if timeline else []

    own = judged(Topic(subject, timeline), judgements, engine)
    parts = [own, *(topic for topic in known if _is_about(topic, subject, set(own.entries)))]

    def best(*relations: str) -> tuple[Evidence, Evidence] | None:
        pair = max((j for j in judgements if j.relation in relations), key=lambda j: j.confidence, default=None)
        return (pair.earlier.told, pair.later.told) if pair else None

    return Trace(_joined(subject, parts), best(*_STEADY), best("contextual_stance"))


def _closest(views: Sequence[Snapshot], scores: Sequence[float]) -> tuple[Snapshot, ...]:
    """The best matches, oldest first. Where too many tie, they are spread over the years, both ends included."""
    least = max(_ABOUT_THE_SUBJECT, min(sorted(scores)[-_MOST_VIEWS:]))
    close = [view for view, score in zip(views, scores, strict=True) if score >= least]
    step = max(1, (len(close) - 1) / (_MOST_VIEWS - 1))
    return tuple(close[round(index * step)] for index in range(min(len(close), _MOST_VIEWS)))


def _joined(name: str, parts: Sequence[JudgedTopic]) -> JudgedTopic:
    entries = {entry for part in parts for entry in part.entries}
    findings = sorted((finding for part in parts for finding in part.findings), key=lambda finding: finding.confidence)
    return JudgedTopic(
        name,
        tuple(
            sorted(
                entries, key=lambda entry: (entry.date or "", not entry.revision, entry.path, entry.line, entry.quote)
            )
        ),
        tuple(sorted({finding.id: finding for finding in findings}.values(), key=lambda finding: -finding.confidence)),
        tuple(lean for part in parts for lean in part.leans),
    )


def _is_about(topic: JudgedTopic, subject: str, matched: set[Evidence]) -> bool:
    return topic.name.casefold() == subject.casefold() or 2 * len(matched.intersection(topic.entries)) >= len(
        topic.entries
    )
