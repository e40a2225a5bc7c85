"""What in a conversation is worth keeping: what the user laid down, and what the agent found out and summed up."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from memory_garden.memory.cards import cues
from memory_garden.memory.hosts.transcripts import Event
from memory_garden.memory.writing import derivation
from memory_garden.memory.writing.derivation import Piece
from memory_garden.text.normal import is_chinese
from memory_garden.text.sentences import sentence_spans

_LONGEST_MESSAGE = 2000  # A longer one is mostly pasted material.
_LONGEST_SUMMARY = 1200
_CODE = re.compile(r"```.*?(?:```|\Z)|^>.*?$", re.S | re.M)
_QUOTED_SENTENCES = re.compile(r"[\"“「][^\"“”「」]*[.!?。！？][\"”」]")  # Given to be edited, translated or answered.
_CHAIN = ("search", "learn", "apply")
_STEP_OF_TOOL = {
    "search": re.compile(r"search|grep|glob|\b(?:rg|find)\b", re.I),
    "learn": re.compile(r"fetch|read|view|open|\b(?:cat|curl|head|less|man|sed -n)\b", re.I),
    "apply": re.compile(r"edit|write|patch|replace|create|\bsed -i\b", re.I),
}
_SHELL = re.compile(r"bash|shell|exec|terminal", re.I)
_BOOKKEEPING = re.compile(r"todo|plan|memory_|rule_gate", re.I)


class Lesson(NamedTuple):
    pieces: tuple[Piece, ...]
    private: bool  # The mark may stand in a part of the message that is not kept.


def lessons(events: Iterable[Event]) -> Iterator[Lesson]:
    for from_user, run in groupby(events, lambda event: event.kind == "user"):
        turn = list(run)
        kept = [_laid_down(event.text) for event in turn] if from_user else [_found_out(turn)]
        yield from (Lesson(pieces, turn[-1].private) for pieces in kept if pieces)


def without_pasted(message: str) -> str:
    """Code and block quotations are nobody's own words."""
    return _CODE.sub("", message).strip()


def _laid_down(message: str) -> tuple[Piece, ...]:
    """Most of what a user types is a task, which ends with the conversation."""
    text = without_pasted(message)
    text = text if cues.REQUEST.match(text) else _QUOTED_SENTENCES.sub("", text)
    if not text or len(text) > _LONGEST_MESSAGE:
        return ()
    sentences = [text[slice(*span)] for span in sentence_spans(text)]
    asked = [cues.REQUEST.match(sentence) is not None for sentence in sentences]
    told = [
        cues.REQUEST.sub("", sentence)
        for sentence, wanted in zip(sentences, asked, strict=True)
        if wanted or not any(cue.search(sentence) for cue in (cues.QUESTION, cues.SMALL_TALK, cues.FOR_NOW, cues.TASK))
    ]
    pieces = derivation.derive(("" if is_chinese(text) else " ").join(told)) if any(told) else []
    if any(asked) or any(piece.layer == "rule" and cues.LASTING.search(piece.text) for piece in pieces):
        return tuple(pieces)
    return tuple(kept for piece in pieces for kept in _lasting(piece))


def _lasting(piece: Piece) -> list[Piece]:
    if piece.layer == "memory":  # One piece holds all the plain sentences in a row, tasks and chatter too.
        sentences = (piece.text[slice(*span)] for span in sentence_spans(piece.text))
        return [Piece("memory", sentence) for sentence in sentences if cues.STANDING_FACT.search(sentence)]
    return [piece] if piece.layer == "knowledge" or (piece.layer == "skill" and cues.HOW_TO.search(piece.text)) else []


def _found_out(turn: Sequence[Event]) -> tuple[Piece, ...]:
    """A search, then reading, then a change, then a summary. Without the summary nobody said what was learned."""
    done: list[str] = []
    for step, tool in _steps(turn):
        if len(done) < len(_CHAIN) and step == _CHAIN[len(done)]:
            done.append(tool)
    summary = _summary(turn[-1].text) if turn[-1].kind == "assistant" and len(done) == len(_CHAIN) else None
    if not summary:
        return ()
    learned = Piece("knowledge" if derivation.is_knowledge(summary) else derivation.demoted(summary), summary)
    if not all(done):
        return (learned,)
    opening = summary[slice(*sentence_spans(summary)[0])]
    return learned, Piece("evidence", f"{' → '.join(done)}: {opening}")


def _steps(turn: Sequence[Event]) -> Iterator[tuple[str, str]]:
    """(step, tool). A log without tool calls has only the agent's own account of its steps."""
    if calls := [event for event in turn if event.kind == "tool" and not _BOOKKEEPING.search(event.tool)]:
        for call in calls:
            shell = _SHELL.search(call.tool)
            step = next((s for s, cue in _STEP_OF_TOOL.items() if cue.search(call.text if shell else call.tool)), None)
            if step or shell:
                yield step or "apply", call.tool
            if "web" in call.tool.lower() and step == "search":  # Its results are pages to read.
                yield "learn", call.tool
        return
    for event in turn:
        told = [(found.start(), step) for step, cue in cues.TOLD_STEP.items() for found in cue.finditer(event.text)]
        yield from ((step, "") for _, step in sorted(told))


def _summary(message: str) -> str | None:
    """From the words that announce it to the end of that paragraph, in whole sentences."""
    text = _CODE.sub("", message)
    if announced := cues.SUMMARY.search(text):
        start = announced.end()
    elif insight := cues.INSIGHT.search(text):
        start = max(begin for begin, _ in sentence_spans(text) if begin <= insight.start())
    else:
        return None
    paragraph = re.split(r"\n\s*\n", text[start:].strip())[0]
    spans = [
        s
        for s in sentence_spans(paragraph)
        if s[1] <= _LONGEST_SUMMARY and not cues.QUESTION.search(paragraph[slice(*s)])
    ]
    return paragraph[: spans[-1][1]] if spans else None
