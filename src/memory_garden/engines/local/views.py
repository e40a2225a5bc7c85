"""Views as vectors, and how near two of them are when measured against the rest of the vault."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from memory_garden.engines.local.atlas import ABSENT, Atlas, Rows
from memory_garden.engines.local.stances import surroundings, wording
from memory_garden.engines.protocol import Snapshot
from memory_garden.models.local import LocalModels
from memory_garden.models.local.network import unit_rows
from memory_garden.models.local.weights import Floats
from memory_garden.text.terms import terms

_NEIGHBOURS = 12
_CROWD = 10
_LEAST_VAULT = 60  # Below this, a vault says too little about what is near or rare in it.
_USUAL_CROWDING = 0.35
_RARE = 6


@dataclass(frozen=True, eq=False)
class View:
    """A snapshot, or a question when `snapshot` is None."""

    text: str
    subject: Floats
    setting: Floats  # The subject, blended with that of the words around it.
    snapshot: Snapshot | None = None

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms(self.text)

    @property
    def occasion(self) -> int:
        """Views from one note on one day are near for reasons that say nothing of the vault."""
        return hash(self.snapshot and (self.snapshot.passage.note_id, self.snapshot.date))


def encode(models: LocalModels, texts: Sequence[str], contexts: Sequence[str]) -> list[bytes]:
    """A stance's `features`."""
    distinct = list(dict.fromkeys([*texts, *contexts]))
    vectors = dict(zip(distinct, models.subjects.encode(distinct), strict=True))
    return [
        np.stack([vectors[text], unit_rows(vectors[text] + vectors[context])]).astype("<f2").tobytes()
        for text, context in zip(texts, contexts, strict=True)
    ]


def decode(features: bytes) -> Floats:
    """Two rows: the subject and the setting."""
    return np.frombuffer(features, "<f2").astype(np.float32).reshape(2, -1)


def views_of(models: LocalModels, snapshots: Sequence[Snapshot]) -> list[View]:
    """Another engine's snapshots are encoded on the spot."""
    texts = [wording(s.passage.text, s.stance.span, s.stance.former) for s in snapshots]
    bare = [index for index, snapshot in enumerate(snapshots) if not snapshot.stance.features]
    contexts = [surroundings(snapshots[index].passage.text, snapshots[index].stance.span) for index in bare]
    fresh = iter(encode(models, [texts[index] for index in bare], contexts) if bare else ())
    views = []
    for text, snapshot in zip(texts, snapshots, strict=True):
        subject, setting = decode(snapshot.stance.features or next(fresh))
        views.append(View(text, subject, setting, snapshot))
    return views


def loose_views(models: LocalModels, texts: Sequence[str]) -> list[View]:
    return [View(text, vector, vector) for text, vector in zip(texts, models.subjects.encode(texts), strict=True)]


class Landscape:
    """A vault's views. Nearness counts for less where they crowd, and a shared word for more when it is rare."""

    def __init__(self, views: Sequence[View]) -> None:
        self.views = views
        self._atlas = Atlas(*_placed(views))
        self._counts = Counter(term for view in views for term in view.terms)
        self._crowding: dict[View, float] = {}

    def signals(self, pairs: Sequence[tuple[View, View]]) -> list[dict[str, float]]:
        unmeasured = [view for view in dict.fromkeys(v for pair in pairs for v in pair) if view not in self._crowding]
        self._survey(unmeasured)
        return [
            {
                "subject": float(one.subject @ other.subject),
                "setting": float(one.setting @ other.setting),
                "crowding": (self._crowding[one] + self._crowding[other]) / 2,
                "shared_words": math.sqrt(sum(map(self.rarity, sorted(one.terms & other.terms)))),
            }
            for one, other in pairs
        ]

    def rarity(self, term: str) -> float:
        return 1 / max(self._counts[term] - 1, 1 if len(self.views) >= _LEAST_VAULT else 2)

    def neighbours(self) -> list[tuple[View, View]]:
        """Pairs worth a look, earlier first, and a bounded number for each view: the nearest, and sharers of rare words."""
        rows: set[tuple[int, ...]] = set()
        holders = defaultdict(list)
        for row, (view, nearest) in enumerate(zip(self.views, self._survey(self.views), strict=True)):
            rows.update((min(row, other), max(row, other)) for other in nearest)
            for term in view.terms:
                holders[term].append(row)
        rows.update(pair for sharing in holders.values() if len(sharing) <= _RARE for pair in combinations(sharing, 2))
        pairs = ((self.views[first], self.views[second]) for first, second in sorted(rows))
        return [(earlier, later) for earlier, later in pairs if earlier.occasion != later.occasion]

    def _survey(self, views: Sequence[View]) -> list[list[int]]:
        """Measures how crowded it is around each view, and returns the rows of its nearest."""
        rows, likeness = self._atlas.nearest(*_placed(views), _NEIGHBOURS)
        for view, near in zip(views, likeness[:, :_CROWD], strict=True):
            enough = len(self.views) >= _LEAST_VAULT and near[-1] > ABSENT
            self._crowding[view] = float(near.mean()) if enough else _USUAL_CROWDING
        return [nearest[near > ABSENT].tolist() for nearest, near in zip(rows, likeness, strict=True)]


def _placed(views: Sequence[View]) -> tuple[Floats, Rows]:
    points = unit_rows(np.array([view.subject + view.setting for view in views], np.float32))
    return points, np.array([view.occasion for view in views], np.int64)
