"""What kind of question this is, and what it is about."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from memory_garden.agent.periods import Period, split_period
from memory_garden.records import Answer
from memory_garden.support.language import Language, current
from memory_garden.text.normal import HAN, is_chinese
from memory_garden.text.terms import segment, terms

Intent = Literal["change", "discovery", "lookup", "small_talk", "hard_day", "reply"]

_CHANGE = re.compile(
    r"\b(?:chang(?:e[ds]?|ing)|shift(?:s|ed)?|evolved?|differ(?:ent(?:ly)?)?|still|used to|any ?more|always|the same"
    r"|c[oa]me a?round|gone off|soften(?:ed)?|reversed?|flip(?:ped)?|reconsider(?:ed)?|over (?:time|the years)|consistent)\b"
    r"|变|改[过了观主]|不一样|不同|一直|始终|一样吗|仍然|依然|还.{1,20}[吗么]|动摇|(?:看法|想法|态度|立场).{0,4}[动转换]|(?:后来|现在|如今).{0,6}(?:开始|不再)",
    re.IGNORECASE,
)
_TURNING = re.compile(
    r"\b(?:start|stop|beg[iau]n|c[oa]me)\w* (?:to )?(?:lik|lov|hat|enjoy|believ|think|prefer)|\bcompared (?:to|with)\b"
    r"|(?:以前|过去|从前|当初).*(?:现在|如今)|(?:开始|不再)(?:喜欢|讨厌|相信|觉得)",
    re.IGNORECASE,
)
_ABOUT_A_VIEW = re.compile(
    r"\b(?:mind|views?|opinions?|attitude|stance|position|think(?:ing)?|feel(?:ings?)?|believe|beliefs?)\b|看法|态度|想法|观点|立场|主意|怎么看",
    re.IGNORECASE,
)
_A_FACT = re.compile(r"^\W*(?:when|where|who)\b|(?:什么时候|哪天|哪里|哪儿|多少钱)[^，]*$", re.IGNORECASE)
_COMPARISON = re.compile(
    r"\b(?:than|as|compared (?:to|with)) (?:I|before|it|in|back|\w+ years?|\d{4})\b.*"
    r"|(?<=\w)[，,]\s*(?:我|have I|has my|did I|do I).*",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"[?？]|^\W*(?:what|when|where|who|why|how|which|did|do|have|has|am|was|is|find|show|search|tell|list)\b"
    r"|[吗呢]\W*$|什么|怎么|为什么|哪|有没有|是否|是不是|帮我|找一?[找下]|查一?[查下]",
    re.IGNORECASE,
)
_GREETING = re.compile(
    r"^\W*(?:(?:hi|hello|hey|thanks|thank you|ok(?:ay)?|bye|goodbye|good (?:morning|evening|night))\b"
    r"|你好|您好|嗨|早上好|早安|晚安|谢谢|多谢|好的|再见)",
    re.IGNORECASE,
)
_ABOUT_THE_ASSISTANT = re.compile(r"(?:how|who) are you|what can you do|在吗|你是谁|你能做什么|你好吗", re.IGNORECASE)
_YES_OR_NO = re.compile(
    r"^\W*(?:(?:yes|yeah|yep|no|nope|not (?:really|any ?more|sure)|wrong|that['’]?s (?:right|true|wrong|not)|I (?:dis)?agree"
    r"|it (?:still )?(?:holds|does(?:n['’]t| not)?))(?![\w-])"
    r"|(?:是|对|嗯+|不)[的啊了]?(?!\w)|[还不]?认同|没错|不对|不是这样|我没有?变|错了)\W*",
    re.IGNORECASE,
)
_ORDINALS = "first|1|一", "second|2|二", "third|3|三", "last|最后一"
_CHOICE = re.compile(rf"\W*(?:the |第)?(?:({')|('.join(_ORDINALS)}))(?: one|[个条])?\W*", re.IGNORECASE)
_LISTED = re.compile(r"^· (.+): [\d-]{10} \[", re.MULTILINE)  # As the planner lists changes.
_OPEN_CHANGE = re.compile(r"\b(?:anything|what|which|person)\b|哪些|什么", re.IGNORECASE)
_FEELING = re.compile(
    r"\b(?:tired|exhausted|sad|awful|terrible|rough|hard day|bad day|lonely|anxious|stressed|depressed|overwhelmed|upset|crying"
    r"|hopeless|miserable)\b|累|难过|难受|伤心|焦虑|崩溃|心烦|好烦|压力|想哭|糟糕|孤单|不开心|撑不",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:I|me|my|today|day)\b|我|今天|最近|[好太真]", re.IGNORECASE)
_FOLLOW_UP = re.compile(r"^\W*(?:and|what about|how about)\b|^那|呢\W*$", re.IGNORECASE)
_NAMED = re.compile(
    r"\b(?:about|(?:view|opinion)s? (?:of|on)) (life|time|change|beliefs?|feelings|opinions|(?-i:IT))\b"
    r"|对(自己|变化|改变|过去|时间|笔记)的",
    re.IGNORECASE,
)
_WHY = re.compile(r"\bwhy\b|what (?:made|caused)|为什么|为何|原因", re.IGNORECASE)

# The words of asking. They are peeled from both ends of a question, and what is left is its subject.
_FRAME = frozenset(
    """
    a about ago all always am and any anymore anything are around as at attitude been before belief beliefs believe
    between biggest but came caused change changed changes changing come compared consistent days did differ
    different differently do does else enjoy ever evolve evolved feel feeling feelings felt find flip flipped for
    from had happened has hate hating have hello hey hi how i i've in is it last lately life like liking list love
    loving made me mind more most my notes now of on opinion opinions or over past person please position recent
    recently reconsidered regard regarding reversed round said same say search see shift shifted shifts show since
    softened stance start started stay stayed still stop stopped subjects take tell than that the then there these
    things think thinking thought thoughts time to topics toward towards used view views was way ways were what
    what's when where whether which why with write written wrote year years
    一下 一样 一直 上 不 不再 不同 中间 为什么 为何 主意 么 之前 也 了 事 事情 些 什么 仍然 从前 以前 件 会 你好
    依然 关于 写 写过 几年 到底 前后 动 动摇 动过 原因 发生 变 变化 变过 后来 吗 吧 呢 和 哪些 啊 喜欢 在 地方 如今
    如何 始终 对 对于 帮 帮我 年 年来 开始 当初 态度 怎么 怎样 想法 感受 感觉 我 我的 找 找找 改 改变 改观 改过 方面
    时候 是 是不是 是否 最大 最近 有 有没有 期间 来 比 没 没有 现在 的 相比 看 看待 看法 立场 笔记 自己 观点 觉得
    认为 讨厌 说 说过 请 跟 转变 过 过去 还 还有 这 这个 这事 这些 这些年 这件 这几年 那 都 里 问题
    """.split()
)
_PARTICLES = frozenset("对的了过吗还在是有")
_PIECE = re.compile(rf"[{HAN}]+|[^\W{HAN}]+(?:['’+#.-]+[^\W{HAN}]+|[+#]+)*|\s+|.", re.DOTALL)


@dataclass(frozen=True)
class Question:
    text: str
    intent: Intent
    subject: str
    language: Language
    asks_why: bool
    period: Period | None


def understand(text: str, previous: Answer | None = None) -> Question:
    """`previous` is the conversation's last answer from the notes, which a follow-up leans on."""
    language: Language = "zh" if is_chinese(text) else "en" if re.search("[A-Za-z]", text) else current()
    rest, period = split_period(text)
    subject = _subject(rest)
    earlier_topic = previous.topic if previous and previous.answer_type != "lookup" else ""
    about_change = bool(_CHANGE.search(text) and (_ABOUT_A_VIEW.search(text) or not _A_FACT.search(text)))
    about_change |= bool(_TURNING.search(text))
    intent: Intent
    if chatting := _chatting(text, about_change, previous):
        intent, subject = chatting, ""
    elif chosen := _chosen(text, previous):
        intent, subject = "change", chosen
    elif subject:
        intent = "change" if about_change or (earlier_topic and _FOLLOW_UP.search(text)) else "lookup"
    elif earlier_topic and not period and not (about_change and _OPEN_CHANGE.search(text) and not _WHY.search(text)):
        intent, subject = "change", earlier_topic
    else:
        intent = "discovery" if about_change else "lookup" if period else "small_talk"
    return Question(text, intent, subject, language, bool(_WHY.search(text)), period)


def _chatting(text: str, about_change: bool, previous: Answer | None) -> Intent | None:
    if _ASKS.search(text):
        return "small_talk" if _ABOUT_THE_ASSISTANT.search(text) else None
    if previous and previous.offers_verdict and _YES_OR_NO.match(text):
        return "reply"
    if _FEELING.search(text) and _FIRST_PERSON.search(text) and not about_change:
        return "hard_day"
    return "small_talk" if _GREETING.match(text) or _YES_OR_NO.fullmatch(text) else None


def _chosen(text: str, previous: Answer | None) -> str:
    """The subject, when the last answer asked for one: which change to look into, or what else to call it."""
    if not (previous and previous.question_to_user) or previous.offers_verdict:
        return ""
    listed = _LISTED.findall(previous.reply)
    if listed and (choice := _CHOICE.fullmatch(text)):
        return str(listed[min(choice.lastindex or 1, len(listed)) - 1])
    return "" if _ASKS.search(text) else _subject(_YES_OR_NO.sub("", text))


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
