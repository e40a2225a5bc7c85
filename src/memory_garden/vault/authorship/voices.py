"""Whose words a block holds, by the callout, label or lead-in that introduces it."""

import re
from typing import NamedTuple

from memory_garden.records import Authorship
from memory_garden.text.normal import fold


class Voice(NamedTuple):
    authorship: Authorship
    reason: str


OWN = Voice("own", "")
BLOCKQUOTE = Voice("quoted", "blockquote")

_SELF = frozenset(("me", "i", "myself", "self", "you", "我", "本人", "自己", "我自己"))
_ASKER = (
    r"me|myself|you|user|human|q|prompt|my (?:take|thoughts?|notes?|view|question|comments?|reply|reaction)"
    r"|我[问说]?|我的(?:想法|看法|感想|评论|问题|提问|追问)|本人|用户|你|问|提问"
)
_AI = (
    r"(?:(?:chat ?gpt|gpt|claude|gemini|bard|copilot|deepseek|perplexity|grok|llama|mistral|qwen|kimi)"
    r"(?:[- ]?(?:[vr]?\d[\d.]{0,4}o?|pro|flash|mini|turbo|opus|sonnet|haiku)){0,3}"
    r"|(?:ai )?(?:assistant|chatbot)|ai ?助手|ai|llm|bot|豆包|文心一言|通义千问|通义|千问|元宝|智谱清言|大模型|人工智能|助手)"
)
_ANSWER = (
    r"(?:said|says|wrote|answer(?:s|ed)?|repl(?:y|ied)|respon(?:se|ded)|output|summary|draft|generated"
    r"|suggest(?:s|ed|ions?)|回答|回复|答复|答案|生成|总结|摘要|建议|输出|草稿|说)"
)
_AI_NAME = re.compile(rf"{_AI}(?: ?\([^()]*\))?")
_AI_TITLE = re.compile(
    rf"(?:what |the )?{_AI}(?:'s| ?给?的|-)? ?{_ANSWER}(?:的?内容| text| content)?(?: ?[(:,-].*)?"
    rf"|(?:(?:{_ANSWER}|written|pasted) )?(?:from|by) {_AI}|(?:来自|由) ?{_AI} ?的?{_ANSWER}?"
)
_ASKER_NAME = re.compile(rf"(?:{_ASKER})(?: said| asked)?")
_AI_MENTION = re.compile(rf"(?<![a-z]){_AI}(?![a-z])")
_HANDS_OVER = re.compile(
    rf"(?<![a-z])(?:{_AI}|its?|它)(?:'s| ?给?的|是?这[么样])? ?{_ANSWER}(?:(?!\b(?:i|my)\b)[^.。我]){{0,24}}$"
)
_LABEL = re.compile(r"([^:：\n]{1,40}+)[:：](?!//)(?:[*_]{1,2}(?!\w))?[ \t]*|\*\*([^*\n]{1,30})\*\*[ \t]*$")
_CALLOUT = re.compile(r"[ \t]*>[ \t]*\[!([^\[\]|\n]{1,40})[^\[\]\n]{0,40}\][+-]?(.{0,200})")
_QUOTING_CALLOUTS = ("quote", "cite", "quotation", "citation", "excerpt", "引用", "摘录", "摘抄")
_DECORATION = re.compile(r"^[^\w(]+|[*_\[\]]+|[\s:*_]+$")
_LEAD_IN_REACH = 400


def quote_voice(text: str, start: int) -> Voice | None:
    """The voice of the blockquote that starts here; None for a callout of the owner's own."""
    callout = _CALLOUT.match(text, start)
    if not callout:
        return BLOCKQUOTE
    return callout_voice(callout[1], callout[2])


def callout_voice(kind: str, title: str) -> Voice | None:
    kind = bare_name(kind)
    if names_ai(kind) or names_ai(bare_name(title)):
        return Voice("ai", "ai_callout")
    return Voice("quoted", "quote_callout") if kind in _QUOTING_CALLOUTS else None


def label_at(text: str, start: int, end: int) -> tuple[str, int] | None:
    """The name in a `Name:` or `**Name**` label that opens this line, and where the label ends."""
    label = _LABEL.match(text, start, end)
    return (bare_name(label[1] or label[2]), label.end()) if label else None


def bare_name(written: str) -> str:
    return " ".join(_DECORATION.sub("", fold(written[:200])).split())


def names_ai(name: str) -> bool:
    return bool(_AI_NAME.fullmatch(name)) or names_ai_answer(name)


def names_ai_answer(name: str) -> bool:
    """Such as "Claude's reply". An assistant's name alone may just as well be the subject of a section."""
    return bool(_AI_TITLE.fullmatch(name))


def names_asker(name: str, owner_names: tuple[str, ...]) -> bool:
    return name in owner_names or bool(_ASKER_NAME.fullmatch(name))


def names_owner(name: str, owner_names: tuple[str, ...]) -> bool:
    return name in _SELF or name in owner_names


def introduces_ai(paragraph: str) -> bool:
    """Whether a paragraph that ends in a colon hands over to an assistant: "I asked Claude. It replied:"."""
    folded = fold(paragraph[-_LEAD_IN_REACH:])
    return bool(_HANDS_OVER.search(folded, max(0, len(folded) - 60)) and _AI_MENTION.search(folded))
