"""One named subject, followed through the vault. Only the passages that it needs are extracted, and on this machine."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from memory_garden.discovery.findings import JudgedTopic, judged
from memory_garden.engines.protocol import Engine, Topic, View
from memory_garden.records import Evidence

_SURE_MATCH, _FAIR_MATCH, _RUNNER_UP = 0.6, 0.5, 0.25
_NEAR_THE_BEST = 0.7
_LENIENCY = 0.8  # With the subject named, far fewer pairs are tried, so fewer are high by chance.
_OUTWEIGHED = 0.7  # A change must reach this share of the confidence that the view held.
_MOST_VIEWS = 12
_STEADY = ("wording_drift", "deepening")


@dataclass(frozen=True)
class Trace:
    topic: JudgedTopic
    held: tuple[Evidence, Evidence] | None  # Two views that say the same, as far apart as were found.
    contextual: tuple[Evidence, Evidence] | None  # Two views that differ only by their situation.


def trace(subject: str, views: Sequence[View], known: Sequence[JudgedTopic], engine: Engine) -> Trace:
    """`known` are the topics of the last full analysis, which may have been made by a better engine."""
    matches = dict(zip(views, engine.match(subject, views), strict=True)) if views else {}
    timeline = _closest(list(matches), list(matches.values())) if views else ()
    asked = Topic(subject, timeline, matches=[matches[view] for view in timeline])
    judgements = engine.judge([asked])[0] if timeline else []

    held = max((j.confidence for j in judgements if j.relation in (*_STEADY, "contextual_stance")), default=0.0)
    threshold = max(_LENIENCY * engine.threshold, _OUTWEIGHED * held)
    own = judged(asked, judgements, engine, threshold)
    parts = [own, *(topic for topic in known if _is_about(topic, subject, set(own.entries)))]

    def best(*relations: str) -> tuple[Evidence, Evidence] | None:
        pair = max((j for j in judgements if j.relation in relations), key=lambda j: j.confidence, default=None)
        return (pair.earlier.evidence, pair.later.evidence) if pair else None

    return Trace(_joined(subject, parts), best(*_STEADY), best("contextual_stance"))


def _closest(views: Sequence[View], scores: Sequence[float]) -> tuple[View, ...]:
    """The best matches, oldest first. Where too many tie, they are spread over the years, both ends included."""
    best = sorted(scores, reverse=True)[:_MOST_VIEWS]
    if best[0] < _SURE_MATCH:
        return ()
    least = max(_FAIR_MATCH, _NEAR_THE_BEST * best[0], best[-1])
    # One sure view shows that the subject was written about, so the runner-up is worth the judge's look.
    least = min([least, *(score for score in best[1:2] if score >= _RUNNER_UP)])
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
