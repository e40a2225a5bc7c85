"""Highlights from a book or an article, and the reader's own notes among them."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from memory_garden.text.patterns import lazy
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
_LOCATOR = lazy(
    rf"\]\((?:https?://(?:read\.)?)?(?:{'|'.join(map(re.escape, _READERS_LINKS))}|zotero://open-pdf)[^()]*\)[\s)*_]*$"
    r"|(?:[(（]|[—–] ?)\[?(?:location|loc\.|位置)[:：]? ?#?\d[\d,-]*\]?[)）]?$",
    re.IGNORECASE,
)
_LOCATION_SIGNS = (
    lazy(r"ocation:? #?\d"),
    lazy(r"位置[:：]? ?#?\d"),
    lazy("://(?:(?<=zotero...)|(?<=kindle...)|(?<=ibooks...)|(?<=weread...)|(?:read.)?readwise.io/)"),
)
_LOCATOR_REACH = 300
_SIGNS_IN_TEXT = ("^ref-", "rw-book-cover", "first synced by")
# One search for all of them, since it runs over every note.
_READERS_LINK = lazy(
    r"://(?:(?<=kindle...)|(?<=ibooks...)|(?<=weread...)|(?:read\.)?readwise\.io/(?:to_kindle|open|read)|omnivore\.app/me/)"
)
_WEREAD_SIGNS = (("⏱", "📌"), ("微信读书", "◆"))
_SIGNS_IN_PROPERTIES = lazy(
    r"kindle|weread|readwise|koreader|kobo|微信读书|highlights?[-_ ]?(?:count|reviews)|(?:num|total|last)[-_ ]?(?:highlight|annotat)"
)
_HIGHLIGHT_SIGN = lazy(
    r"📌|◆|(?:page: \d+\s+)?\**==|(?:\*\*)?(?:highlight|quote|原文|划线|标注|摘录)(?:\*\*)? ?[:：]", re.IGNORECASE
)
_NOTE_SIGN = lazy(
    r"💭|✍|📝|[*_]*(?:my |document )?(?:notes?|comments?|thoughts?|annotation|(?:我的)?(?:想法|笔记|批注|评论|感想|点评))[*_]* ?[:：]",
    re.IGNORECASE,
)
# Exports in plain text say on one line what the next is.
_ANNOUNCEMENT = lazy(
    r"(?im)^(?:- )?(?:your (?:(highlight)|note) (?:on|at) (?:page|loc)|(?:(highlight) ?\(\w+\)|note) - .*(?:page|location) \d"
    r"|\w+ (highlight) \| (?:page|location)|note(?: \| (?:page|location)|:)"
    r"|(?:(标注) ?[(（]\w+[)）]|笔记) [-|] .*(?:位置|页)|您在.*的(?:(标注)|笔记) ?\||◆.*发表想法$"
    r"|#+ (page) \S+ @ |\s*-- (page): \S+ added on|---$)"
)
_ANNOUNCING = ("Your Highlight", "Highlight (", "Highlight(", "ighlight | ", "的标注", "标注(", "标注 (", "发表想法")
_KOREADER = lazy(r"Page(?: \S+ @ |: \S+ added on)")  # It puts a rule between a highlight and the note on it.
_PAGE = lazy(r"(?i)(?:[(（\[]|[—–] ?)(?:(?:pp?|pg|pages?)\.? ?\d[\d, –-]*|第? ?\d[\d–-]* ?页)[)）\]]?[.。]?$")
_PAGE_ENDS = tuple(")）]0123456789页")
_BOOK_NOTE = lazy(r"(?i)\b(?:books?|reading|literature|isbn)\b|读书|阅读|书")
# Unlike a bare "Highlights", these are not those of a day or a trip.
_OF_A_BOOK = lazy(
    r"(?:.*\W)?(?:kindle|readwise|kobo|weread|book) highlights(?:\W.*)?|highlights (?:from|of) .+ by .+"
    r"|(?:.*\W)?书摘|(?:微信读书|kindle) ?(?:划线|标注|摘录)"
)
_OF_HIGHLIGHTS = lazy(
    r"(?:(?:new|my|book|kindle|favou?rite) )?(?:highlights?|annotations|quotes|quotations|excerpts|clippings)"
    r"(?: (?:&|and) (?:notes|annotations)| (?:added|from|first synced) .*)?|notes (?:&|and) highlights"
    r"|(?:高亮|热门|全部)?(?:划线|标注)(?:评论)?|高亮|(?:原文)?(?:摘录|摘抄)|书摘|金句"
)
_OF_THE_BOOK = lazy(r"metadata|about|description|元数据|(?:内容|书籍)?简介")
_READERS_NOTES = lazy(r"my (?:own )?(?:notes?|comments?|annotations?)|我的(?:笔记|批注|评论)")
_OF_THE_READER = lazy(r"(?:document )?notes?|review|(?:本书|章节)评论|书评|读后感|点评")


def is_export(frontmatter: Frontmatter, body: str, is_journal: bool) -> bool:
    """Whether a reading app wrote the note. A day's note that only links to one is still the day's."""
    if any(first in body and second in body for first, second in _WEREAD_SIGNS):
        return True
    if is_journal:
        return False
    keys = re.sub(r"(?m)^((?!doc.?type|source|category)[^:\n]*):.*", r"\1", frontmatter.source.lower())
    return bool(_SIGNS_IN_PROPERTIES.search(keys) or _READERS_LINK.search(body)) or any(
        sign in body for sign in _SIGNS_IN_TEXT
    )


def mark_highlights(drafts: list[Draft], name: str, body: str, exported: bool, names_author: bool) -> None:
    """A "Highlights" heading or a pin is the book's only in a note that is about one: a daily note has both too."""
    speaks_of_them = any(word in body or word in name for word in ("ighlight", "书摘", "划线", "标注", "发表想法"))
    if (speaks_of_them and any(sign in body for sign in _ANNOUNCING)) or _KOREADER.search(body):
        _follow_announcements(drafts, body)
    is_on_a_book = exported or names_author
    is_located = exported or any(sign.search(body) for sign in _LOCATION_SIGNS)
    if not (is_on_a_book or speaks_of_them or is_located):
        return
    for _, part in groupby(drafts, key=lambda draft: draft.part):
        passages = list(part)
        section = _section((name, *passages[0].headings), is_on_a_book)
        if not (section or is_located):
            continue
        for draft, voice in list(_voices(passages, body, section, exported)):
            if not draft.voice or (voice.authorship == "own" and draft.voice.reason == "blockquote"):
                draft.voice = voice


