"""How text is laid out for the networks. Training uses the same functions, so the two cannot drift apart."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memory_garden.models.local.catalogue import DEBERTA, GRANITE
from memory_garden.models.local.tokens import BytePairs, Unigrams

Clauses = Sequence[Sequence[int]]  # One statement: the tokens of each of its clauses.
Range = tuple[int, int]

_LONGEST_TITLE, _LONGEST_LEAD_IN, _LONGEST_STATEMENT = 20, 48, 96
_LONGEST_BODY = GRANITE.longest - _LONGEST_TITLE - _LONGEST_LEAD_IN - 3
_JUDGED_TITLE, _JUDGED_STATEMENT = 12, 64
_ASKED, _TITLE_END = 30, 9
_AROUND = (0, -1, 1, -2, -3, 2, -4, 3, -5, -6)  # The old view is more often told before the new than after it.


class Window(NamedTuple):
    """Statements that the tagger reads together, and where in `tokens` each one's clauses lie."""

    tokens: list[int]
    statements: list[list[Range]]


class Excerpt(NamedTuple):
    """Statements that the judge or the selector reads together, and where each lies in `tokens`, by its place in the section."""

    tokens: list[int]
    statements: dict[int, Range]


class Layout:
    def __init__(self, tokenizer: BytePairs) -> None:
        self._tokenizer = tokenizer

    def single(self, text: str) -> list[int]:
        return [GRANITE.start_token, *self._tokenizer.encode(text, GRANITE.longest - 2), GRANITE.end_token]

    def statement(self, clauses: Sequence[str]) -> Clauses:
        """Clauses past the length limit get no tokens."""
        encoded, room = [], _LONGEST_STATEMENT
        for clause in clauses:
            encoded.append(self._tokenizer.encode(clause, room))
            room -= len(encoded[-1])
        return encoded

    def window(self, title: str, before: Sequence[Clauses], body: Sequence[Clauses]) -> Window:
        """The title, the end of what came `before`, and the statements to be tagged."""
        lead_in = [token for statement in before[-3:] for clause in statement for token in clause][-_LONGEST_LEAD_IN:]
        tokens = [GRANITE.start_token, *self._tokenizer.encode(title, _LONGEST_TITLE), GRANITE.end_token, *lead_in]
        ranges: list[list[Range]] = []
        for statement in body:
            ranges.append([])
            for clause in statement:
                ranges[-1].append((len(tokens), len(tokens) + len(clause)))
                tokens += clause
        return Window([*tokens, GRANITE.end_token], ranges)

    def windows(self, title: str, statements: Sequence[Clauses]) -> Iterator[Window]:
        """Windows of about one length, so that none is left with little context."""
        total = sum(map(size, statements))
        even = total / (total // (_LONGEST_BODY - 20) + 1)
        start = filled = 0
        for index, statement in enumerate(statements):
            if filled >= even or filled + size(statement) > _LONGEST_BODY:
                yield self.window(title, statements[:start], statements[start:index])
                start, filled = index, 0
            filled += size(statement)
        if statements:
            yield self.window(title, statements[:start], statements[start:])


def pair(tokenizer: Unigrams, first: str, second: str) -> list[int]:
    """For the judge. Where both are long, each gets half of the room."""
    room = DEBERTA.longest - 3
    left, right = tokenizer.encode(first, room), tokenizer.encode(second, room)
    left = left[: max(room // 2, room - len(right))]
    return [DEBERTA.start_token, *left, DEBERTA.end_token, *right[: room - len(left)], DEBERTA.end_token]


def excerpt(
    tokenizer: Unigrams, title: str, statements: Sequence[str], middle: int, longest: int = DEBERTA.longest
) -> Excerpt:
    """For the judge: as many of the statements around one as fit."""
    return _around(tokenizer, [tokenizer.encode(title, _JUDGED_TITLE)], statements, middle, longest)


def asked_excerpt(tokenizer: Unigrams, question: str, title: str, statements: Sequence[str], middle: int) -> Excerpt:
    """For the selector: the same, after a question. A long title keeps its end too, where the heading stands."""
    whole = tokenizer.encode(title, DEBERTA.longest)
    opening = [tokenizer.encode(question, _ASKED), whole[:_TITLE_END] + whole[_TITLE_END:][-_TITLE_END:]]
    return _around(tokenizer, opening, statements, middle, DEBERTA.longest)


def _around(
    tokenizer: Unigrams, opening: Sequence[list[int]], statements: Sequence[str], middle: int, longest: int
) -> Excerpt:
    """The run stops at an empty statement."""
    tokens = [DEBERTA.start_token, *(token for part in opening for token in (*part, DEBERTA.end_token))]
    room, chosen = longest - len(tokens) - 1, dict[int, list[int]]()
    for index in (middle + step for step in _AROUND if 0 <= middle + step < len(statements)):
        words = tokenizer.encode(statements[index], _JUDGED_STATEMENT)
        if words and (index == middle or (len(words) <= room and {index - 1, index + 1} & chosen.keys())):
            chosen[index], room = words, room - len(words)
    ranges = {}
    for index in sorted(chosen):
        ranges[index] = len(tokens), len(tokens) + len(chosen[index])
        tokens += chosen[index]
    return Excerpt([*tokens, DEBERTA.end_token], ranges)


def size(statement: Clauses) -> int:
    return sum(map(len, statement))
