"""Each view's nearest in subject, by which reading tasks are put together."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from memory_garden.engines.local import points
from memory_garden.engines.local.neighbours import ABSENT, Neighbours
from memory_garden.engines.protocol import View
from memory_garden.models.local import LocalModels
from memory_garden.models.local.weights import unit_rows

_NEAREST = 10


def related(models: LocalModels, views: Sequence[View]) -> list[list[int]]:
    placed = points.of_views(models, views)
    subjects = np.array([point.subject + point.setting for point in placed], np.float32)
    subjects = unit_rows(subjects - subjects.mean(0))  # What all of a writer's views share says nothing.
    numbers = {point.occasion: row for row, point in enumerate(placed)}
    occasions = np.array([numbers[point.occasion] for point in placed], np.int64)
    rows, likeness = Neighbours(subjects, occasions).nearest(subjects, occasions, _NEAREST)
    return [near[alike > ABSENT].tolist() for near, alike in zip(rows, likeness, strict=True)]
