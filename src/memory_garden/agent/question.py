"""What a question is about, and which period it keeps to.

Wording never decides whether a subject is traced: every subject is. It only tells a question from chat, finds the
subject of a follow-up, and says whether a change was asked about in so many words.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from memory_garden.agent.periods import ALWAYS, Period, after, before, split_period
from memory_garden.records import Answer
from memory_garden.support.language import Language, current
from memory_garden.text.asking import peeled
from memory_garden.text.normal import is_chinese

Intent = Literal["subject", "period", "discovery", "small_talk", "hard_day", "reply"]

_CHANGE = re.compile(
    r"\b(?:chang(?:e[ds]?|ing)|shift(?:s|ed)?|evolved?|differ(?:ent(?:ly)?)?|still|used to|any ?more|always|the same"
    r"|c[oa]me a?round|gone off|soften(?:ed)?|reversed?|flip(?:ped)?|reconsider(?:ed)?|over (?:time|the years)|consistent)\b"
    r"|变|改[过了观主]|不一样|不同|一直|始终|一样吗|仍然|依然|还.{1,20}[吗么]|动摇|(?:看法|想法|态度|立场).{0,4}[动转换]|(?:后来|现在|如今).{0,6}(?:开始|不再)",
    re.IGNORECASE,
)
_ABOUT_A_VIEW = re.compile(
    r"\b(?:mind|views?|opinions?|attitude|stance|position|think(?:ing)?|thoughts?|consider(?:ed)?|prefer(?:red)?|feel(?:ings?)?|felt|believed?|beliefs?)\b"
    r"|看法|态度|想法|观点|立场|主意|怎么看|觉得|认为",
    re.IGNORECASE,
)
_A_FACT = re.compile(r"^\W*(?:when|where|who)\b|(?:什么时候|哪天|哪里|哪儿|多少钱)[^，]*$", re.IGNORECASE)
_COMPARISON = re.compile(
    r"\b(?:than|as|compared (?:to|with)) (?:I|before|it|in|back|\w+ years?|\d{4})\b.*"
    r"|\bcompared (?:to|with)\b.*|(?<=\w)[，,]\s*(?:我[^，]*(?:变|改过|一直|动过)|have I|has my|did I change|do I still).*",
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
_POINTS_BACK = re.compile(r"\b(?:it|that|this|them)\b(?! (?:year|month|week))|它|这件?[事个](?!月)", re.IGNORECASE)
_EARLIER = re.compile(
    r"\b(?:before|earlier|previously|at first|originally)\b|[之以从]前|更早|再往前|起初|当初", re.IGNORECASE
)
_LATER = re.compile(r"\b(?:after(?:wards?)?|later|since|next|and then)\b|后来|[之以然]后|再往后|从那", re.IGNORECASE)
_NOW = re.compile(r"\b(?:now(?:adays)?|today|these days|overall|all)\b|现在|如今|目前|全部|所有", re.IGNORECASE)
_NAMED = re.compile(
    r"\b(?:about|(?:view|opinion)s? (?:of|on)) (life|time|change|beliefs?|feelings|opinions|(?-i:IT))\b"
    r"|对(自己|变化|改变|过去|时间|笔记)的",
    re.IGNORECASE,
)
_WHY = re.compile(r"\bwhy\b|what (?:made|caused)|为什么|为何|原因", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    text: str
    intent: Intent
    subject: str
    language: Language
    period: Period = ALWAYS
    asks_why: bool = False
    asks_of_change: bool = False
    names_a_view: bool = False  # It speaks of a view or a change outright, so that a bare fact is no answer.


def understand(text: str, turns: Sequence[Answer] = ()) -> Question:
    """`turns` are the conversation so far. A follow-up leans on its last answer from the notes."""
    last: _Turn | None = None
    for answer in turns:
        if answer.answer_type != "conversation":
            last = _Turn(_understood(answer.question, last), answer)
    return _understood(text, last)


class _Turn(NamedTuple):
    question: Question
    answer: Answer


def _understood(text: str, last: _Turn | None) -> Question:
    language: Language = "zh" if is_chinese(text) else "en" if re.search("[A-Za-z]", text) else current()
    previous = last.answer if last else None
    rest, period = split_period(text)
    subject, asks_why = _subject(rest), bool(_WHY.search(text))
    about_a_view = bool(_ABOUT_A_VIEW.search(text))
    about_change = bool(_CHANGE.search(text)) and (about_a_view or not _A_FACT.search(text))
    asked = Question(text, "subject", subject, language, period, asks_why, about_change, about_change or about_a_view)
    if chatting := _chatting(text, about_change, previous):
        return Question(text, chatting, "", language)
    if chosen := _chosen(text, previous):
        return replace(asked, subject=chosen, names_a_view=True)
    is_open = about_change and bool(_OPEN_CHANGE.search(text)) and not asks_why
    leans_back = not (subject or is_open) and (period == ALWAYS or bool(_POINTS_BACK.search(text)))
    follows = leans_back or bool(_FOLLOW_UP.search(text))
    if last and follows and (subject or last.answer.topic or last.question.period != ALWAYS):
        kept = period if period != ALWAYS else last.question.period if subject else _period_after(rest, last)
        subject = subject or last.answer.topic
        intent: Intent = "subject" if subject else last.question.intent
        names_a_view = asked.names_a_view or last.question.names_a_view
        return replace(asked, intent=intent, subject=subject, period=kept, names_a_view=names_a_view)
    if subject:
        return asked
    return replace(asked, intent="discovery" if about_change else "small_talk" if period == ALWAYS else "period")


def _period_after(text: str, last: _Turn) -> Period:
    """The "that" of "before that" is the last question's period, or else the change that was told."""
    (start, end), answer = last.question.period, last.answer
    days = sorted(quote.date for quote in answer.citations if quote.date)
    earlier, later = _EARLIER.search(text), _LATER.search(text)
    if earlier and not later and (day := start or (answer.later and answer.later.date) or (days and days[0])):
        return before(day)
    if later and not earlier and (day := end or (answer.later and answer.later.date) or (days and days[-1])):
        return after(day)
    return ALWAYS if _NOW.search(text) else last.question.period


def _chatting(text: str, about_change: bool, previous: Answer | None) -> Intent | None:
    if _ASKS.search(text):
        return "small_talk" if _ABOUT_THE_ASSISTANT.search(text) else None
    if previous and (_YES_OR_NO.match if previous.offers_verdict else _YES_OR_NO.fullmatch)(text):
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
    return peeled(_COMPARISON.sub("", text)) or peeled(text) or _named_outright(text)


def _named_outright(text: str) -> str:
    """A subject that is itself a word of asking, as in "my view of life"."""
    named = _NAMED.search(text)
    return (named[1] or named[2]) if named else ""
