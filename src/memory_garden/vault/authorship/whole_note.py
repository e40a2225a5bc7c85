"""Whose words a whole note holds, by its properties, its first and last lines, its name and its folder."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memory_garden.support.language import tr
from memory_garden.text.normal import fold
from memory_garden.text.patterns import lazy
from memory_garden.vault.authorship.voices import bare_name, names_ai, names_owner
from memory_garden.vault.conventions import Conventions, is_under
from memory_garden.vault.frontmatter import Frontmatter
from memory_garden.vault.parsed import Voice

CLIPPING_TAG = Voice("quoted", "clipping_tag")
OTHER_AUTHOR = Voice("quoted", "other_author")
_GENERATED = Voice("ai", "generated")
_QUOTED_FOLDER = Voice("quoted", "quoted_folder")
_ORIGIN = Voice("quoted", "origin")
FINAL = (_GENERATED, _QUOTED_FOLDER)  # Nothing in such a note is the owner's.

_CLIPPINGS = lazy(r"[\W\d_]*(?:(?:web[ _-]?)?clippings?|web[ _-]?clips?|(?:网页)?剪藏|剪报|转载|reposts?)")
# Folders where importers, or people, keep others' words with no other mark.
_IMPORTED = (
    "readwise",
    "omnivore",
    "instapaper",
    "cubox",
    "read later",
    "saved articles",
    "转载",
    "文摘",
    "摘抄",
    "稍后读",
)
_SEPARATED = r"(?![^\W\d_])"
_REPOST_SIGN = r"[【\[(（](?:[转轉][载載帖]?|repost)[】\])）]"
_QUOTED_NAME = lazy(rf"[【\[]?(?:引用|摘录|转载){_SEPARATED}|{_REPOST_SIGN}")
_AI_NAME = lazy(rf"[【\[]?ai ?草稿{_SEPARATED}")
_SOURCE_KEYS = ("source", "url", "link", "source url", "original url", "来源", "链接", "原文", "原文链接")
_YEAR = lazy(r"\d{4}")
_NOT_A_MODEL = ("false", "no", "none", "human", "hand", "manual", "否", "无")
_WEB_ADDRESS = lazy(r"https?://|www\.", re.IGNORECASE)
# A reader's own review links to these.
_CATALOGUES = (
    "goodreads.com",
    "douban.com",
    "books.google.",
    "amazon.",
    "imdb.com",
    "openlibrary.org",
    "letterboxd.com",
)
_CLIPPED_KEYS = ("clipped", "clipped at", "date clipped", "date saved", "saved at", "剪藏时间")
_AUTHOR_KEYS = ("author", "authors", "作者", "原作者", "byline")
_KIND_KEYS = ("category", "categories", "type", "分类", "类型")
_AI_ORIGINS = ("ai", "ai-generated", "ai_generated", "ai-summary", "llm", "ai生成")

_OPENING = r"^(?:\[![\w-]+\]|[-*_>#(（【\[ \t])*+"
_COLON = r"[*_]* ?[:：]{1,2}[*_]* ?"
_TAKEN = (
    r"(?:本文|文章|此文|以下内容)?(?:[转轉][载載]?自|转载于|剪藏自|翻?译自|由.{1,80}(?:转码|剪藏))"
    r"|本文(?:摘自|来源于?+|来自)(?!.{0,4}我)|著作权归原?作者所有|read original\]\(http"
    r"|by (?-i:[A-Z])[\w. ]{2,40}[|·,–—-] ?\W{0,2}https?://"
    r"|版权声明.本文为.{1,40}博主|readitlater\]\]"
    r"|(?:(?:this )?(?:article|post|page) (?:was |is )?)?(?:(?:web )?clip(?:ped)?|saved|re(?:post|print|blogg)ed|copied"
    r"|translated|this is a repost|originally (?:published|written|posted)(?= by (?!me\b)))"
    r"(?: with permission| on [\w ,/-]{6,20}?)? (?:from|with|by|via|of)\W{1,4}"
    r"(?:.{0,80}https?://|(?-i:(?:(?:[A-Z\d][\w'’]*+|\w++\.[a-z]{2,4}+|of|the|by|on|blog|newsletter|website)\W*+){1,9}+)$)"
)
# These speak for the note only at its very top. Further down they belong to one quotation.
_FIRST_LINE = lazy(
    rf"(?i)\s*+(?:#++ (?!{_REPOST_SIGN}).*+\s*+)?[#*_(（ ]*+"
    rf"(?:{_REPOST_SIGN}|[摘节]选?自[:： 《]|(?:excerpts? from|guest post by) \W*(?-i:[A-Z]))"
)
_GENERATED_LINE = lazy(
    rf"(?im){_OPENING}(?:(?:this \w+ (?:was|is) )?(?:generated|written|summari[sz]ed) (?:by|with) ([\w .-]{{2,30}}?)"
    r"(?: on \w.{5,20})?|(?:本文|以[上下])?(?:内容)?由 ?(.{2,20}?) ?(?:生成|撰写)(?:，仅供参考)?)\W*$"
)
# The lines above the first sentence: headings, fields, banners and short titles.
_HEAD = lazy(
    rf"(?:(?:[#>!<].*+|[^:：\n,.，。]{{1,24}}[:：].*+|.{{0,9}}?(?:{_TAKEN}).*+|[^.。!！?？\n]{{0,80}}+)\n){{1,24}}+",
    re.IGNORECASE | re.MULTILINE,
)
_HEAD_REACH = 2000
_FOOT_LINES = 4
_AUTHOR_LINE = lazy(rf"(?im){_OPENING}(?:authors?|by|(?:原文?|本文)?作者){_COLON}(.{{1,200}})")
_SOURCE_LINE = lazy(
    rf"(?im){_OPENING}(?:(?:source|url|original\w*(?: \w+)?|出处|(?:原文)?(?:链接|地址)|原文){_COLON}.*https?://.*|来源{_COLON}.+)"
)
_ORIGINAL_LINE = lazy(rf"(?im){_OPENING}(?:original (?:article|url|link)|原文(?:链接|地址))(?:{_COLON}| ).*https?://")
_TAKEN_LINE = lazy(rf"(?im){_OPENING}(?:{_TAKEN})")


class Origin(NamedTuple):
    names_author: bool  # Who is not the owner. A review of a book does too.
    voice: Voice | None


def origin(frontmatter: Frontmatter, body: str, owner_names: tuple[str, ...], is_journal: bool) -> Origin:
    """What the properties, and the lines above and below the text, say of where it came from.

    The last lines of a day's note speak only of the last thing in it.
    """
    head = found[0] if (found := _HEAD.match(body, 0, _HEAD_REACH)) else ""
    edges = head if is_journal else f"{head}\n{_foot(body)}"
    written = [*frontmatter.values(*_AUTHOR_KEYS), *_AUTHOR_LINE.findall(edges)]
    authors = [name for author in written if (name := bare_name(re.split(r"[|/]", author.partition("](")[0])[-1]))]
    if any(names_owner(author, owner_names) for author in authors):
        return Origin(False, None)
    if any(names_ai(bare_name("".join(maker))) for maker in _GENERATED_LINE.findall(edges)):
        return Origin(False, Voice("ai", "origin"))
    addresses = [value for value in frontmatter.values(*_SOURCE_KEYS) if _WEB_ADDRESS.search(value)]
    sources = [*addresses, *_SOURCE_LINE.findall(edges)] if authors else []
    if any(not any(catalogue in source for catalogue in _CATALOGUES) for source in sources):
        return Origin(True, OTHER_AUTHOR)
    is_taken = (
        (addresses and (_was_clipped(frontmatter) or "> ## Excerpt" in head))
        or _TAKEN_LINE.search(edges)
        or _ORIGINAL_LINE.search(head)
        or (not is_journal and _FIRST_LINE.match(body))
    )
    return Origin(bool(authors), _ORIGIN if is_taken else None)


def note_voice(
    path: str, frontmatter: Frontmatter, tags: Sequence[str], origin: Origin, conventions: Conventions
) -> Voice | None:
    """None leaves it to each block."""
    if _is_generated(frontmatter, tags, conventions.owner_names):
        return _GENERATED
    if is_under(path, conventions.quoted_folders):
        return _QUOTED_FOLDER
    kinds = (bare_name(kind) for kind in frontmatter.values(*_KIND_KEYS))
    if any(map(is_clipping_tag, (*tags, *kinds))):
        return CLIPPING_TAG
    *folders, name = fold(path).split("/")
    by_folder = Voice("quoted", "clipping_folder") if any(map(_holds_clippings, folders)) else None
    if origin.voice:
        return by_folder or origin.voice
    if _AI_NAME.match(name):
        return Voice("ai", "name_prefix")
    return Voice("quoted", "name_prefix") if _QUOTED_NAME.match(name) else by_folder


def is_clipping_tag(tag: str) -> bool:
    return any(map(_CLIPPINGS.fullmatch, tag.split("/")))


def unknown_author_warning() -> str:
    return tr(
        "It names an author and a web source, so it counts as quoted. If that is you, put the name in MG_OWNER_NAMES.",
        "这篇笔记写有作者和网址，因此算作引用。如果作者就是你，请把这个名字填入 MG_OWNER_NAMES。",
    )


def _foot(body: str) -> str:
    """The last paragraph if it gives a source, and otherwise the last line."""
    last = body[-_HEAD_REACH:].rstrip().rpartition("\n\n")[2]
    is_credit = last.count("\n") <= _FOOT_LINES and not last.startswith(">") and _SOURCE_LINE.search(last)
    return last if is_credit else last.rpartition("\n")[2]


def _was_clipped(frontmatter: Frontmatter) -> bool:
    """A clipper notes when it saved the page, or both that and when the page was published."""
    has = frontmatter.values
    return bool(has(*_CLIPPED_KEYS) or (has("source") and has("created") and any(map(_YEAR.match, has("published")))))


def _holds_clippings(folder: str) -> bool:
    return folder in _IMPORTED or bool(_CLIPPINGS.fullmatch(folder))


def _is_generated(frontmatter: Frontmatter, tags: Sequence[str], owner_names: tuple[str, ...]) -> bool:
    makers = map(bare_name, frontmatter.values("generated by", "ai generated"))
    if any(maker and maker not in _NOT_A_MODEL and not names_owner(maker, owner_names) for maker in makers):
        return True
    authors = [
        bare_name(author) for author in frontmatter.values(*_AUTHOR_KEYS, "written by", "created by", "generator")
    ]
    if authors and all(names_ai(author) and not names_owner(author, owner_names) for author in authors):
        return True
    # The tag `ai` names a subject.
    kinds = (*tags, *frontmatter.values("type"))
    marks = (*frontmatter.values("content origin"), *(kind for kind in kinds if kind.lower() not in ("ai", "llm")))
    return any(mark.lower() in _AI_ORIGINS for mark in marks)
