"""How the views of a topic relate. The tagger has given each a side already, so judging runs no network."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import combinations

from memory_garden.engines.local import points
from memory_garden.engines.local.calibration import Calibration
from memory_garden.engines.local.points import Point, Surroundings
from memory_garden.engines.protocol import Judgement, Topic, View
from memory_garden.models.local import LocalModels
from memory_garden.records import Relation

Links = Mapping[tuple[int, int], float]

_UNRELATED_BELOW = 0.2
_SETTLED_DAYS = 60
_VIEWS_CALIBRATED_ON = 300
_SURE_VIEW = 0.8
_SAME_CHANGE = 0.5
_MATCH_POWER = 0.25  # Low, because a view that names its subject obliquely matches poorly too.


def judge(models: LocalModels, calibration: Calibration, topics: Sequence[Topic], budget: int) -> list[list[Judgement]]:
    """Past the `budget`, the pairs that least surely share a subject are left out."""
    every = iter(points.of_views(models, [view for topic in topics for view in topic.timeline], with_sides=True))
    timelines = [[next(every) for _ in topic.timeline] for topic in topics]
    links = [topic.links or _links(timeline, calibration) for topic, timeline in zip(topics, timelines, strict=True)]
    wanted = [
        (-sureness, row, pair)
        for row, (topic, each) in enumerate(zip(topics, links, strict=True))
        for pair, sureness in each.items()
        if topic.timeline[pair[1]].may_follow(topic.timeline[pair[0]])
    ]
    judged = [list(_told(*each, calibration)) for each in zip(topics, timelines, links, strict=True)]
    for _, row, pair in sorted(wanted)[:budget]:
        judged[row].append(_pair(topics[row], timelines[row], links[row], pair, calibration))
    return judged


def agreement(models: LocalModels, calibration: Calibration, statement: str, texts: Sequence[str]) -> list[float]:
    claim, *others = points.of_texts(models, [statement, *texts], with_sides=True)
    nothing_else = Surroundings([])
    return [
        calibration.same_subject(nothing_else.signals(claim, other)) ** 0.5 * _agreement(claim, other, calibration)
        for other in others
    ]


def side_signals(one: Point, other: Point) -> dict[str, float]:
    return {"sides": float(one.side @ other.side), "favour": one.favours * other.favours, "timeline": 0.0}


def reversal_signals(timeline: Sequence[Point], links: Links, pair: tuple[int, int]) -> dict[str, float]:
    """Also whether the topic's other views fall on the sides that a change between these two predicts."""
    first, last = pair
    support = 0.0
    for index, point in enumerate(timeline):
        if index < first or index > last:
            weight = min(links[min(index, end), max(index, end)] for end in pair)
            lean = math.tanh(point.side @ timeline[last].side / 4) - math.tanh(point.side @ timeline[first].side / 4)
            support += weight * (lean if index > last else -lean)
    return side_signals(timeline[first], timeline[last]) | {"timeline": math.tanh(support)}


def _links(timeline: Sequence[Point], calibration: Calibration) -> Links:
    nothing_else = Surroundings([])
    return {
        (i, j): calibration.same_subject(nothing_else.signals(timeline[i], timeline[j]))
        for i, j in combinations(range(len(timeline)), 2)
    }


def _told(topic: Topic, timeline: Sequence[Point], links: Links, calibration: Calibration) -> Iterator[Judgement]:
    """People retell a change. The surest telling stands for those that end on its side."""
    views, kept = topic.timeline, list[int]()
    for index in sorted(
        (i for i, view in enumerate(views) if view.mark.declared), key=lambda i: -views[i].mark.declared
    ):
        if not any(
            links[min(index, other), max(index, other)] >= _SAME_CHANGE
            and _agreement(timeline[index], timeline[other], calibration) > 0
            for other in kept
        ):
            kept.append(index)
            parts = {"told": views[index].mark.declared, **_on_the_subject(topic, index, index)}
            yield Judgement(views[index], views[index], "true_change", math.prod(parts.values()), parts)


def _pair(
    topic: Topic, timeline: Sequence[Point], links: Links, pair: tuple[int, int], calibration: Calibration
) -> Judgement:
    earlier, later = (topic.timeline[index] for index in pair)
    if links[pair] < _UNRELATED_BELOW:
        return Judgement(earlier, later, "unrelated", 1 - links[pair], {"same_subject": links[pair]})
    signals = reversal_signals(timeline, links, pair)
    reversal = calibration.reversed(signals)
    parts = {
        "same_subject": links[pair],
        "relation": max(reversal, 1 - reversal),
        "both_are_views": math.prod(min(1.0, view.mark.strength / _SURE_VIEW) for view in (earlier, later)),
        "time_apart": _time_apart(earlier, later),
        **_on_the_subject(topic, *pair),
    }
    if reversal > 0.5 and not earlier.passage.revision:
        parts["not_by_chance"] = _not_by_chance(math.prod(parts.values()), topic.among)
    relation: Relation = "true_change" if reversal > 0.5 else "wording_drift"
    return Judgement(earlier, later, relation, math.prod(parts.values()), signals | parts)


def _agreement(one: Point, other: Point, calibration: Calibration) -> float:
    return 1 - 2 * calibration.reversed(side_signals(one, other))


def _on_the_subject(topic: Topic, earlier: int, later: int) -> dict[str, float]:
    """A real change on a neighbouring subject is no answer to the question that was asked."""
    return {"on_the_subject": (topic.matches[earlier] * topic.matches[later]) ** _MATCH_POWER} if topic.matches else {}


def _not_by_chance(confidence: float, among: int) -> float:
    """Ten times the views give ten times the pairs that only look like a change, so the odds are divided by ten."""
    return 1 / (confidence + (1 - confidence) * max(1.0, among / _VIEWS_CALIBRATED_ON))


def _time_apart(earlier: View, later: View) -> float:
    """Views days apart are more often two sides of one thought than a change. An edit is a change at any speed."""
    if earlier.passage.revision:
        return 1.0
    days = (date.fromisoformat(later.date) - date.fromisoformat(earlier.date)).days
    return min(1.0, 0.5 + 0.5 * days / _SETTLED_DAYS)
