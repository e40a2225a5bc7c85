"""Blocks into passages, each with the date and the voice that hold where it stands."""

import re
from typing import NamedTuple

from memory_garden.records import DateSource
from memory_garden.vault.authorship import chat
from memory_garden.vault.authorship.voices import (
    BLOCKQUOTE,
    OWN,
    Voice,
    bare_name,
    introduces_ai,
    label_at,
    names_ai,
    names_asker,
)
from memory_garden.vault.dates.spellings import DateReader
from memory_garden.vault.markdown.blocks import Block
from memory_garden.vault.markdown.hidden import Hidden
from memory_garden.vault.markdown.markup import LINE_OPENING, has_words, row_says_something
from memory_garden.vault.markdown.outline import Outline, Section
from memory_garden.vault.parsed import ParsedPassage

LONGEST_PASSAGE = 4000

_LINE = re.compile(r"[^\s>].*")
# One line that opens with a word, and has no colon early enough to end a label or to be part of a timestamp.
_PLAIN_PROSE = re.compile(r"(?!http)[^\W_](?:[^:：\n]{70}|[^:：\n]*+(?:\Z|://)).*+\Z")
_TIME = re.compile(r":\d\d")
_STAMP_REACH = 70
_BREAKS = ("\n", "。", ". ", " ")
_AI_LABEL = Voice("ai", "ai_label")
_AI_LEAD_IN = Voice("ai", "ai_lead_in")


class Context(NamedTuple):
    """What holds for the whole note. Its voice outranks any block's; any nearer date outranks its date."""

    first_line: int
    date: str | None
    date_source: DateSource | None
    voice: Voice | None
    owner_names: tuple[str, ...]


def cut_passages(
    text: str, blocks: list[Block], hidden: Hidden, context: Context, dates: DateReader
) -> tuple[list[ParsedPassage], list[str]]:
    """The passages, and any warning about who speaks in them."""
    cutter = _Cutter(text, hidden, context, dates)
    for block in blocks:
        cutter.read(block)
    return cutter.finish()


