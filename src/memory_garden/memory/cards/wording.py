"""How far two texts are about the same thing, by their words alone."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache

from memory_garden.text.normal import UNSPACED, digest, fold
from memory_garden.text.terms import stem, terms

Weights = Mapping[str, float]

# Unlike search, this keeps signs and symbols: "C++" is not "C#", and "-5" is not "5".
_TOKEN = re.compile(rf"[{UNSPACED}]|(?<!\w)-?\d+(?:[.:,/-]\d+)*|[^\W{UNSPACED}]+[+#]*|[^\w\s.,;:!?'\"`*()。、-]")
_NUMBER = re.compile(r"\d+(?:[.:]\d+)*")
_FILLERS = frozenset({"a", "an", "the", "please", "的", "了", "请"})
_VAGUE = """
run use make take go put keep give set need want know think tell ask like try start help look work new first time way
使用 进行 运行 执行 需要 知道 觉得 告诉 以后 之前 之后 一次 现在 今天 准备 帮忙 看看 帮我
"""
_folded = lru_cache(maxsize=100)(fold)
_VAGUE_WORDS, _VAGUE_WEIGHT, _CHARACTER_WEIGHT = frozenset(_VAGUE.split()), 0.25, 0.4


def tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(fold(text)) if token not in _FILLERS]


def fingerprint(text: str) -> str:
    """Equal for texts that differ only in case, spacing, punctuation or articles."""
    return digest(" ".join(tokens(text)))


@lru_cache(maxsize=20_000)
def weighed(text: str) -> Weights:
    """The text's terms and numbers. Those that fit any subject count for less."""
    return {term: _weight(term) for term in (*terms(text), *_NUMBER.findall(fold(text)))}


def shared(wanted: Weights, text: str) -> float:
    """The weight of the `wanted` terms that the text holds."""
    held = weighed(text)
    return sum(weight * (1 if term in held else _within(term, text)) for term, weight in wanted.items())


def coverage(wanted: Weights, text: str) -> float:
    return shared(wanted, text) / (sum(wanted.values()) or 1)


def _weight(term: str) -> float:
    if term in _VAGUE_WORDS or term == stem("try"):
        return _VAGUE_WEIGHT
    return _CHARACTER_WEIGHT if len(term) == 1 else 1.0


def _within(term: str, text: str) -> float:
    """Chinese is cut into words differently from one sentence to the next, so part of a word counts in part."""
    if term.isascii():
        return 0.0
    folded, pairs = _folded(text), [term[i : i + 2] for i in range(max(1, len(term) - 1))]
    return sum(pair in folded for pair in pairs) / len(pairs)
