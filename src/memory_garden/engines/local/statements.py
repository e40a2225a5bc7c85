"""Cut a passage into statements: sentences, with the long ones divided at their clauses. A view is one statement."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memory_garden.records import LONGEST_QUOTE
from memory_garden.text.normal import is_chinese, plain
from memory_garden.text.sentences import Span, clause_spans, sentence_spans

_LINK = re.compile(r"\[[^\[\]]{0,200}\](?:\([^()\s]*\)|\[[^\[\]]*\])")
_NOT_READ_ALOUD = re.compile(r"\{[{%].*?[}%]\}|\[\^[^\[\]]*\]:?|(?<=\])\[[^\[\]]*\]")
_NOT_PROSE = re.compile(r"\||\[[^\[\]^]+\]: ")  # A table's row, or the target of a link.
_WORD = re.compile(r"[^\W\d_]{2}")
_ATTRIBUTION = re.compile(
    r"^(?:According to (?!me\b|my (?:own|exp))"
    r"|(?:He|She|They|(?:Many|Some|Most) people) (?:says?|said|thinks?|maintains?|insists?|claims?|reckons?)\b)"
    r"|(?:^|，)(?:[按照用据依]照?(?!我的|我自己|我个人)[^，。]{1,8}的(?:说法|讲法|话说|话讲)|(?:[他她]们?|(?:很多|许多|不少|有些|有的?|多数)人)(?:总|常|老|都|会)?(?:说|认为|觉得))"
)
_OWN_VOICE = re.compile(r"\bI\b|我(?!们)")
_LONGEST_CHINESE = 90  # A Chinese sentence is often a chain of several matters.


class Statement(NamedTuple):
    span: Span
    clauses: Sequence[Span]


def statements_of(text: str) -> list[Statement]:
    if _NOT_PROSE.match(text):
        return []
    # Punctuation inside a link ends nothing.
    masked = _LINK.sub(lambda link: "x" * len(link[0]), text)
    runs = (run for sentence in sentence_spans(masked) for run in _divided(text, clause_spans(masked, sentence)))
    found = (Statement((run[0][0], run[-1][1]), run) for run in runs)
    return [statement for statement in found if _WORD.search(wording(text, statement.span))]


def wording(text: str, span: Span) -> str:
    """What the models read: the words without their markup."""
    return html.unescape(plain(_NOT_READ_ALOUD.sub("", text[slice(*span)])))


def is_reported(words: str) -> bool:
    """The tagger can be swayed by a firm view after "According to Bev". One that the author answers is theirs too."""
    return bool((found := _ATTRIBUTION.search(words)) and not _OWN_VOICE.search(words, found.end()))


def clause_wordings(text: str, statements: Sequence[Statement]) -> list[list[str]]:
    """Each clause with the space before it. A line break opens the passage."""

    def spaced(span: Span) -> str:
        opening = "\n" if span == statements[0].clauses[0] else " " * text[span[0] - 1].isspace()
        return opening + wording(text, span)

    return [list(map(spaced, statement.clauses)) for statement in statements]


def _divided(text: str, clauses: Sequence[Span]) -> Iterator[list[Span]]:
    whole = wording(text, (clauses[0][0], clauses[-1][1]))
    enough = _LONGEST_CHINESE // 2 if is_chinese(whole) and len(whole) > _LONGEST_CHINESE else LONGEST_QUOTE
    run: list[Span] = []
    for start, end in clauses:
        is_tail = clauses[-1][1] - start < _LONGEST_CHINESE // 6
        if run and (
            end - run[0][0] > LONGEST_QUOTE or (len(wording(text, (run[0][0], start))) >= enough and not is_tail)
        ):
            yield run
            run = []
        run.append((start, min(end, start + LONGEST_QUOTE)))
    yield run
