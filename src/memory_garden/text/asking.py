"""The words of asking, as in "What have I thought about …" or 我怎么看. They say nothing of a question's subject."""

import re

from memory_garden.text.normal import HAN, is_chinese
from memory_garden.text.terms import segment, terms

# These are never part of a subject.
_ASKING = frozenset(
    """
    attitude believe believed consider considered feel felt opinion opinions stance think thought
    主意 怎么 态度 想法 看待 看法 立场 观点 觉得 认为 评价
    """.split()
)
# These may be, so they are only peeled from a question's ends.
_FRAME = _ASKING | frozenset(
    """
    a about after afterwards ago all always am and any anymore anything are around as at back been before belief
    beliefs between biggest but came caused change changed changes changing come compared consistent days develop
    developed did differ different differently do does earlier else enjoy ever evolve evolved feeling feelings
    find first flip flipped for from had happened has hate hating have hello hey hi how i i've in is it last lately
    later life like liking list love loving made me mind more most moved my next notes now nowadays of on or originally
    over overall past person please position previously recent recently reconsidered regard regarding reversed round
    said same say search see seen shift shifted shifts show since softened start started stay stayed still stop stopped
    subjects take tell than that the them then there these things thinking this thoughts time to today topics toward
    towards used view views was way ways were what what's when where whether which why with write written wrote year
    years
    一下 一样 一直 上 不 不再 不同 中间 为什么 为何 么 之前 之后 也 了 事 事情 些 什么 仍然 从 从前 以前 以后 件 会
    你好 依然 全部 关于 再 写 写过 几年 到底 前后 动 动摇 动过 原因 发生 变 变化 变过 后来 吗 吧 呢 和 哪些 啊 喜欢 在
    地方 如今 如何 始终 它 对 对于 帮 帮我 年 年来 开始 当初 往前 往后 怎样 怎么样 想 感受 感觉 我 我的 找 找找 改 改变
    改观 改过 方面 时候 是 是不是 是否 更 早 更早 最大 最近 有 有没有 期间 来 比 没 没有 然后 现在 的 目前 相比 看 笔记
    给 自己 讨厌 说 说过 请 起初 跟 转变 过 过去 还 还有 这 这个 这事 这些 这些年 这件 这几年 那 那么 都 里 问题
    """.split()
)
# These belong to a subject that they touch: "free time", 印象笔记, 写博客.
_ENDS_A_SUBJECT, _OPENS_A_SUBJECT = frozenset({"life", "notes", "time", "笔记"}), "写"
_MY_NOTES = re.compile(r"\bmy [^,.?]+ notes$|我的[^，。？]+笔记$", re.IGNORECASE)  # Where to look, and not what for.
_PARTICLES = frozenset("对的了过吗还在是有呢")
_FIRST_PERSON = re.compile(r"\bI\b|(?<!自)我")
_INTRODUCES = re.compile(r"\b(?:about|of|on|to|towards?|regarding)\b|对|关于|怎么看", re.IGNORECASE)
_HOW = re.compile(r"(?<=\s)(?:how|when|where|what|which) $")
_PIECE = re.compile(rf"[{HAN}]+|[^\W{HAN}]+(?:['’+#.-]+[^\W{HAN}]+|[+#]+)*|\s+|.", re.DOTALL)


def peeled(text: str) -> str:
    """What is left when the words of asking are taken from both ends; empty if that says nothing.

    Where the asking runs through the sentence, as in "How big a flat do I want?", the whole of it is the subject.
    """
    pieces = _pieces(text)
    telling = [index for index, piece in enumerate(pieces) if piece[0].isalnum() and not _is_frame(piece)]
    if not telling:
        return ""
    first, last = telling[0], telling[-1]
    following = next((index for index in range(last + 1, len(pieces)) if not pieces[index].isspace()), last)
    first -= pieces[first - 1 : first] == [_OPENS_A_SUBJECT]
    if pieces[following].lower() in _ENDS_A_SUBJECT and not _MY_NOTES.search("".join(pieces[: following + 1])):
        last = following
    lead_in, subject = "".join(pieces[:first]), "".join(pieces[first : last + 1])
    if _FIRST_PERSON.search(subject) and not _INTRODUCES.search(lead_in):
        subject = text.strip().rstrip("?？。.!！")
    elif how := _HOW.search(lead_in):
        subject = how[0] + subject
    return " ".join(subject.split()) if terms(subject) else ""


def keywords(subject: str) -> str:
    """The subject without the words of asking inside it, which would match every note that gives an opinion."""
    kept = "".join(" " if piece.lower() in _ASKING else piece for piece in _pieces(subject))
    return " ".join(kept.split()) if terms(kept) else subject


def _pieces(text: str) -> list[str]:
    return [word for piece in _PIECE.findall(text) for word in (segment(piece) if is_chinese(piece) else [piece])]


def _is_frame(word: str) -> bool:
    word = word.lower().replace("’", "'")
    # The segmenter glues short words together now and then: 我对, 变过吗.
    glued = not word.isascii() and any(word[:cut] in _FRAME and word[cut:] in _PARTICLES for cut in range(1, len(word)))
    return word in _FRAME or glued
