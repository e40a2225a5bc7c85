"""What stands among the prose but is not prose: comments, template tags, shortcodes, formulas, block HTML."""

import re
from typing import NamedTuple

from memory_garden.text.patterns import lazy
from memory_garden.vault.spans import Span, Spans

_OPAQUE_ELEMENTS = ("script", "style", "pre", "svg", "iframe", "summary", "video", "audio")
_LAYOUT_ELEMENTS = "blockquote|div|p|details|center|section|figure|figcaption|table|t[rdh]|tbody|thead|[uo]l|li|h[1-6r]"
_CODE_SHORTCODES = ("highlight", "code", "codeblock", "comment", "mermaid", "math", "katex")
_LOGSEQ_CODE = ("src", "query", "example", "export", "comment")
_QUOTING = lazy("quot|epigraph|testimonial|excerpt|^cite$")

# Several patterns that each begin with a literal are searched far faster than one pattern with alternatives.
# Faster still is the search for one rare character of each.
_OPENERS = (
    ("%", lazy("%%")),
    ("$", lazy(r"\$\$")),
    ("{", lazy(r"\{(?:\{[<%]|%)")),
    ("<", lazy(rf"<(?:%|!--|(?i:/?({'|'.join(_OPAQUE_ELEMENTS)}|{_LAYOUT_ELEMENTS}))(?:\s[^<>]*+)?/?>)")),
    ("^", lazy(r"\^(?<=\s\^)[a-zA-Z0-9-]++$", re.MULTILINE)),  # A block's id.
    ("+", lazy(r"#\+(?i:BEGIN|END)_\w++.*+")),
    (":END:", lazy(r":(?:LOGBOOK|PROPERTIES):")),
    ("(", lazy(r"\(\([\da-f-]{36}\)\)")),  # Logseq's reference to a block.
    (";", lazy(r";base64,[\w+/=]{16,}+[^\s<>()]{0,3}(?:\)|[^<>\n]{0,200}>)?")),
)
# Logseq's notes to itself. Other `name:: value` lines may be the writer's words.
_BOOKKEEPING = lazy(
    r"(?<![^\s])(?:(?:id|collapsed|heading|background-color|(?:card|query|hl|ls)-[\w-]++|logseq\.[\w.-]++|updated-at"
    r"|template(?:-including-parent)?|public|filters|icon):: .*+"
    r"|(?:todo|doing|done|now|later):: \d{13}|(?:SCHEDULED|DEADLINE): <.*+)"
)
# An update that was put into the middle of a paragraph is a passage of its own, since it has a date of its own.
_INSERTED_UPDATE = lazy(
    r"[.!?。！？](?= ?[*_(\[（【]{0,4}(?:(?:Update|UPDATE|Edit|EDIT|Addendum|补记|更新)\W{1,4}(?:[A-Z][a-z]+ )?\d"
    r"|\d{4}[-\d./年月日 ]{0,9}(?:补记|更新|补充)[:：*]))"
)
_SIGNS_OF_UPDATE = (
    lazy(r"U(?:pdate|PDATE)\W{1,4}(?:[A-Z][a-z]+ )?\d"),
    lazy(r"E(?:dit|DIT)\W{1,4}(?:[A-Z][a-z]+ )?\d"),
)
_WORDS_OF_UPDATE = ("Addendum", "补记", "补充", "更新")
_SIGNS_OF_BOOKKEEPING = lazy(r":(?:: | <\d)")
_CLOSERS = {
    "%%": "%%",
    "$$": "$$",
    "<%": "%>",
    "<!--": "-->",
    "{{<": ">}}",
    "{{%": "%}}",
    "{%": "%}",
    ":LOGBOOK:": ":END:",
    ":PROPERTIES:": ":END:",
}
_COMMENTS = ("%%", "<!--")
_SHORTCODE_NAME = lazy(r"[-\s]{0,9}(/ ?|end)?([\w-]{0,40})")
_DATA_START = lazy(r"(?:!?\[[^\[\]\n]*\]\(|<img\b[^<>]*)?data:[\w/+.;=-]*$")
_LONGEST_DATA_START = 300
_BLANK_LINE = lazy(r"\n[ \t]*\n")


class Hidden(NamedTuple):
    spans: Spans
    quotations: Spans  # What `<blockquote>` or a quoting shortcode wraps.
    unclosed_comment: int | None


def find_hidden(text: str, code: Spans) -> Hidden:
    return _Finder(text).find(code)


