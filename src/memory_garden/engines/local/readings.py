"""The judge's readings of pairs of texts, each made once and saved as it is made."""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from memory_garden.engines.protocol import Memo
from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import JUDGE, RELATIONS
from memory_garden.records import Passage, Relation
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import digest

_SAVED_TOGETHER = 96
_WORTH_A_SECOND_LOOK = 0.3

Chances = Mapping[Relation, float]


@dataclass(frozen=True)
class Texts:
    earlier: str
    later: str
    sources: Sequence[Passage] = ()  # Without any, the reading is not saved: nothing could purge it.


@dataclass(frozen=True)
class Reading:
    """The chances of each relation, read in order and with the two texts swapped."""

    forward: Chances
    backward: Chances

    @property
    def related(self) -> float:
        return 1 - (self.forward["unrelated"] + self.backward["unrelated"]) / 2

    @property
    def opposed(self) -> float:
        """Given that they are related."""
        return (self.forward["true_change"] + self.backward["true_change"]) / max(2 * self.related, 1e-6)


class Readings:
    def __init__(self, models: LocalModels, memo: Memo, reporter: Reporter) -> None:
        self._models, self._memo, self._reporter = models, memo, reporter
        self._version = models.shelf.version(JUDGE)
        self._known: dict[str, bytes] = {}
        self._asked: set[str] = set()

    def begin_run(self) -> None:
        """Or a running server would spend a whole new budget after each edit."""
        self._asked = set()

    def knows(self, earlier: str, later: str) -> bool:
        """Whether this run has asked before. The memo is left out, so that results never depend on it."""
        return self._key(Texts(earlier, later)) in self._asked

    def read(self, pairs: Sequence[Texts]) -> list[Reading]:
        keys = list(map(self._key, pairs))
        self._asked.update(keys)
        self._known |= self._memo.get([key for key in dict.fromkeys(keys) if key not in self._known])
        pending = list({key: pair for key, pair in zip(keys, pairs, strict=True) if key not in self._known}.items())
        for start in range(0, len(pending), _SAVED_TOGETHER):
            batch = pending[start : start + _SAVED_TOGETHER]
            fresh = list(zip(batch, self._both_ways([pair for _, pair in batch]), strict=True))
            self._memo.put([(key, packed, pair.sources) for (key, pair), packed in fresh if pair.sources])
            self._known |= {key: packed for (key, _), packed in fresh}
            if len(pending) > _SAVED_TOGETHER:
                self._reporter.progress(tr("Comparing views", "正在比较观点"), start + len(batch), len(pending))
        return [_unpacked(self._known[key]) for key in keys]

    def _both_ways(self, pairs: Sequence[Texts]) -> list[bytes]:
        forward = self._models.judge.relate([(pair.earlier, pair.later) for pair in pairs])
        backward = forward.copy()
        again = [row for row, chances in enumerate(forward) if 1 - chances[0] >= _WORTH_A_SECOND_LOOK]
        backward[again] = self._models.judge.relate([(pairs[row].later, pairs[row].earlier) for row in again])
        return [there.tobytes() + back.tobytes() for there, back in zip(forward, backward, strict=True)]

    def _key(self, pair: Texts) -> str:
        return digest(f"{self._version}\n{pair.earlier}\n{pair.later}")


def _unpacked(packed: bytes) -> Reading:
    chances = array("f", packed)
    return Reading(
        dict(zip(RELATIONS, chances, strict=False)), dict(zip(RELATIONS, chances[len(RELATIONS) :], strict=True))
    )
