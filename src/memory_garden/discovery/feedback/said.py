"""What the user said in the garden, gathered to be shown again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from memory_garden.discovery.anchors import Holders
from memory_garden.discovery.changes import JudgedTopic
from memory_garden.records import GivenReaction, Revisit, Said, Timeline, Verdict
from memory_garden.store import Store


def reactions(store: Store, topics: Sequence[JudgedTopic]) -> list[GivenReaction]:
    """Newest first, each under today's name of its topic, or the one that it was shown with."""
    holders, shown = Holders(t.quotes for t in topics), {s.candidate_id: s.topic for s in store.feedback.showings()}
    given = []
    for each in store.feedback.today().reactions()[::-1]:
        index = holders.of_most((each.later, each.earlier))
        topic = shown.get(each.candidate_id, "") if index is None else topics[index].name
        given.append(GivenReaction(each.candidate_id, each.reaction, topic, each.earlier, each.later, each.created_at))
    return given


def with_what_was_said(timeline: Timeline, revisits: Sequence[Revisit], verdicts: Sequence[Verdict]) -> Timeline:
    """It stands beside the entries and never among them, since it is no quote from the vault."""
    holders = Holders([timeline.entries])
    said = [
        Said(revisit.answered_at[:10], revisit.view, revisit.answer, revisit.now)
        for revisit in revisits
        if revisit.answered_at and (holders.of(revisit.view) or revisit.topic.casefold() == timeline.topic.casefold())
    ]
    said += [
        Said(verdict.created_at[:10], verdict.later, None, verdict.now)
        for verdict in verdicts
        if verdict.now and verdict.later and holders.of(verdict.later)
    ]
    return replace(timeline, said=tuple(sorted(said, key=lambda each: each.date)))
