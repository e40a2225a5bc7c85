"""Vector scores. Vectors are cached by a passage's text, one byte a dimension, and compared with NumPy."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_garden.models.hashed import HashedEncoder
from memory_garden.models.protocol import SendingEncoder, TextEncoder
from memory_garden.search.keywords import POOL, Scores
from memory_garden.store import GENERATION, Store
from memory_garden.store.passages import Scope
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import plain

_BATCH = 512
_ROWS_AT_ONCE = 256
_FULL_SIZE, _FRAGMENT_PENALTY = 150, 0.9
_UNRELATED = 0.745  # The local encoder's cosine for two texts that have nothing in common.


class Nearest(NamedTuple):
    scores: Scores  # How far each stands above the average passage, in standard deviations.
    likeness: Scores  # 0 for unrelated text and 1 for the query itself, whatever else the vault holds.


class _Loaded(NamedTuple):
    """Every passage's vector, kept between the searches of a running server."""

    state: object
    ids: NDArray[np.int64]
    sizes: NDArray[np.int64]
    matrix: NDArray[np.int8]
    norms: NDArray[np.float32]


@dataclass
class VectorIndex:
    store: Store
    encoder: TextEncoder
    reporter: Reporter
    withholds_private: bool = False
    _loaded: _Loaded | None = None

    @property
    def knows_meaning(self) -> bool:
        return not isinstance(self.encoder, HashedEncoder)

    def catch_up(self) -> None:
        with self.store.turn_to_send() if isinstance(self.encoder, SendingEncoder) else nullcontext():
            self._encode(self._pending())

    def nearest(self, query: str, scope: Scope) -> Nearest:
        _, ids, sizes, matrix, norms = self._load()
        allowed = np.isin(ids, self.store.passages.ids_within(scope)) if any(scope) else np.ones(len(ids), bool)
        if not allowed.any():
            return Nearest({}, {})
        wanted = self.encoder.encode_query(query).reshape(-1)
        cosines = (np.concatenate([block @ wanted for block in _blocks(matrix)]) / norms)[allowed]
        ids, sizes = ids[allowed], sizes[allowed].clip(1, _FULL_SIZE)
        above = (cosines - cosines.mean()) / (cosines.std() or 1)
        # A fragment lies near everything, so the shorter a passage is, the further above the rest it has to stand.
        above += _FRAGMENT_PENALTY * np.log(sizes / sizes.max())
        nearest = np.argsort(-above)[:POOL]
        # An endpoint's scale is unknown, so the vault's average has to stand in for unrelated text.
        is_local = not isinstance(self.encoder, HashedEncoder | SendingEncoder)
        unrelated = _UNRELATED if is_local else min(float(cosines.mean()), _UNRELATED)
        likeness = ((cosines.mean() + above * cosines.std() - unrelated) / (1 - unrelated)).clip(0, 1)
        return Nearest(
            {int(ids[i]): max(float(above[i]), 1e-6) for i in nearest if above[i] >= 0 or i == nearest[0]},
            {int(ids[i]): float(likeness[i]) for i in nearest},
        )

    def _load(self) -> _Loaded:
        if (loaded := self._loaded) and loaded.state == self._state():
            return loaded
        self._catch_up_briefly()
        state, rows = self._state(), self.store.derived.vectors(self.encoder.space)
        ids, sizes = np.array([row[:2] for row in rows], np.int64).reshape(-1, 2).T
        matrix = np.frombuffer(b"".join(row[2] for row in rows), np.int8).reshape(len(rows), -1 if rows else 0)
        squares = np.concatenate([np.einsum("ij,ij->i", block, block) for block in _blocks(matrix)])
        self._loaded = loaded = _Loaded(state, ids, sizes, matrix, np.sqrt(squares).clip(1e-9))
        return loaded

    def _state(self) -> object:
        return self.store.fact(GENERATION), self.store.derived.newest_vector()

    def _catch_up_briefly(self) -> None:
        """A search encodes a few new passages by the way, but waits neither for a whole vault nor for a sync."""
        pending = self._pending()
        if not pending or ((len(pending) <= _BATCH or not self.knows_meaning) and not self.store.db.has_writer()):
            return self.catch_up() if pending else None
        return self.reporter.notice(
            tr(
                f"{len(pending):,} passages can be found only by keyword until `sync` has indexed them.",
                f"有 {len(pending):,} 个段落暂时只能按关键词找到，运行 `sync` 即可补全索引。",
            )
        )

    def _pending(self) -> list[int]:
        return self.store.derived.without_vectors(self.encoder.space, Scope(shareable_only=self.withholds_private))

    def _encode(self, pending: list[int]) -> None:
        task = tr("Indexing for search", "正在建立搜索索引")
        for start in range(0, len(pending), _BATCH):
            self.reporter.progress(task, start, len(pending))
            passages = list(self.store.passages.get(pending[start : start + _BATCH]).values())
            if isinstance(self.encoder, SendingEncoder):
                vectors = self.encoder.encode_quotes([passage.evidence() for passage in passages])
            else:
                vectors = self.encoder.encode([plain(passage.text) for passage in passages])
            scaled = np.rint(vectors * 127 / np.abs(vectors).max(axis=1, keepdims=True).clip(1e-9)).astype(np.int8)
            rows = zip((passage.digest for passage in passages), map(bytes, scaled), strict=True)
            self.store.derived.add_vectors(self.encoder.space, rows)
        if pending:
            self.reporter.progress(task, len(pending), len(pending))


def _blocks(matrix: NDArray[np.int8]) -> Iterator[NDArray[np.float32]]:
    """As floats a block at a time, which stays in the processor's cache."""
    return (
        matrix[start : start + _ROWS_AT_ONCE].astype(np.float32) for start in range(0, len(matrix) or 1, _ROWS_AT_ONCE)
    )
