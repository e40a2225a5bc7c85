"""The last gate: is a card new, a duplicate, or in conflict with one that stands?"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from memory_garden.engines.protocol import Engine
from memory_garden.engines.rules import RulesEngine
from memory_garden.engines.rules.stances import subject_words
from memory_garden.memory.cards import cues, wording
from memory_garden.memory.records import Card, Layer
from memory_garden.support import clock
from memory_garden.text.stopwords import STOPWORDS
from memory_garden.text.terms import content_words

_FACTS: tuple[Layer, ...] = ("memory", "knowledge")
_SAME_SUBJECT = 0.5  # Of each card's terms, the share that the other must hold.
_OPPOSED = -0.7
_MOST_JUDGED = 4
_ROUGH_STEM = 4
_NUMBER = re.compile(r"\d+")
_VALUE = re.compile(
    r"-?\d.*|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|march|april|may|june|july|august|september"
    r"|october|november|december|one|two|three|four|five|six|seven|eight|nine|ten|[一二两三四五六七八九十百千万日]+"
)
_NAMES_ONE_THING = re.compile(
    r"(?:\b(?:is|are|lives?|kept|stored|based) (?:in|at|with|on|called|named)|[放住存设] 在|叫)$"
)
_SINGLE_VALUED = re.compile(
    r"\b(?:name|address|owner|manager|editor|shell|language|timezone|(?:favou?rite|default|preferred|current|main) .*) is$"
    r"|(?:名 字|地 址|负 责 人|时 区|默 认 .*|最 喜 欢 .*) [是为]$"
)
_LEADS_TO_A_VALUE = re.compile(
    r"\b(?:is|are|was|were|has|have|in|on|at|to|by|above|over|under|costs|takes|needs)\b|[是在为有到要于每过]"
)
_PREDICATE = re.compile(r"\b(?:is|are|was|were|has|have|\w{3,}ed)\b|[是在有要]")
_LONGEST_COMPARED, _LONGEST_VALUE = 80, 4


def rivals_of(layer: Layer) -> tuple[Layer, ...]:
    """The layers that can contradict this one. Two runs may differ, and so may two ways to do a thing."""
    return _FACTS if layer in _FACTS else ("rule",) if layer == "rule" else ()


def subject(text: str) -> str | None:
    """The first telling word, which any card that contradicts this text must hold too."""
    return next(iter(subject_words(text).values()), None)


def repeats(new: Card, old: Card) -> bool:
    """For two cards with the same wording: whether the new one adds no other layer, time or setting."""
    dates = (new.valid_from, new.valid_until)
    same_time = dates == (old.valid_from, old.valid_until) or not (any(dates) or old.expired(clock.today()))
    same_setting = old.conversation in (None, new.conversation) and new.applies_when in (None, old.applies_when)
    return new.layer == old.layer and same_time and same_setting


def conflicts(card: Card, others: Sequence[Card], engine: Callable[[], Engine]) -> list[Card]:
    close = [other for other in others if _hold_together(card, other)]
    found = [other for other in close if _gives_another_value(card.text, other.text) and not _adds_a_day(card, other)]
    judged = [other for other in close if other not in found and _comparable(card.text, other.text)][:_MOST_JUDGED]
    # A bare "not" settles it. The model, which was trained on views, is asked only about the rest.
    for judge in (RulesEngine, engine):
        if judged := [other for other in judged if other not in found]:
            scores = judge().agreement(card.text, [other.text for other in judged])
            found += [other for other, score in zip(judged, scores, strict=True) if score <= _OPPOSED]
    return found


def _hold_together(one: Card, other: Card) -> bool:
    """Whether both claim to be true at one time and in one setting. A confirmed change quotes both views itself."""
    starts, ends = max(one.valid_from or "", other.valid_from or ""), [one.valid_until, other.valid_until]
    at_once = all(end is None or end >= max(starts, clock.today()) for end in ends)
    alike = one.conversation == other.conversation and one.applies_when == other.applies_when
    return one.id != other.id and at_once and alike and not (one.verdict or other.verdict)


def _comparable(one: str, other: str) -> bool:
    # "Never deploy without a backup" agrees with "always deploy with a backup", though only one says no.
    if bool(cues.EXCEPTION.search(one)) != bool(cues.EXCEPTION.search(other)):
        return False
    if set(_NUMBER.findall(one)) != set(_NUMBER.findall(other)) or cues.WEEKDAY.findall(one) != cues.WEEKDAY.findall(
        other
    ):
        return False
    # A rough look first, since stemming every neighbour would take half of a write's time.
    rough = [{word[:_ROUGH_STEM] for word in content_words(text)} for text in (one, other)]
    if len(rough[0] & rough[1]) < _SAME_SUBJECT * min(map(len, rough)):
        return False
    first, second = list(subject_words(one)), list(subject_words(other))
    shared = set(first) & set(second)
    # A sentence opens with what it is about: "the kitchen printer" says nothing of "the lobby printer".
    return (
        bool(shared) and {first[0], second[0]} <= shared and len(shared) >= _SAME_SUBJECT * max(len(first), len(second))
    )


def _adds_a_day(card: Card, other: Card) -> bool:
    """A rule for Fridays and the same rule for Sundays can both be kept."""
    return card.layer == "rule" and cues.WEEKDAY.findall(card.text) != cues.WEEKDAY.findall(other.text)


def _gives_another_value(one: str, other: str) -> bool:
    """The same sentence but for what it says of its subject: "room 214" and "room 908"."""
    first, second = ([token for token in wording.tokens(text) if token != "now"] for text in (one, other))
    if first[:1] != second[:1] or max(len(first), len(second)) > _LONGEST_COMPARED:
        return False
    edits = [edit for edit in SequenceMatcher(None, first, second, False).get_opcodes() if edit[0] != "equal"]
    if len(edits) != 1 or edits[0][0] != "replace":
        return False
    _, start, end, _, other_end = edits[0]
    before, after, values = " ".join(first[:start]), " ".join(first[end:]), first[start:end] + second[start:other_end]
    if STOPWORDS.issuperset(first[:start]) or max(end, other_end) - start > _LONGEST_VALUE:
        return False
    if all(map(_VALUE.fullmatch, values)):
        # In "invoice 12 was paid" the number picks the subject, and another number is another subject.
        return (
            bool(_LEADS_TO_A_VALUE.search(before))
            and not _PREDICATE.search(after)
            and len(first) - end <= max(start, 3)
        )
    return not after and bool(_NAMES_ONE_THING.search(before) or _SINGLE_VALUED.search(before))
