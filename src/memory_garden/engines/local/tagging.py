"""Have the tagger read sections, and keep each statement with its place and its tags."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from memory_garden.engines.local.calibration import chance
from memory_garden.engines.local.statements import clause_wordings, statements_of, wording
from memory_garden.engines.protocol import Section
from memory_garden.models.local import LocalModels
from memory_garden.models.local.heads import Tagged
from memory_garden.text.sentences import Span


@dataclass(frozen=True)
class TaggedStatement:
    passage: int  # Its place in the section.
    span: Span
    clauses: Sequence[Span]
    words: str
    tags: Tagged
    subject: str = ""  # What the judge calls the subject of a change told here.

    def chance(self, tag: str) -> float:
        return chance(self.tags.odds[tag])


def tagged(models: LocalModels, sections: Sequence[Section]) -> list[list[TaggedStatement]]:
    cut = [[(passage.text, statements_of(passage.text)) for passage in section] for section in sections]
    inputs = [
        (section[0].about, [clauses for passage in passages for clauses in clause_wordings(*passage)])
        for section, passages in zip(sections, cut, strict=True)
    ]
    tags = (each for section in models.tagger.tag(inputs) for each in section)
    return [
        [
            TaggedStatement(index, *statement, wording(text, statement.span), next(tags))
            for index, (text, statements) in enumerate(passages)
            for statement in statements
        ]
        for passages in cut
    ]
