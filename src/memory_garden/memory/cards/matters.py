"""Matters of which people have one at a time: a home, a job, a database. Two cards on one may share no word."""

from __future__ import annotations

import re
from functools import lru_cache

from memory_garden.memory.cards.cues import LONGEST_READ
from memory_garden.memory.cards.matter_words import BEGAN, ENDED, OF_LIFE, OF_TOOLS
from memory_garden.text.normal import fold
from memory_garden.text.nouns import noun_phrases
from memory_garden.text.terms import content_words, stem

_ENDED, _CHANGE = re.compile(ENDED), re.compile(f"{ENDED}|{BEGAN}")
_TOLD = {matter: re.compile(told) for matter, (told, _) in OF_LIFE.items()}
_ASKED = {matter: re.compile(asked) for matter, (_, asked) in OF_LIFE.items() if asked}
_TOOL = re.compile("(?<![a-z])(?:{})(?![a-z])".format("|".join(f"({'|'.join(n.split())})" for n in OF_TOOLS.values())))
_KIND_OF_GROUP = dict(enumerate(OF_TOOLS, 1))
_KIND_OF_NAME = {name: kind for kind, names in OF_TOOLS.items() for name in names.split() if name.istitle()}
_NAME = re.compile(r"(?<!^)(?<![.!?] )(?<![A-Za-z])[A-Z][a-z]+(?![A-Za-z])")  # A sentence opens with a capital anyway.
_SOMEONE_ELSE = re.compile(
    r"\b(?:sister|brother|mother|mum|mom|father|dad|parents|son|daughter|wife|husband|friend|colleague|neighbou?r"
    r"|he|she|they|his|her|their)\b|[姐妹哥弟妈爸她]|(?<!其)他|父母|孩子|儿子|女儿|老婆|老公|妻子|丈夫|(?<![男女])朋友|同事"
)
_SPEAKER = re.compile(r"\b(?:i|we|my|our|me|the (?:user|team))\b|我|咱|用户|团队")
_WITH_THE_SPEAKER = re.compile(r"\b(?:and (?:i|me)|me and|i and)\b|我[和跟与带]|[和跟与]我")
_VERB = re.compile(f"{ENDED}|{BEGAN}|[去在到从回]")  # What follows one of these is not the subject.
_TIME = re.compile(
    r"last|next|week|month|year|today|yesterday|recently|just|.*[年月周天][起初底末]?|上个|下个|最近|刚刚?"
)
_NAMED_THING = re.compile(r"(?:my|our|the user's) (.{2,40}?) (?:is|are) |(?:我们?|用户)的(.{1,12}?)(?:是|叫|改成|换成)")
_ASKS = re.compile(r"^(?:wh|how|do|am|any)|\?|[吗哪谁]|什么|多少|推荐|^我的.{2,4}$")
_LONGEST_QUESTION = 60
_WHEN = re.compile(r"\b(?:new|current|old)\b|现在|目前|新|已经")


@lru_cache(maxsize=20_000)
def tells_a_change(text: str) -> bool:
    return bool(_CHANGE.search(fold(text[:LONGEST_READ])))


@lru_cache(maxsize=20_000)
def tells_an_end(text: str) -> bool:
    return bool(_ENDED.search(fold(text[:LONGEST_READ])))


@lru_cache(maxsize=20_000)
def subject_terms(text: str) -> frozenset[str]:
    """The terms that are left without the words that only say that, and when, something changed."""
    words = content_words(_CHANGE.sub(" ", fold(text[:LONGEST_READ])))
    return frozenset(stem(word) for word in words if len(word) > 1 and not _TIME.fullmatch(word))


@lru_cache(maxsize=20_000)
def of_life(text: str) -> frozenset[str]:
    """Each matter with whose it is, since my sister's move says nothing of mine. "My X is" names a matter too."""
    names_a_tool, text = bool(tools(text)), fold(text[:LONGEST_READ])
    matters = _found(_TOLD, text)
    if names_a_tool:  # "We moved to Postgres" is no change of address.
        matters = {matter for matter in matters if not matter.startswith("home/")}
    if named := _NAMED_THING.match(text):
        matters.add(" ".join(_WHEN.sub(" ", named[1] or named[2]).split()))
    return frozenset(matters)


@lru_cache(maxsize=20_000)
def tools(text: str) -> frozenset[tuple[str, str]]:
    """(kind, name) of each well-known tool in the text."""
    text = text[:LONGEST_READ]
    named = {(_KIND_OF_NAME[name], name) for name in _NAME.findall(text) if name in _KIND_OF_NAME}
    return frozenset(named | {(_KIND_OF_GROUP[found.lastindex or 0], found[0]) for found in _TOOL.finditer(fold(text))})


def asked_about(query: str) -> frozenset[str]:
    """The matters of a short question about oneself, such as "where do I live"."""
    if len(query) > _LONGEST_QUESTION or not _SPEAKER.search(fold(query)):
        return frozenset()
    return of_life(query) | (_found(_ASKED, fold(query)) if _ASKS.search(fold(query)) else set())


def of_different_people(one: str, other: str) -> bool:
    """Whether they tell of one matter in two lives, or only one is about a relative: my move is not my sister's."""
    mine, theirs = of_life(one), of_life(other)
    if mine & theirs:
        return False
    same_matter = {each.partition("/")[0] for each in mine} & {each.partition("/")[0] for each in theirs}
    relatives = any(_SOMEONE_ELSE.fullmatch(each.partition("/")[2]) for each in mine | theirs)
    return bool(same_matter) or (relatives and not all(_SOMEONE_ELSE.search(fold(text)) for text in (one, other)))


def _found(patterns: dict[str, re.Pattern[str]], text: str) -> set[str]:
    return {f"{matter}/{_whose(found)}" for matter, pattern in patterns.items() if (found := pattern.search(text))}


def _whose(matter: re.Match[str]) -> str:
    """Empty for the speaker, whom a sentence may also leave unnamed: "Got a new phone"."""
    text, before = matter.string, matter.string[: matter.start()]
    if _WITH_THE_SPEAKER.search(text, 0, matter.end()):
        return ""
    if other := _SOMEONE_ELSE.search(before):
        return other[0]
    if _SPEAKER.search(text, 0, matter.end()):
        return ""
    verb = _VERB.search(text)
    subject = before[: verb.start()] if verb else before
    return next((word for word in noun_phrases(subject) if not _TIME.fullmatch(word)), "")
