"""A whole passage in quotation marks, with who said it."""

import re

from memory_garden.vault.authorship.voices import bare_name, names_ai, names_owner
from memory_garden.vault.parsed import Draft, Voice

_ATTRIBUTED = Voice("quoted", "attributed")

_QUOTATION = r"[*_=]{0,3}(?:“[^”]{4,}+”|\"[^\"]{8,}+\"|「[^」]{4,}+」|『[^』]{4,}+』|«[^»]{8,}+»|„[^“]{8,}+“|‘.{8,}?’)[*_=.。,]{0,4}"
_BY = r"(?:[-—–―~]{1,3}|[(（](?=[A-Z\[]|.*(?:《|\d{4})|\w{2,3}[)）])|(?=\[|《))\s*+(?P<name>[^\n]{1,300})"
_QUOTED = re.compile(rf"{_QUOTATION}\s*+(?:{_BY})?", re.DOTALL)
_SIGNATURE = re.compile(rf"[*_]*(?=[—–―]|--){_BY}")
_SAID = re.compile(
    rf"(?:as )?(?P<name>[^\n:：“\"]{{1,40}}?) ?(?:once )?(?:said|says|wrote|writes|put it|曾?说过?|写道)[:：,，] ?{_QUOTATION}",
    re.IGNORECASE,
)
_CLOSING_MARKS = '”"」』»’'
_OPENING_MARKS = '“"「『«„‘*_='
_ADDRESS = re.compile(r"\]\([^()]*\)|https?://\S+")
# A name opens with a capital, a link or a Chinese character, and is no remark on the quotation.
_REMARK = re.compile(
    r"(?i:\b(?:i|me|my|myself)\b)|[我。！？]|[!?`]|^[*_]*(?!via|from|p\.)[a-z]|[a-z]+ [a-z]+ [a-z]+ [a-z]+ "
)
_LONGEST_NAME = 100


def mark_attributed(drafts: list[Draft], owner_names: tuple[str, ...]) -> None:
    for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
        text = draft.text
        if draft.voice or not (text[0] in _OPENING_MARKS or text[-1] in _CLOSING_MARKS):
            continue
        if not (found := _QUOTED.fullmatch(text) or _SAID.fullmatch(text)):
            continue
        below = None if found["name"] or not following else _SIGNATURE.fullmatch(following.text)
        name = _ADDRESS.sub("", (below or found)["name"] or "")
        if (
            0 < len(name) <= _LONGEST_NAME
            and not _REMARK.search(name)
            and not names_owner(bare_name(name), owner_names)
        ):
            draft.voice = Voice("ai", "ai_label") if names_ai(bare_name(name)) else _ATTRIBUTED
