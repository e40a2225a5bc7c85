"""Which known note each file is, so that a note keeps its id through moves, renames and a spell in the bin."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from posixpath import basename
from typing import NamedTuple

from memory_garden.store.notes import NoteState
from memory_garden.text.likeness import likeness

_SAME_NOTE = 0.5
_SHORTEST_TELLING_LINE = 12
_FEW = 5  # A line or a name that more notes share, such as a template's, identifies none of them.
_FEW_LINES, _OPENING = 3, 400


class Glimpse(NamedTuple):
    """Enough of a text to recognise it, so that a whole vault's text is never held at once."""

    lines: frozenset[int]
    opening: str

    @classmethod
    def of(cls, text: str) -> Glimpse:
        lines = frozenset(hash(line) for line in text.split("\n") if len(line) >= _SHORTEST_TELLING_LINE)
        return cls(lines, text[:_OPENING])

    def resembles(self, old: Glimpse) -> bool:
        """Most lines are shared, or the note has only grown, or it is short and reads much the same."""
        shared = len(self.lines & old.lines)
        if shared and (shared >= _SAME_NOTE * max(len(self.lines), len(old.lines)) or shared == len(old.lines)):
            return True
        return len(old.lines) <= _FEW_LINES and likeness(self.opening, old.opening) > _SAME_NOTE


class Known(NamedTuple):
    """The notes that a file may be."""

    live: Mapping[str, NoteState]  # By path.
    missing: Sequence[NoteState]  # Sought even if they were both moved and edited.
    retired: Sequence[NoteState]  # Sought only by their bytes or their path.
    text: Callable[[str], str]  # The latest text, by id.


def identify(digests: Mapping[str, str], text: Callable[[str], str], known: Known) -> dict[str, NoteState]:
    """Match files, given as path to digest, with notes: by path, bytes and likeness. The other files are new notes."""
    found = {path: known.live[path] for path in digests if path in known.live}
    changed = {path: note for path, note in found.items() if note.digest != digests[path]}
    if len(found) == len(digests) and len(changed) < 2 and not known.missing:
        return found
    # "Untitled" is renamed and a new "Untitled" is made, or two notes swap names: a note goes with its text.
    leaving = {note.digest for note in (*changed.values(), *known.missing)}
    displaced = [
        found.pop(path)
        for path, note in changed.items()
        if digests[path] in leaving or not Glimpse.of(text(path)).resembles(Glimpse.of(known.text(note.id)))
    ]
    free = {note.id: note for note in (*displaced, *known.missing, *known.retired)}

    def claim(paths: Iterable[str], likely: Callable[[str], Iterable[NoteState]]) -> None:
        for path in [path for path in paths if path not in found]:
            if note := next((note for note in likely(path) if note.id in free), None):
                found[path] = free.pop(note.id)

    def claim_by(of_note: Callable[[NoteState], Hashable], of_path: Callable[[str], Hashable]) -> None:
        queues = _grouped((of_note(note), note) for note in reversed(free.values()))
        claim(digests, lambda path: _drained(queues[of_path(path)]))

    def claim_by_likeness(paths: Sequence[str], notes: Iterable[NoteState]) -> None:
        if any(path not in found for path in paths) and (sought := [note for note in notes if note.id in free]):
            claim(paths, _by_likeness({note: Glimpse.of(known.text(note.id)) for note in sought}, text))

    claim_by(lambda note: (note.digest, note.path), lambda path: (digests[path], path))
    claim_by(lambda note: (note.digest, basename(note.path)), lambda path: (digests[path], basename(path)))
    # One empty note is like another, so emptying a note must not turn it into a deleted empty one.
    claim_by(lambda note: note.digest if note.size else note.id, lambda path: digests[path])
    claim_by_likeness([path for path in digests if path not in known.live], displaced)
    claim_by(lambda note: note.path, lambda path: path)
    claim_by_likeness(list(digests), known.missing)
    return found


def _by_likeness(notes: dict[NoteState, Glimpse], text: Callable[[str], str]) -> Callable[[str], Iterable[NoteState]]:
    by_line = _grouped((line, note) for note, glimpse in notes.items() for line in glimpse.lines)
    by_name = _grouped((basename(note.path), note) for note in notes)

    def likely(path: str) -> Iterable[NoteState]:
        file = Glimpse.of(text(path))
        groups = [by_name.get(basename(path), ()), *(by_line.get(line, ()) for line in file.lines)]
        votes = Counter(note for group in groups if len(group) <= _FEW for note in group)
        shortlist = [note for note, _ in votes.most_common(_FEW)] + (list(notes) if len(notes) <= _FEW else [])
        return (note for note in shortlist if file.resembles(notes[note]))

    return likely


def _grouped(pairs: Iterable[tuple[Hashable, NoteState]]) -> dict[Hashable, list[NoteState]]:
    groups: dict[Hashable, list[NoteState]] = defaultdict(list)
    for key, note in pairs:
        groups[key].append(note)
    return groups


def _drained(queue: list[NoteState]) -> Iterable[NoteState]:
    """Each note is offered once, or thousands of identical notes would each be tried against all the others."""
    while queue:
        yield queue.pop()
