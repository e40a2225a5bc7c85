"""One subject, followed through the vault: its record, and on top of that only the claims that are supported."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from memory_garden.discovery.anchors import Holders, same_words
from memory_garden.discovery.changes import Change, JudgedTopic, changes_among, joined, restricted
from memory_garden.discovery.sides import judged_leans
from memory_garden.discovery.subject.record import Entry, Record, is_within, sentences_on, weighed, worth_weighing
from memory_garden.engines.protocol import Engine, Judgement, Mark, Topic, View
from memory_garden.records import CHANGES, Evidence, Passage
from memory_garden.store.passages import Passages
from memory_garden.support import clock
from memory_garden.text.asking import keywords
from memory_garden.text.terms import terms

Pair = tuple[Evidence, Evidence]

_VIEWS_JUDGED = 12
# Shares of the best relevance, which the two ends must reach for a change to be on the subject and not beside it.
_CLOSE, _OTHER_END = 0.55, 0.1
# The relevance that a change within one note needs, if an offline engine found it, and if a stronger reader did.
_RELEVANT, _RELEVANT_IF_READ = 0.48, 0.35
_FEW_VIEWS, _BEYOND_DOUBT = 4, 0.8
_TOLD_LENIENCY = 0.6  # With the subject named, few told changes are tried, so few are high by chance.
_SURE_PAIR = 0.5
_STEADY_LENIENCY = 0.9
_NAMED = 0.7  # The relevance of a view in a topic that has the subject for its name.
_OUTWEIGHED = 0.7  # A pair must reach this share of the confidence that the view held.
_YEARS_APART = 700  # Days.
_STEADY = ("wording_drift", "deepening")


@dataclass(frozen=True)
class Trace:
    subject: str
    record: Record
    known: Sequence[JudgedTopic]  # What `discover` shows, with the opinions of stronger readers.
    engine: Engine
    without_overruled: Callable[[JudgedTopic], JudgedTopic]
    unread: bool = False  # Some passages on it have not been read for views yet.

    def within(self, since: str | None, until: str | None) -> Trace:
        known = restricted(self.known, lambda quote: quote if is_within(quote.date, since, until) else None)
        return replace(self, record=self.record.within(since, until), known=known)

    @property
    def quotes(self) -> list[Evidence]:
        """All that is on the subject. Unlike `topic`, this has nothing judged."""
        return [*(entry.view.evidence for entry in self.record.entries), *(q for t in self._known for q in t.quotes)]

    @cached_property
    def topic(self) -> JudgedTopic:
        """All its views, and its changes with the best answer first."""
        entries = tuple(entry.view.evidence for entry in self.record.views)
        own = JudgedTopic(self.subject, entries, self._own_changes(), judged_leans(self._judgements))
        parts = [
            replace(part, entries=tuple(q for q in part.entries if not any(same_words(q, e) for e in entries)))
            for part in self._known
        ]
        whole = joined(self.subject, [self.without_overruled(own), *parts])
        discovered = {change.id for part in self._known for change in part.changes}

        def order(change: Change) -> tuple[int, bool, float]:
            return change.rank, change.id in discovered, self._fit(change)

        return replace(whole, changes=tuple(sorted(whole.changes, key=order, reverse=True)))

    @property
    def held(self) -> Pair | None:
        """Two views that say the same, years apart, with no sign of a change and no close view outside them."""
        close = [entry.view.date for entry in self.record.views if entry.relevance >= _CLOSE * self.record.best]
        doubt = self.engine.threshold / 2
        if not self.record.sure or any(j.relation in CHANGES and j.confidence >= doubt for j in self._judgements):
            return None
        return self._best(
            j
            for j in self._judgements
            if j.relation in _STEADY
            and are_years_apart(j.earlier.date, j.later.date)
            and all(j.earlier.date[:4] <= day[:4] <= j.later.date[:4] for day in close)
        )

    @property
    def contextual(self) -> Pair | None:
        """Two views that differ only by their situation."""
        return self._best(j for j in self._judgements if j.relation == "contextual_stance")

    @cached_property
    def _known(self) -> list[JudgedTopic]:
        """A topic of that name is the subject, whole. Of any other, only the changes that are on the subject count."""
        parts = []
        for topic in self.known:
            if _is_named(topic, self.subject):
                parts.append(topic)
            elif found := tuple(change for change in topic.changes if self._is_on_the_subject(change)):
                ends = tuple(end for change in found for end in (change.earlier, change.later))
                parts.append(replace(topic, entries=ends, changes=found))
        return parts

    @cached_property
    def _judgements(self) -> Sequence[Judgement]:
        """Judging is the costly step, and is spared where `discover` has the answer."""
        if not (timeline := self.record.spread(_VIEWS_JUDGED)) or any(topic.changes for topic in self._known):
            return []
        matches = [min(1.0, entry.relevance / self.record.best) for entry in timeline]
        return self.engine.judge([Topic(self.subject, tuple(entry.view for entry in timeline), matches=matches)])[0]

    def _own_changes(self) -> tuple[Change, ...]:
        steady = (j.confidence for j in self._judgements if j.relation in (*_STEADY, "contextual_stance"))
        sure = max(self.engine.threshold, _SURE_PAIR, _OUTWEIGHED * max(steady, default=0.0))
        told = [j for j in self._judgements if j.earlier == j.later]
        found = changes_among(told, _TOLD_LENIENCY * self.engine.threshold) + changes_among(self._judgements, sure)
        return tuple(replace(each, reader=self.engine.name) for each in found if self._is_on_the_subject(each))

    def _is_on_the_subject(self, change: Change) -> bool:
        """Two notes that are both in the record vouch for each other. One alone has to be clearly relevant."""
        ends = self._relevance(change)
        if not self.record.sure or max(ends) < _CLOSE * self.record.best:
            return False
        if change.earlier.note_id != change.later.note_id and min(ends) >= _OTHER_END * self.record.best:
            return True
        vouched_for = bool(change.rank) or change.signal != "snapshot_pair"
        has_no_rival = len(self.record.views) <= _FEW_VIEWS and change.confidence >= _BEYOND_DOUBT
        return vouched_for and (has_no_rival or max(ends) >= (_RELEVANT_IF_READ if change.rank else _RELEVANT))

    def _fit(self, change: Change) -> float:
        return max(self._relevance(change)) * math.sqrt(change.confidence)

    def _relevance(self, change: Change) -> list[float]:
        return [self.record.relevance_of(end) for end in (change.earlier, change.later)]

    def _best(self, judgements: Iterable[Judgement]) -> Pair | None:
        best = max(judgements, key=lambda judgement: judgement.confidence, default=None)
        if not best or best.confidence < _STEADY_LENIENCY * self.engine.threshold:
            return None
        return best.earlier.evidence, best.later.evidence


def record_of(
    subject: str,
    views: Sequence[View],
    found: Sequence[Passage],
    known: Sequence[JudgedTopic],
    engine: Engine,
    passages: Passages,
) -> Record:
    """`found` is what a search for the subject gave, best first."""
    views = [*views, *_proposed_ends(known, views, passages)]
    named = [topic.entries for topic in known if _is_named(topic, subject)]
    holders = Holders(named)
    in_topic = dict.fromkeys(view for view in views if named and holders.of(view.evidence))
    near = [view for view in worth_weighing(subject, views, found) if view not in in_topic]
    entries = weighed(subject, [*near, *sentences_on(subject, found, [*near, *in_topic])], found, engine)
    return Record.of([*entries, *(Entry(view, 1.0, _NAMED) for view in in_topic)])


def _proposed_ends(known: Sequence[JudgedTopic], views: Sequence[View], passages: Passages) -> Iterator[View]:
    """A reader or the user may have paired words that no engine marked. Those are views too."""
    proposed = (change for topic in known for change in topic.changes if change.rank)
    ends = dict.fromkeys(end for change in proposed for end in (change.earlier, change.later) if not end.revision)
    notes = {end.note_id for end in ends}
    marked = Holders([view.evidence] for view in views if view.passage.note_id in notes)
    for end in ends:
        if not marked.of(end) and (passage := passages.find(end.id)):
            start = passage.text.find(end.quote)
            yield View(passage, Mark((start, start + len(end.quote)), "", "", 1.0))


def are_years_apart(earlier: str | None, later: str | None) -> bool:
    return bool(earlier and later and clock.days_between(earlier, later) >= _YEARS_APART)


def _is_named(topic: JudgedTopic, subject: str) -> bool:
    words = terms(keywords(subject))
    return topic.name.casefold() == subject.casefold() or (bool(words) and words == terms(topic.name))
