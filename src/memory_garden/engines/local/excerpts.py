"""Have the selector read, beside a question, the excerpts around the likeliest views."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from memory_garden.engines.local.statements import statements_of, wording
from memory_garden.engines.local.tagging import TaggedStatement
from memory_garden.engines.protocol import Memo, Section, View
from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import ANSWERING, DEBERTA, SELECTOR_FILE
from memory_garden.models.local.heads import Tagged
from memory_garden.models.local.inputs import Excerpt
from memory_garden.text.normal import digest
from memory_garden.text.sentences import overlap

_UNREAD = [-20.0] * len(ANSWERING)


class ReadSection:
    """One section's statements, with the selector's tags on those whose indexes are `seen`."""

    def __init__(self, section: Section) -> None:
        self.section = section
        self.seen: set[int] = set()
        self.statements = [
            TaggedStatement(index, *statement, wording(passage.text, statement.span), _tags(_UNREAD))
            for index, passage in enumerate(section)
            for statement in statements_of(passage.text)
        ]

    def under(self, view: View) -> list[int]:
        return [
            index
            for index, statement in enumerate(self.statements)
            if self.section[statement.passage].id == view.passage.id and overlap(statement.span, view.mark.span)
        ]


def read(
    models: LocalModels, memo: Memo, subject: str, likeliest: Sequence[View], sections: Sequence[Section], most: int
) -> list[ReadSection]:
    places = list(islice(_excerpts(models, subject, likeliest, sections), most))
    version = models.cache.version(DEBERTA, SELECTOR_FILE)
    keys = [digest(f"{version} {excerpt}") for _, excerpt in places]
    known = memo.get(keys)
    if new := {key: place for key, place in zip(keys, places, strict=True) if key not in known}:
        outputs = models.selector.read([excerpt for _, excerpt in new.values()])
        known |= {key: out.tobytes() for key, out in zip(new, outputs, strict=True)}
        memo.put((key, known[key], reading.section) for key, (reading, _) in new.items())
    for key, (reading, excerpt) in zip(keys, places, strict=True):
        rows = np.frombuffer(known[key], np.float32).reshape(-1, len(ANSWERING)).tolist()
        for index, row in zip(excerpt.statements, rows, strict=True):
            reading.statements[index] = replace(reading.statements[index], tags=_tags(row))
    return list(dict.fromkeys(reading for reading, _ in places))


def _excerpts(
    models: LocalModels, subject: str, likeliest: Sequence[View], sections: Sequence[Section]
) -> Iterator[tuple[ReadSection, Excerpt]]:
    """No statement is in two."""
    holders, begun = {passage.id: section for section in sections for passage in section}, dict[int, ReadSection]()
    for view in likeliest:
        section = holders.get(view.passage.id, [view.passage])
        reading = begun[section[0].id] = begun.get(section[0].id) or ReadSection(section)
        if (under := reading.under(view)) and under[-1] not in reading.seen:
            unread = [each.words * (index not in reading.seen) for index, each in enumerate(reading.statements)]
            excerpt = models.selector.excerpt(subject, section[0].about, unread, under[-1])
            reading.seen.update(excerpt.statements)
            yield reading, excerpt


def _tags(row: Sequence[float]) -> Tagged:
    """`told.claims` joins sentences by their tag `told`. The selector has none, so `new` serves."""
    odds = dict(zip(ANSWERING, row, strict=True))
    return Tagged({**odds, "told": odds["new"]}, ())
