"""Nearest points without comparing all with all: past a few thousand, each looks only into the cells around it."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from memory_garden.models.local.weights import Floats, unit_rows

Rows = NDArray[np.int64]

ABSENT = -1.0  # The likeness that fills a place for which there is no point.
_EXACT_UP_TO = 6000
_CELLS_VISITED = 24
_SETTLING_ROUNDS = 3
_ROWS_AT_ONCE = 512


class Neighbours:
    """Unit vectors, each with a label. Points with one label are never each other's neighbours."""

    def __init__(self, points: Floats, labels: Rows, exact_up_to: int = _EXACT_UP_TO) -> None:
        self._points, self._labels = points, labels
        self._centres = points[:: math.isqrt(len(points))] if len(points) > exact_up_to else points[:1]
        for _ in range(_SETTLING_ROUNDS if len(self._centres) > 1 else 0):
            self._centres = unit_rows(np.array([points[rows].sum(0) for rows in self._members() if len(rows)]))
        self._cells = self._members()

    def nearest(self, queries: Floats, labels: Rows, count: int) -> tuple[Rows, Floats]:
        """For each query, the rows of its `count` nearest points and their likeness, nearest first."""
        rows, likeness = np.zeros((len(queries), count), np.int64), np.full((len(queries), count), ABSENT, np.float32)
        for asking, members in self._visits(queries):
            table = queries[asking] @ self._points[members].T
            table[labels[asking, None] == self._labels[members]] = ABSENT
            table = np.hstack([likeness[asking], table])
            candidates = np.hstack([rows[asking], np.broadcast_to(members, (len(asking), len(members)))])
            best = _highest(table, count)
            rows[asking], likeness[asking] = (np.take_along_axis(each, best, 1) for each in (candidates, table))
        return rows, likeness

    def _members(self) -> list[Rows]:
        homes = (self._points @ self._centres.T).argmax(1) if len(self._points) else np.empty(0)
        return [np.flatnonzero(homes == cell) for cell in range(len(self._centres))]

    def _visits(self, queries: Floats) -> Iterator[tuple[Rows, Rows]]:
        """Some queries, and the points of a cell that they all look into."""
        if len(queries) and self._cells:
            visited = _highest(queries @ self._centres.T, min(_CELLS_VISITED, len(self._cells)))
            for cell, members in enumerate(self._cells):
                asking = np.flatnonzero((visited == cell).any(1))
                for start in range(0, len(asking), _ROWS_AT_ONCE):
                    yield asking[start : start + _ROWS_AT_ONCE], members


def _highest(table: Floats, count: int) -> Rows:
    best = np.argpartition(table, -count, axis=1)[:, -count:]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(table, best, 1), axis=1, kind="stable"), 1)
