"""Block structure, from the CommonMark parser.

The parser is given a skeleton of the note: the same length in ASCII, with links and HTML blanked out. So its byte
offsets are character offsets, it reports half as many events, and prose inside an HTML element stays prose.
"""

import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import pyromark

from memory_garden.text.sentences import Span
from memory_garden.vault.spans import Spans
from memory_garden.vault.voices import Voice, quote_voice

_INLINE_SYNTAX = b"[]<&!\\\0\r\x0b\x0c"
_BLANKED = bytes.maketrans(_INLINE_SYNTAX, b"x" * len(_INLINE_SYNTAX))
# The parser's work on each line grows with the depth of nesting, so markers past any sane depth become text.
_TOO_DEEP = re.compile(rb"\n(?=[-\d \t>*+.)]{32})(?:(?:[ \t]{0,8}+(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){32}|[ \t]{128}).")
_INLINE_TAGS = ("Emphasis", "Strong")
_SENTENCE = re.compile(r"[\n。！？，；]|[.!?]\s*$|.{80}")
_CODE_SIGNS = re.compile(r"[{}=<>$\\|_]|\w\(|;$| --?\w", re.MULTILINE)
_PROSE_SIGNS = re.compile(r"[。！？，]|(?:[a-z]\b[^\n]{0,3} [a-z]+ [a-z]+ [\w']+[.!?])(?:\s|$)")
_PARAGRAPH = re.compile(r"\S.*+(?:\n[ \t>]*+\S.*+)*+")


class Block(NamedTuple):
    kind: Literal["text", "heading", "rule"]
    start: int
    end: int
    voice: Voice | None = None  # Set by the quotes and callouts around it.
    container: int | None = None  # Where the outermost list or quote around it starts.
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
    return _Reader(text).read(pyromark.events_with_range(skeleton[1:].decode()))


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._blocks: list[Block] = []
        self._code: list[Span] = []
        self._voices: list[Voice | None] = []  # One for each open list or quote.
        self._voice: Voice | None = None
        self._container: int | None = None

    def read(self, events: Iterable[tuple[Any, Any]]) -> Layout:
        # The text of a tight list item has no paragraph around it, so text is whatever lies between block events.
        start, end = -1, 0
        in_code = False
        for event, span in events:
            tag = None if type(event) is str or "Text" in event else event.get("Start") or event.get("End")
            if event != "Rule" and (tag is None or tag in _INLINE_TAGS):
                if not in_code:
                    start, end = span["start"] if start < 0 else start, span["end"]
                    if "Code" in event:
                        self._code.append((span["start"], end))
                continue
            if start >= 0:
                self._add_text(start, end, tag if "End" in event else None, span["end"])
                start = -1
            if tag not in ("Paragraph", "Item"):
                in_code = self._on_block(event, tag, span["start"], span["end"])
        return Layout(self._blocks, Spans(self._code))

    def _add_text(self, start: int, end: int, closed: Any, block_end: int) -> None:
        if type(closed) is not dict or "Heading" not in closed:
            self._blocks.append(Block("text", start, end, self._voice, self._container))
        elif "\n" in self._text[end:block_end].rstrip() and _SENTENCE.search(self._text, start, end):
            # People put `---` right under a paragraph and mean a rule, not an underlined heading.
            self._blocks.append(Block("text", start, end, self._voice, self._container))
            self._blocks.append(Block("rule", end, block_end, self._voice, self._container))
        else:
            self._blocks.append(Block("heading", start, end, self._voice, self._container, int(closed["Heading"][1])))

    def _on_block(self, event: Any, tag: Any, start: int, end: int) -> bool:
        """Returns whether a code block has begun."""
        if event == "Rule":
            self._blocks.append(Block("rule", start, end, self._voice, self._container))
        elif "List" in tag or "BlockQuote" in tag:
            if "Start" in event:
                self._enter(start, is_quote="BlockQuote" in tag)
            else:
                self._leave()
        elif "CodeBlock" in tag and "Start" in event:
            self._add_code(start, end, is_indented=tag["CodeBlock"] == "Indented")
            return True
        return False

    def _enter(self, start: int, is_quote: bool) -> None:
        if not self._voices:
            self._container = start
        self._voices.append(self._voice)
        if is_quote and not self._voice:
            self._voice = quote_voice(self._text, start)

    def _leave(self) -> None:
        self._voice = self._voices.pop()
        if not self._voices:
            self._container = None

    def _add_code(self, start: int, end: int, is_indented: bool) -> None:
        text = self._text
        # Many indent a paragraph as they would on paper, which CommonMark takes for code.
        if is_indented and _PROSE_SIGNS.search(text, start, end) and not _CODE_SIGNS.search(text, start, end):
            paragraphs = _PARAGRAPH.finditer(text, start, end)
            self._blocks += (Block("text", *found.span(), self._voice, self._container) for found in paragraphs)
        else:
            self._code.append((start, end))
