"""Sentences and clauses, as spans of the original text so that quotes stay exact."""

import re
from collections.abc import Iterable

from memory_garden.text.normal import HAN
from memory_garden.text.patterns import lazy

Span = tuple[int, int]

_CLOSERS = "\"'”’」』）)*_"
_SENTENCE_END = lazy(
    rf"[。！？]+[{_CLOSERS}]*"
    rf"|[.!?]+[{_CLOSERS}]*(?=\s)"
    rf"|(?<=[{HAN}])[!?]+"
    # Chinese is seldom hard-wrapped: a line that ends without a comma ends its sentence.
    rf"|(?<=[{HAN}…~～])[ \t]*(?=\n)"
)
_ABBREVIATION = lazy(r"(?:\b(?:mrs?|ms|dr|prof|st|vs|e\.g|i\.e|cf|approx|inc|jr)|(?-i:\b[A-HJ-Z]))\.$", re.I)
_CLAUSE_END = lazy(rf"[，；：]|——|[,;:](?=[\s{HAN}])|\s[—–-]\s")
_WRAPPED_WIDTH = 24


def sentence_spans(text: str) -> list[Span]:
    cuts = [end.end() for end in _SENTENCE_END.finditer(text) if _ends_sentence(text, end)]
    return _between(text, [0, *cuts, len(text)])


def clause_spans(text: str, within: Span | None = None) -> list[Span]:
    """The clauses of one sentence, or of the whole text."""
    spans = []
    for start, end in [within] if within else sentence_spans(text):
        spans += _between(text, [start, *(cut.end() for cut in _CLAUSE_END.finditer(text, start, end)), end])
    return spans


def trimmed(text: str, span: Span) -> Span:
    """The span without surrounding space, or the comma that tied it to the next clause."""
    start, end = span
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip().rstrip("，,；;：:、—– \t\n"))


def without_stray_marks(text: str, span: Span) -> Span:
    """The span without a `**` at its edge that opens or closes bold text outside it."""
    start, end = span
    if text.count("**", start, end) % 2 == 0:
        return span
    return (start, end - 2) if text.endswith("**", start, end) else (start + 2 * text.startswith("**", start), end)


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _ends_sentence(text: str, end: re.Match[str]) -> bool:
    if not end[0].strip():
        return not _is_wrapped(text, end.end())
    return not _ABBREVIATION.search(text, max(0, end.end() - 8), end.end())


def _is_wrapped(text: str, newline: int) -> bool:
    """A hard wrap leaves a long line that the next does not outgrow, in a paragraph that ends in punctuation."""
    width = newline - text.rfind("\n", 0, newline) - 1
    following = text[newline + 1 : newline + width + 4].partition("\n")[0]
    return width >= _WRAPPED_WIDTH and len(following) <= width + 2 and text.rstrip()[-1] in "。！？”"


def _between(text: str, cuts: Iterable[int]) -> list[Span]:
    spans, start = [], None
    for cut in cuts:
        if start is not None and (piece := text[start:cut]).strip():
            left = start + len(piece) - len(piece.lstrip())
            spans.append((left, left + len(piece.strip())))
        start = cut
    return spans
