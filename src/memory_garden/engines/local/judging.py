"""How the views of a topic relate: the changes that the author tells of, and the pairs that the judge reads."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import combinations

from memory_garden.engines.local import points
from memory_garden.engines.local.calibration import Calibration, log_odds
from memory_garden.engines.local.linking import Pair, by_chance, held, same_subject, worth_reading
from memory_garden.engines.local.points import Point, Surroundings
from memory_garden.engines.local.readings import Reading, Readings
from memory_garden.engines.protocol import Judgement, Topic, View
from memory_garden.records import CHANGES, Relation

_PAIRS_A_VIEW, _PAIRS_A_QUESTION, _PAIRS_A_TOLD_CHANGE = 3, 8, 2
_WORTH_PLACING = 0.3  # A told change this sure is compared with its nearest views, for its timeline.
_UNRELATED_BELOW = 0.15
_SAME_CHANGE = 0.5
_SETTLED_DAYS = 60
_MATCH_POWER = 0.25  # Low, because a view that names its subject obliquely matches poorly too.
_NOT_REVERSED: tuple[Relation, ...] = ("wording_drift", "deepening", "parallel_stance", "contextual_stance")


@dataclass
class Timeline:
    """A topic's views as points, how surely each two share a subject, and the pairs that the judge has read."""

    topic: Topic
    points: Sequence[Point]
    links: dict[Pair, float]
    readings: dict[Pair, Reading] = field(default_factory=dict)

    def agreement(self, one: int, other: int) -> float | None:
        pair = min(one, other), max(one, other)
        return self.links[pair] * (1 - 2 * self.readings[pair].opposed) if pair in self.readings else None

    def reversal_signals(self, pair: Pair) -> dict[str, float]:
        """Also whether the other views fall on the sides that a change between these two predicts."""
        (first, last), support = pair, 0.0
        for index in range(len(self.points)):
            with_old, with_new = self.agreement(index, first), self.agreement(index, last)
            if with_old is not None and with_new is not None:
                lean = with_new - with_old
                support += -lean if index < first else lean if index > last else abs(lean) / 2
        return {
            "opposed": log_odds(self.readings[pair].opposed),
            "favour": self.points[first].favours * self.points[last].favours,
            "timeline": math.tanh(support),
        }


def judge(readings: Readings, calibration: Calibration, topics: Sequence[Topic], budget: int) -> list[list[Judgement]]:
    timelines = read(readings, calibration, topics, budget)
    return [_judgements(timeline, calibration) for timeline in timelines]


def read(readings: Readings, calibration: Calibration, topics: Sequence[Topic], budget: int) -> list[Timeline]:
    """Past the `budget`, the pairs that least surely share a subject are left out."""
    every = iter(points.of_views(readings.models, [view for topic in topics for view in topic.timeline]))
    alone, timelines = Surroundings([]), []
    for topic in topics:
        line = [next(every) for _ in topic.timeline]
        pairs = combinations(range(len(line)), 2)
        links = dict(topic.links) or {(i, j): calibration.promising(alone.signals(line[i], line[j])) for i, j in pairs}
        timelines.append(Timeline(topic, line, links))
    wanted = [(timeline, pair) for timeline in timelines for pair in _wanted(timeline)]
    wanted = sorted(wanted, key=lambda each: -each[0].links[each[1]])[:budget]
    ends = [(timeline.points[i], timeline.points[j]) for timeline, (i, j) in wanted]
    for (timeline, pair), (one, other), reading in zip(wanted, ends, readings.of(ends), strict=True):
        timeline.readings[pair] = reading
        if not timeline.topic.links:
            link = same_subject(calibration, alone, one, other, reading)
            # Two views that both answer one question share a subject, however unlike their words.
            both = math.prod(timeline.topic.matches[end] for end in pair) if timeline.topic.matches else 0
            timeline.links[pair] = 1 - (1 - link) * (1 - both)
    return timelines


def agreement(readings: Readings, calibration: Calibration, statement: str, texts: Sequence[str]) -> list[float]:
    """The texts were picked for their subject, so a doubt about that counts for less than between any two views."""
    claim, *others = points.of_texts(readings.models, [statement, *texts])
    return [
        math.sqrt(same_subject(calibration, Surroundings([]), claim, other, reading)) * (1 - 2 * reading.opposed)
        for other, reading in zip(others, readings.of([(claim, other) for other in others]), strict=True)
    ]


