"""The last gate: is a card new, a duplicate, or in conflict with one that stands?"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import filterfalse

from memory_garden.engines.rules import RulesEngine
from memory_garden.engines.rules.cues import NEGATION
from memory_garden.engines.rules.marks import polarity, subject_words
from memory_garden.memory.cards import cues, wording
from memory_garden.memory.records import Card, Layer
from memory_garden.support import clock
from memory_garden.text.normal import plain
from memory_garden.text.stopwords import STOPWORDS
from memory_garden.text.terms import content_words

_FACTS: tuple[Layer, ...] = ("memory", "knowledge")
_SAME_SUBJECT = 0.5  # Of each card's terms, the share that the other must hold.
_OPPOSED = -0.7
_MOST_JUDGED, _LATEST_WITH_A_WORD = 4, 40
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


def conflicts(card: Card, others: Sequence[Card]) -> list[Card]:
    """Only what is certain from the words, since a conflict holds a card back. `Succession` finds the looser kind."""
    close = [other for other in others if _hold_together(card, other)]
    found = [other for other in close if _gives_another_value(card.text, other.text) and not _adds_a_day(card, other)]
    judged = [other for other in close if other not in found and _comparable(card.text, other.text)][:_MOST_JUDGED]
    judged = [other for other in judged if _leaning(other.text) != _leaning(card.text)]  # A quick look first.
    scores = RulesEngine().agreement(card.text, [other.text for other in judged])
    return found + [other for other, score in zip(judged, scores, strict=True) if score <= _OPPOSED]


@lru_cache(maxsize=20_000)
def _leaning(text: str) -> tuple[int, bool]:
    return polarity(plain(text)), bool(NEGATION.search(text))


def earlier_neighbours(cards: Sequence[Card]) -> Iterator[tuple[Card, list[Card]]]:
    """Each card with the few before it that it could contradict, in one pass and without a search for each."""
    subjects = {card.id: _subject_stems(card.text) for card in cards if rivals_of(card.layer)}
    counts = Counter(word for words in subjects.values() for word in words)
    seen: dict[tuple[Layer, str], list[Card]] = defaultdict(list)
    for card in cards:
        if not (words := subjects.get(card.id)):
            yield card, []
            continue
        kind, own = rivals_of(card.layer)[0], set(words)
        # A card that holds half of these words holds one of the rarer half.
        rarer, blanks = sorted(words, key=counts.__getitem__)[: len(words) // 2 + 1], _with_a_blank(card.text)
        sharing = {other.id: other for word in rarer for other in seen[kind, word][-_LATEST_WITH_A_WORD:]}
        close = [other for id_, other in sharing.items() if _same_subject(words, subjects[id_])]
        close.sort(key=lambda other: -len(own.intersection(subjects[other.id])))
        alike = [other for blank in blanks for other in seen[kind, blank][-_MOST_JUDGED:]]
        yield card, list({other.id: other for other in (*alike, *close[:_MOST_JUDGED])}.values())
        for key in (*words, *blanks):
            seen[kind, key].append(card)


def _with_a_blank(text: str) -> list[str]:
    """The text without what may be its value. Two texts that give a thing different values have one in common."""
    tokens = _value_tokens(text)
    openings = (" ".join(tokens[:end]) for end in range(max(1, len(tokens) - _LONGEST_VALUE), len(tokens)))
    named = [opening for opening in openings if _NAMES_ONE_THING.search(opening) or _SINGLE_VALUED.search(opening)]
    return [f"{each} _" for each in (*named, " ".join(filterfalse(_VALUE.fullmatch, tokens)))]


def _value_tokens(text: str) -> list[str]:
    return [token for token in wording.tokens(text) if token != "now"]


@lru_cache(maxsize=20_000)
def _subject_stems(text: str) -> tuple[str, ...]:
    return tuple(subject_words(text))


def _same_subject(first: Sequence[str], second: Sequence[str]) -> bool:
    shared = set(first).intersection(second)
    # A sentence opens with what it is about: "the kitchen printer" says nothing of "the lobby printer".
    return len(shared) >= max(_SAME_SUBJECT * max(len(first), len(second)), 1) and {first[0], second[0]} <= shared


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
    if set(_NUMBER.findall(one)) != set(_NUMBER.findall(other)):
        return False
    if cues.WEEKDAY.findall(one) != cues.WEEKDAY.findall(other):
        return False
    # A rough look first, since stemming every neighbour would take half of a write's time.
    rough = [{word[:_ROUGH_STEM] for word in content_words(text)} for text in (one, other)]
    if len(rough[0] & rough[1]) < _SAME_SUBJECT * min(map(len, rough)):
        return False
    return _same_subject(_subject_stems(one), _subject_stems(other))


def _adds_a_day(card: Card, other: Card) -> bool:
    """A rule for Fridays and the same rule for Sundays can both be kept."""
    return card.layer == "rule" and cues.WEEKDAY.findall(card.text) != cues.WEEKDAY.findall(other.text)


def _gives_another_value(one: str, other: str) -> bool:
    """The same sentence but for what it says of its subject: "room 214" and "room 908"."""
    first, second = _value_tokens(one), _value_tokens(other)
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
