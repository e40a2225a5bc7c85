"""A note's history as evidence: when each passage first appeared, and what it replaced."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from memory_garden.records import DateSource
from memory_garden.store.passage_writer import NewReplacement
from memory_garden.text.likeness import is_touch_up, likeness
from memory_garden.text.normal import digest
from memory_garden.vault.parsed import ParsedPassage

_LARGEST_REWRITE = 30  # Passages; past this, pairing old with new would be guesswork.


class Edition(NamedTuple):
    """One version of a note, from git or from our own chain."""

    revision: int | str
    date: str
    source: DateSource
    imported: bool  # Its text is older than its date, by an unknown time.
    passages: Sequence[ParsedPassage]
    withheld: bool = False  # It was private and today's note is not, so what it lost must not come back as a quote.


class Lineage(NamedTuple):
    """A passage's past: the edition in which it first stood, and the wordings that it replaced."""

    born: Edition
    replaced: tuple[NewReplacement, ...] = ()
    committed: Edition | None = None  # The first commit that holds it; a sync may have seen it sooner.

    @property
    def git_date(self) -> str | None:
        return self.committed.date if self.committed and not self.committed.imported else None

    def standing_in(self, edition: Edition) -> Lineage:
        return self._replace(committed=edition) if edition.source == "git" and not self.committed else self


def trace(editions: Sequence[Edition]) -> list[Lineage]:
    """The lineage of each passage of the last edition."""
    first = editions[0]
    original = Lineage(first).standing_in(first)
    lineages = [original] * len(first.passages)
    seen = {passage.text: original for passage in first.passages}
    for old, new in pairwise(editions):
        following = [seen.get(passage.text) or Lineage(new) for passage in new.passages]
        for before, after in _rewrites(old.passages, new.passages):
            was, lineage = old.passages[before], lineages[before]
            if is_touch_up(was.text, new.passages[after].text):
                following[after] = lineage
            elif new.passages[after].text not in seen:
                # A wording that came and went within a day is a draft, not a view that was held.
                held = was.authorship == "own" and (lineage.born is first or lineage.born.date < new.date)
                kept = (_replacement(was, old, lineage, new),) if held and not old.withheld else ()
                following[after] = Lineage(new, lineage.replaced + kept)
        lineages = [lineage.standing_in(new) for lineage in following]
        seen |= {passage.text: lineage for passage, lineage in zip(new.passages, lineages, strict=True)}
    return lineages


def _replacement(was: ParsedPassage, old: Edition, lineage: Lineage, new: Edition) -> NewReplacement:
    date, source = lineage.born.date, lineage.born.source
    if was.date and was.date_source and not lineage.replaced:
        date, source = was.date, was.date_source
    return NewReplacement(old.revision, was.line, digest(was.text), date, source, was.text, 0, new.date, new.source)


def _rewrites(old: Sequence[ParsedPassage], new: Sequence[ParsedPassage]) -> Iterator[tuple[int, int]]:
    """Positions of the passages that vanished, each with the one that took its place."""
    before, after = [p.text for p in old], [p.text for p in new]
    staying = set(after)
    for operation, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        gone = [index for index in range(i, j) if before[index] not in staying]
        if operation != "replace" or not gone:
            continue
        if j - i == m - k:
            yield from ((index, k + index - i) for index in gone)
        elif max(j - i, m - k) <= _LARGEST_REWRITE:
            for index in gone:
                yield index, max((likeness(before[index], after[other]), other) for other in range(k, m))[1]
