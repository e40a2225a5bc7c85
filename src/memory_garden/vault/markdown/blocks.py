"""Block structure, from the CommonMark parser.

The parser is given a skeleton of the note: the same length in ASCII, with links and HTML blanked out. So its byte
offsets are character offsets, it reports half as many events, and prose inside an HTML element stays prose.
"""

import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import pyromark

from memory_garden.text.patterns import lazy
from memory_garden.vault.authorship.voices import BLOCKQUOTE, callout_voice, quote_voice
from memory_garden.vault.parsed import Voice
from memory_garden.vault.spans import Span, Spans

_INLINE_SYNTAX = b"[]<&!\\\0\r\x0b\x0c"
_BLANKED = bytes.maketrans(_INLINE_SYNTAX, b"x" * len(_INLINE_SYNTAX))
# The parser's work on each line grows with the depth of nesting, so markers past any sane depth become text.
_TOO_DEEP = re.compile(rb"\n(?=[-\d \t>*+.)]{32})(?:(?:[ \t]{0,8}+(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){32}|[ \t]{128}).")
# Day One sets `Date:` and its other fields off with tabs, which would make them code or part of a list above.
# And a line such as `6. Mai 2022` would open a numbered list.
_FALSE_MARKER = re.compile(rb"\n(?:\t(?=[\w?][\w ?]{1,20}+[:?]\t)|\d(?<=\n\n.)\d?\.(?= [A-Za-z?]{3,9} \d{4}\n\n))")
_TEXT_BLOCKS = ("Paragraph", "Item")
_INLINE = ("SoftBreak", "Emphasis", "Strong", "Code", "HardBreak")
_SENTENCE = lazy(r"[\n。！？，；]|[.!?]\s*$|.{80}")
_CODE_SIGNS = lazy(r"[{}=<>$\\|_]|\w\(|;$| --?\w", re.MULTILINE)
_PROSE_SIGNS = lazy(r"[。！？，]|[a-z] [a-z]++ [\w']++[.!?](?:\s|$)|^[ \t]*+[-*+] \w|Created at: ", re.MULTILINE)
_BULLET = r"(?:[-*+]|\d{1,3}\.) "
_PARAGRAPH = lazy(rf"(?:{_BULLET})?(\S.*+(?:\n[ \t]*+(?!{_BULLET})\S.*+)*+)")
_ADMONITION = lazy(r"[`~]++ *+ad-([\w-]++).*+\n(?:title:(.*+)\n|(?:collapse|icon|color):.*+\n)*+")

Kind = Literal["text", "heading", "rule"]


class Block(NamedTuple):
    kind: Kind
    start: int
    end: int
    voice: Voice | None = None  # Set by the quotes and callouts around it.
    container: Span | None = None  # The outermost list or quote around it.
    items: tuple[Span, ...] = ()  # The list items around it, outermost first.
    level: int = 0


class Layout(NamedTuple):
    blocks: list[Block]
    code: Spans


def lay_out(text: str, blanked: Iterable[Span] = ()) -> Layout:
    """`blanked` spans read as a plain word, whatever they hold."""
    skeleton = bytearray(b"\n" + text.encode("ascii", "replace").translate(_BLANKED))
    for start, end in blanked:
        skeleton[start + 1 : end + 1] = b"x" * (end - start)
    for position in [nested.end() - 1 for nested in _TOO_DEEP.finditer(skeleton)]:
        skeleton[position] = ord("x")
    for position in [marker.end() - 1 for marker in _FALSE_MARKER.finditer(skeleton)]:
        skeleton[position] = ord("x")
    return _Reader(text).read(pyromark.events_with_range(skeleton[1:].decode()))


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._blocks: list[Block] = []
        self._code: list[Span] = []
        self._voices: list[Voice | None] = []  # One for each open list or quote.
        self._voice: Voice | None = None
        self._container: Span | None = None
        self._items: tuple[Span, ...] = ()

    def read(self, events: Iterable[tuple[Any, Any]]) -> Layout:
        # The text of a tight list item has no paragraph around it, so text is whatever lies between block events.
        # This loop is the hottest in a first sync, which is why it tests the commonest events first.
        start, end = -1, 0
        in_code = False
        for event, span in events:
            if "Text" in event:
                if not in_code:
                    start, end = span["start"] if start < 0 else start, span["end"]
                continue
            tag = event if type(event) is str else event.get("Start") or event.get("End") or "Code"
            if tag in _TEXT_BLOCKS:
                if start >= 0:
                    self._blocks.append(Block("text", start, end, self._voice, self._container, self._items))
                    start = -1
                if tag == "Item":
                    self._items = (*self._items, (span["start"], span["end"])) if "Start" in event else self._items[:-1]
            elif tag in _INLINE:
                start, end = span["start"] if start < 0 else start, span["end"]
                if tag == "Code":
                    self._code.append((span["start"], end))
            else:
                if start >= 0:
                    self._add_text(start, end, tag if "End" in event else None, span["end"])
                    start = -1
                in_code = self._on_block(event, tag, span["start"], span["end"])
        return Layout(self._blocks, Spans(self._code))

    def _add_text(self, start: int, end: int, closed: Any, block_end: int) -> None:
        if type(closed) is not dict or "Heading" not in closed:
            self._add("text", start, end)
        elif "\n" in self._text[end:block_end].rstrip() and _SENTENCE.search(self._text, start, end):
            # People put `---` right under a paragraph and mean a rule, not an underlined heading.
            self._add("text", start, end)
            self._add("rule", end, block_end)
        else:
            self._add("heading", start, end, level=int(closed["Heading"][1]))

    def _add(self, kind: Kind, start: int, end: int, level: int = 0) -> None:
        self._blocks.append(Block(kind, start, end, self._voice, self._container, self._items, level))

    def _on_block(self, event: Any, tag: Any, start: int, end: int) -> bool:
        """Returns whether a code block has begun."""
        if tag == "Rule":
            self._add("rule", start, end)
        elif "List" in tag or "BlockQuote" in tag:
            if "Start" in event:
                self._enter(start, end, is_quote="BlockQuote" in tag)
            else:
                self._leave()
        elif "CodeBlock" in tag and "Start" in event:
            self._add_code(start, end, is_indented=tag["CodeBlock"] == "Indented")
            return True
        return False

    def _enter(self, start: int, end: int, is_quote: bool) -> None:
        if not self._voices:
            self._container = start, end
        self._voices.append(self._voice)
        if is_quote and not self._voice:
            self._voice = quote_voice(self._text, start)

    def _leave(self) -> None:
        self._voice = self._voices.pop()
        if not self._voices:
            self._container = None

    def _add_code(self, start: int, end: int, is_indented: bool) -> None:
        text = self._text
        if is_indented and _PROSE_SIGNS.search(text, start, end) and not _CODE_SIGNS.search(text, start, end):
            # Many indent a paragraph as they would on paper, which CommonMark takes for code.
            self._add_paragraphs(start, end, self._voice)
        elif admonition := _ADMONITION.match(text, start, end):
            # The Admonition plugin's callouts are fenced like code.
            voice = self._voice or callout_voice(admonition[1], admonition[2] or "")
            self._add_paragraphs(admonition.end(), end, voice)
        else:
            self._code.append((start, end))

    def _add_paragraphs(self, start: int, end: int, voice: Voice | None) -> None:
        for found in _PARAGRAPH.finditer(self._text, start, end):
            quoted = BLOCKQUOTE if found[1].startswith(">") else None
            self._blocks.append(Block("text", *found.span(1), voice or quoted, self._container, self._items))
