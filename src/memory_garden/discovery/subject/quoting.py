"""Quotes for a record: views in whole sentences, run on into their neighbours, so that they read as written."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from memory_garden.engines.protocol import View
from memory_garden.records import LONGEST_QUOTE, Evidence
from memory_garden.text.normal import is_chinese
from memory_garden.text.sentences import Span, overlap, sentence_spans, without_stray_marks

# Elsewhere than at its start or end, "that" mostly opens a clause.
_EARLY_PRONOUN = re.compile(
    r"that\b|(?:\S+\s+){0,4}?(?:(?:it|this|they|them|these|those|the former)\b|that[.,!])|.{0,4}[它这那]", re.IGNORECASE
)


def run_on(chosen: Sequence[View], on_the_subject: Sequence[View]) -> Iterator[Evidence]:
    """No words are quoted twice."""
    quoted: list[tuple[int, Span]] = []
    for view in chosen:
        passage, (start, end) = view.passage, extent(view)
        taken = [span for id_, span in quoted if id_ == passage.id]
        if any(overlap((start, end), span) for span in taken):
            continue
        beside = [extent(other) for other in on_the_subject if other.passage.id == passage.id]
        sentences = sentence_spans(passage.text)
        beside += _needed(passage.text, sentences, (start, end))
        for span in sorted([(start, end), *beside], key=lambda span: abs(span[0] - start)):
            first, last = _in_whole_sentences(sentences, span)
            touches = not passage.text[min(end, last) : max(start, first)].strip(" \n，,；;：:、")
            fits = max(end, last) - min(start, first) <= _longest(passage.text[start:end])
            if touches and fits and not any(overlap((first, last), span) for span in taken):
                start, end = min(start, first), max(end, last)
        quoted.append((passage.id, (start, end)))
        yield passage.evidence(*without_stray_marks(passage.text, (start, end)))


def extent(view: View) -> Span:
    quote = view.evidence.quote
    start = view.passage.text.find(quote, max(0, view.mark.span[1] - len(quote)))
    return start, start + len(quote)


def _needed(text: str, sentences: Sequence[Span], span: Span) -> Iterator[Span]:
    """The sentence that a pronoun points back to, and the rest of one that an ellipsis cut."""
    for one, other in pairwise(sentences):
        if text[other[0]].islower() and text.endswith("...", *one) and overlap(span, (one[0], other[1])):
            yield from (one, other)
        elif other[0] <= span[0] < other[1] and _EARLY_PRONOUN.match(text, *other):
            yield one


def _in_whole_sentences(sentences: Sequence[Span], span: Span) -> Span:
    touched = [sentence for sentence in sentences if overlap(sentence, span)] or [span]
    return touched[0][0], touched[-1][1]


def _longest(text: str) -> int:
    return LONGEST_QUOTE * 3 // 5 if is_chinese(text) else LONGEST_QUOTE