def _wanted(timeline: Timeline) -> list[Pair]:
    topic, views = timeline.topic, timeline.topic.timeline

    def worth(pair: Pair) -> float:
        return timeline.links[pair] * held(views[pair[0]]) * held(views[pair[1]]) * _on_the_subject(topic, pair)

    def worth_asking(pair: Pair) -> float:
        return worth(pair) + math.prod(topic.matches[end] * held(views[end]) for end in pair)

    ranked = sorted(
        (pair for pair in timeline.links if views[pair[1]].may_follow(views[pair[0]])),
        key=worth_asking if topic.matches else worth,
        reverse=True,
    )
    if topic.matches:
        return ranked[:_PAIRS_A_QUESTION]
    chosen = [pair for pair in ranked if not topic.among or worth_reading(worth(pair), topic.among)][
        : _PAIRS_A_VIEW * len(views)
    ]
    for index in (index for index, view in enumerate(views) if view.mark.declared >= _WORTH_PLACING):
        chosen += [pair for pair in ranked if index in pair and timeline.links[pair] >= _SAME_CHANGE][
            :_PAIRS_A_TOLD_CHANGE
        ]
    return list(dict.fromkeys(chosen))


def _judgements(timeline: Timeline, calibration: Calibration) -> list[Judgement]:
    found = [*_told(timeline), *(_pair(timeline, pair, calibration) for pair in timeline.readings)]
    # Saying that nothing is known of the rest keeps a timeline from having the judge read them all.
    known = {view for judgement in found for view in (judgement.earlier, judgement.later)}
    return found + [Judgement(view, view, "unrelated", 0.0) for view in timeline.topic.timeline if view not in known]


def _told(timeline: Timeline) -> Iterator[Judgement]:
    """People retell a change. The surest telling stands for the others, unless they end on the opposite side."""
    views, kept = timeline.topic.timeline, list[int]()

    def retells(one: int, other: int) -> bool:
        return (
            timeline.links[min(one, other), max(one, other)] >= _SAME_CHANGE
            and (timeline.agreement(one, other) or 0) >= 0
        )

    for index in sorted(
        (i for i, view in enumerate(views) if view.mark.declared), key=lambda i: -views[i].mark.declared
    ):
        if not any(retells(index, other) for other in kept):
            kept.append(index)
            parts = {"told": views[index].mark.declared, **_asked(timeline.topic, (index, index))}
            yield Judgement(views[index], views[index], "true_change", math.prod(parts.values()), parts)


def _pair(timeline: Timeline, pair: Pair, calibration: Calibration) -> Judgement:
    topic, link = timeline.topic, timeline.links[pair]
    earlier, later = topic.timeline[pair[0]], topic.timeline[pair[1]]
    if link < _UNRELATED_BELOW:
        return Judgement(earlier, later, "unrelated", 1 - link, {"same_subject": link})
    signals = timeline.reversal_signals(pair)
    chances = _relations(timeline.readings[pair], calibration.reversed(signals))
    relation = max(chances, key=chances.__getitem__)
    parts = {
        "same_subject": link,
        "relation": chances[relation],
        "both_are_views": held(earlier) * held(later),
        "time_apart": _time_apart(earlier, later),
        **_asked(topic, pair),
    }
    if relation in CHANGES and not earlier.passage.revision:
        # Twice the views give four times the pairs that only look like a change, so the odds are divided by four.
        confidence = math.prod(parts.values())
        parts["not_by_chance"] = 1 / (confidence + (1 - confidence) * by_chance(topic.among))
    return Judgement(earlier, later, relation, math.prod(parts.values()), signals | parts)


def _relations(reading: Reading, reversal: float) -> Mapping[Relation, float]:
    """The chances of the five relations, given one subject."""
    rest = max(sum(reading.forward[relation] for relation in _NOT_REVERSED), 1e-6)
    return {"true_change": reversal, **{r: (1 - reversal) * reading.forward[r] / rest for r in _NOT_REVERSED}}


def _asked(topic: Topic, pair: Pair) -> dict[str, float]:
    return {"on_the_subject": _on_the_subject(topic, pair)} if topic.matches else {}


def _on_the_subject(topic: Topic, pair: Pair) -> float:
    """A real change on a neighbouring subject is no answer to the question that was asked."""
    return math.pow(topic.matches[pair[0]] * topic.matches[pair[1]], _MATCH_POWER) if topic.matches else 1.0


def _time_apart(earlier: View, later: View) -> float:
    """Views days apart are more often two sides of one thought than a change. An edit is a change at any speed."""
    if earlier.passage.revision:
        return 1.0
    days = (date.fromisoformat(later.date) - date.fromisoformat(earlier.date)).days
    return min(1.0, 0.5 + 0.5 * days / _SETTLED_DAYS)
