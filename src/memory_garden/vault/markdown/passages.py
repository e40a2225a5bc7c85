"""Blocks into passages, each with the date and the voice that hold where it stands."""

from typing import NamedTuple

from memory_garden.text.patterns import lazy
from memory_garden.vault.authorship import chat
from memory_garden.vault.authorship.turns import Turns
from memory_garden.vault.authorship.voices import BLOCKQUOTE, is_remark, label_at, names_ai
from memory_garden.vault.dates.entries import Divider, Mark, MarkKind, date_entries
from memory_garden.vault.dates.labels import Label, Labels, may_be_label
from memory_garden.vault.dates.note_date import NoteDate
from memory_garden.vault.dates.spellings import DateReader
from memory_garden.vault.markdown.blocks import Block
from memory_garden.vault.markdown.hidden import Hidden
from memory_garden.vault.markdown.markup import LINE_OPENING, has_words, row_says_something
from memory_garden.vault.markdown.outline import Outline
from memory_garden.vault.parsed import Draft, When

LONGEST_PASSAGE = 4000

_LINE = lazy(r"[^\s>].*")
# One line that opens with a word, and has no colon early enough to end a label or to be part of a timestamp.
_PLAIN_PROSE = lazy(r"(?!http)[^\W_](?:[^:：\n]{70}|[^:：\n]*+(?:\Z|://)).*+\Z")
_TIME = lazy(r":\d\d")
_STAMP_ENDS = "0123456789)）"
# Reading apps put a highlight and the note on it on lines of one paragraph or quote.
_READING_SIGN = lazy(r"(?:- )?(?=📌|💭|(?:\*\*)?(?:Note|想法|批注)(?:\*\*)?[:：])")
_STAMP_REACH = 70
_BREAKS = ("\n", "。", ". ", " ")


class Cut(NamedTuple):
    drafts: list[Draft]
    when: When | None  # Of the whole note, if a line of it gives that.
    warnings: list[str]