class _Cutter:
    def __init__(self, text: str, hidden: Hidden, context: Context, dates: DateReader) -> None:
        self._text = text
        self._hidden = hidden
        self._context = context
        self._dates = dates
        self._outline = Outline(dates, context.owner_names)
        self._section = Section()
        self._block = Block("rule", 0, 0)
        self._passages: list[ParsedPassage] = []
        self._spoken: dict[int, str] = {}  # The speakers of chat passages, by index.
        self._start = self._end = 0  # The passage being gathered, if they differ.
        self._line, self._counted = context.first_line, 0
        self._stamp: chat.Stamp | None = None
        self._stamp_date: str | None = None
        self._turn: Voice | None = None
        self._turn_container: int | None = None
        self._turn_level = 0  # Of the section in which the turn began.
        self._turn_before_rule: Voice | None = None
        self._is_introduced = False  # A lead-in has just handed over to an assistant.
        self._answer: int | None = None  # Where the paragraph, list or quote that it introduced starts.

    def read(self, block: Block) -> None:
        kind, start, end, _, container, _ = self._block = block
        if self._turn and self._turn_container not in (None, container):
            self._turn = None
        pieces = self._hidden.spans.gaps(start, end)
        if not pieces:
            return
        if kind != "text":
            self._read_divider(block, " ".join([self._text[left:right] for left, right in pieces]))
            return
        self._turn_before_rule = None
        if self._is_introduced:
            self._answer = start if container is None else container
        stamp_above = self._stamp, self._stamp_date
        for piece in pieces:
            self._read_piece(*piece)
        if container is not None:
            self._stamp, self._stamp_date = stamp_above
        self._is_introduced = (
            container is None
            and self._text[end - 1] in ":："
            and (self._answer == start or introduces_ai(self._text[start:end]))
        )

    def finish(self) -> tuple[list[ParsedPassage], list[str]]:
        voices, warnings = chat.cast(dict.fromkeys(self._spoken.values()), self._context.owner_names)
        for index, speaker in self._spoken.items():
            authorship, reason = voices[speaker]
            self._passages[index] = self._passages[index]._replace(authorship=authorship, authorship_reason=reason)
        return self._passages, warnings

    def _read_divider(self, block: Block, written: str) -> None:
        # A heading inside a quotation belongs to the quoted text, and says nothing about the note.
        if block.voice or block.start in self._hidden.quotations:
            return
        turn, above = self._turn or self._turn_before_rule, self._section
        self._stamp = self._stamp_date = self._turn = self._turn_before_rule = None
        self._is_introduced = False
        if block.kind == "rule":
            self._turn_before_rule = turn
            return
        self._section = section = self._outline.enter(block.level, written)
        # Assistants set out a long answer under small headings, often with a rule above each.
        if turn and section.level > max(self._turn_level, 2) and section.date == above.date:
            self._turn = None if names_asker(bare_name(section.heading), self._context.owner_names) else turn

    def _read_piece(self, start: int, end: int) -> None:
        # Most blocks are one line of plain prose, and need no closer look.
        if end - start <= LONGEST_PASSAGE and _PLAIN_PROSE.match(self._text, start, end):
            self._add(start, end)
            return
        for line in _LINE.finditer(self._text, start, end):
            self._read_line(*line.span())
        self._close()

    def _read_line(self, start: int, end: int) -> None:
        text = self._text
        if text[start] == "|":
            self._close()
            if row_says_something(text, start, end):
                self._start, self._end = start, end
                self._close()
            return
        opening = LINE_OPENING.match(text, start, end) if text[start] == "[" else None
        if opening:
            self._close()
            start = opening.end()
        head = text[start : min(end, start + _STAMP_REACH)]
        if ":" in head or "：" in head or head.startswith("**"):
            start = self._read_speaker(start, end, may_be_stamped=bool(_TIME.search(head)))
        if has_words(text, start, end):
            self._start, self._end = start if self._start == self._end else self._start, end
        else:
            self._close()
        if opening and opening[0].startswith("[!"):
            self._close()

    def _read_speaker(self, start: int, end: int, may_be_stamped: bool) -> int:
        """Note a timestamp or a label that opens the line. Returns where the line's own words begin."""
        owner_names = self._context.owner_names
        stamp = chat.stamp_at(self._text, start, end, end < self._block.end, owner_names) if may_be_stamped else None
        # In the middle of a paragraph, a time with no speaker is as likely a wrapped sentence or a pasted listing.
        if stamp and (stamp.speaker or self._stamp or self._start == self._end):
            self._close()
            self._stamp, self._stamp_date, self._turn = stamp, self._dates.find(stamp.day), None
            return stamp.end
        name, label_end = label_at(self._text, start, end) or ("", start)
        if names_ai(name):
            self._close()
            self._turn, self._turn_container, self._turn_level = _AI_LABEL, self._block.container, self._section.level
            return label_end
        if names_asker(name, owner_names):
            if self._turn or self._answer is not None:
                self._close()
            self._turn = self._answer = None
            return start if has_words(self._text, label_end, end) else end
        return start

    def _close(self) -> None:
        start, end = self._start, self._end
        self._start = end
        while end - start > LONGEST_PASSAGE:
            cut = _last_break(self._text, start + LONGEST_PASSAGE // 2, start + LONGEST_PASSAGE)
            self._add(start, cut)
            start = cut
        if start < end:
            self._add(start, end)

    def _add(self, start: int, end: int) -> None:
        written = self._text[start:end]
        words = written.strip()
        if not words:
            return
        start += written.index(words[0])
        self._line += self._text.count("\n", self._counted, start)
        self._counted = start
        voice = self._context.voice or self._voice(start)
        if not voice and self._stamp and self._stamp.speaker:
            self._spoken[len(self._passages)] = self._stamp.speaker
        date, source = self._date()
        authorship, reason = voice or OWN
        self._passages.append(ParsedPassage(words, self._line, date, source, authorship, reason, self._section.heading))

    def _voice(self, start: int) -> Voice | None:
        block = self._block
        if self._answer is not None and self._answer in (block.start, block.container):
            return _AI_LEAD_IN
        voice = self._turn or self._section.voice or block.voice
        quotations = self._hidden.quotations
        return voice or (BLOCKQUOTE if quotations.spans and start in quotations else None)

    def _date(self) -> tuple[str | None, DateSource | None]:
        if self._stamp:
            # Under a timestamp or a date heading that cannot be read, the note's date would be a wrong one.
            return self._stamp_date, "timestamp" if self._stamp_date else None
        if self._section.date is not None:
            return (self._section.date, "heading") if self._section.date else (None, None)
        return self._context.date, self._context.date_source


def _last_break(text: str, start: int, end: int) -> int:
    return next((found + 1 for mark in _BREAKS if (found := text.rfind(mark, start, end)) >= 0), end)
