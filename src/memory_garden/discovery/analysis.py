"""Have the views grouped and judged: across notes, and between the revisions of one note."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from memory_garden.discovery.changes import JudgedTopic, changes_among, judged
from memory_garden.discovery.topics import merged
from memory_garden.engines.protocol import Engine, Topic, View
from memory_garden.records import Passage
from memory_garden.store.feedback import TopicEdit
from memory_garden.text.likeness import is_touch_up

Rewrite = tuple[View, View]
_STAND_IN_NAME = 30  # Characters.


def rewrites(
    replacements: Sequence[tuple[Passage, Passage]], old: Sequence[View], now: Sequence[View]
) -> list[Rewrite]:
    """Each view that an edit removed, with each view that the same edit put in its place."""
    successors = {replaced.id: successor for replaced, successor in replacements}
    views = defaultdict(list)
    for view in now:
        views[view.passage.id].append(view)
    return [
        (was, new)
        for was in old
        if was.quote not in (successor := successors[was.passage.id]).text
        for new in (replace(view, passage=successor) for view in views[successor.id])
        if new.quote not in was.passage.text and not is_touch_up(was.quote, new.quote)
    ]


def analyse(
    engine: Engine,
    views: Sequence[View],
    rewritten: Sequence[Rewrite],
    edits: Sequence[TopicEdit],
    until: float = math.inf,
) -> list[JudgedTopic]:
    grouped = engine.group(views, until) if views else []
    topics = merged(grouped, edits)
    whole = set(map(id, topics))
    parts = [topic for topic in grouped if id(topic) not in whole]
    pairs = [
        Topic(new.mark.topic or was.mark.topic or new.quote[:_STAND_IN_NAME], (was, new)) for was, new in rewritten
    ]
    results = engine.judge(topics + pairs + parts) if topics or pairs else []

    judgements = [list(each) for each in results[: len(topics)]]
    topic_of = {(v.passage.id, v.mark.span): index for index, topic in enumerate(topics) for v in topic.timeline}
    of_pairs, of_parts = results[len(topics) :][: len(pairs)], results[len(topics) + len(pairs) :]
    # An engine judges only some pairs of a timeline, so a merge could hide what its parts showed.
    for judgement in (judgement for each in of_parts for judgement in each):
        in_whole = judgements[topic_of[judgement.later.passage.id, judgement.later.mark.span]]
        if not any((j.earlier, j.later) == (judgement.earlier, judgement.later) for j in in_whole):
            in_whole.append(judgement)
    for pair, verdicts in zip(pairs, of_pairs, strict=True):
        was, new = pair.timeline
        if changes_among(verdicts := [j for j in verdicts if j.earlier == was != j.later], engine.threshold):
            index = topic_of.setdefault((new.passage.id, new.mark.span), len(topics))
            if index == len(topics):
                topics.append(Topic(pair.name, (new,)))
                judgements.append([])
            others = [view for view in topics[index].timeline if not _same_place(view, new)]
            topics[index] = Topic(topics[index].name, tuple(sorted([was, *others, new], key=lambda v: v.date)))
            judgements[index] += verdicts

    found = (judged(topic, each, engine) for topic, each in zip(topics, judgements, strict=True))
    return [topic for topic in found if len(topic.entries) > 1 or topic.changes]


def _same_place(view: View, other: View) -> bool:
    return not view.passage.revision and (view.passage.id, view.mark.span) == (other.passage.id, other.mark.span)
