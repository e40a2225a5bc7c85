"""The user's edits to topics. An edit holds the topic's quotes, so it finds its topic again after any regrouping."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from memory_garden.discovery.anchors import Holders
from memory_garden.discovery.changes import JudgedTopic, joined
from memory_garden.engines.protocol import Topic
from memory_garden.store.feedback import TopicEdit


def merged(topics: Sequence[Topic], edits: Sequence[TopicEdit]) -> list[Topic]:
    """Merges come before judging, since they bring new pairs together."""
    result = list(topics)
    for edit in (edit for edit in edits if edit.action == "merge"):
        holders = Holders([view.evidence for view in topic.timeline] for topic in result)
        if parts := _parts(holders, edit):
            views = sorted((view for index in parts for view in result[index].timeline), key=lambda view: view.order)
            name = result[min(parts)].name  # `edited` gives it the user's name.
            result = [*(topic for index, topic in enumerate(result) if index not in parts), Topic(name, tuple(views))]
    return result


def edited(topics: Sequence[JudgedTopic], edits: Sequence[TopicEdit]) -> list[JudgedTopic]:
    """Apply names and mutes in the order given, and make names unique so that each can be typed."""
    result = list(topics)
    for edit in (edit for edit in edits if edit.action == "merge"):  # A reader's topics are made after `merged`.
        holders = Holders(topic.entries for topic in result)
        if len(parts := _parts(holders, edit)) > 1:
            whole = joined(edit.name, [result[index] for index in sorted(parts)])
            result = [*(topic for index, topic in enumerate(result) if index not in parts), whole]
    holders = Holders(topic.entries for topic in (result if edits else ()))
    for edit in edits:
        anchors = tuple(quote for topic in edit.anchors for quote in topic)
        if (index := holders.of_most(anchors)) is None:
            continue
        if edit.action in ("rename", "merge"):
            result[index] = replace(result[index], name=edit.name, named_after=anchors)
        else:
            result[index] = replace(result[index], muted=edit.action == "mute")
    seen: Counter[str] = Counter()
    for index, topic in enumerate(result):
        seen[topic.name.casefold()] += 1
        if (count := seen[topic.name.casefold()]) > 1:
            result[index] = replace(topic, name=f"{topic.name} ({count})")
    return result


def _parts(holders: Holders, merge: TopicEdit) -> set[int]:
    return {index for anchors in merge.anchors if (index := holders.of_most(anchors)) is not None}
