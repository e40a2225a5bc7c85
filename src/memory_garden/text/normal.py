"""Forms of a text that are compared or shown in place of the text itself."""

import hashlib
import re
import unicodedata

from memory_garden.text.patterns import lazy

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
UNSPACED = HAN + "\u3040-\u30ff"

_HAN = lazy(f"[{HAN}]")
_LATIN_WORD = lazy("[A-Za-z]+")
_ACCENT = lazy("[\u0300-\u036f]")
_STRAIGHT_QUOTES = (("‘", "'"), ("’", "'"), ("“", '"'), ("”", '"'))
_LINK = lazy(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|!?\[([^\[\]]*)\]\([^()\s]*(?:\([^()\s]*\))?[^()\n]*\)")
_MARKUP = lazy(r"https?://\S+|</?[a-zA-Z][^<>]*>|\*+|`+|==|~~|(?<!\w)_+|_+(?!\w)|^\s*>+", re.MULTILINE)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:20]


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """Drop the differences that a searcher does not type: case, width, accents and curly quotes."""
    if text.isascii():
        return text.lower()
    for curly, straight in _STRAIGHT_QUOTES:
        text = text.replace(curly, straight)
    return nfc(_ACCENT.sub("", unicodedata.normalize("NFKD", text))).casefold()


def plain(text: str) -> str:
    """Markdown as it is read aloud: link labels without targets, no emphasis marks, single spaces."""
    labelled = _LINK.sub(lambda link: link[1] or link[2] or "", text) if "]" in text else text
    return " ".join(_MARKUP.sub("", labelled).split())


def is_chinese(text: str) -> bool:
    """Whether Chinese carries the text, even with English words mixed in."""
    characters = len(_HAN.findall(text))
    return characters > 0 and characters >= len(_LATIN_WORD.findall(text))


def estimated_tokens(text: str) -> int:
    """A rule of thumb: one token a Chinese character, and one for four characters of anything else."""
    characters = len(_HAN.findall(text))
    return characters + (len(text) - characters + 3) // 4
