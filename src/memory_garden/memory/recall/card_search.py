"""Cards near a text: the garden's keyword search and, where there is a dense encoder, its vectors."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from memory_garden.memory.cards.folder import CardFolder
from memory_garden.memory.records import LAYERS, Card, Layer
from memory_garden.models.protocol import TextEncoder
from memory_garden.search import keywords
from memory_garden.store.passages import Scope

if TYPE_CHECKING:
    from memory_garden.memory.recall.meaning import Meanings

Wanted = Callable[[Card], bool]

_NEAREST_IN_MEANING, _MOST_ALIKE = 20, 8


class Near(NamedTuple):
    card: Card
    words: float  # BM25, with the best card at 1.
    meaning: float  # See `Meanings`; 0 without a dense encoder.


class CardSearch:
    """For one request."""

    def __init__(self, folder: CardFolder, encoder: Callable[[], TextEncoder]) -> None:
        self._folder, self._index, self._encoder = folder, folder.index, encoder

    def on_subject(self, subject: str, text: str, layers: Sequence[Layer], limit: int, wanted: Wanted) -> list[Card]:
        """Active cards that hold the word `subject`, those most like the text first."""
        scores = keywords.by_words(self._index.words(layers, subject), text, Scope())
        return list(self._first(scores, limit, wanted).values())

    def near(self, text: str, layers: Sequence[Layer], limit: int, wanted: Wanted) -> list[Near]:
        """Active cards, by words and by meaning."""
        words, meaning = self._keywords(text, layers), self._meanings.of_query(text, layers) if self._meanings else {}
        by_meaning = heapq.nlargest(keywords.POOL, meaning, key=meaning.__getitem__)
        chosen = self._first(words, limit, wanted) | self._first(by_meaning, _NEAREST_IN_MEANING, wanted)
        best = max(words.values(), default=0) or 1
        return [Near(card, words.get(number, 0) / best, meaning.get(number, 0)) for number, card in chosen.items()]

    def by_words(self, text: str, limit: int) -> list[Card]:
        return list(self._first(self._keywords(text, LAYERS), limit).values())

    def alike(self, cards: Sequence[Card]) -> list[list[tuple[Card, float]]]:
        """For each card, the few active ones that are close in meaning, with cosines. It takes a dense encoder."""
        nearest = self._meanings.nearest(cards, _MOST_ALIKE) if cards and self._meanings else [{} for _ in cards]
        return [
            [(card, cosines[number]) for number, card in self._first(cosines, _MOST_ALIKE).items()]
            for cosines in nearest
        ]

    def _first(self, numbers: Iterable[int], limit: int, wanted: Wanted = lambda _: True) -> dict[int, Card]:
        """Cards that are not wanted, such as the expired, take none of the places."""
        found: dict[int, Card] = {}
        waiting = iter(numbers)
        while some := list(islice(waiting, limit - len(found))):
            saved = self._index.by_numbers(some)
            cards = {number: self._folder.decode(saved[number]) for number in some if number in saved}
            found |= {number: card for number, card in cards.items() if wanted(card)}
        return found

    def _keywords(self, text: str, layers: Sequence[Layer]) -> keywords.Scores:
        """Best first."""
        index = self._index.words(layers)
        return keywords.by_words(index, text, Scope()) or keywords.by_characters(index, text, Scope())

    @cached_property
    def _meanings(self) -> Meanings | None:
        encoder = self._encoder()
        if encoder.space.startswith("hashed"):  # Likeness of spelling finds nothing that the words do not.
            return None
        from memory_garden.memory.recall.meaning import Meanings

        return Meanings(self._folder, encoder)
