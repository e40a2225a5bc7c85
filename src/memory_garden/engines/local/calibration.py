"""Small logistic models that turn signals into chances. `training/calibrate.py` fits them."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from memory_garden.models.local.catalogue import CALIBRATION_FILE

_SUREST = 1e-3


@dataclass(frozen=True)
class Logistic:
    bias: float
    weights: Mapping[str, float]

    def __call__(self, signals: Mapping[str, float]) -> float:
        return chance(self.bias + sum(weight * signals[name] for name, weight in self.weights.items()))


@dataclass(frozen=True)
class Calibration:
    told: Logistic  # The author really tells of a change of view.
    promising: Logistic  # Two views share a subject, before the judge has read them.
    same_subject: Logistic  # The same, after it has.
    reversed: Logistic  # Two views on one subject take opposite sides.
    asked_about: Logistic  # A view is on the subject of a question.
    answers: Logistic  # The same, after the selector has read the two.
    told_on_the_subject: Logistic  # The author tells of a change on the subject of a question.

    @classmethod
    def read(cls, folder: Path) -> "Calibration":
        saved = json.loads((folder / CALIBRATION_FILE).read_bytes())
        return cls(**{name: Logistic(**model) for name, model in saved.items()})


def chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def log_odds(chance: float) -> float:
    return math.log((chance + _SUREST) / (1 - chance + _SUREST))
