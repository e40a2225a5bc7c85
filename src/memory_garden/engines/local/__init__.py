"""The default engine: small multilingual models on this machine.

A tagger finds the clauses that hold views, an encoder puts views on one subject near each other, and a judge reads the
most promising pairs. Topics grow from the pairs that share a subject, and calibration turns the signals into chances.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from memory_garden.engines.local.calibration import CALIBRATION_FILE
from memory_garden.engines.protocol import Judgement, Memo, Snapshot, Stance, Topic
from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import JUDGE, SUBJECTS, TAGGER
from memory_garden.records import Passage
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import digest

if TYPE_CHECKING:
    from memory_garden.engines.local.reader import Reader

# Raise these when the code of a stage changes its results. New weights change the versions by themselves.
_EXTRACTION, _JUDGING = 3, 3


class LocalEngine:
    name = "local"
    threshold = 0.3
    batch_size = 128

    def __init__(self, models: LocalModels, memo: Memo, reporter: Reporter, pair_budget: int) -> None:
        self._parts = models, memo, reporter, pair_budget
        version = models.shelf.version
        calibration = digest((models.shelf.adapters / CALIBRATION_FILE).read_text(encoding="utf-8"))
        self.extractor_version = f"local {_EXTRACTION} {version(TAGGER)} {version(SUBJECTS)}"
        self.judge_version = f"{self.extractor_version} {_JUDGING} {version(JUDGE)} {calibration} {pair_budget}"

    def extract(self, passages: Sequence[Passage]) -> Sequence[Sequence[Stance] | None]:
        return self._reader.extract(passages)

    def group(self, snapshots: Sequence[Snapshot]) -> Sequence[Topic]:
        return self._reader.group(snapshots)

    def judge(self, topics: Sequence[Topic]) -> Sequence[Sequence[Judgement]]:
        return self._reader.judge(topics)

    def match(self, subject: str, snapshots: Sequence[Snapshot]) -> Sequence[float]:
        return self._reader.match(subject, snapshots) if snapshots else []

    def agreement(self, statement: str, texts: Sequence[str]) -> Sequence[float]:
        return self._reader.agreement(statement, texts) if texts else []

    @cached_property
    def _reader(self) -> Reader:
        from memory_garden.engines.local.reader import Reader

        return Reader(*self._parts)
