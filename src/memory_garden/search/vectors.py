"""Vector scores. Vectors are cached by a passage's text, one byte a dimension, and compared with NumPy."""

import numpy as np

from memory_garden.language import tr
from memory_garden.models.protocol import TextEncoder
from memory_garden.reporting import Reporter
from memory_garden.search.keywords import POOL, Scores
from memory_garden.store import Store
from memory_garden.store.passages import Scope
from memory_garden.text.normal import plain

_BATCH = 512
_ROWS_AT_ONCE = 8192


def catch_up(store: Store, encoder: TextEncoder, reporter: Reporter, scope: Scope) -> None:
    """Encode the passages that have no vector yet, saving as it goes."""
    pending, task = store.derived.without_vectors(encoder.space, scope), tr("Indexing for search", "正在建立搜索索引")
    for start in range(0, len(pending), _BATCH):
        reporter.progress(task, start, len(pending))
        passages = list(store.passages.get(pending[start : start + _BATCH]).values())
        vectors = encoder.encode([plain(passage.text) for passage in passages])
        scaled = np.rint(vectors * 127 / np.abs(vectors).max(axis=1, keepdims=True).clip(1e-9)).astype(np.int8)
        store.derived.add_vectors(encoder.space, zip((p.digest for p in passages), map(bytes, scaled), strict=True))
    if pending:
        reporter.progress(task, len(pending), len(pending))


def by_vector(store: Store, encoder: TextEncoder, query: str, scope: Scope) -> Scores:
    """How far each of the nearest passages stands above the average, in standard deviations."""
    rows = store.derived.vectors(encoder.space, scope)
    if not rows:
        return {}
    wanted, parts = encoder.encode_query(query).reshape(-1), []
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        packed = b"".join(vector for _, vector in rows[start : start + _ROWS_AT_ONCE])
        matrix = np.frombuffer(packed, np.int8).reshape(-1, len(wanted)).astype(np.float32)
        parts.append(matrix @ wanted / np.sqrt(np.einsum("ij,ij->i", matrix, matrix)).clip(1e-9))
    cosines = np.concatenate(parts)
    above = (cosines - cosines.mean()) / (cosines.std() or 1)
    return {rows[i][0]: max(float(above[i]), 1e-6) for i in np.argsort(-above)[:POOL] if above[i] >= 0}
