"""A whole passage in quotation marks, with who said it."""

import re

from memory_garden.text.patterns import lazy
from memory_garden.vault.authorship.voices import bare_name, names_ai, names_owner
from memory_garden.vault.parsed import Draft, Voice

_ATTRIBUTED = Voice("quoted", "attributed")

# Straight marks nest only around a few words, so that two quotations in one passage are not taken for one.
_QUOTATION = (
    r"""[*_=]{0,3}(?:“[^”]{4,}+”|"(?=.{8})(?:[^"]|(?<= )"\w[^"]{0,30}")++"|「[^」]{4,}+」|『[^』]{4,}+』|«[^»]{8,}+»"""
    r"""|„[^“]{8,}+“|‘.{8,}?’|'.{8,}?[.!?]')[*_=.。,]{0,4}"""
)
_CAPITALS = r"(?:[A-Z][\w.'’-]*+ ?){2,4}+$"
_BY = (
    r"(?:[-—–―~]{1,3}|[(（](?=[A-Z\[]|.*(?:《|\d{4})|\w{2,3}[)）])|(?:said|says|wrote|writes)(?= )"
    rf"|(?=\[|《|{_CAPITALS}))\s*+(?P<name>[^\n]{{1,300}})"
)
_QUOTED = lazy(rf"{_QUOTATION}\s*+(?:{_BY})?", re.DOTALL)
_SIGNATURE = lazy(r"[*_]*(?:[—–―]{1,3}|--)\s*+(?P<name>[^\n]{1,300})")
_SPEAKER = lazy(
    r"(?i:as )?(?P<name>[^\n:：“\"]{1,40}?) ?(?:once )?(?:said|says|wrote|writes|put it|曾?说过?|写道)[:：,，] ?"
    r"|(?P<full_name>[A-Z][a-z]+ [A-Z][a-z]+(?=: )|[^\x00-\x7f]{2,4}(?=：))[:：] ?"
)
_CALLED_A_QUOTE = lazy(r"(?i)[*_]*(?:quote(?: of the \w+)?|(?:今日|每日)?(?:金句|名言|一句))[*_]*[:：]{1,2}[*_]* ?")
_CLOSING_MARKS = '”"」』»’'
_OPENING_MARKS = "“\"「『«„‘'*_="
_ADDRESS = lazy(r"\]\([^()]*\)|https?://\S+")
# A name opens with a capital, a link or a Chinese character, and is no remark on the quotation.
_REMARK = lazy(
    r"(?i:^[^,]*\b(?:i|me|my|myself)\b)|[我。！？]|[!?`]|^[*_]*(?!via|from|p\.)[a-z]|[a-z]+ [a-z]+ [a-z]+ [a-z]+ "
    r"|^(?:标题|结论|想法|总结|备注|感想|心得|目标|心想|自问)$"
)
_SOMEONE_CLOSE = lazy(
    r"(?i)my (?:\w+ )?(?:\w*(?:mother|father)|m[ou]m|dad|gran\w+|wife|husband|boss|friend|teacher|therapist)\W*"
    r"|我的?(?:[爸妈爷奶哥姐]{1,2}|[父母]亲|外[公婆]|老师|朋友)"
)
_LONGEST_NAME = 100


def mark_attributed(drafts: list[Draft], owner_names: tuple[str, ...]) -> None:
    for index, draft in enumerate(drafts):
        text = draft.text
        is_theirs = draft.voice and draft.voice.authorship != "own"
        if is_theirs or not (text[0] in _OPENING_MARKS or text[-1] in _CLOSING_MARKS or ":" in text[:20]):
            continue
        if (called := _CALLED_A_QUOTE.match(text)) and ("::" in called[0] or _QUOTED.fullmatch(text, called.end())):
            draft.voice = _ATTRIBUTED
            continue
        name = _ADDRESS.sub("", _who_said(text, drafts[index + 1].text if index + 1 < len(drafts) else ""))
        is_name = 0 < len(name) <= _LONGEST_NAME and (not _REMARK.search(name) or _SOMEONE_CLOSE.fullmatch(name))
        if is_name and not names_owner(bare_name(name), owner_names):
            draft.voice = Voice("ai", "ai_label") if names_ai(bare_name(name)) else _ATTRIBUTED
            # A quotation of several paragraphs opens each, and closes only the last.
            for above in reversed(drafts[max(0, index - 9) : index]):
                if above.voice or above.text[0] not in '“"' or any(mark in above.text[1:] for mark in '”"'):
                    break
                above.voice = draft.voice


def _who_said(text: str, following: str) -> str:
    if found := _QUOTED.fullmatch(text):
        signed = found if found["name"] else _SIGNATURE.fullmatch(following)
        return signed["name"] if signed else ""
    speaker = text[-1] in _CLOSING_MARKS and _SPEAKER.match(text)
    return speaker["name"] or speaker["full_name"] if speaker and _QUOTED.fullmatch(text, speaker.end()) else ""
