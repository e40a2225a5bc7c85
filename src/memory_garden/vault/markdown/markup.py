"""Lines that are layout rather than something said."""

from memory_garden.text.normal import HAN
from memory_garden.text.patterns import lazy

# What may stand between a line's start and its words: a checkbox, a callout's kind, a footnote's number.
LINE_OPENING = lazy(r"\[(?:.\](?:[ \t]+|$)|![^\[\]\n]{1,80}\][+-]?[ \t]*|\^[^\[\]\n]{1,40}\]:[ \t]*)")

_TARGET = r"\((?:[^()\n]|\([^()\n]*+\))*+\)"
_IMAGE = rf"!\[\[[^\[\]\n]*+\]\]|!\[[^\[\]\n]*+\](?:{_TARGET}|\[[^\[\]\n]*+\])"
_WORDLESS = lazy(
    rf"(?:\[[^\[\]\n]++\]:[ \t]*+(?:https?:|[/#.<])\S*+(?:[ \t]++[\"'(].*+)?|\[(?i:toc)\]"
    rf"|\[(?:{_IMAGE})\]{_TARGET}|{_IMAGE}|</?[a-zA-Z][^<>\n]*+>|https?://[!-~]++|\{{\{{[^{{}}\n]*+\}}\}}"
    r"|&#?\w{1,8};|#[\w/-]++|[\W_])*+"
)
_TABLE_RULE = lazy(r"\n[ \t>]*+\|?[ :]*+-[-:| ]*+(?:\n|$)")
_CELL_MARKUP = lazy(rf"<[^<>]*+>|\]{_TARGET}|\{{\{{[^{{}}]*+\}}\}}")
_WORD = lazy(rf"[{HAN}]{{1,2}}|[^\W\d_]{{2,}}")
_WORDS_IN_A_PHRASE = 4


def has_words(text: str, start: int, end: int) -> bool:
    """False for a line of only images, embeds, tags, addresses, HTML and punctuation."""
    return not _WORDLESS.fullmatch(text, start, end)


def row_says_something(text: str, start: int, end: int, is_dated: bool) -> bool:
    """A table row with a phrase in it, or words in two cells or after a day. Header rows and rows of figures say nothing."""
    if _TABLE_RULE.match(text, end):
        return False
    cells = list(filter(_WORD.search, _CELL_MARKUP.sub("", text[start:end]).split("|")))
    return len(cells) + is_dated >= 2 or any(len(_WORD.findall(cell)) >= _WORDS_IN_A_PHRASE for cell in cells)
