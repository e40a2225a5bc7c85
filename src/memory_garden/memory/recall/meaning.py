"""Likeness of meaning between a text and the cards, on a scale that can also say that none is alike."""

import math
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from memory_garden.memory.cards.folder import CardFolder, searchable
from memory_garden.memory.recall.card_vectors import GONE, CardVectors
from memory_garden.memory.records import Card, Layer
from memory_garden.models.protocol import TextEncoder

_BATCH = 64
_USUAL_COSINE, _SPREAD, _LEAST_ALIKE = 0.18, 0.07, 0.28  # Of cards on different things.
# To an encoder all short sentences are fairly alike. These are about nothing, so their mean is what all have in common.
_BLANKS = (
    "Never do that.", "Always do this first.", "What is it?", "Where is the thing?",
    "I like it.", "It is over there.", "We did that on Monday.", "Do the task.",
    "不要这样做。", "必须先做这件事。", "这是什么？", "东西在哪里？",
    "我喜欢这个。", "它就在那里。", "我们周一做过了。", "去做这件事。",
)  # fmt: skip
_blank_means: dict[str, NDArray[np.float32]] = {}
_vectors: WeakKeyDictionary[CardFolder, CardVectors] = WeakKeyDictionary()


class Meanings:
    """The active cards' vectors, for one request. Cards get them here, so that no write lock waits for the encoder."""

    def __init__(self, folder: CardFolder, encoder: TextEncoder) -> None:
        self._folder, self._encoder, self._index = folder, encoder, folder.index
        vectors = _vectors.get(folder)
        if not vectors or vectors.space != encoder.space:
            vectors = _vectors[folder] = CardVectors(encoder.space)
        self._matrix, self._numbers, self._layers = vectors.current(folder.index, self._give_vectors)
        self._held = self._numbers != GONE
        self._asked: dict[str, NDArray[np.float32]] = {}

    def of_query(self, query: str, layers: Sequence[Layer]) -> dict[int, float]:
        """Cosines by card number."""
        if not self._held.any():
            return {}
        if query not in self._asked:
            self._asked[query] = self._matrix @ _centred(self._encoder.encode_query(query).reshape(-1), self._encoder)
        among = self._held & np.isin(self._layers, layers)
        return dict(zip(self._numbers[among].tolist(), self._asked[query][among].tolist(), strict=True))

    def nearest(self, cards: Sequence[Card], limit: int) -> list[dict[int, float]]:
        """For each card, saved or not, the cosines of the cards that are more like it than chance, by number."""
        if not self._held.any():
            return [{} for _ in cards]
        # The more cards there are, the more alike the nearest is by chance alone.
        chance = _USUAL_COSINE + _SPREAD * math.sqrt(2 * math.log(self._held.sum()))
        found = []
        for scores in np.where(self._held, np.stack([self._vector(card) for card in cards]) @ self._matrix.T, -1):
            best = np.argpartition(-scores, min(limit, len(scores) - 1))[:limit]
            best = best[scores[best] >= max(chance, _LEAST_ALIKE)]
            found.append(dict(zip(self._numbers[best].tolist(), scores[best].tolist(), strict=True)))
        return found

    def _give_vectors(self, numbers: list[int]) -> None:
        for start in range(0, len(numbers), _BATCH):
            if saved := self._index.by_numbers(numbers[start : start + _BATCH]):
                vectors = map(bytes, self._encoded([self._folder.decode(card) for card in saved.values()]))
                self._index.add_vectors(self._encoder.space, zip(saved, saved.values(), vectors, strict=True))

    def _vector(self, card: Card) -> NDArray[np.float32]:
        rows = self._matrix[self._numbers == self._index.number(card.id)]
        return np.asarray((rows if len(rows) else self._encoded([card]))[0])

    def _encoded(self, cards: Sequence[Card]) -> NDArray[np.float32]:
        return _centred(self._encoder.encode([searchable(card) for card in cards]), self._encoder)


def _centred(vectors: NDArray[np.float32], encoder: TextEncoder) -> NDArray[np.float32]:
    if encoder.space not in _blank_means:
        _blank_means[encoder.space] = encoder.encode(_BLANKS).mean(axis=0)
    moved = vectors - _blank_means[encoder.space]
    return np.asarray(moved / np.linalg.norm(moved, axis=-1, keepdims=True).clip(1e-9), np.float32)
