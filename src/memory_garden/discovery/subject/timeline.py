"""A topic's views in order: which side each is on, where they turn, and whether the topic fell silent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from memory_garden.discovery.anchors import same_words
from memory_garden.discovery.changes import JudgedTopic
from memory_garden.discovery.sides import lean_of, sides
from memory_garden.discovery.subject.context import Context, strictly_between
from memory_garden.records import Candidate, Evidence, Timeline, TopicSummary
from memory_garden.support import clock

_OFTEN = 4  # Days with a view.
_SILENCE_DAYS, _SILENCE_GAPS = 365, 3
_MOST_AROUND = 4


def timeline(topic: JudgedTopic, change: Candidate | None, closest: Sequence[Evidence], context: Context) -> Timeline:
    """`closest` are the quotes that are weighed against the later view, as they are for an answer."""
    if not change:
        silent = silent_since(topic.entries, context.store.passages.latest_date())
        return Timeline(topic.name, topic.entries, (0,) * len(topic.entries), silent_since=silent)
    earlier, later = change.earlier, change.later
    since = context.weigh(later.quote, closest, later.date)
    leans = [lean_of(later.quote, quote.quote, 1) for quote in since.support]
    leans += [lean_of(later.quote, quote.quote, -1) for quote in since.challenge]
    entries, placed, turn = _laid_out(replace(topic, leans=(*topic.leans, *leans)), change)
    events = context.events(earlier.date, later.date, topic.name, _MOST_AROUND, besides=entries)
    relapses = [
        entry
        for entry, side in zip(entries, placed, strict=True)
        if side < 0 and (entry.date or "") > (later.date or "")
    ]
    doubts = [quote for quote in since.challenge if not any(same_words(quote, q) for q in (*relapses, earlier, later))]
    return Timeline(
        *(topic.name, tuple(entries), placed, turn, change),
        interval_events=tuple(strictly_between(events, earlier, later)),
        counter_evidence=tuple(relapses + doubts)[:_MOST_AROUND],
    )


def summary(topic: JudgedTopic, change: Candidate | None, last_written: str | None) -> TopicSummary:
    dates = tuple(entry.date for entry in topic.entries if entry.date)
    if not change:
        return TopicSummary(topic.name, dates, None, silent_since(topic.entries, last_written), topic.muted)
    entries, _, turn = _laid_out(topic, change)
    return TopicSummary(topic.name, dates, (change.later if turn is None else entries[turn]).date, None, topic.muted)


def _laid_out(topic: JudgedTopic, change: Candidate) -> tuple[list[Evidence], tuple[int, ...], int | None]:
    """The entries, their sides, and the turn: the first view on the later side from the earlier end on."""
    earlier, later = change.earlier, change.later
    known = dict(zip(topic.entries, sides(topic.entries, earlier, later, topic.leans), strict=True))
    entries = list(topic.entries)
    if earlier not in entries:  # A self-declared change is shown as its two halves.
        whole = next(
            (i for i, entry in enumerate(entries) if entry.id == later.id and later.quote in entry.quote), len(entries)
        )
        entries[whole : whole + 1] = [earlier, later]
    placed, start = tuple((known | {earlier: -1, later: 1})[entry] for entry in entries), entries.index(earlier)
    return entries, placed, next((index for index, side in enumerate(placed) if side > 0 and index >= start), None)


def silent_since(entries: Sequence[Evidence], last_written: str | None) -> str | None:
    """The last day of a topic that was frequent and then stopped while the writing went on. Silence is no change."""
    days = sorted({entry.date for entry in entries if entry.date})
    if len(days) < _OFTEN or not last_written:
        return None
    usual_gap = median(clock.days_between(*pair) for pair in pairwise(days))
    return (
        days[-1] if clock.days_between(days[-1], last_written) > max(_SILENCE_DAYS, _SILENCE_GAPS * usual_gap) else None
    )
