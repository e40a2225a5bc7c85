"""Which known note each file is, so that a note keeps its id through moves, renames and a spell in the bin."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from posixpath import basename
from typing import NamedTuple

from memory_garden.store.notes import NoteState
from memory_garden.sync.plan import Plan
from memory_garden.text.likeness import likeness
from memory_garden.text.normal import digest
from memory_garden.vault import NoteText

_SAME_NOTE = 0.5
_SHORTEST_TELLING_LINE = 12
_FEW = 5  # A line or a name that more notes share, such as a template's, identifies none of them.


class Glimpse(NamedTuple):
    """Enough of a file to recognise it, so that a whole vault's text is never held at once."""

    digest: str
    lines: frozenset[str]
    opening: str

    @classmethod
    def of(cls, content: NoteText) -> Glimpse:
        return cls(content.digest, _lines(content.text), content.text[:400])


def identify(plan: Plan, files: dict[str, Glimpse], old_text: Callable[[str], str]) -> dict[str, NoteState]:
    """Match paths to notes by path, then by bytes, then by likeness. The other files are new notes."""
    found = {path: plan.live[path] for path in files if path in plan.live}
    arrived = {file.digest for path, file in files.items() if path not in found or found[path].digest != file.digest}
    # "Untitled" is renamed and a new "Untitled" is made: the old note went with its text.
    displaced = [
        found.pop(path)
        for path, note in list(found.items())
        if note.digest != files[path].digest
        and note.digest in arrived
        and not _resembles(files[path], old_text(note.id))
    ]
    free = {note.id: note for note in [*plan.missing, *displaced, *plan.retired]}

    def claim(likely: Callable[[str], Iterable[NoteState]]) -> None:
        for path in [path for path in files if path not in found]:
            if note := next((note for note in likely(path) if note.id in free), None):
                found[path] = free.pop(note.id)

    by_digest = _grouped((note.digest, note) for note in free.values())
    by_old_path = _grouped((note.path, note) for note in [*displaced, *plan.retired])
    claim(lambda path: (note for note in by_digest[files[path].digest] if basename(note.path) == basename(path)))
    claim(lambda path: by_digest[files[path].digest])
    claim(lambda path: by_old_path[path])
    if len(found) < len(files):
        claim(_by_likeness({note: old_text(note.id) for note in plan.missing if note.id in free}, files))
    return found


def _by_likeness(texts: dict[NoteState, str], files: dict[str, Glimpse]) -> Callable[[str], Iterable[NoteState]]:
    """For notes that were both moved and edited."""
    by_line = _grouped((line, note) for note, text in texts.items() for line in _lines(text))
    by_name = _grouped((basename(note.path), note) for note in texts)

    def likely(path: str) -> Iterable[NoteState]:
        groups = [by_name[basename(path)], *(by_line[line] for line in files[path].lines)]
        votes = Counter(note for notes in groups if len(notes) <= _FEW for note in notes)
        shortlist = [note for note, _ in votes.most_common(_FEW)] + (list(texts) if len(texts) <= _FEW else [])
        return (note for note in shortlist if _resembles(files[path], texts[note]))

    return likely


def _resembles(file: Glimpse, old_text: str) -> bool:
    old_lines = _lines(old_text)
    shared = len(file.lines & old_lines) / max(len(file.lines), len(old_lines), 1)
    return shared >= _SAME_NOTE or (len(old_lines) <= 3 and likeness(file.opening, old_text[:400]) > _SAME_NOTE)


def _lines(text: str) -> frozenset[str]:
    return frozenset(digest(line) for line in text.split("\n") if len(line) >= _SHORTEST_TELLING_LINE)


def _grouped(pairs: Iterable[tuple[str, NoteState]]) -> dict[str, list[NoteState]]:
    groups = defaultdict(list)
    for key, note in pairs:
        groups[key].append(note)
    return groups
