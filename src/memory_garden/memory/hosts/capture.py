"""Learning from a transcript. Whoever starts it, the cards count as an agent's, so rules and knowledge await review."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from memory_garden.memory.hosts.lessons import lessons
from memory_garden.memory.hosts.transcripts import read_transcript
from memory_garden.memory.operations import Operations
from memory_garden.memory.records import Actor, Signal, Written


def capture(operations: Operations, path: Path, author: str, apply: bool) -> Written:
    """A second run over the same log writes nothing, so a hook may run it after every reply."""
    found, operations = lessons(read_transcript(path)), replace(operations, actor=Actor(author, "write"))
    results = []
    with operations.folder.writing():
        writer = operations.writer()
        for pieces, private in found:
            if not all(operations.folder.worded_like(piece.text) for piece in pieces):
                signal = Signal("\n".join(piece.text for piece in pieces), private=private)
                results.append(writer.write(signal, not apply, pieces))
    return Written(
        any(result.committed for result in results),
        tuple(card for result in results for card in result.cards),
        tuple(link for result in results for link in result.links),
        tuple(reason for result in results for reason in result.reasons),
    )