class Cutter:
    def __init__(self, text: str, hidden: Hidden, note: NoteDate, dates: DateReader, turns: Turns) -> None:
        self._text, self._hidden, self._note, self._dates = text, hidden, note, dates
        self._labels = Labels(dates, note)
        self._outline = Outline(self._labels, note)
        self._section = self._outline.open[-1]
        self._turns = turns
        self._block = Block("rule", 0, 0)
        self._drafts: list[Draft] = []
        self._marks: list[Mark] = []
        self._dividers: list[Divider] = []
        self._speaker: str | None = None
        self._spoken: list[tuple[Draft, str]] = []
        self._start = self._end = 0  # The passage being gathered, if they differ.
        self._piece_end = 0
        self._line = self._counted = 0

    def cut(self, blocks: list[Block]) -> Cut:
        """Lines count from 0."""
        for block in blocks:
            self._read_block(block)
        voices, warnings = chat.cast(dict.fromkeys(speaker for _, speaker in self._spoken), self._turns.owner_names)
        for draft, speaker in self._spoken:
            draft.voice = draft.voice or voices[speaker]
        when = (
            date_entries(self._drafts, self._marks, self._dividers, self._note)
            if self._marks and self._drafts
            else None
        )
        for draft in self._drafts:
            if ("::" in draft.text or draft.text[-1] in _STAMP_ENDS) and (field := self._labels.of_field(draft.text)):
                draft.when, draft.date_source = field, "timestamp"
        return Cut(self._drafts, when, warnings)

    def _read_block(self, block: Block) -> None:
        kind, start, end, _, container, _, _ = self._block = block
        pieces = self._hidden.spans.gaps(start, end)
        if not pieces:
            return
        if kind != "text":
            self._read_divider(block, " ".join([self._text[left:right] for left, right in pieces]))
            return
        self._turns.enter(start, container[0] if container else start)
        speaker_above = self._speaker
        for piece in pieces:
            self._read_piece(*piece)
        if container:
            self._speaker = speaker_above
        elif self._text[end - 1] in ":：":
            self._turns.leave_at_colon(self._text[start:end])

    def _read_divider(self, block: Block, written: str) -> None:
        # A heading inside a quotation belongs to the quoted text, and says nothing about the note.
        if block.voice or block.start in self._hidden.quotations:
            return
        self._speaker = None
        if block.kind == "rule":
            self._dividers.append(Divider(block.start, 0, False))
            self._turns.rule()
            return
        self._section = section = self._outline.enter(block.level, written)
        self._dividers.append(Divider(block.start, block.level, section.is_dated))
        if section.is_dated and not (self._turns.is_ai(section.name) or self._turns.is_asker(section.name)):
            self._turns.end()
        else:
            is_label = section.headings[-1].endswith((":", "：")) or "::" in written
            self._turns.heading(section.name, block.level, self._chat_level(-2), is_label)

    def _chat_level(self, depth: int = -1) -> int:
        """The level of an open section. The note's title holds all of the note, whatever headings follow."""
        level = self._outline.open[depth].level
        return 0 if level == 1 and not any(divider.level == 1 for divider in self._dividers[1:20]) else level

    def _read_piece(self, start: int, end: int) -> None:
        text, self._piece_end = self._text, end
        # Most blocks are one line of plain prose, and need no closer look.
        if (
            end - start <= LONGEST_PASSAGE
            and _PLAIN_PROSE.match(text, start, end)
            and not may_be_label(text, start, end)
        ):
            self._add(start, end)
            return
        for line in _LINE.finditer(text, start, end):
            self._read_line(*line.span())
        self._close()

    def _read_line(self, start: int, end: int) -> None:
        text = self._text
        if text[start] == "|":
            self._read_row(start, end)
            return
        if text[start] == "[" and "]: " in text[start:end] and not has_words(text, start, end):
            self._close()  # A link's definition, whatever its name.
            return
        if text[start] in "-📌💭*N想批" and (sign := _READING_SIGN.match(text, start, end)):
            self._close()
            start = sign.end()
        opening = LINE_OPENING.match(text, start, end) if text[start] == "[" else None
        if opening:
            self._close()
            start = opening.end()
        # The date that opens a task says when it is due.
        is_task = opening is not None and opening[0][2] == "]"
        start = self._read_labels(start, end, may_be_dated=not is_task and may_be_label(text, start, end))
        if has_words(text, start, end):
            self._start, self._end = start if self._start == self._end else self._start, end
        else:
            self._close()
        if opening and opening[0].startswith("[!"):
            self._close()

    def _read_row(self, start: int, end: int) -> None:
        self._close()
        label = self._date_label(start, end) if may_be_label(self._text, start, end) else None
        is_entry = label is not None and label.kind == "opening"
        if label and label.is_named and label.kind in ("line", "created"):
            self._mark(label.when, label.kind, start)
        elif row_says_something(self._text, start, end, is_entry):
            if label and is_entry:
                self._marks.append(Mark(label.when, label.kind, (start, end), ((start, end),), self._section.level))
            self._start, self._end = start, end
            self._close()

    def _read_labels(self, start: int, end: int, may_be_dated: bool) -> int:
        """Note a date, a timestamp or a role that opens the line. Returns where the line's own words begin."""
        text = self._text
        label = self._date_label(start, end) if may_be_dated else None
        if label and label.kind in ("modified", "update line") and self._dates_its_section(label.when):
            return end
        if label and label.kind == "modified":
            label = None
        if label and label.kind != "opening":
            self._mark(label.when, label.kind, start)
            self._speaker = None
            if label.kind == "line" and not label.is_named and not self._block.container:
                self._turns.end()
            return start if label.kind == "update" else end
        head = text[start : min(end, start + _STAMP_REACH)]
        has_colon = ":" in head or "：" in head
        if has_colon and _TIME.search(head) and (words := self._read_stamp(start, end)):
            return words
        if label and self._opens_entry() and not self._turns.in_answer:
            self._mark(label.when, label.kind, start)
            return start
        return self._read_role(start, end) if has_colon or head[:1] in "*_[【" else start

    def _dates_its_section(self, when: When) -> bool:
        """Only right under a heading, and not under the note's title."""
        is_first = self._start == self._end and self._drafts and self._drafts[-1].part < len(self._dividers)
        if not (is_first and self._dividers[-1].level and (section := self._outline.date_update(when))):
            return False
        self._section, self._dividers[-1] = section, self._dividers[-1]._replace(is_dated=True)
        return True

    def _date_label(self, start: int, end: int) -> Label | None:
        line = self._text[start:end]
        label = self._labels.of_line(line, self._section.within)
        if not label or label.is_named:
            return label
        is_wrapped = self._start != self._end and label.kind == "line" and line.rstrip().endswith((".", ",", ")"))
        # A daily note links to the days around it.
        is_link = self._note.is_firm and ("[[" in line[:9] or "](" in line[:60])
        return None if is_wrapped or is_link else label

    def _opens_entry(self) -> bool:
        """In the middle of a paragraph, a date is as likely a wrapped sentence, unless a line above had one too."""
        return self._start == self._end or bool(self._marks and self._marks[-1].span[1] == self._piece_end)

    def _mark(self, when: When, kind: MarkKind, start: int, is_spoken: bool = False) -> None:
        self._close()
        block = self._block
        holders = block.items or ((block.container,) if block.container else ())
        if not (self._hidden.quotations.spans and start in self._hidden.quotations):
            self._marks.append(Mark(when, kind, (start, self._piece_end), holders, self._section.level, is_spoken))

    def _read_stamp(self, start: int, end: int) -> int | None:
        stamp = chat.stamp_at(self._text, start, end, end < self._block.end, self._turns.owner_names)
        if not stamp or not (stamp.speaker or self._speaker or self._opens_entry()):
            return None
        when = When(self._dates.find(stamp.day) or "")
        self._mark(when, "timestamp", start, is_spoken=bool(stamp.speaker))
        self._speaker = stamp.speaker
        if stamp.speaker and names_ai(stamp.speaker):
            self._answer(stamp.speaker, is_plain=False)
        elif stamp.speaker:
            self._turns.ask(stamp.speaker, self._chat_level())
        else:
            self._turns.end()
        return stamp.end

    def _read_role(self, start: int, end: int) -> int:
        text, turns = self._text, self._turns
        if not (label := label_at(text, start, end)):
            return start
        name, words = label
        is_alone, is_field = not has_words(text, words, end), "::" in text[start:words]
        if turns.is_ai(name):
            is_role = is_field and (is_alone or text[words - 2] in "])")
            # Logseq writes a block's properties under its text.
            is_below = is_role and is_alone and self._block.items and self._start != self._end
            self._close()
            if is_role and not turns.is_transcript:
                turns.begin_transcript(self._chat_level())  # Only a chat program writes `role:: assistant`.
            above = self._drafts[-1].text if self._drafts else ""
            self._answer(
                name,
                is_plain=not is_alone and text[start] != "*",
                until=end if is_field and not is_role else 0,
                is_remark=bool(self._block.items) and not (is_alone or is_field) and is_remark(text[words:end], above),
            )
            if is_below:
                turns.claim(self._drafts[-1])
            return words if turns.in_answer else start
        if turns.is_asker(name) and (is_alone or not name.endswith(" said") or name == "you said"):
            if turns.in_answer:
                self._close()
            turns.ask(name, self._chat_level())
            return end if is_alone else start
        turns.hear(name if chat.could_be_a_name(name) else "")
        return start

    def _answer(self, name: str, is_plain: bool, until: int = 0, is_remark: bool = False) -> None:
        _, _, _, _, container, items, _ = self._block
        holder = items[-1] if items else container
        container_end = container[1] if container else None
        self._turns.answer(name, self._chat_level(), holder[1] if holder else until, container_end, is_plain, is_remark)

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
        section, block, quotations = self._section, self._block, self._hidden.quotations
        voice = section.voice or block.voice or (BLOCKQUOTE if quotations.spans and start in quotations else None)
        draft = Draft(words, start, self._line, section.headings, block.items, len(self._dividers), voice, section.when)
        self._turns.claim(draft)
        self._drafts.append(draft)
        if self._speaker:
            self._spoken.append((draft, self._speaker))


def _last_break(text: str, start: int, end: int) -> int:
    return next((found + 1 for mark in _BREAKS if (found := text.rfind(mark, start, end)) >= 0), end)