class _Finder:
    def __init__(self, text: str) -> None:
        self._text = text
        self._spans: list[Span] = []
        self._quotations: list[Span] = []
        self._quotation_start: int | None = None
        self._unclosed_comment: int | None = None
        self._absent: set[str] = set()  # Closers that no longer occur, so that none is sought twice in vain.

    def find(self, code: Spans) -> Hidden:
        text = self._text
        patterns = [opener for sign, opener in _OPENERS if sign in text]
        if any(word in text for word in _WORDS_OF_UPDATE) or any(sign.search(text) for sign in _SIGNS_OF_UPDATE):
            patterns.append(_INSERTED_UPDATE)
        if _SIGNS_OF_BOOKKEEPING.search(text):
            patterns.append(_BOOKKEEPING)
        openers = sorted((found for opener in patterns for found in opener.finditer(text)), key=re.Match.start)
        reached = 0
        for opener in openers:
            if opener.start() >= reached and opener.start() not in code and (end := self._end_of(opener)):
                self._spans.append((self._start_of(opener, reached), end))
                reached = end
        return Hidden(Spans(self._spans), Spans(self._quotations), self._unclosed_comment)

    def _start_of(self, opener: re.Match[str], reached: int) -> int:
        start = opener.end() if opener.re.pattern == _INSERTED_UPDATE.pattern else opener.start()
        is_data = opener[0].startswith(";")
        data = is_data and _DATA_START.search(self._text, max(reached, start - _LONGEST_DATA_START), start)
        return data.start() if data else start

    def _end_of(self, opener: re.Match[str]) -> int | None:
        mark = opener[0]
        if opener.lastindex:
            return self._end_of_element(opener)
        if mark.startswith("#+"):
            return self._end_of_logseq_block(opener)
        if mark not in _CLOSERS:
            return opener.end()
        if mark == "$$":
            return self._end_of_formula(opener)
        if self._text.endswith("](", 0, opener.start()) and mark.startswith("{"):
            return None  # A link's target, such as Hugo's `ref`, is part of its sentence.
        end = self._after(re.escape(_CLOSERS[mark]), opener.end())
        if end and mark.startswith("{"):
            return self._end_of_shortcode(opener, end)
        if not end and mark in _COMMENTS and self._begins_line(opener):
            self._unclosed_comment = opener.start()
            return len(self._text)
        return end

    def _end_of_element(self, tag: re.Match[str]) -> int:
        name, closes = tag[1].lower(), tag[0].startswith("</")
        if name in _OPAQUE_ELEMENTS and not closes:
            return self._after(f"(?i)</{name}>", tag.end()) or tag.end()
        self._track_quotation(name, closes, tag.start())
        return tag.end()

    def _end_of_shortcode(self, opener: re.Match[str], end: int) -> int:
        found = _SHORTCODE_NAME.match(self._text, opener.end())
        name, closes = (found[2].lower(), bool(found[1])) if found else ("", False)
        if name in _CODE_SHORTCODES and not closes:
            return self._after(rf"\{{\{{?[<%][- ]*+(?:/ ?|end){name}[- ]*+[>%]\}}\}}?", end) or end
        self._track_quotation(name, closes, opener.start())
        return end

    def _end_of_logseq_block(self, opener: re.Match[str]) -> int:
        edge, _, name = opener[0].split()[0].lower().partition("_")
        if name in _LOGSEQ_CODE and edge == "#+begin":
            return self._after(rf"(?i)#\+end_{name}", opener.end()) or opener.end()
        self._track_quotation(name, edge == "#+end", opener.start())
        return opener.end()

    def _end_of_formula(self, opener: re.Match[str]) -> int | None:
        """Only a formula on its own lines: `$$` within a sentence is as often money."""
        end = self._after(r"\$\$", opener.end()) if self._begins_line(opener) else None
        return end if end and not _BLANK_LINE.search(self._text, opener.end(), end) else None

    def _track_quotation(self, name: str, closes: bool, position: int) -> None:
        if not _QUOTING.search(name):
            return
        if not closes:
            self._quotation_start = position if self._quotation_start is None else self._quotation_start
        elif self._quotation_start is not None:
            self._quotations.append((self._quotation_start, position))
            self._quotation_start = None
        elif self._quotations:
            # A second closing tag in a row: the last quotation was nested in one that ends only here.
            self._quotations[-1] = (self._quotations[-1][0], position)

    def _after(self, closer: str, start: int) -> int | None:
        if closer not in self._absent and (found := re.compile(closer).search(self._text, start)):
            return found.end()
        self._absent.add(closer)
        return None

    def _begins_line(self, opener: re.Match[str]) -> bool:
        return not self._text[max(0, opener.start() - 16) : opener.start()].rpartition("\n")[2].strip(" \t>")
