"""One note's reading: what its text says, and what its history adds. `corrections` outranks both."""

from __future__ import annotations

from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from memory_garden.store.notes import NoteFacts
from memory_garden.store.passage_writer import NewPassage, NewReplacement
from memory_garden.sync.history import Trace
from memory_garden.text.normal import digest, fold
from memory_garden.text.titles import about
from memory_garden.vault.parsed import ParsedNote


class Reading(NamedTuple):
    facts: NoteFacts
    passages: list[NewPassage]
    replaced: list[NewReplacement]


def first_reading(note: ParsedNote) -> Reading:
    details = {"tags": note.tags, "aliases": note.aliases, "links": note.links, "warnings": note.warnings}
    names = " ".join((note.title, *note.aliases))
    passages = []
    for heading, section in groupby(note.passages, attrgetter("heading")):
        context, above = fold(f"{names} {heading}"), about(note.title, heading)
        passages += [
            NewPassage(line, digest(text), date, source, voice, reason, note.private, context, text, precision, above)
            for text, line, date, source, voice, reason, _, precision in section
        ]
    return Reading(
        NoteFacts(note.private, note.recorded_at, note.date_source, note.precision, note.event_time, details),
        passages,
        [],
    )


def with_history(reading: Reading, trace: Trace) -> Reading:
    facts, passages, replaced = reading.facts, [], []
    for position, (passage, parsed) in enumerate(zip(reading.passages, trace.last.passages, strict=True)):
        lineage = trace.lineages[passage.text]
        date, source, precision = lineage.date_of(parsed)
        passages.append(
            passage if date == passage.date else passage._replace(date=date, date_source=source, precision=precision)
        )
        replaced += [
            old._replace(successor=position, replaced_on=lineage.born, replaced_source=lineage.source)
            for old, was_private in lineage.replaced
            # What a private note lost must not come back as a quote once the note is public.
            if old.date <= lineage.born and (facts.private or not was_private)
        ]
    if not facts.recorded_at and trace.first_commit:
        facts = facts._replace(recorded_at=trace.first_commit, date_source="git")
    return Reading(facts, passages, replaced)
