"""Gather a subject's record from what search found, and from the topics and pairs that are known already."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from memory_garden.discovery.anchors import Holders
from memory_garden.discovery.changes import JudgedTopic
from memory_garden.discovery.subject.record import Entry, Record, is_within
from memory_garden.discovery.subject.shortlist import Shortlist, sentences_on, worth_weighing
from memory_garden.engines.protocol import Engine, Mark, Section, View
from memory_garden.records import Evidence, Passage
from memory_garden.text.asking import keywords
from memory_garden.text.terms import terms

Records = Callable[[str | None, str | None], Record]  # The record of a period, for which its own places are read.

_PLACES_READ, _PLACES_IN_A_PERIOD = 20, 12
_NAMED = 0.7  # The relevance of a view in a topic that has the subject for its name.


def records_of(
    subject: str,
    views: Sequence[View],
    sections: Sequence[Section],
    found: Sequence[Passage],
    known: Sequence[JudgedTopic],
    engine: Engine,
) -> Records:
    """`found` is what a search for the subject gave, best first."""
    views = [*views, *_proposed_ends(known, views, sections)]
    named = [topic.entries for topic in known if is_named(topic, subject)]
    holders = Holders(named)
    in_topic = dict.fromkeys(view for view in views if named and holders.of(view.evidence))
    near = [view for view in worth_weighing(subject, views, found) if view not in in_topic]

    @cache
    def read_within(since: str | None, until: str | None) -> list[Entry]:
        inside = [view for view in near if is_within(view.date, since, until)]
        passages = [passage for passage in found if is_within(passage.date, since, until)]
        shortlist = Shortlist(
            subject, [*inside, *sentences_on(subject, passages, [*inside, *in_topic])], passages, engine
        )
        return shortlist.read(sections, _PLACES_IN_A_PERIOD if since or until else _PLACES_READ)

    def record(since: str | None, until: str | None) -> Record:
        read = read_within(None, None)
        if inside := read_within(since, until):
            read = [*(entry for entry in read if not is_within(entry.view.date, since, until)), *inside]
        others = (entry for entry in read if not (named and holders.of(entry.view.evidence)))
        return Record.of([*others, *(Entry(view, 1.0, _NAMED) for view in in_topic)])

    return record


def known_quotes(subject: str, known: Sequence[JudgedTopic]) -> list[Evidence]:
    """Those that may belong to the record though no search finds them."""
    return [quote for topic in known if is_named(topic, subject) for quote in topic.quotes]


def _proposed_ends(known: Sequence[JudgedTopic], views: Sequence[View], sections: Sequence[Section]) -> Iterator[View]:
    """A reader or the user may have paired words that no engine marked. Those are views too."""
    proposed = (change for topic in known for change in topic.changes if change.rank)
    ends = dict.fromkeys(end for change in proposed for end in (change.earlier, change.later) if not end.revision)
    notes = {end.note_id for end in ends}
    marked = Holders([view.evidence] for view in views if view.passage.note_id in notes)
    passages = {p.evidence().id: p for section in sections if section[0].note_id in notes for p in section}
    for end in ends:
        if not marked.of(end) and (passage := passages.get(end.id)):
            start = passage.text.find(end.quote)
            yield View(passage, Mark((start, start + len(end.quote)), "", "", 1.0))


def is_named(topic: JudgedTopic, subject: str) -> bool:
    words = terms(keywords(subject))
    return topic.name.casefold() == subject.casefold() or (bool(words) and words == terms(topic.name))
