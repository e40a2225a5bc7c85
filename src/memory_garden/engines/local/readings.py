"""The judge's readings of pairs of views.

They are the dearest step, so each is made once and saved as it is made.
"""

from __future__ import annotations

import math
import time
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from memory_garden.engines.local.points import Point
from memory_garden.engines.protocol import Memo
from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import DEBERTA, JUDGE_FILE, RELATIONS
from memory_garden.records import Relation
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import digest

_SAVED_TOGETHER = 64
_WORTH_A_SECOND_LOOK = 0.25  # The chance of a reversal.

Chances = Mapping[Relation, float]


@dataclass(frozen=True)
class Reading:
    """The chances of each relation, read in order and, for a likely reversal, with the two texts swapped."""

    forward: Chances
    backward: Chances

    @property
    def related(self) -> float:
        return 1 - (self.forward["unrelated"] + self.backward["unrelated"]) / 2

    @property
    def opposed(self) -> float:
        """Given that they are related."""
        return (self.forward["true_change"] + self.backward["true_change"]) / max(2 * self.related, 1e-6)


@dataclass(frozen=True)
class Readings:
    models: LocalModels
    memo: Memo
    reporter: Reporter
    until: float = math.inf  # A reading of `time.monotonic`. One batch is read even past it, so that each run gains.

    def of(self, pairs: Sequence[tuple[Point, Point]]) -> list[Reading]:
        version = self.models.cache.version(DEBERTA, JUDGE_FILE)
        keys = [digest(f"{version}\n{earlier.claim}\n{later.claim}") for earlier, later in pairs]
        known = self.memo.get(keys)
        pending = list({key: pair for key, pair in zip(keys, pairs, strict=True) if key not in known}.items())
        for start in range(0, len(pending), _SAVED_TOGETHER):
            if start and time.monotonic() >= self.until:
                raise TimeoutError
            batch = dict(pending[start : start + _SAVED_TOGETHER])
            known |= zip(batch, self._read([(one.claim, other.claim) for one, other in batch.values()]), strict=True)
            # A reading of a loose text is not saved: no purge could find it.
            self.memo.put(
                (key, known[key], [a.view.passage, b.view.passage])
                for key, (a, b) in batch.items()
                if a.view and b.view
            )
            if len(pending) > _SAVED_TOGETHER:
                self.reporter.progress(tr("Comparing views", "正在比较观点"), start + len(batch), len(pending))
        return [_unpacked(known[key]) for key in keys]

    def _read(self, pairs: Sequence[tuple[str, str]]) -> list[bytes]:
        forward = self.models.judge.relate(pairs)
        backward, reversal = forward.copy(), forward[:, RELATIONS.index("true_change")]
        if again := [row for row in range(len(pairs)) if reversal[row] >= _WORTH_A_SECOND_LOOK]:
            backward[again] = self.models.judge.relate([(pairs[row][1], pairs[row][0]) for row in again])
        return [there.tobytes() + back.tobytes() for there, back in zip(forward, backward, strict=True)]


def _unpacked(packed: bytes) -> Reading:
    chances = array("f", packed)
    return Reading(
        dict(zip(RELATIONS, chances, strict=False)), dict(zip(RELATIONS, chances[len(RELATIONS) :], strict=True))
    )
