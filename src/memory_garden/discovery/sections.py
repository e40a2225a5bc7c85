"""Passages into the sections that are read together, and the order in which to read them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from memory_garden.engines.protocol import Section
from memory_garden.records import Passage

_LONG, _LONGEST = 2000, 6000  # In characters.
_CUT_AFTER = tuple("0123")  # One digest in four.
_LOOKING_BACK = re.compile(
    r"\b(?:used to|no longer|any ?more|these days|at first|turn(?:s|ed) out|wrong|reali[sz]ed?|thought|years)\b"
    "|以前|之前|从前|曾经|原来|原本|一直|不再|越来越|后来|如今|发现|意识到|以为",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y)\b|我|自己")


def sections_of(passages: Iterable[Passage]) -> list[Section]:
    """Private words are never context for public ones."""
    runs = groupby(passages, lambda passage: (passage.note_id, passage.about, passage.date, passage.private))
    return [section for _, run in runs for section in _bounded(run)]


def likeliest_first(sections: Sequence[Section]) -> list[Section]:
    """Only an order, so that a run which is cut short has read where told changes tend to be."""

    def promise(section: Section) -> float:
        text = " ".join(passage.text for passage in section)
        return float((len(_LOOKING_BACK.findall(text)) * len(_FIRST_PERSON.findall(text))) ** 0.5 / (len(text) + 500))

    return sorted(sections, key=promise, reverse=True)


def _bounded(run: Iterable[Passage]) -> Iterator[Section]:
    """A long run is cut where its own text says, so an edit seldom moves the cuts after it."""
    section, size = [], 0
    for passage in run:
        section.append(passage)
        size += len(passage.text)
        if size >= _LONGEST or (size >= _LONG and passage.digest.startswith(_CUT_AFTER)):
            yield section
            section, size = [], 0
    if section:
        yield section
