"""One note's reading: what its text says, and what its history adds. `corrections` outranks both."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from memory_garden.records import Revision
from memory_garden.store.notes import NoteFacts
from memory_garden.store.passage_writer import NewPassage, NewReplacement
from memory_garden.support import clock
from memory_garden.sync.history import Edition, trace
from memory_garden.text.normal import digest, fold
from memory_garden.vault import NotANote, Vault
from memory_garden.vault.git.history import Version
from memory_garden.vault.parsed import ParsedNote

_MOST_EDITIONS = 200

_fold_context = lru_cache(maxsize=64)(fold)


class Reading(NamedTuple):
    facts: NoteFacts
    passages: list[NewPassage]
    replaced: list[NewReplacement]


def first_reading(note: ParsedNote) -> Reading:
    details = {"tags": note.tags, "aliases": note.aliases, "links": note.links, "warnings": note.warnings}
    names = " ".join((note.title, *note.aliases))
    passages = [
        NewPassage(
            *(p.line, digest(p.text), p.date, p.date_source, p.authorship, p.authorship_reason, note.private),
            *(_fold_context(f"{names} {p.heading}"), p.text, p.precision),
        )
        for p in note.passages
    ]
    return Reading(
        NoteFacts(note.private, note.recorded_at, note.date_source, note.precision, note.event_time, details),
        passages,
        [],
    )


def editions(
    vault: Vault, path: str, text: str, note: ParsedNote, commits: Sequence[Version], revisions: Sequence[Revision]
) -> list[Edition]:
    """Git's versions and our own revisions in one line, ending with today's text."""
    committed = {commit.text for commit in commits}
    versions = [(Edition(c.commit[:12], c.date, "git", c.bulk, ()), c.text) for c in commits]
    for revision in (revision for revision in _daily(revisions) if revision.text not in committed):
        edition = Edition(revision.number, revision.seen_at[:10], "revision", revision.number == 1, ())
        place = next((i for i, (other, _) in enumerate(versions) if other.date > edition.date), len(versions))
        versions.insert(place, (edition, revision.text))
    if not versions or versions[-1][1] != text:
        versions.append((Edition(len(revisions) + 1, clock.today(), "revision", not versions, ()), text))
    parsed = []
    for edition, old_text in versions[:1] + versions[1:][-_MOST_EDITIONS:]:
        with suppress(NotANote):
            then = note if old_text == text else vault.parse(path, old_text)
            parsed.append(edition._replace(passages=then.passages, withheld=then.private and not note.private))
    return parsed


def _daily(revisions: Sequence[Revision]) -> list[Revision]:
    """The first, and the last of each day. An editor that saves every few seconds leaves hundreds between."""
    return [*revisions[:1], *{revision.seen_at[:10]: revision for revision in revisions[1:]}.values()]


def with_history(reading: Reading, past: Sequence[Edition]) -> Reading:
    facts, passages, replaced = reading.facts, [], []
    for position, (passage, lineage) in enumerate(zip(reading.passages, trace(past), strict=True)):
        dated_by_git = not passage.date and lineage.git_date
        passages.append(passage._replace(date=lineage.git_date, date_source="git") if dated_by_git else passage)
        replaced += [
            old._replace(successor=position, replaced_on=lineage.born.date, replaced_source=lineage.born.source)
            for old in lineage.replaced
            if old.date <= lineage.born.date
        ]
    first_commit = next((edition for edition in past if edition.source == "git"), None)
    if not facts.recorded_at and first_commit and not first_commit.imported:
        facts = facts._replace(recorded_at=first_commit.date, date_source="git")
    return Reading(facts, passages, replaced)
