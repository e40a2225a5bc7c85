"""How text is laid out for each network. Training uses the same functions, so the two cannot drift apart."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory_garden.models.local.catalogue import Recipe
from memory_garden.models.local.tokens import Tokenizer

_MOST_CHARACTERS_PER_TOKEN = 8


@dataclass(frozen=True)
class Window:
    """Consecutive clauses that are read together. `clauses` are ranges of `tokens`."""

    tokens: list[int]
    clauses: list[tuple[int, int]]


@dataclass(frozen=True)
class Layout:
    recipe: Recipe
    tokenizer: Tokenizer

    def single(self, text: str) -> list[int]:
        return [self.recipe.base.start_token, *self._cut(text, self.recipe.longest - 2), self.recipe.base.end_token]

    def pair(self, first: str, second: str) -> list[int]:
        base = self.recipe.base
        between = [base.end_token] * (1 if base.relative else 2)
        room = self.recipe.longest - 2 - len(between)
        left, right = self._cut(first, room), self._cut(second, room)
        left = left[: max(room // 2, room - len(right))]
        return [base.start_token, *left, *between, *right[: room - len(left)], base.end_token]

    def windows(self, clauses: Sequence[str]) -> list[Window]:
        """The clauses in windows of even length, so that none is left with little context."""
        room = self.recipe.longest - 2
        encoded = [self._cut(clause, room // 2) or self.tokenizer.encode(".") for clause in clauses]
        total = sum(map(len, encoded))
        even = total / (total // (room + 1) + 1)
        groups: list[list[list[int]]] = []
        filled = 0
        for tokens in encoded:
            if not groups or filled >= even or filled + len(tokens) > room:
                groups.append([])
                filled = 0
            groups[-1].append(tokens)
            filled += len(tokens)
        return [self._window(group) for group in groups]

    def _window(self, clauses: list[list[int]]) -> Window:
        tokens, ranges = [self.recipe.base.start_token], []
        for clause in clauses:
            ranges.append((len(tokens), len(tokens) + len(clause)))
            tokens += clause
        return Window([*tokens, self.recipe.base.end_token], ranges)

    def _cut(self, text: str, most: int) -> list[int]:
        return self.tokenizer.encode(text[: most * _MOST_CHARACTERS_PER_TOKEN])[:most]
