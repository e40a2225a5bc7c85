"""Learning from a transcript. Whoever starts it, the cards count as an agent's, so rules and knowledge await review."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from memory_garden.errors import BadInput, Refused
from memory_garden.memory.cards.folder import CardFolder
from memory_garden.memory.cards.keys import said_key
from memory_garden.memory.cards.wording import fingerprint
from memory_garden.memory.hosts import proposals
from memory_garden.memory.hosts.lessons import Lesson, lessons
from memory_garden.memory.hosts.transcripts import Event, parse, read_transcript
from memory_garden.memory.operations import Operations
from memory_garden.memory.records import Actor, Signal, Written
from memory_garden.support.language import tr

_MOST_LESSONS = 500


def capture(operations: Operations, path: Path, author: str, proposer: proposals.Proposer | None = None) -> Written:
    """A second run over the same log writes nothing, so a hook may run it after every reply."""
    operations, events = replace(operations, actor=Actor(author, "write")), read_transcript(path)
    operations.folder.refresh()
    found = proposer.lessons(events, operations.shareable().words) if proposer else lessons(events)
    new, remarks = _new(found, operations.folder)
    with operations.decisions() as decisions:  # Only now, so that no writer waits for a long log or a slow model.
        results = [
            decisions.writer.write(Signal("\n".join(piece.text for piece in pieces), private=private), pieces)
            for pieces, private in new
        ]
    return Written(
        any(result.committed for result in results),
        tuple(card for result in results for card in result.cards),
        tuple(link for result in results for link in result.links),
        (*(reason for result in results for reason in result.reasons), *remarks),
    )


def capture_said(operations: Operations, signal: Signal, quote: str, transcript: str | None) -> Written:
    """One card from a host's model. Without a `transcript`, its quote is looked up in the logs that hooks have named."""
    messages = (parse(transcript) or [Event("user", transcript)]) if transcript else _of_named_logs(operations)
    try:
        lesson = proposals.checked(signal.text, signal.layer, quote, messages)
    except Refused as refusal:
        with operations.decisions() as decisions:
            return decisions.writer.refusal(refusal)
    return operations.remember(replace(signal, private=lesson.private), proposed=lesson.pieces)


def _of_named_logs(operations: Operations) -> Iterator[Event]:
    """Without private messages: another host could otherwise test its guesses against them."""
    for path in operations.hosts.logs():
        with suppress(BadInput):
            yield from (event for event in read_transcript(Path(path)) if not event.private)


def _new(found: Iterable[Lesson | Refused], folder: CardFolder) -> tuple[list[Lesson], list[str]]:
    new: dict[str, Lesson] = {}
    remarks: dict[str, None] = {}
    for lesson in found:
        if isinstance(lesson, Refused):
            remarks[str(lesson)] = None
            continue
        # A model words a card differently each time, but quotes the same words.
        known = (folder.worded_like(p.text) or (p.said and folder.with_key(said_key(p.said), 1)) for p in lesson.pieces)
        if all(known):
            continue
        if len(new) == _MOST_LESSONS:
            more = tr(
                f"These are the first {_MOST_LESSONS} things to keep. Once they are saved, capture the log again for the rest.",
                f"这是前 {_MOST_LESSONS} 条。保存之后，再对该日志运行一次即可得到其余内容。",
            )
            return list(new.values()), [*remarks, more]
        key = fingerprint(" ".join(piece.text for piece in lesson.pieces))
        new[key] = lesson._replace(private=lesson.private or new.get(key, lesson).private)
    return list(new.values()), list(remarks)
