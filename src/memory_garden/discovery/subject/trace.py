"""One subject, followed through the vault: its record, and on top of that only the claims that are supported."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from memory_garden.discovery.anchors import same_words
from memory_garden.discovery.changes import Change, JudgedTopic, changes_among, joined, restricted
from memory_garden.discovery.sides import judged_leans
from memory_garden.discovery.subject.gathering import Records, is_named
from memory_garden.discovery.subject.record import Record, is_within
from memory_garden.engines.protocol import Engine, Judgement, Topic, View
from memory_garden.records import CHANGES, Evidence
from memory_garden.support import clock

Pair = tuple[Evidence, Evidence]


_VIEWS_JUDGED = 12
# Shares of the best relevance. A told change on a neighbouring subject is often close, and seldom among the best.
_CLOSE, _AMONG_THE_BEST = 0.4, 0.82
# The least fit of a change: one that the author tells of, a pair of the offline engine's, and a stronger reader's.
_TOLD_FIT, _PAIR_FIT, _READ_FIT = 0.44, 0.22, 0.3
_FEW_VIEWS, _RIVALS_ALLOWED, _MOST_RIVALS = 2, 1.5, 5
_CLOSEST, _DOUBT = 0.7, 0.5  # For a view that held: shares of the best relevance, and of the threshold.
_TOLD_LENIENCY = 0.6  # With the subject named, few told changes are tried, so few are high by chance.
_SURE_PAIR = 0.3
_STEADY_LENIENCY = 0.9
_OUTWEIGHED = 0.7  # A pair must reach this share of the confidence that the view held.
_YEARS_APART = 700  # Days.
_STEADY = ("wording_drift", "deepening")


@dataclass(frozen=True)
class Trace:
    subject: str
    record: Record
    record_in: Records
    known: Sequence[JudgedTopic]  # What `discover` shows, with the opinions of stronger readers.
    engine: Engine
    without_overruled: Callable[[JudgedTopic], JudgedTopic]
    unread: bool = False  # Some passages on it have not been read for views yet.

    def within(self, since: str | None, until: str | None) -> Trace:
        known = restricted(self.known, lambda quote: quote if is_within(quote.date, since, until) else None)
        return replace(self, record=self.record_in(since, until).within(since, until), known=known)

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
            if is_named(topic, self.subject):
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
        sure = max(
            self.engine.threshold,
            min(_SURE_PAIR * self._rivals, self.engine.beyond_chance),
            _OUTWEIGHED * max(steady, default=0.0),
        )
        told = [j for j in self._judgements if j.earlier == j.later]
        found = changes_among(told, _TOLD_LENIENCY * self.engine.threshold) + changes_among(self._judgements, sure)
        return tuple(replace(each, reader=self.engine.name) for each in found if self._is_on_the_subject(each))

    @cached_property
    def _rivals(self) -> float:
        """The more views a subject has, the more of their pairs look like a change by chance."""
        return max(1, sum(entry.relevance >= _CLOSE * self.record.best for entry in self.record.views) / _FEW_VIEWS)

    def _is_on_the_subject(self, change: Change) -> bool:
        return self.record.sure and self._fit(change) >= 1

    def _fit(self, change: Change) -> float:
        """How likely it is both real and on the subject, over the least that will do for its kind."""
        earlier, later = change.earlier, change.later
        ends = self.record.relevance_of(earlier), self.record.relevance_of(later)
        if change.rank or earlier.revision or (earlier.note_id, earlier.date) == (later.note_id, later.date):
            # One end may be oblique, since the author or a strong reader has joined the two.
            share, least = (_CLOSE, _READ_FIT) if change.rank else (_AMONG_THE_BEST, _TOLD_FIT)
            return max(ends) * math.sqrt(change.confidence) / least if max(ends) >= share * self.record.best else 0
        not_by_chance = min(1, _RIVALS_ALLOWED / min(self._rivals, _MOST_RIVALS))
        return math.sqrt(math.prod(ends) * change.confidence * not_by_chance) / _PAIR_FIT

    def _best(self, judgements: Iterable[Judgement]) -> Pair | None:
        def is_close(view: View) -> bool:
            return self.record.relevance_of(view.evidence) >= _CLOSEST * self.record.best

        close = (j for j in judgements if is_close(j.earlier) and is_close(j.later))
        best = max(close, key=lambda judgement: judgement.confidence, default=None)
        if not best or best.confidence < _STEADY_LENIENCY * self.engine.threshold:
            return None
        return best.earlier.evidence, best.later.evidence


def are_years_apart(earlier: str | None, later: str | None) -> bool:
    return bool(earlier and later and clock.days_between(earlier, later) >= _YEARS_APART)
