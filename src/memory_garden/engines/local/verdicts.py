"""From the links within one topic to judgements, each with one confidence."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from memory_garden.engines.local.calibration import Calibration, log_odds
from memory_garden.engines.local.links import Link, held
from memory_garden.engines.local.readings import Reading
from memory_garden.engines.local.views import View
from memory_garden.engines.protocol import Judgement, Snapshot
from memory_garden.records import CHANGES, Relation
from memory_garden.text.likeness import units
from memory_garden.text.normal import is_chinese

_UNRELATED_BELOW = 0.2
_SETTLED_DAYS = 60
_USUAL_WORDS, _USUAL_CHARACTERS = 25, 40
_VIEWS_CALIBRATED_ON = 300
_SUREST_MATCH = 0.8  # Even a sure match is now and then on the subject next door.
_MATCH_POWER = 0.25  # Low, because a view that names its subject obliquely matches poorly too.
_OTHER_RELATIONS: tuple[Relation, ...] = ("wording_drift", "deepening", "parallel_stance", "contextual_stance")


def may_follow(earlier: Snapshot, later: Snapshot) -> bool:
    return earlier.date < later.date or (bool(earlier.passage.revision) and earlier.date == later.date)


def reversal_signals(timeline: Sequence[View], links: Sequence[Link]) -> Iterator[dict[str, float]]:
    """For each link: how opposed its ends read, and whether the other views fall on the sides that a change predicts."""
    agreement = {frozenset((link.earlier, link.later)): link.agreement for link in links}
    for link in links:
        first, last, support = timeline.index(link.earlier), timeline.index(link.later), 0.0
        for index, view in enumerate(timeline):
            with_old, with_new = (agreement.get(frozenset((view, end))) for end in (link.earlier, link.later))
            if with_old is not None and with_new is not None:
                lean = with_new - with_old
                support += -lean if index < first else lean if index > last else abs(lean) / 2
        yield {"opposed": log_odds(link.reading.opposed), "timeline": math.tanh(support)}


def pair_judgements(
    timeline: Sequence[View], links: Sequence[Link], calibration: Calibration, searched: int
) -> Iterator[Judgement]:
    """`searched` is the number of views that these pairs were picked from, with no subject in mind."""
    for link, signals in zip(links, reversal_signals(timeline, links), strict=True):
        earlier, later = link.earlier.snapshot, link.later.snapshot
        if not (earlier and later and may_follow(earlier, later)):
            continue
        chances = _relations(link.reading, calibration.reversed(signals))
        relation = max(chances, key=chances.__getitem__)
        parts = {
            "same_subject": link.same_subject,
            "relation": chances[relation],
            "both_are_views": held(link.earlier) * held(link.later),
            "time_apart": _time_apart(earlier, later),
            "plainly_put": _plainly_put(link.earlier) * _plainly_put(link.later),
        }
        if relation in CHANGES and not earlier.passage.revision:
            parts["not_by_chance"] = _not_by_chance(math.prod(parts.values()), searched)
        shown = {**link.signals, **signals, **parts}
        if link.same_subject < _UNRELATED_BELOW:
            yield Judgement(earlier, later, "unrelated", 1 - link.same_subject, shown)
        else:
            yield Judgement(earlier, later, relation, math.prod(parts.values()), shown)


def on_the_subject(judgement: Judgement, earlier_match: float, later_match: float) -> Judgement:
    """A real change on a neighbouring subject is no answer to the question that was asked."""
    weight = _SUREST_MATCH * (earlier_match * later_match) ** _MATCH_POWER
    signals = {**judgement.signals, "on_the_subject": weight}
    return replace(judgement, confidence=judgement.confidence * weight, signals=signals)


def _relations(reading: Reading, reversal: float) -> dict[Relation, float]:
    """The chances of the five relations, given one subject."""
    rest = max(sum(reading.forward[relation] for relation in _OTHER_RELATIONS), 1e-6)
    others = {relation: (1 - reversal) * reading.forward[relation] / rest for relation in _OTHER_RELATIONS}
    return {"true_change": reversal, **others}


def _plainly_put(view: View) -> float:
    """The judge learned on short statements, and is surer than it should be about long, winding ones."""
    usual = _USUAL_CHARACTERS if is_chinese(view.text) else _USUAL_WORDS
    return math.sqrt(usual / max(usual, len(units(view.text))))


def _not_by_chance(confidence: float, searched: int) -> float:
    """Ten times the views give ten times the pairs that only look like a change, so the odds are divided by ten."""
    return 1 / (confidence + (1 - confidence) * max(1.0, searched / _VIEWS_CALIBRATED_ON))


def _time_apart(earlier: Snapshot, later: Snapshot) -> float:
    """Views days apart are more often two sides of one thought than a change. An edit is a change at any speed."""
    if earlier.passage.revision:
        return 1.0
    days = (date.fromisoformat(later.date) - date.fromisoformat(earlier.date)).days
    return min(1.0, 0.5 + 0.5 * days / _SETTLED_DAYS)
