"""Whose words a block holds, by the callout, label or lead-in that introduces it."""

import re
from functools import lru_cache

from memory_garden.text.normal import fold
from memory_garden.text.patterns import lazy
from memory_garden.vault.parsed import Voice

OWN = Voice("own", "")
BLOCKQUOTE = Voice("quoted", "blockquote")

_SELF = frozenset(("me", "i", "myself", "self", "you", "user", "human", "我", "本人", "自己", "我自己", "用户"))
_PROMPT = r"user|human|prompt|用户|提示词"
_ASKER = (
    rf"{_PROMPT}|me|myself|you|q|my question|我[问说]?|我的(?:问题|提问|追问)|本人|[你您][说說]?|问|提问|vous avez dit"
)
_OWN_SECTION = lazy(
    r"my (?:own )?(?:take(?:aways?)?|thoughts?|notes?|annotations?|view|comments?|reply|reactions?|reflections?|review|summary)"
    r"|我的(?:想法|看法|感想|评论|思考|笔记|批注|总结|反思)"
)
_WHEN = r"(?: ?\([^()]*\)?| ?[-–—@|·,] ?(?:on )?\d.*)?"  # Or which model it is.
_AI = (
    r"(?:(?:(?:google|microsoft|github|open ?ai|anthropic|meta|notion) )?"
    r"(?:(?:chat ?gpt|gpt|claude|gemini|bard|copilot|deepseek|perplexity|grok|o?llama|mistral|qwen|kimi|doubao|chatglm"
    r"|notebooklm|ghostreader|bing chat|le chat|o[134](?=-))"
    r"(?:[- ]?(?:[vr]?\d[\d.]{0,4}[ob]?|pro|flash|mini|turbo|opus|sonnet|haiku|code|chat|ai)){0,3}"
    r"|(?:ai )?(?:assistant|chatbot)|ai ?(?:助手|助理)|ai|llm|bot)|豆包|文心一言|通义千问|通义|千问|元宝"
    r"|智谱清言|讯飞星火|大模型|人工智能|助手)"
)
_ANSWER = (
    r"(?:said|says|wrote|answer(?:s|ed)?|repl(?:y|ied)|respon(?:se|ded)|output|summary|draft|generated"
    r"|suggest(?:s|ed|ions?)|analysis|insights|feedback|overview|recap|takeaways|tl;?dr|a dit|sagte|dijo"
    r"|分析|点评|解[读析]|概括|回[答复覆]|答复|答案|生成|[总小]结|總結|摘要|要点|建议|输出|草稿|[说說])"
)
# In a title, these stand for the two patterns above, which are slow to compile many times over.
_AN_AI, _AN_ANSWER = "\x01", "\x02"
_AI_MENTION = lazy(rf"(?<![a-z]){_AI}(?![a-z])")
_ANSWER_MENTION = lazy(rf"(?<![a-z]){_ANSWER}(?![a-z])")
_AI_NAME = lazy(rf"{_AN_AI}{_WHEN}|(?:a|answer|答) ?\({_AN_AI}\)")
_ANY_ASSISTANT = lazy(r"assistant|bot|助手")
_REPLY = lazy(rf"(?:response|answer|reply|model|completion|agent|cursor|bing|a|回答|回复|答){_WHEN}")
_SUCH_AN_ANSWER = rf"(?:(?:(?:dai|week|month)ly|key|meeting|short) |[周月日]报|本[周月]|今日)?{_AN_ANSWER}"
_AI_TITLE = lazy(
    rf"(?:what |the )?{_AN_AI}(?:'s| ?给?的|-)? ?{_SUCH_AN_ANSWER}(?:的? ?{_AN_ANSWER})?(?:的?内容| text| content)?(?: ?[(:,-].*)?"
    rf"|{_SUCH_AN_ANSWER} ?[(:-] ?(?:(?:{_AN_ANSWER} |written )?by |from |via |由 ?)?{_AN_AI}[- ]?{_AN_ANSWER}?\)?"
    rf"|(?:(?:{_SUCH_AN_ANSWER}|written|pasted) ){{0,2}}(?:from|by) {_AN_AI}|(?:来自|由) ?{_AN_AI} ?的?{_AN_ANSWER}?"
    rf"|{_AN_AI}(?:'s (?:take|thoughts|review|reflections?|notes|advice)|-{_AN_ANSWER} (?:\w+ly )?(?:notes|review|reflections?))"
    rf"|{_AN_AI} (?:(?:dai|week|month)ly (?:review|reflection)|reflection)"
)
_MACHINE_TITLES = ("智能总结", "智能摘要", "auto-generated summary", "automatic summary")
_ASKER_NAME = lazy(rf"(?:{_ASKER})(?: said| asked)?{_WHEN}")
_PROMPT_NAME = lazy(rf"(?:{_PROMPT}){_WHEN}")
_HANDS_OVER = lazy(
    rf"(?<![a-z])(?:{_AN_AI}|its?|它)(?:'s| ?给?的|是?这[么样])? ?{_AN_ANSWER}(?:(?!\b(?:i|my)\b)[^.。我]){{0,24}}$"
)
_LABEL = lazy(
    r"[\[(*]{0,2}(?i:role|speaker(?=::)|sender(?=::))\** ?::? ?(\w+)(?:[\])][ \t]*|[ \t]*$)"
    r"|(?:[*_]{1,3}|[\[【])([^*_\[\]【】\n]{1,60})(?:[*_]{1,3}|[\]】])[ \t]*+(?:[-–—(] ?\d[^*\n]{0,30}+(?<![.!?]))?$"
    r"|([^:：\n]{1,40}+(?:(?<=\d):\d\d[^:：\n]{0,8}+){0,2})[:：]:?(?!//)(?:[*_]{1,2}(?!\w))?[ \t]*"
)
_CALLOUT = lazy(r"[ \t]*>[ \t]*\[!([^\[\]|\n]{1,40})[^\[\]\n]{0,40}\][+-]?(.{0,200})")
# Bloggers set their own later remarks off as quotes.
_OWN_UPDATE = lazy(
    r"(?i)[ \t]*>[ \t*_]*+(?:[-\d./年月日: ]{4,20}(?:更新|补记|补充|update)[*_]*[:：]"
    r"|(?:update|edit|addendum|更新|补记)[ :(（]{1,3}(?:[a-z]{3,9}\.? )?\d[-\w./, ]{3,16}[)）:：*])"
)
_CHAT_ADDRESSES = (
    *("chatgpt.com/", "chat.openai.com/", "claude.ai/chat", "claude.ai/share", "gemini.google.com/"),
    *("chat.deepseek.com/", "perplexity.ai/search", "copilot.microsoft.com/"),
)
_QUOTING_CALLOUTS = ("quote", "cite", "quotation", "citation", "excerpt", "引用", "摘录", "摘抄")
_DECORATION = lazy(r"^[^\w(]+|[*_\[\]]+|[\s:*_]+$")
_AROUND_A_ROLE = lazy(r"(?:role ?::? ?|message from |来自 ?(?=.*的消息$))(.+?)(?: ?的消息)?")
_ASKS = lazy(r"(?i)[?？]\W*$|\bask|问")
_FRAGMENT = lazy(r"[a-z].{0,200}|[^.!?:。！？：]{1,60}")
_NAMES_KEPT = 1024  # The same few headings and labels come in note after note.
_LEAD_IN_REACH = 400


