"""Where to look for a subject: the views and sentences that may be on it, first guessed at and then read closely.

A view is often oblique, and search knows its passage, title and heading. So the two are weighed together.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memory_garden.discovery.subject.quoting import extent
from memory_garden.discovery.subject.record import Entry
from memory_garden.engines.protocol import Engine, Mark, Section, View
from memory_garden.records import LONGEST_QUOTE, Passage
from memory_garden.text.asking import keywords
from memory_garden.text.sentences import overlap, sentence_spans
from memory_garden.text.terms import content_words, terms


class Weights(NamedTuple):
    """A logistic model of whether the asker would want to read a quote, fitted on labelled questions."""

    bias: float
    match: float
    passage_rank: float
    section_rank: float
    strength: float
    length: float
    leads_on: float  # It ends its passage with a colon or a comma, so the point lies in the next one.


_GUESSED, _READ = Weights(-0.5, 0.55, -0.42, -0.24, 1.8, 0.6, 0), Weights(1.0, 0.85, -0.39, -0.21, 0.3, 0.06, -1.0)
_FEWEST_BYTES, _USUAL_BYTES, _MOST_BYTES = 40, 110, 180  # A very short sentence seldom says anything by itself.
_LAST_RANK, _UNMARKED_STRENGTH = 200, 0.25
_SURELY_NOT = 0.005
# If nothing in the likeliest places matches this well, the guesses about the rest are wrong too.
_FOUND_BY_READING = 0.24
_PASSAGES_READ, _SENTENCES_READ = 8, 3
_LEADS_ON = re.compile(r".?[:：,，][*\s]*\Z")
_NOT_A_SENTENCE = re.compile(r"\|.*|\W*\[[^\]]*\]\([^)]*\)\W*", re.DOTALL)  # A table's row, or a bare link.


class Shortlist:
    """`found` is what a search for the subject gave, best first."""

    def __init__(self, subject: str, views: Sequence[View], found: Sequence[Passage], engine: Engine) -> None:
        self._subject, self._engine = subject, engine
        self._ranks = {passage.id: rank for rank, passage in enumerate(found)}
        self._section_ranks = {_section(passage): rank for rank, passage in reversed(list(enumerate(found)))}
        matches = zip(views, engine.match(subject, views) if views else (), strict=True)
        self._guessed = sorted((self._entry(*each, _GUESSED) for each in matches), key=lambda entry: -entry.relevance)

    def read(self, sections: Sequence[Section], places: int) -> list[Entry]:
        """The entries after the engine has looked closely at the likeliest few `places`."""
        matches = {entry.view: entry.match for entry in self._guessed}
        read = self._engine.reconsider(self._subject, matches, sections, places)
        if read and max(read.values()) < _FOUND_BY_READING:
            return []
        spans = defaultdict(list)
        for view in read:
            spans[view.passage.id].append(view.mark.span)
        unread = (
            e for e in self._guessed if not any(overlap(e.view.mark.span, span) for span in spans[e.view.passage.id])
        )
        return [*(self._entry(*each, _READ) for each in read.items()), *unread]

    def _entry(self, view: View, match: float, weights: Weights) -> Entry:
        bounded = min(max(match, _SURELY_NOT), 1 - _SURELY_NOT)
        size = min(max(len(view.evidence.quote.encode()), _FEWEST_BYTES), _MOST_BYTES)
        odds = math.exp(
            weights.bias
            + weights.match * math.log(bounded / (1 - bounded))
            + weights.passage_rank * math.log(self._ranks.get(view.passage.id, _LAST_RANK) + 2)
            + weights.section_rank * math.log(self._section_ranks.get(_section(view.passage), _LAST_RANK) + 2)
            + weights.strength * (view.mark.strength or _UNMARKED_STRENGTH)
            + weights.length * math.log(size / _USUAL_BYTES)
            + weights.leads_on * bool(_LEADS_ON.match(view.passage.text, view.mark.span[1] - 1))
        )
        return Entry(view, match, odds / (1 + odds))


def worth_weighing(subject: str, views: Iterable[View], found: Sequence[Passage]) -> list[View]:
    """A view that neither stands near what search found nor has the subject's words could never be relevant enough."""
    sections, words = set(map(_section, found)), content_words(keywords(subject))
    return [
        view
        for view in views
        if _section(view.passage) in sections or (words and all(word in view.quote.casefold() for word in words))
    ]


def sentences_on(subject: str, found: Sequence[Passage], besides: Sequence[View] = ()) -> list[View]:
    """The likeliest sentences of the best passages, whether or not they hold a view."""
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


def _section(passage: Passage) -> tuple[str, str, str | None]:
    return passage.note_id, passage.about, passage.date
