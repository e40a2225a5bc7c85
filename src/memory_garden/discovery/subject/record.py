"""What the author wrote on one subject, and how surely each quote is about it.

A view is often oblique, and search knows its passage, title and heading. So the two are weighed together.
"""

from __future__ import annotations

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from memory_garden.discovery.anchors import same_words
from memory_garden.discovery.subject.quoting import extent, run_on
from memory_garden.engines.protocol import Engine, Mark, View
from memory_garden.records import LONGEST_QUOTE, Evidence, Passage
from memory_garden.text.asking import keywords
from memory_garden.text.sentences import overlap, sentence_spans
from memory_garden.text.terms import content_words, terms

# A logistic model of whether a quote is on the subject, fitted on labelled questions.
_BIAS, _MATCH, _PASSAGE_RANK, _SECTION_RANK, _STRENGTH, _LENGTH = -0.5, 0.55, -0.42, -0.24, 1.8, 0.6
_FEWEST_BYTES, _USUAL_BYTES, _MOST_BYTES = 40, 110, 180  # A very short sentence seldom says anything by itself.
_LAST_RANK, _UNMARKED_STRENGTH = 200, 0.25
_SURELY_NOT = 0.005

# What `Engine.match` must give for the subject to have been written about: perhaps, or surely.
_PERHAPS_WRITTEN, _ONE_SURE_QUOTE, _THREE_FAIR_VIEWS = 0.12, 0.4, 0.62
_LEAST_RELEVANCE, _LEAST_CLOSENESS = 0.045, 0.1
_FAIR_MENTION = 0.12
_HAS_A_SAY = 0.3
_CLEARLY_ON, _NEARLY_THE_BEST = 0.3, 0.55
_PASSAGES_READ, _SENTENCES_READ = 8, 3
_SAME_NOTE, _SAME_YEAR = 0.6, 0.85
_NOT_A_SENTENCE = re.compile(r"\|.*|\W*\[[^\]]*\]\([^)]*\)\W*", re.DOTALL)  # A table's row, or a bare link.


class Entry(NamedTuple):
    view: View  # With no strength, a sentence that was not marked as a view.
    match: float
    relevance: float


@dataclass(frozen=True)
class Record:
    entries: tuple[Entry, ...]  # Oldest first.
    best: float  # The relevance of the closest view, of any period.
    sure: bool  # If not, these are only the nearest, and the subject may never have been written about.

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
        return cls(tuple(kept), best, closest >= _ONE_SURE_QUOTE or three >= _THREE_FAIR_VIEWS)

    @property
    def views(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.view.mark.strength]

    @property
    def mentions(self) -> list[Entry]:
        """Sentences on the subject that hold no view, the closest first."""
        return sorted((e for e in self.entries if not e.view.mark.strength), key=lambda entry: -entry.relevance)

    def within(self, since: str | None, until: str | None) -> Record:
        return replace(self, entries=tuple(e for e in self.entries if is_within(e.view.date, since, until)))

    def relevance_of(self, quote: Evidence) -> float:
        return max((entry.relevance for entry in self._holding(quote)), default=0.0)

    def is_clear(self, quote: Evidence) -> bool:
        """Whether a quote is likely on the subject, and not only near it."""
        return self.relevance_of(quote) >= min(_CLEARLY_ON, _NEARLY_THE_BEST * self.best)

    def closest(self) -> list[Evidence]:
        """Those that are close enough to speak for or against a view of the subject, in the order of `spread`."""
        close = (entry for entry in self.entries if entry.relevance >= _HAS_A_SAY * self.best)
        return [entry.view.evidence for entry in _varied(close)]

    def spread(self, limit: int) -> list[Entry]:
        """The closest views, oldest first, from as many notes and years as nearly as close ones allow."""
        return sorted(_varied(self.views)[:limit], key=lambda entry: entry.view.order)

    def quotes(self, limit: int) -> list[Evidence]:
        """The `spread`, with each view run on into those next to it in its passage, so that it reads as written."""
        views = self.views
        for wanted in range(limit, 2 * limit + 1):  # Views that run into one quote leave room for more.
            quotes = list(run_on([entry.view for entry in self.spread(wanted)], [entry.view for entry in views]))
            if len(quotes) >= limit or wanted >= len(views):
                break
        return quotes[:limit]

    def _holding(self, quote: Evidence) -> Iterator[Entry]:
        return (e for e in self.entries if e.view.passage.note_id == quote.note_id and _holds(e.view, quote))


def weighed(subject: str, views: Sequence[View], found: Sequence[Passage], engine: Engine, closely: int) -> list[Entry]:
    """`found` is what a search for the subject gave, best first. Only the likeliest few are looked at `closely`."""
    ranks = {passage.id: rank for rank, passage in enumerate(found)}
    sections = {_section(passage): rank for rank, passage in reversed(list(enumerate(found)))}

    def entry(view: View, match: float) -> Entry:
        bounded, mark = min(max(match, _SURELY_NOT), 1 - _SURELY_NOT), view.mark
        size = min(max(len(view.evidence.quote.encode()), _FEWEST_BYTES), _MOST_BYTES)
        odds = math.exp(
            _BIAS
            + _MATCH * math.log(bounded / (1 - bounded))
            + _PASSAGE_RANK * math.log(ranks.get(view.passage.id, _LAST_RANK) + 2)
            + _SECTION_RANK * math.log(sections.get(_section(view.passage), _LAST_RANK) + 2)
            + _STRENGTH * (mark.strength or _UNMARKED_STRENGTH)
            + _LENGTH * math.log(size / _USUAL_BYTES)
        )
        return Entry(view, match, odds / (1 + odds))

    entries = sorted(map(entry, views, engine.match(subject, views) if views else ()), key=lambda e: -e.relevance)
    likeliest = [each.view for each in entries[:closely]]
    matches = engine.reconsider(subject, likeliest, [each.match for each in entries[:closely]])
    return [*map(entry, likeliest, matches), *entries[closely:]]


def worth_weighing(subject: str, views: Iterable[View], found: Sequence[Passage]) -> list[View]:
    """A view that neither stands near what search found nor has the subject's words could never be relevant enough."""
    sections, words = set(map(_section, found)), content_words(keywords(subject))
    return [
        view
        for view in views
        if _section(view.passage) in sections or (words and all(word in view.quote.casefold() for word in words))
    ]


def sentences_on(subject: str, found: Sequence[Passage], besides: Sequence[View] = ()) -> list[View]:
    """The likeliest sentences of the best passages, which `weighed` can afford to read."""
    wanted, sentences = terms(keywords(subject)), []
    for passage in found[:_PASSAGES_READ]:
        taken = [extent(view) for view in besides if view.passage.id == passage.id]
        spans = [(start, min(end, start + LONGEST_QUOTE)) for start, end in sentence_spans(passage.text)]
        free = [
            View(passage, Mark(span, "", "", 0.0)) for span in spans if not any(overlap(span, other) for other in taken)
        ]
        free = [view for view in free if not _NOT_A_SENTENCE.fullmatch(view.quote)]
        sentences += sorted(free, key=lambda view: -len(wanted & terms(view.quote)))[:_SENTENCES_READ]
    return sentences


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


def _section(passage: Passage) -> tuple[str, str, str | None]:
    return passage.note_id, passage.about, passage.date
