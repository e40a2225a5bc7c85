"""The user's answers, in the words that reports and the terminal give them."""

from memory_garden.records import Reaction, RevisitAnswer, VerdictKind
from memory_garden.support.language import tr


def standing(verdict: VerdictKind | None, reaction: Reaction | None) -> str | None:
    """What was answered to "Did you change your mind?"."""
    yes, no = tr("I changed my mind", "我改变了想法"), tr("Not a change", "不算变化")
    return {
        "accurate": yes,
        "true": yes,
        "partly_accurate": tr("I partly changed my mind", "我部分改变了想法"),
        "not_a_change": no,
        "false": no,
        "not_my_view": tr("Never my view", "不是我的看法"),
        "insufficient_evidence": tr("Can’t tell", "看不出"),
        "undecided": tr("Not sure yet", "还没想好"),
        "boring": tr("Boring", "没意思"),
    }.get(verdict or reaction or "")


def answer_to_revisit(answer: RevisitAnswer) -> str:
    return {
        "still": tr("I still think so", "我还这么想"),
        "changed": tr("I changed my mind", "我改变了想法"),
        "unsure": tr("I am not sure", "我说不准"),
    }[answer]
