"""Vector scores. Vectors are cached by a passage's text, one byte a dimension, and compared with NumPy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from memory_garden.language import tr
from memory_garden.models.hashed import HashedEncoder
from memory_garden.models.protocol import TextEncoder
from memory_garden.records import Evidence
from memory_garden.reporting import Reporter
from memory_garden.search.keywords import POOL, Scores
from memory_garden.store import Store
from memory_garden.store.passages import Scope
from memory_garden.text.normal import plain

_BATCH = 512
_ROWS_AT_ONCE = 8192
_FULL_SIZE, _FRAGMENT_PENALTY = 150, 0.6


@dataclass(frozen=True)
class VectorIndex:
    """An encoder off this machine comes with `clear`, the outbound gate, and never gets a private passage."""

    store: Store
    encoder: TextEncoder
    reporter: Reporter
    clear: Callable[[Sequence[Evidence], int], None] | None = None

    @property
    def knows_meaning(self) -> bool:
        return not isinstance(self.encoder, HashedEncoder)

    def catch_up(self) -> None:
        self._encode(self._pending())

    def scores(self, query: str, scope: Scope) -> Scores:
        """How far each of the nearest passages stands above the average, in standard deviations."""
        self._catch_up_briefly()
        if not (rows := self.store.derived.vectors(self.encoder.space, scope)):
            return {}
        if self.clear:
            self.clear([], len(query))
        wanted, parts = self.encoder.encode_query(query).reshape(-1), []
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            packed = b"".join(vector for *_, vector in rows[start : start + _ROWS_AT_ONCE])
            matrix = np.frombuffer(packed, np.int8).reshape(-1, len(wanted)).astype(np.float32)
            parts.append(matrix @ wanted / np.sqrt(np.einsum("ij,ij->i", matrix, matrix)).clip(1e-9))
        cosines = np.concatenate(parts)
        above = (cosines - cosines.mean()) / (cosines.std() or 1)
        # A fragment lies near everything, so the shorter a passage is, the further above the rest it has to stand.
        sizes = np.array([size for _, size, _ in rows]).clip(1, _FULL_SIZE)
        above += _FRAGMENT_PENALTY * np.log(sizes / sizes.max())
        nearest = np.argsort(-above)[:POOL]
        return {rows[i][0]: max(float(above[i]), 1e-6) for i in nearest if above[i] >= 0 or i == nearest[0]}

    def _catch_up_briefly(self) -> None:
        """A search encodes a few new passages by the way, but does not wait for a whole vault."""
        pending = self._pending()
        if len(pending) <= _BATCH or not self.knows_meaning:
            return self._encode(pending)
        return self.reporter.notice(
            tr(
                f"{len(pending):,} passages can be found only by keyword until `sync` has indexed them.",
                f"有 {len(pending):,} 个段落暂时只能按关键词找到，运行 `sync` 即可补全索引。",
            )
        )

    def _pending(self) -> list[int]:
        return self.store.derived.without_vectors(self.encoder.space, Scope(shareable_only=self.clear is not None))

    def _encode(self, pending: list[int]) -> None:
        task = tr("Indexing for search", "正在建立搜索索引")
        for start in range(0, len(pending), _BATCH):
            self.reporter.progress(task, start, len(pending))
            passages = list(self.store.passages.get(pending[start : start + _BATCH]).values())
            texts = [plain(passage.text) for passage in passages]
            if self.clear:
                self.clear([passage.evidence() for passage in passages], sum(map(len, texts)))
            vectors = self.encoder.encode(texts)
            scaled = np.rint(vectors * 127 / np.abs(vectors).max(axis=1, keepdims=True).clip(1e-9)).astype(np.int8)
            rows = zip((passage.digest for passage in passages), map(bytes, scaled), strict=True)
            self.store.derived.add_vectors(self.encoder.space, rows)
        if pending:
            self.reporter.progress(task, len(pending), len(pending))
