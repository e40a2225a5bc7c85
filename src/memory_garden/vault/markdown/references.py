"""Tags, aliases and links."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from memory_garden.text.normal import nfc
from memory_garden.text.patterns import lazy
from memory_garden.vault.frontmatter import Frontmatter
from memory_garden.vault.spans import Spans

TAG_KEYS = ("tags", "tag", "标签")

_TAG = lazy(r"#(?<!\S#)([\w/\u0300-\u036f\u2600-\u27bf\ufe0f\U0001f300-\U0001faff-]+)")
_OPEN_HTML_TAG = lazy(r"<[a-zA-Z][^<>]*=[^<>=]*$")
_HTML_TAG_REACH = 200
_LIST_GAP = lazy(r"[,，、;；]|\s(?=#)")
_WIKILINK = lazy(r"\[\[([^\[\]\n]++)\]\]")
_LOCAL_LINK = lazy(r"\]\((?![a-zA-Z][\w+.-]{0,20}:|//)(?:<([^<>\n]++)>|((?:[^()\s]|\([^()\s]*+\))++))")
_ATTACHMENT = lazy(
    r"(?:\.(?:png|jpe?g|gif|webp|svg|bmp|avif|heic|pdf|mp[34]|m4a|wav|ogg|webm|mov|zip|html?)|/)$", re.IGNORECASE
)


def property_tags(frontmatter: Frontmatter) -> list[str]:
    values = frontmatter.values(*TAG_KEYS)
    # A lone string is a list of words; the items of a real list may hold spaces.
    is_words = len(values) == 1 and re.search(r"^tags?:[ \t]*[^\s\[]", frontmatter.source, re.MULTILINE | re.IGNORECASE)
    parts = [part for value in values for part in _LIST_GAP.split(",".join(value.split()) if is_words else value)]
    return [tag for part in parts if (tag := _tag(part))]


def body_tags(text: str, code: Spans, hidden: Spans) -> Iterator[tuple[str, int]]:
    """Each tag with its position."""
    for found in _TAG.finditer(text):
        start, tag = found.start(), _tag(found[1])
        is_tag = tag.strip("0123456789-/") and start not in code and start not in hidden
        if is_tag and not _OPEN_HTML_TAG.search(text, max(0, start - _HTML_TAG_REACH), start):
            yield tag, start


def aliases(frontmatter: Frontmatter) -> tuple[str, ...]:
    values = frontmatter.values("aliases", "alias", "别名")
    if re.search(r"""^alias(?:es)?:[ \t]*[^\s\["']""", frontmatter.source, re.MULTILINE | re.IGNORECASE):
        values = [part for value in values for part in value.split(",")]
    return unique(nfc(value.strip()) for value in values)


def links(frontmatter: Frontmatter, text: str, code: Spans, hidden: Spans) -> tuple[str, ...]:
    """The notes linked to, without heading, alias or `.md`."""

    def visible(pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        return (found for found in pattern.finditer(text) if found.start() not in code and found.start() not in hidden)

    wikilinks = [*_WIKILINK.finditer(frontmatter.source), *visible(_WIKILINK)]
    targets = [found[1].partition("|")[0].rstrip("\\").partition("#")[0] for found in wikilinks]
    targets += (unquote((found[1] or found[2]).partition("#")[0]) for found in visible(_LOCAL_LINK))
    notes = (target.strip() for target in targets if not _ATTACHMENT.search(target))
    return unique(nfc(note).removeprefix("./").removesuffix(".md") for note in notes)


def unique(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))


def _tag(written: str) -> str:
    return nfc(written).strip(" \t#/[]\"'").lower()
