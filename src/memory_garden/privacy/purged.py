"""Knowing a purged note again, by its place, its bytes or its words, without mistaking a new note for it."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from posixpath import basename

from memory_garden.store import Store
from memory_garden.store.purged import Purged
from memory_garden.support import clock
from memory_garden.text.phrases import Phrase, Wording, phrases_of_note

_MORE_THAN_CHANCE = 60  # Bytes of shared phrases.


class PurgedNotes:
    """For one sync. `present` are the paths of the vault's files."""

    def __init__(self, store: Store, present: Collection[str]) -> None:
        self._store, self._purged = store, store.purged.all()
        self._in_place = self._purged.keys() & store.notes.rejections().keys()  # As of the last sync or purge.
        self._astray = self._in_place.difference(present)
        self._found: dict[str, Purged] = {}
        self._reused: set[str] = set()

    def hold(self, path: str, digest: str, text: str, is_indexed: bool) -> bool:
        """Whether this file is a purged note."""
        here = self._purged.get(path)
        if not self._purged or (is_indexed and not here):
            return False
        phrases = frozenset(phrases_of_note(text))
        if known := next((each for each in self._purged.values() if self._is(each, path, digest, text, phrases)), None):
            self._found[path] = Purged(path, digest, known.phrases)
        elif here and (path in self._in_place or here.phrases is None):
            # Rewritten where it stands. If it has words to be known by, these bytes are not followed to another name.
            self._found[path] = here if here.phrases else Purged(path, digest, here.phrases)
        elif here:
            self._reused.add(path)
        if (found := self._found.get(path)) and found.phrases is None:
            self._found[path] = found._replace(phrases=own_phrases(self._store, text, ()))
        return path in self._found

    def save(self) -> None:
        for path in self._reused:  # The record stays, under a name that is no file's, in case the words return.
            self._store.purged.rename(path, f"{path} ({clock.now()})")
        for path, found in self._found.items():
            if found != self._purged.get(path):
                self._store.purged.mark(found)

    def _is(self, purged: Purged, path: str, digest: str, text: str, phrases: frozenset[Phrase]) -> bool:
        if text.strip() and digest == purged.digest:
            return True
        is_namesake = purged.path in self._astray and basename(purged.path) == basename(path)
        if not purged.phrases:
            return is_namesake
        shared, (smaller, larger) = _size(phrases & purged.phrases), sorted(map(_size, (phrases, purged.phrases)))
        most = shared * 2 > smaller and (shared >= _MORE_THAN_CHANCE or shared * 4 >= larger)
        return most or (is_namesake and shared > 0)


def own_phrases(store: Store, text: str, note_ids: Collection[str]) -> frozenset[Phrase]:
    """A note's phrases, less those that other notes have too: a template's would match every new note."""
    found = phrases_of_note(text)
    by_opening: dict[int, list[Phrase]] = {}
    for phrase in found:
        by_opening.setdefault(phrase.opening, []).append(phrase)
    others = (each.text for each in store.private_words.passages_near(found.values()) if each.note_id not in note_ids)
    wordings = (Wording(line) for text in others for line in {text, *text.split("\n")})
    common = {
        phrase
        for wording in wordings
        for opening in by_opening.keys() & wording.openings.keys()
        for phrase in by_opening[opening]
        if wording.holds(phrase)
    }
    return frozenset(found.keys() - common)


def _size(phrases: Iterable[Phrase]) -> int:
    return sum(phrase.size for phrase in phrases)
