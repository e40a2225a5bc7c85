"""What kind of question this is, and what it is about."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from memory_garden.language import Language, current
from memory_garden.records import Answer
from memory_garden.text.normal import HAN, is_chinese
from memory_garden.text.terms import segment, terms

Intent = Literal["change", "discovery", "lookup", "small_talk", "hard_day"]

_CHANGE = re.compile(
    r"\b(?:chang(?:e[ds]?|ing)|shift(?:s|ed)?|evolved?|differ(?:ent(?:ly)?)?|still|used to|any ?more|always|the same"
    r"|c[oa]me a?round|gone off|soften(?:ed)?|reversed?|flip(?:ped)?|reconsider(?:ed)?|over (?:time|the years)|consistent)\b"
    r"|变|改[过了观主]|不一样|不同|一直|始终|一样吗|仍然|依然|还.{1,20}[吗么]|动摇|(?:看法|想法|态度|立场).{0,4}[动转换]|(?:后来|现在|如今).{0,6}(?:开始|不再)",
    re.IGNORECASE,
)
_ABOUT_A_VIEW = re.compile(
    r"\b(?:mind|views?|opinions?|attitude|stance|position|think(?:ing)?|feel(?:ings?)?|believe|beliefs?)\b|看法|态度|想法|观点|立场|主意|怎么看",
    re.IGNORECASE,
)
_A_FACT = re.compile(r"^\W*(?:when|where|who)\b|(?:什么时候|哪天|哪里|哪儿|多少钱)[^，]*$", re.IGNORECASE)
_COMPARISON = re.compile(
    r"\b(?:than|as|compared (?:to|with)) (?:I|before|it|in|back)\b.*|(?<=\w)[，,]\s*(?:我|have I|has my|did I|do I).*",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"[?？]|^\W*(?:what|when|where|who|why|how|which|did|do|have|has|am|was|is|find|show|search|tell|list)\b"
    r"|[吗呢]\W*$|什么|怎么|为什么|哪|有没有|是否|是不是|帮我|找一?[找下]|查一?[查下]",
    re.IGNORECASE,
)
_GREETING = re.compile(
    r"^\W*(?:(?:hi|hello|hey|thanks?(?: you)?|ok(?:ay)?|bye|goodbye|good (?:morning|evening|night)|how are you|who are you"
    r"|what can you do|there|today|so much|你好|您好|嗨|早上好|早安|晚安|谢谢你?|多谢|好的|再见|在吗|你是谁|你能做什么|[呀啊啦])\W*)+$",
    re.IGNORECASE,
)
_FEELING = re.compile(
    r"\b(?:tired|exhausted|sad|awful|terrible|rough|hard day|bad day|lonely|anxious|stressed|depressed|overwhelmed|upset|crying"
    r"|hopeless|miserable)\b|累|难过|难受|伤心|焦虑|崩溃|心烦|好烦|压力|想哭|糟糕|孤单|不开心|撑不",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:I|me|my|today|day)\b|我|今天|最近|[好太真]", re.IGNORECASE)
_FOLLOW_UP = re.compile(r"^\W*(?:and|what about|how about)\b|^那|呢\W*$", re.IGNORECASE)
_NAMED = re.compile(
    r"\b(?:about|(?:view|opinion)s? (?:of|on)) (life|time|change|beliefs?|feelings|opinions|(?-i:IT))\b|对(自己|变化|改变|过去|时间|笔记)的",
    re.IGNORECASE,
)
_WHY = re.compile(r"\bwhy\b|what (?:made|caused)|为什么|为何|原因", re.IGNORECASE)

# The words of asking. They are peeled from both ends of a question, and what is left is its subject.
_FRAME = frozenset(
    [
        "a",
        "about",
        "all",
        "always",
        "am",
        "and",
        "any",
        "anymore",
        "anything",
        "are",
        "around",
        "as",
        "at",
        "been",
        "before",
        "belief",
        "beliefs",
        "believe",
        "biggest",
        "came",
        "caused",
        "change",
        "changed",
        "changes",
        "changing",
        "come",
        "consistent",
        "did",
        "differ",
        "different",
        "differently",
        "do",
        "does",
        "ever",
        "evolve",
        "evolved",
        "feel",
        "feeling",
        "feelings",
        "felt",
        "find",
        "flip",
        "flipped",
        "for",
        "from",
        "had",
        "has",
        "have",
        "how",
        "i",
        "i've",
        "in",
        "is",
        "it",
        "last",
        "lately",
        "life",
        "list",
        "made",
        "me",
        "mind",
        "more",
        "most",
        "my",
        "notes",
        "now",
        "of",
        "on",
        "opinion",
        "opinions",
        "or",
        "over",
        "past",
        "please",
        "position",
        "recent",
        "recently",
        "reconsidered",
        "regarding",
        "reversed",
        "round",
        "said",
        "same",
        "say",
        "search",
        "shift",
        "shifted",
        "shifts",
        "show",
        "since",
        "softened",
        "stance",
        "stay",
        "stayed",
        "still",
        "subjects",
        "take",
        "tell",
        "that",
        "the",
        "these",
        "things",
        "think",
        "thinking",
        "thought",
        "thoughts",
        "time",
        "to",
        "topics",
        "toward",
        "towards",
        "used",
        "view",
        "views",
        "was",
        "way",
        "ways",
        "were",
        "regard",
        "see",
        "than",
        "what",
        "what's",
        "when",
        "where",
        "whether",
        "which",
        "why",
        "with",
        "write",
        "written",
        "wrote",
        "year",
        "years",
        "attitude",
        "我",
        "我的",
        "的",
        "了",
        "过",
        "吗",
        "呢",
        "吧",
        "啊",
        "么",
        "是",
        "有",
        "在",
        "对",
        "对于",
        "关于",
        "和",
        "跟",
        "都",
        "还",
        "也",
        "那",
        "请",
        "帮",
        "帮我",
        "找",
        "找找",
        "一下",
        "上",
        "这",
        "这件",
        "件",
        "事",
        "这事",
        "这个",
        "问题",
        "方面",
        "这些",
        "这几年",
        "几年",
        "这些年",
        "年",
        "年来",
        "来",
        "最近",
        "现在",
        "如今",
        "以前",
        "过去",
        "之前",
        "从前",
        "当初",
        "后来",
        "前后",
        "一直",
        "始终",
        "仍然",
        "依然",
        "到底",
        "是否",
        "是不是",
        "有没有",
        "没有",
        "没",
        "什么",
        "哪些",
        "怎么",
        "怎样",
        "如何",
        "为什么",
        "为何",
        "原因",
        "看",
        "看待",
        "看法",
        "态度",
        "想法",
        "观点",
        "立场",
        "主意",
        "感觉",
        "感受",
        "觉得",
        "认为",
        "变",
        "变过",
        "变化",
        "改",
        "改过",
        "改变",
        "转变",
        "改观",
        "发生",
        "不同",
        "一样",
        "不",
        "动摇",
        "比",
        "相比",
        "写",
        "写过",
        "说",
        "说过",
        "笔记",
        "里",
        "自己",
        "开始",
        "动",
        "动过",
        "最大",
        "事情",
        "时候",
        "会",
        "地方",
    ]
)
_PARTICLES = frozenset("对的了过吗还在是有")
_PIECE = re.compile(rf"[{HAN}]+|[^\W{HAN}]+(?:['’+#.-]+[^\W{HAN}]+|[+#]+)*|\s+|.", re.DOTALL)


@dataclass(frozen=True)
class Question:
    text: str
    intent: Intent
    subject: str
    language: Language
    asks_why: bool = False


def understand(text: str, previous: Answer | None = None) -> Question:
    """`previous` is the conversation's last answer, which a follow-up leans on."""
    language: Language = "zh" if is_chinese(text) else "en" if re.search("[A-Za-z]", text) else current()
    subject, asks_why = _subject(text), bool(_WHY.search(text))
    after_a_change = bool(previous and previous.topic and previous.answer_type != "lookup")
    about_change = bool(_CHANGE.search(text) and (_ABOUT_A_VIEW.search(text) or not _A_FACT.search(text)))
    intent: Intent
    if _GREETING.match(text):
        intent = "small_talk"
    elif not _ASKS.search(text) and _FEELING.search(text) and _FIRST_PERSON.search(text) and not about_change:
        intent = "hard_day"
    elif subject:
        intent = "change" if about_change or (after_a_change and _FOLLOW_UP.search(text)) else "lookup"
    elif previous and after_a_change and (asks_why or not about_change or re.search(r"\b(?:it|that)\b|这个|那", text)):
        intent, subject = "change", previous.topic
    else:
        intent = "discovery" if about_change else "small_talk"
    return Question(text, intent, subject, language, asks_why)


def _subject(text: str) -> str:
    return _peeled(_COMPARISON.sub("", text)) or _peeled(text) or _named_outright(text)


def _named_outright(text: str) -> str:
    """A subject that is itself a word of asking, as in "my view of life"."""
    named = _NAMED.search(text)
    return (named[1] or named[2]) if named else ""


def _peeled(text: str) -> str:
    pieces = [word for piece in _PIECE.findall(text) for word in (segment(piece) if is_chinese(piece) else [piece])]
    telling = [index for index, piece in enumerate(pieces) if piece[0].isalnum() and not _is_frame(piece)]
    subject = "".join(pieces[telling[0] : telling[-1] + 1]) if telling else ""
    return " ".join(subject.split()) if terms(subject) else ""


def _is_frame(word: str) -> bool:
    word = word.lower().replace("’", "'")
    # The segmenter glues short words together now and then: 我对, 变过吗.
    glued = not word.isascii() and any(word[:cut] in _FRAME and word[cut:] in _PARTICLES for cut in range(1, len(word)))
    return word in _FRAME or glued
