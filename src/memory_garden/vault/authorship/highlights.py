"""Highlights from a book or an article, and the reader's own notes among them."""

import re
from collections.abc import Iterator
from itertools import groupby

from memory_garden.vault.authorship.voices import OWN, bare_name, names_own_section
from memory_garden.vault.frontmatter import Frontmatter
from memory_garden.vault.parsed import Draft, Voice

HIGHLIGHT = Voice("quoted", "highlight")
READERS_NOTE = Voice("own", "note_on_highlight")

_READERS_LINKS = (
    "kindle://",
    "readwise.io/to_kindle",
    "readwise.io/open",
    "readwise.io/read",
    "ibooks://",
    "weread://",
)
_LOCATOR = re.compile(
    rf"\]\((?:https?://(?:read\.)?)?(?:{'|'.join(map(re.escape, _READERS_LINKS))}|zotero://open-pdf)[^()]*\)[\s)*_]*$"
    r"|(?:[(（]|[—–] ?)\[?(?:location|loc\.|位置)[:：]? ?#?\d[\d,-]*\]?[)）]?$",
    re.IGNORECASE,
)
_LOCATION_SIGNS = (re.compile(r"ocation:? #?\d"), re.compile(r"位置[:：]? ?#?\d"), re.compile("zotero://"))
_LOCATOR_REACH = 300
_SIGNS_IN_TEXT = (*_READERS_LINKS, "^ref-", "⏱", "微信读书")
_SIGNS_IN_PROPERTIES = re.compile(
    r"kindle|weread|readwise|koreader|kobo|微信读书|highlights?[-_ ]?(?:count|reviews)|(?:num|total|last)[-_ ]?(?:highlight|annotat)"
)
_HIGHLIGHT_SIGN = re.compile(r"📌|◆|(?:\*\*)?(?:highlight|quote|原文|划线|标注|摘录)(?:\*\*)? ?[:：]", re.IGNORECASE)
_NOTE_SIGN = re.compile(
    r"💭|✍|📝|[*_]*(?:my )?(?:notes?|comments?|thoughts?|annotation|(?:我的)?(?:想法|笔记|批注|评论|感想|点评))[*_]* ?[:：]",
    re.IGNORECASE,
)
# Exports in plain text say on one line what the next is.
_ANNOUNCEMENT = re.compile(
    r"^(?:- )?(?:your (?:(highlight)|note) (?:on|at) (?:page|loc)|(?:(highlight) ?\(\w+\)|note) - .*(?:page|location) \d"
    r"|您在.*的(?:(标注)|笔记) ?\||◆.*发表想法$)",
    re.IGNORECASE | re.MULTILINE,
)
_ANNOUNCING = ("Your Highlight", "Highlight (", "Highlight(", "的标注", "发表想法")
_OF_HIGHLIGHTS = re.compile(
    r"(?:(?:new|my|book|kindle|favou?rite) )?(?:highlights?|annotations|quotes|quotations|excerpts|clippings)"
    r"(?: (?:&|and) (?:notes|annotations)| (?:added|from|first synced) .*)?|notes (?:&|and) highlights"
    r"|(?:高亮|热门|全部)?(?:划线|标注)(?:评论)?|高亮|(?:原文)?(?:摘录|摘抄)|书摘|金句"
)
_OF_THE_BOOK = re.compile(r"metadata|about|description|元数据|(?:内容|书籍)?简介")
_OF_THE_READER = re.compile(r"(?:document )?notes?|review|(?:本书|章节)评论|书评|读后感|点评")


def is_export(frontmatter: Frontmatter, body: str) -> bool:
    """Whether a reading app wrote the note."""
    keys = re.sub(r"(?m)^((?!doc.?type|source|category)[^:\n]*):.*", r"\1", frontmatter.source.lower())
    return bool(_SIGNS_IN_PROPERTIES.search(keys)) or any(
        sign in body and (sign != "⏱" or "📌" in body) and (sign != "微信读书" or "◆" in body)
        for sign in _SIGNS_IN_TEXT
    )


def mark_highlights(drafts: list[Draft], body: str, exported: bool, names_author: bool) -> None:
    """A "Highlights" heading or a pin is the book's only in a note that is about one: a daily note has both too."""
    if any(sign in body for sign in _ANNOUNCING):
        _follow_announcements(drafts, body)
    if not (exported or names_author or any(sign.search(body) for sign in _LOCATION_SIGNS)):
        return
    for _, part in groupby(drafts, key=lambda draft: draft.part):
        passages = list(part)
        section = _section(passages[0].headings) if exported or names_author else None
        for draft, voice in list(_voices(passages, body, section, exported)):
            if not draft.voice or (voice.authorship == "own" and draft.voice.reason == "blockquote"):
                draft.voice = voice


def _section(headings: tuple[str, ...]) -> str | None:
    for name in map(bare_name, reversed(headings)):
        if names_own_section(name) or _OF_THE_READER.fullmatch(name):
            return "reader"
        if _OF_HIGHLIGHTS.fullmatch(name):
            return "highlights"
        if _OF_THE_BOOK.fullmatch(name):
            return "book"
    return None


def _voices(part: list[Draft], body: str, section: str | None, exported: bool) -> Iterator[tuple[Draft, Voice]]:
    """Where highlights carry a sign, what follows one without a sign is the reader's note on it."""
    located = [bool(_LOCATOR.search(draft.text[-_LOCATOR_REACH:])) for draft in part]
    located_items = {draft.items[-1] for draft, found in zip(part, located, strict=True) if found and draft.items}
    is_listed = section == "highlights"
    last: Draft | None = None  # The latest highlight.
    is_signed = in_note = False
    # In an article that was clipped whole, only a reading app's mark can show that something is the reader's.
    note = READERS_NOTE if exported else OWN
    for draft, found in zip(part, located, strict=True):
        item = draft.items[-1] if draft.items else None
        has_sign = (exported or is_listed) and (draft.voice or _HIGHLIGHT_SIGN.match(draft.text))
        if (exported or is_listed) and not found and _is_note(draft, body):
            in_note = True
            yield draft, READERS_NOTE if len(draft.items) > 1 else note
        elif found or has_sign or item in located_items:
            last, is_signed, in_note = draft, True, False
            yield draft, HIGHLIGHT
        elif last and last.items and draft.items == last.items:
            yield draft, note if in_note else HIGHLIGHT
        elif last and (exported or is_listed) and _is_beside(draft, last, is_signed):
            yield draft, note
        elif is_listed or (exported and section == "book"):
            last, is_signed, in_note = draft, False, False
            yield draft, HIGHLIGHT
        elif exported and section == "reader":
            yield draft, READERS_NOTE


def _is_beside(draft: Draft, highlight: Draft, is_signed: bool) -> bool:
    return len(draft.items) > len(highlight.items) if highlight.items and draft.items else is_signed


def _is_note(draft: Draft, body: str) -> bool:
    return bool(_NOTE_SIGN.match(draft.text)) or "[!note]" in body[max(0, draft.start - 16) : draft.start].lower()


def _follow_announcements(drafts: list[Draft], body: str) -> None:
    announcements = [(found.start(), bool(found.lastindex)) for found in _ANNOUNCEMENT.finditer(body)][::-1]
    is_highlight = False
    for draft in drafts:
        while announcements and announcements[-1][0] <= draft.start:
            _, is_highlight = announcements.pop()
        if is_highlight and not draft.voice:
            draft.voice = HIGHLIGHT
