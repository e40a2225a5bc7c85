"""The active cards' vectors as one matrix. It outlives a request, since reading it takes longer than all the rest."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_garden.store.memory.cards import CardIndex

GONE = -1

_SPARE_ROWS = 256


class Rows(NamedTuple):
    """What one request sees. Later changes leave it as it is."""

    matrix: NDArray[np.float32]
    numbers: NDArray[np.int64]  # GONE where the card has since been changed or retired.
    layers: NDArray[np.str_]


class CardVectors:
    """Rows are only ever added, in spare room at the end, so a request reads its own while another adds."""

    def __init__(self, space: str) -> None:
        self.space = space
        self._lock = threading.Lock()
        self._row_of: dict[str, int] = {}  # By a card's version.
        self._room = np.empty((0, 0), np.float32)
        self._rows = Rows(self._room, np.empty(0, np.int64), np.empty(0, np.str_))

    def current(self, index: CardIndex, give_vectors: Callable[[list[int]], None]) -> Rows:
        """`give_vectors` saves one for each card number that it is given. It may wait, so no lock is held then."""
        active = index.active_versions()
        with self._lock:
            new = active.difference(self._row_of)
        give_vectors(index.without_vectors(self.space, new))
        with self._lock:
            self._drop([version for version in self._row_of if version not in active])
            self._add(index.vectors(self.space, active.difference(self._row_of)))
            return self._rows

    def _drop(self, versions: list[str]) -> None:
        numbers = self._rows.numbers.copy()
        numbers[[self._row_of.pop(version) for version in versions]] = GONE
        self._rows = self._rows._replace(numbers=numbers)

    def _add(self, vectors: Sequence[tuple[str, int, str, bytes]]) -> None:
        if not (vectors := [each for each in vectors if each[0] not in self._row_of]):
            return
        versions, numbers, layers, blobs = zip(*vectors, strict=True)
        added = np.frombuffer(b"".join(blobs), np.float32).reshape(len(blobs), -1)
        if len(self._rows.matrix) + len(added) > len(self._room):
            self._make_room(*added.shape)
        start, end = len(self._rows.matrix), len(self._rows.matrix) + len(added)
        self._room[start:end] = added
        self._row_of.update(zip(versions, range(start, end), strict=True))
        self._rows = Rows(
            self._room[:end], np.append(self._rows.numbers, numbers), np.append(self._rows.layers, layers)
        )

    def _make_room(self, more: int, width: int) -> None:
        """In a new array, without the rows that are gone."""
        kept, (matrix, numbers, layers) = list(self._row_of.values()), self._rows
        self._room = np.empty((len(kept) + more + _SPARE_ROWS, width), np.float32)
        self._room[: len(kept)] = matrix[kept].reshape(-1, width)
        self._rows = Rows(self._room[: len(kept)], numbers[kept], layers[kept])
        self._row_of = {version: row for row, version in enumerate(self._row_of)}
