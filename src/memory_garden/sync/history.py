"""A note's history as evidence: when each passage first appeared, and what it replaced."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from memory_garden.records import DateSource, Precision
from memory_garden.store.passage_writer import NewReplacement
from memory_garden.support import clock, periods
from memory_garden.text.likeness import is_polish, is_touch_up, likeness, units
from memory_garden.text.normal import digest
from memory_garden.text.sentences import sentence_spans
from memory_garden.vault.parsed import ParsedPassage

_LARGEST_REWRITE = 30  # Passages; past this, pairing old with new would be guesswork.
_DAYS_TO_FINISH = 2  # An evening's entry is often ended, or committed, the next morning.
_TAG = re.compile(r"(?<!\S)#[^\W\d][\w/-]*")


class NoteVersion(NamedTuple):
    """One version of a note, from git or from our own chain."""

    revision: int | str
    date: str
    source: DateSource
    imported: bool  # Its text is older than its date, by an unknown time.
    passages: Sequence[ParsedPassage] = ()
    recorded_at: str | None = None
    private: bool = False


class Lineage(NamedTuple):
    """A passage's past: when it first stood in the note, and the wordings that it replaced."""

    born: str
    source: DateSource
    imported: bool
    is_original: bool  # It stood in the first version.
    put_under: str | None = None  # A date that the note had before it came, or "" for none. None if it brought its own.
    replaced: tuple[tuple[NewReplacement, bool], ...] = ()  # Each with whether its version was private.
    committed: str | None = None  # The day of the first commit that holds it, or "" if that was an import.

    def date_of(self, passage: ParsedPassage) -> tuple[str | None, DateSource | None, Precision]:
        """What the text says, unless it says nothing, or this passage was added under that date long after."""
        if not passage.date:
            return (self.committed, "git", "day") if self.committed else (None, None, "day")
        is_the_notes = self.put_under is not None and passage.date_source in ("frontmatter", "path")
        is_added = is_the_notes or self.put_under == passage.date
        if (
            is_added
            and clock.days_between(periods.last_day(passage.date, passage.precision), self.born) > _DAYS_TO_FINISH
        ):
            return (None, None, "day") if self.imported else (self.born, self.source, "day")
        return passage.date, passage.date_source, passage.precision


class Trace(NamedTuple):
    """All that the versions up to `last` show."""

    last: NoteVersion
    lineages: dict[str, Lineage]  # By text, of every passage so far.
    first_commit: str | None  # Its day, or "" if it was an import.


def traced(trace: Trace | None, new: NoteVersion) -> Trace:
    """One version further. The given trace is used up."""
    commit = ("" if new.imported else new.date) if new.source == "git" else None
    if not trace:
        original = Lineage(new.date, new.source, new.imported, is_original=True, committed=commit)
        return Trace(new, {passage.text: original for passage in new.passages}, commit)
    old, lineages, first_commit = trace
    known_dates = {old.recorded_at, *(passage.date for passage in old.passages)}
    fresh: dict[str, Lineage] = {}
    for passage in new.passages:
        if passage.text not in lineages:
            put_under = (passage.date or "") if not passage.date or passage.date in known_dates else None
            fresh[passage.text] = Lineage(new.date, new.source, new.imported, False, put_under)
    for gone, arrived in _edits(old.passages, new.passages) if fresh else ():
        for was, now in _rewrites(gone, arrived):
            if now.text in fresh:
                fresh[now.text] = _rewritten(was, lineages[was.text], old, now.text, fresh[now.text])
        for was, now in _regrouped(gone, arrived):
            if now.text in fresh:
                fresh[now.text] = lineages[was.text]
    lineages |= fresh
    for passage in new.passages if commit is not None else ():
        if lineages[passage.text].committed is None:
            lineages[passage.text] = lineages[passage.text]._replace(committed=commit)
    return Trace(new, lineages, commit if first_commit is None else first_commit)


def _rewritten(was: ParsedPassage, before: Lineage, old: NoteVersion, text: str, after: Lineage) -> Lineage:
    if _says_nothing_new(was.text, text):
        return before
    if is_polish(was.text, text):
        after = after._replace(put_under=before.put_under)
    # A wording that came and went within a day is a draft, not a view that was held.
    if was.authorship != "own" or not (before.is_original or before.born < after.born):
        return after._replace(replaced=before.replaced)
    date, source, precision = before.date_of(was)
    if not (was.date and date and source) or before.replaced:
        date, source, precision = before.born, before.source, "day"
    replacement = NewReplacement(
        old.revision, was.line, digest(was.text), date, source, was.text, 0, after.born, after.source, precision
    )
    return after._replace(replaced=(*before.replaced, (replacement, old.private)))


def _says_nothing_new(old: str, new: str) -> bool:
    """Tending a note, by fixing a typo, adding a tag or cutting a sentence, leaves its words as old as they were."""
    old, new = _TAG.sub("", old), _TAG.sub("", new)
    return is_touch_up(old, new) or _sentences(new) <= _sentences(old)


def _sentences(text: str) -> set[str]:
    return {text[start:end] for start, end in sentence_spans(text)}


_Passages = Sequence[ParsedPassage]


def _edits(old: _Passages, new: _Passages) -> Iterator[tuple[list[ParsedPassage | None], _Passages]]:
    """Each run of passages that another took the place of. One that only moved is None."""
    before, after = [p.text for p in old], [p.text for p in new]
    staying = set(after)
    if staying.issuperset(before):  # A journal mostly grows.
        return
    for operation, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        if operation == "replace":
            yield [None if passage.text in staying else passage for passage in old[i:j]], new[k:m]


def _rewrites(gone: list[ParsedPassage | None], arrived: _Passages) -> Iterator[tuple[ParsedPassage, ParsedPassage]]:
    if len(gone) == len(arrived):
        yield from ((was, now) for was, now in zip(gone, arrived, strict=True) if was)
    elif max(len(gone), len(arrived)) <= _LARGEST_REWRITE:
        for was in filter(None, gone):
            yield was, max((likeness(was.text, now.text), index, now) for index, now in enumerate(arrived))[2]


def _regrouped(gone: list[ParsedPassage | None], arrived: _Passages) -> Iterator[tuple[ParsedPassage, ParsedPassage]]:
    """Paragraphs that were only split or joined: the same words, so nothing was added. Each with its first source."""
    if len(gone) == len(arrived):
        return
    sources = [(was, units(was.text)) for was in gone if was]
    owners = [was for was, words in sources for _ in words]
    text = f" {' '.join(word for _, words in sources for word in words)} "
    reached = index = 0
    for now in arrived:
        if (words := units(now.text)) and text.startswith(piece := f" {' '.join(words)} ", reached):
            yield owners[index], now
            reached, index = reached + len(piece) - 1, index + len(words)
