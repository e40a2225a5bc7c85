"""Which views are about a subject or question."""

from __future__ import annotations

import math
from collections.abc import Sequence

from memory_garden.engines.local import points
from memory_garden.engines.local.calibration import Calibration
from memory_garden.engines.local.points import Point, Surroundings
from memory_garden.engines.protocol import View
from memory_garden.models.local import LocalModels


def match(models: LocalModels, calibration: Calibration, subject: str, views: Sequence[View]) -> list[float]:
    [question] = points.of_texts(models, [subject])
    return list(map(calibration.asked_about, question_signals(question, Surroundings(points.of_views(models, views)))))


def question_signals(question: Point, vault: Surroundings) -> list[dict[str, float]]:
    return [
        {
            "subject": float(question.subject @ point.subject),
            "setting": float(question.subject @ point.setting),
            "shared_words": math.sqrt(sum(map(vault.rarity, sorted(question.terms & point.terms)))),
        }
        for point in vault.points
    ]
