"""A long history, as far as it was traced, so that one new line does not mean reading all of it again."""

from __future__ import annotations

import json
import zlib
from typing import NamedTuple

from memory_garden.store import Store
from memory_garden.store.notes import TRACED
from memory_garden.store.passage_writer import NewReplacement
from memory_garden.sync.history import Lineage, NoteVersion, Trace
from memory_garden.vault.parsed import ParsedPassage


class Checkpoint(NamedTuple):
    reading: str  # All besides the versions that decides how they were read.
    commit: str | None  # The last that it covers.
    revision: int  # Likewise.
    packed: bytes

    @classmethod
    def of(cls, reading: str, commit: str | None, revision: int, trace: Trace) -> Checkpoint:
        return cls(reading, commit, revision, zlib.compress(json.dumps(trace).encode(), 1))

    def trace(self) -> Trace:
        last, lineages, first_commit = json.loads(zlib.decompress(self.packed))
        version = NoteVersion._make(last)
        return Trace(
            version._replace(passages=list(map(ParsedPassage._make, version.passages))),
            {text: _lineage(Lineage._make(saved)) for text, saved in lineages.items()},
            first_commit,
        )


def load(store: Store, note_ids: list[str]) -> dict[str, Checkpoint]:
    found = {}
    for key, saved in store.memo.get(TRACED + note_id for note_id in note_ids).items():
        header, _, packed = saved.partition(b"\n")
        found[key.removeprefix(TRACED)] = Checkpoint._make((*json.loads(header), packed))
    return found


def save(store: Store, note_id: str, checkpoint: Checkpoint) -> None:
    """With no sources named, any purge erases it."""
    store.memo.put([(TRACED + note_id, json.dumps(checkpoint[:-1]).encode() + b"\n" + checkpoint.packed, ())])


def _lineage(saved: Lineage) -> Lineage:
    return saved._replace(replaced=tuple((NewReplacement._make(old), private) for old, private in saved.replaced))