def quote_voice(text: str, start: int) -> Voice | None:
    """The voice of the blockquote that starts here; None for a callout of the owner's own."""
    callout = _CALLOUT.match(text, start)
    if not callout:
        return None if _OWN_UPDATE.match(text, start) else BLOCKQUOTE
    return callout_voice(callout[1], callout[2])


def callout_voice(kind: str, title: str) -> Voice | None:
    words = re.split(r"[-_ ]", kind.lower())
    kind = bare_name(kind)
    if "user" not in words and any(map(names_ai, (kind, *words, bare_name(title)))):
        return Voice("ai", "ai_callout")
    is_quote = kind in _QUOTING_CALLOUTS and bare_name(title) not in _SELF
    return Voice("quoted", "quote_callout") if is_quote else None


def label_at(text: str, start: int, end: int) -> tuple[str, int] | None:
    """The name in a `Name:` or `**Name**` label that opens this line, and where the label ends."""
    label = _LABEL.match(text, start, end)
    return (bare_name(label[1] or label[2] or label[3]), label.end()) if label else None


@lru_cache(_NAMES_KEPT)
def bare_name(written: str) -> str:
    name = " ".join(_DECORATION.sub("", fold(written[:200])).split())
    if "🤖" in written[:4] and _ANSWER_MENTION.fullmatch(name):
        return f"ai {name}"
    return role[1] if (role := _AROUND_A_ROLE.fullmatch(name)) else name


@lru_cache(_NAMES_KEPT)
def names_ai(name: str) -> bool:
    return bool(_AI_NAME.fullmatch(_shape(name))) or names_ai_answer(name)


@lru_cache(_NAMES_KEPT)
def names_ai_answer(name: str) -> bool:
    """Such as "Claude's reply". An assistant's name alone may just as well be the subject of a section."""
    return name in _MACHINE_TITLES or bool(_AI_TITLE.fullmatch(_shape(name)))


@lru_cache(_NAMES_KEPT)
def _shape(folded: str) -> str:
    """With a sign for each assistant and each word for an answer. Empty if no assistant is named."""
    shape, assistants = _AI_MENTION.subn(_AN_AI, folded)
    return _ANSWER_MENTION.sub(_AN_ANSWER, shape) if assistants else ""


@lru_cache(_NAMES_KEPT)
def names_asker(name: str, owner_names: tuple[str, ...]) -> bool:
    return name in owner_names or bool(_ASKER_NAME.fullmatch(name)) or names_own_section(name)


def names_own_section(name: str) -> bool:
    """Such as "My thoughts", which ends a chat rather than takes a turn in it."""
    return bool(_OWN_SECTION.fullmatch(name))


def is_remark(words: str, above: str) -> bool:
    """As in "ChatGPT: too chatty". An assistant writes whole sentences, and only when it is asked."""
    return bool(_FRAGMENT.fullmatch(words.strip())) and not _ASKS.search(above)


def mentions_ai(folded: str) -> bool:
    return bool(_AI_MENTION.search(folded))


def names_any_assistant(name: str) -> bool:
    return bool(_ANY_ASSISTANT.fullmatch(name))


def names_prompt(name: str) -> bool:
    return bool(_PROMPT_NAME.fullmatch(name))


def names_reply(name: str) -> bool:
    """Such as "Response", which is an assistant's only after a prompt."""
    return bool(_REPLY.fullmatch(name))


def links_to_a_chat(head: str) -> bool:
    """Exporters give the conversation's address above it."""
    return any(address in head for address in _CHAT_ADDRESSES)


def names_owner(name: str, owner_names: tuple[str, ...]) -> bool:
    return name in _SELF or name in owner_names


def introduces_ai(paragraph: str) -> bool:
    """Whether a paragraph that ends in a colon hands over to an assistant: "I asked Claude. It replied:"."""
    folded = fold(paragraph[-_LEAD_IN_REACH:])
    return bool(_ANSWER_MENTION.search(folded, max(0, len(folded) - 60)) and _HANDS_OVER.search(_shape(folded)[-60:]))
