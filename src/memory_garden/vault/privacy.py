"""Whether a note is marked private. A mark that is missed cannot be called back, so doubt counts as a mark."""

import re
from collections.abc import Iterable

from memory_garden.text.patterns import lazy
from memory_garden.vault.frontmatter import Frontmatter
from memory_garden.vault.spans import Spans

_NAMES = ("private", "私密")
_NEGATIVE = ("false", "no", "off", "0", "n", "否", "不")
_HASHTAG = lazy(r"#(?<![a-z0-9/]#)(?<!\]\(#)(?:\[\[)?(?:private(?![a-z0-9_-])(?! [\w ]*\]\])|私密)", re.IGNORECASE)
_TAGS_FIELD = lazy(r"(?i)(?<![a-z])tags?:: ?(?:.{0,200}?[,， ])?(?:\[\[)?(?:private|私密)(?=\]|[,，/]| *$)", re.M)
_FIELD_LINE = lazy(r"""^[-\s"'\[{>]{0,9}(?:private|私密)["']? ?[:：=]{1,2}[ \t"']*(?:true|yes|是)(?!\w)""", re.I | re.M)
_NAMED_VALUE = lazy(r"""[:：=][ \t"']*+(?i:true|yes|是)""")
# Dataview's inline field: anywhere in a line, in brackets or not, with any markup around its name.
_INLINE_FIELD = lazy(
    r"""(?<![a-z0-9:-])(?:private|私密)[^\w\n:：]{0,9}+_{0,3} ?[:：]{2}[^\w\n\])]{0,9}+_{0,3}([^\W_]++)""", re.I
)


def is_marked_private(frontmatter: Frontmatter, tags: Iterable[str], body: str, code: Spans) -> bool:
    if any(value.partition("#")[0].strip().lower() not in _NEGATIVE for value in frontmatter.values(*_NAMES)):
        return True
    if any(word.partition("/")[0] in _NAMES for tag in tags for word in tag.split()):
        return True
    if _HASHTAG.search(frontmatter.source) or _FIELD_LINE.search(frontmatter.source):
        return True
    # The body is searched for the property too, in case its frontmatter is too broken to be recognised.
    if not (b"private" in body.encode("ascii", "ignore").lower() or "私密" in body):
        return False
    fields = _INLINE_FIELD.finditer(body) if "::" in body or "：：" in body else ()
    marks = (
        *_HASHTAG.finditer(body),
        *(_FIELD_LINE.finditer(body) if _NAMED_VALUE.search(body) else ()),
        *(_TAGS_FIELD.finditer(body) if "::" in body else ()),
        *(f for f in fields if f[1].lower() not in _NEGATIVE),
    )
    return any(found.end() - 1 not in code for found in marks)
