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

_VIEWS_REREAD, _VIEWS_JUDGED = 32, 12
# Shares of the best relevance, which the two ends must reach for a change to be on the subject and not beside it.
_CLOSE, _OTHER_END = 0.4, 0.05
_LEAST_FIT = 0.3
_FEW_VIEWS = 2
_CLOSEST, _DOUBT = 0.7, 0.5  # For a view that held: shares of the best relevance, and of the threshold.
_TOLD_LENIENCY = 0.6  # With the subject named, few told changes are tried, so few are high by chance.
_SURE_PAIR, _SUREST_NEEDED = 0.3, 0.6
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
        close = [entry.view.date for entry in self.record.views if entry.relevance >= _CLOSEST * self.record.best]
        doubt = _DOUBT * self.engine.threshold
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
        matches = [entry.match for entry in timeline]
        return self.engine.judge([Topic(self.subject, tuple(entry.view for entry in timeline), matches=matches)])[0]

    def _own_changes(self) -> tuple[Change, ...]:
        steady = (j.confidence for j in self._judgements if j.relation in (*_STEADY, "contextual_stance"))
        # The more views a subject has, the more of their pairs look like a change by chance.
        rivals = max(1, sum(entry.relevance >= _CLOSE * self.record.best for entry in self.record.views) / _FEW_VIEWS)
        sure = max(
            self.engine.threshold, min(_SURE_PAIR * rivals, _SUREST_NEEDED), _OUTWEIGHED * max(steady, default=0.0)
        )
        told = [j for j in self._judgements if j.earlier == j.later]
        found = changes_among(told, _TOLD_LENIENCY * self.engine.threshold) + changes_among(self._judgements, sure)
        return tuple(replace(each, reader=self.engine.name) for each in found if self._is_on_the_subject(each))

    def _is_on_the_subject(self, change: Change) -> bool:
        """One end may be oblique, if the other is clearly on it."""
        ends, best = self._relevance(change), self.record.best
        in_one_note = change.earlier.note_id == change.later.note_id
        if not self.record.sure or max(ends) < _CLOSE * best or not (in_one_note or min(ends) >= _OTHER_END * best):
            return False
        return self._fit(change) >= _LEAST_FIT

    def _fit(self, change: Change) -> float:
        """How likely it is both real and on the subject."""
        return max(self._relevance(change)) * math.sqrt(change.confidence)

    def _relevance(self, change: Change) -> list[float]:
        return [self.record.relevance_of(end) for end in (change.earlier, change.later)]

    def _best(self, judgements: Iterable[Judgement]) -> Pair | None:
        clear = (j for j in judgements if all(self.record.is_clear(end.evidence) for end in (j.earlier, j.later)))
        best = max(clear, key=lambda judgement: judgement.confidence, default=None)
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
    entries = weighed(subject, [*near, *sentences_on(subject, found, [*near, *in_topic])], found, engine, _VIEWS_REREAD)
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