def mark_cited_pages(drafts: list[Draft], about_note: str, is_on_a_book: bool) -> None:
    """A bullet that ends in a page number may be copied or retold. Either way it says what the book does."""
    cited = [
        draft
        for draft in drafts
        if (draft.items or draft.text[0] in '“"「')
        and draft.text.rstrip(".。").endswith(_PAGE_ENDS)
        and _PAGE.search(draft.text[-30:])
    ]
    if cited and (is_on_a_book or len(cited) > 1 or _BOOK_NOTE.search(about_note)):
        for draft in cited:
            is_readers = draft.headings and _names_opinion(bare_name(draft.headings[-1]))
            if not (draft.voice or is_readers or _NOTE_SIGN.match(draft.text)):
                draft.voice = HIGHLIGHT


def mark_readers_section(drafts: list[Draft]) -> None:
    """In a clipped article. Its author may have a "My take" too, so that counts only below the note's one rule."""
    gaps = [below for above, below in pairwise(drafts) if below.part - above.part > 1]
    set_off = gaps[0].headings if len(gaps) == 1 else ()
    section = [
        draft
        for draft in drafts
        if any(_READERS_NOTES.fullmatch(bare_name(heading)) for heading in draft.headings)
        or (set_off and draft.headings == set_off and names_own_section(bare_name(set_off[-1])))
    ]
    if section and not any(draft.text.endswith((".", "。")) for draft in drafts if draft.start < section[0].start):
        # Above the article, it ends where anything else begins. If nothing does, it is the article.
        section = [draft for draft in section if draft.part == section[0].part != drafts[-1].part]
    for draft in section:
        if draft.voice in (None, OWN):
            draft.voice = READERS_NOTE


def _names_opinion(name: str) -> bool:
    """In a book note, "My notes" may still be what the book says."""
    return names_own_section(name) and not _READERS_NOTES.fullmatch(name)


def _section(headings: tuple[str, ...], is_on_a_book: bool) -> str | None:
    for name in map(bare_name, reversed(headings)):
        if names_own_section(name) or _OF_THE_READER.fullmatch(name):
            return "reader"
        if (is_on_a_book and _OF_HIGHLIGHTS.fullmatch(name)) or _names_a_books_highlights(name):
            return "highlights"
        if is_on_a_book and _OF_THE_BOOK.fullmatch(name):
            return "book"
    return None


def _names_a_books_highlights(name: str) -> bool:
    return ("highlights" in name or not name.isascii()) and bool(_OF_A_BOOK.fullmatch(name))


def _voices(part: list[Draft], body: str, section: str | None, exported: bool) -> Iterator[tuple[Draft, Voice]]:
    """Where highlights carry a sign, what follows one without a sign is the reader's note on it."""
    located = [_is_located(draft.text) for draft in part]
    located_items = {draft.items[-1] for draft, found in zip(part, located, strict=True) if found and draft.items}
    is_listed = section == "highlights"
    last: Draft | None = None  # The latest highlight.
    is_signed = in_note = False
    # In an article that was clipped whole, only a reading app's mark can show that something is the reader's.
    note = READERS_NOTE if exported else OWN
    for draft, found in zip(part, located, strict=True):
        item = draft.items[-1] if draft.items else None
        if exported and draft.items and _OF_HIGHLIGHTS.fullmatch(bare_name(draft.text)):
            is_listed, last = True, None  # In an outliner, the heading is a bullet too.
            continue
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


def _is_located(text: str) -> bool:
    """Zotero runs the reader's comment on after the highlight, so the two cannot be parted."""
    return (text[-1] not in ".!?" and bool(_LOCATOR.search(text[-_LOCATOR_REACH:]))) or (
        text[0] == "“" and "zotero://" in text
    )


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
