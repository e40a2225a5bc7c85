"""The default engine: small multilingual models on this machine.

A tagger reads each section once, and marks the views and the changes that the author tells of. An encoder puts views on
one subject together. A larger judge reads only the few told changes and pairs that could be shown, and a selector the
few places that could answer a question. Calibration turns the signals into chances.
The steps are imported when they are needed, so that NumPy loads only when there is work.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memory_garden.engines.local.calibration import Calibration
from memory_garden.engines.protocol import Judgement, Mark, Matches, Memo, Section, Topic, View
from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import (
    CALIBRATION_FILE,
    DEBERTA,
    GRANITE,
    JUDGE_FILE,
    SUBJECTS_FILE,
    TAGGER_FILE,
)
from memory_garden.support.reporting import Reporter

if TYPE_CHECKING:
    from memory_garden.engines.local.readings import Readings

# Raise these when the code of a stage changes its results. New weights change the versions by themselves.
_EXTRACTION, _JUDGING = 10, 8


class LocalEngine:
    name = "local"
    threshold = 0.3
    beyond_chance = 0.75
    batch_size = 128
    reads_context = True

    def __init__(self, models: LocalModels, memo: Memo, reporter: Reporter, pair_budget: int) -> None:
        self._models, self._memo, self._reporter, self._pair_budget = models, memo, reporter, pair_budget
        self._calibration = Calibration.read(models.cache.trained)
        small = models.cache.version(GRANITE, TAGGER_FILE, SUBJECTS_FILE, CALIBRATION_FILE)
        self.extractor_version = f"local {_EXTRACTION} {small} {models.cache.version(DEBERTA, JUDGE_FILE)}"
        self.judge_version = f"{self.extractor_version} {_JUDGING} {pair_budget}"

    def extract(self, sections: Sequence[Section]) -> list[list[Mark]]:
        from memory_garden.engines.local import marking

        return marking.marks(self._models, self._calibration, sections)

    def group(self, views: Sequence[View], until: float = math.inf) -> list[Topic]:
        from memory_garden.engines.local import linking, names, points

        placed = points.Surroundings(points.of_views(self._models, views))
        groups = linking.groups(views, placed, self._readings(until), self._calibration, self._pair_budget)
        named = zip(names.of_groups(self._models, self._memo, [g.points for g in groups], placed), groups, strict=True)
        return [Topic(name, tuple(views[row] for row in g.rows), g.links, among=len(views)) for name, g in named]

    def related(self, views: Sequence[View]) -> list[list[int]]:
        from memory_garden.engines.local import related

        return related.related(self._models, views) if views else []

    def judge(self, topics: Sequence[Topic]) -> list[list[Judgement]]:
        from memory_garden.engines.local import judging

        return judging.judge(self._readings(), self._calibration, topics, self._pair_budget)

    def match(self, subject: str, views: Sequence[View]) -> list[float]:
        from memory_garden.engines.local import matching

        return matching.match(self._models, self._calibration, subject, views) if views else []

    def reconsider(self, subject: str, matches: Matches, sections: Sequence[Section], places: int) -> Matches:
        from memory_garden.engines.local import excerpts, selecting

        read = excerpts.read(self._models, self._memo, subject, list(matches), sections, places)
        return selecting.reconsidered(self._calibration, matches, read)

    def agreement(self, statement: str, texts: Sequence[str]) -> list[float]:
        from memory_garden.engines.local import judging

        return judging.agreement(self._readings(), self._calibration, statement, texts) if texts else []

    def _readings(self, until: float = math.inf) -> Readings:
        from memory_garden.engines.local.readings import Readings

        return Readings(self._models, self._memo, self._reporter, until)
