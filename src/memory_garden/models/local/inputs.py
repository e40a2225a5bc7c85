"""How text is laid out for the networks. Training uses the same functions, so the two cannot drift apart."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memory_garden.models.local.catalogue import END_TOKEN, LONGEST_INPUT, START_TOKEN
from memory_garden.models.local.tokens import Tokenizer

Clauses = Sequence[Sequence[int]]  # One statement: the tokens of each of its clauses.
Range = tuple[int, int]

_LONGEST_TITLE, _LONGEST_LEAD_IN, _LONGEST_STATEMENT = 20, 48, 96
_LONGEST_BODY = LONGEST_INPUT - _LONGEST_TITLE - _LONGEST_LEAD_IN - 3


class Window(NamedTuple):
    """Statements that the tagger reads together, and where in `tokens` each one's clauses lie."""

    tokens: list[int]
    statements: list[list[Range]]


class Layout:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer

    def single(self, text: str) -> list[int]:
        return [START_TOKEN, *self._tokenizer.encode(text, LONGEST_INPUT - 2), END_TOKEN]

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
        tokens = [START_TOKEN, *self._tokenizer.encode(title, _LONGEST_TITLE), END_TOKEN, *lead_in]
        ranges: list[list[Range]] = []
        for statement in body:
            ranges.append([])
            for clause in statement:
                ranges[-1].append((len(tokens), len(tokens) + len(clause)))
                tokens += clause
        return Window([*tokens, END_TOKEN], ranges)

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


def size(statement: Clauses) -> int:
    return sum(map(len, statement))
