"""What the author wrote on one subject, and how surely each quote is about it."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from memory_garden.discovery.anchors import same_words
from memory_garden.discovery.subject.quoting import run_on
from memory_garden.engines.protocol import View
from memory_garden.records import Evidence

# What `Engine.match` must give for the subject to have been written about: perhaps, or surely.
_PERHAPS_WRITTEN, _ONE_SURE_QUOTE, _THREE_FAIR_VIEWS = 0.12, 0.45, 0.85
_LEAST_RELEVANCE, _LEAST_CLOSENESS = 0.045, 0.1
_FAIR_MENTION, _FAIR_CONTEXT = 0.12, 0.06
_WORTH_A_LOOK = 0.2
_CLEARLY_ON, _NEARLY_THE_BEST, _WELL_BEHIND = 0.35, 0.6, 0.45
_SAME_NOTE, _SAME_YEAR = 0.6, 0.85


class Entry(NamedTuple):
    view: View  # With no strength, a sentence that holds no view.
    match: float
    relevance: float


@dataclass(frozen=True)
class Record:
    entries: tuple[Entry, ...]  # Oldest first.
    best: float  # The relevance of the closest view, of any period.
    sure: bool  # If not, these are only the nearest, and the subject may never have been written about.
    context: tuple[View, ...] = ()  # Sentences that are near enough to the subject to be quoted along with a view.

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Record:
        views = [entry for entry in entries if entry.view.mark.strength]
        best = max((entry.relevance for entry in views or entries), default=0.0)
        closest = max((entry.match for entry in entries), default=0.0)
        if closest < _PERHAPS_WRITTEN:
            return cls((), best, False)
        least = max(_LEAST_RELEVANCE, _LEAST_CLOSENESS * best)
        kept = [
            e
            for e in entries
            if e.relevance >= least and (e.match > 0 if e.view.mark.strength else e.match >= _FAIR_MENTION)
        ]
        kept.sort(key=lambda entry: entry.view.order)
        three = sum(heapq.nlargest(3, (entry.match for entry in views)))
        context = tuple(entry.view for entry in entries if entry.match >= _FAIR_CONTEXT)
        return cls(tuple(kept), best, closest >= _ONE_SURE_QUOTE or three >= _THREE_FAIR_VIEWS, context)

    @property
    def views(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.view.mark.strength]

    @property
    def mentions(self) -> list[Entry]:
        """Sentences that are likely on the subject and hold no view, the closest first."""
        found = (e for e in self.entries if not e.view.mark.strength and e.relevance >= self._clear)
        return sorted(found, key=lambda entry: -entry.relevance)

    def within(self, since: str | None, until: str | None) -> Record:
        return replace(self, entries=tuple(e for e in self.entries if is_within(e.view.date, since, until)))

    def relevance_of(self, quote: Evidence) -> float:
        return max((entry.relevance for entry in self._holding(quote)), default=0.0)

    def is_clear(self, quote: Evidence) -> bool:
        """Whether a quote is likely on the subject, and not only near it."""
        return self.relevance_of(quote) >= self._clear

    def closest(self) -> list[Evidence]:
        """Those that are close enough to speak for or against a view of the subject, in the order of `spread`."""
        close = (entry for entry in self.entries if entry.relevance >= self._clear)
        return [entry.view.evidence for entry in _varied(close)]

    def less_close(self) -> list[Evidence]:
        """Those that a reader might still take for or against a view, in the same order."""
        near = (entry for entry in self.entries if _WORTH_A_LOOK * self.best <= entry.relevance < self._clear)
        return [entry.view.evidence for entry in _varied(near)]

    def spread(self, limit: int) -> list[Entry]:
        """The closest views, oldest first, from as many notes and years as nearly as close ones allow."""
        return sorted(_varied(self.views)[:limit], key=lambda entry: entry.view.order)

    def quotes(self, limit: int) -> list[Evidence]:
        """The `spread`, with each view run on into those next to it in its passage, so that it reads as written."""
        views = self.views
        for wanted in range(limit, 2 * limit + 1):  # Views that run into one quote leave room for more.
            quotes = list(
                run_on([entry.view for entry in self.spread(wanted)], [*(entry.view for entry in views), *self.context])
            )
            if len(quotes) >= limit or wanted >= len(views):
                break
        return quotes[:limit]

    @property
    def _clear(self) -> float:
        return max(_WELL_BEHIND * self.best, min(_CLEARLY_ON, _NEARLY_THE_BEST * self.best))

    def _holding(self, quote: Evidence) -> Iterator[Entry]:
        return (e for e in self.entries if e.view.passage.note_id == quote.note_id and _holds(e.view, quote))


def is_within(day: str | None, since: str | None, until: str | None) -> bool:
    return (since or "") <= (day or "") <= (until or "9999")


def _varied(entries: Iterable[Entry]) -> list[Entry]:
    """The closest first, but each counts for less the more of its note and its year come before it."""
    notes, years, claims = Counter[tuple[str, str]](), Counter[str](), []
    for entry in sorted(entries, key=lambda entry: -entry.relevance):
        note, year = (entry.view.passage.note_id, entry.view.date), entry.view.date[:4]
        claims.append((entry.relevance * _SAME_NOTE ** notes[note] * _SAME_YEAR ** years[year], entry))
        notes[note] += 1
        years[year] += 1
    return [entry for _, entry in sorted(claims, key=lambda claim: -claim[0])]


def _holds(view: View, quote: Evidence) -> bool:
    return any(same_words(part, quote) for part in (view.evidence, view.former) if part)
