"""Search vectors from an OpenAI-compatible `/embeddings` endpoint."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from memory_garden.errors import ModelError
from memory_garden.models.chat_endpoint import Endpoint
from memory_garden.models.chat_errors import Rejected, TooLarge
from memory_garden.records import Evidence
from memory_garden.settings import Settings
from memory_garden.support.language import tr
from memory_garden.text.normal import plain

_BATCH = 64
_SHORTEST_CUT = 100  # Characters.


class RemoteEncoder:
    """`clear` is the outbound gate, and is passed before every request, with the quotes and the size of that one."""

    def __init__(self, settings: Settings, clear: Callable[[Sequence[Evidence], int], None]) -> None:
        self._clear = clear
        self._endpoint, self._model = Endpoint(settings), settings.llm_embedding_model
        self.space = f"remote {self._endpoint.host} {self._model}"
        self._batch = _BATCH

    def encode_quotes(self, quotes: Sequence[Evidence]) -> NDArray[np.float32]:
        return self.encode([plain(quote.quote) for quote in quotes], quotes)

    def encode(self, texts: Sequence[str], sources: Sequence[Evidence] = ()) -> NDArray[np.float32]:
        if not texts:
            return np.zeros((0, 0), np.float32)
        rows: list[object] = []
        while batch := texts[len(rows) : len(rows) + self._batch]:
            try:
                rows += self._rows(batch, sources[len(rows) : len(rows) + len(batch)])
            except Rejected as error:
                # Providers limit the texts in a request, DashScope to ten, and each words its refusal differently.
                if error.status not in (400, 422) or len(batch) == 1:
                    raise
                self._batch = len(batch) // 2
        try:
            vectors = np.array(rows, np.float32)
        except (TypeError, ValueError):
            raise self._unusable() from None
        if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
            raise self._unusable()
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        return vectors

    def encode_query(self, query: str) -> NDArray[np.float32]:
        return self.encode([query]).reshape(-1)

    def _rows(self, texts: Sequence[str], sources: Sequence[Evidence]) -> list[object]:
        # An empty input is refused.
        body = {"model": self._model, "input": [text.strip() or "." for text in texts], "encoding_format": "float"}
        try:
            clear = partial(self._clear, sources, sum(map(len, texts)))
            document = self._endpoint.call("/embeddings", body, self._endpoint.deadline(), clear)
        except TooLarge:
            if half := len(texts) // 2:
                return self._rows(texts[:half], sources[:half]) + self._rows(texts[half:], sources[half:])
            if len(texts[0]) <= _SHORTEST_CUT:
                raise
            return self._rows([texts[0][: len(texts[0]) // 2]], sources)
        try:
            by_index = {row.get("index", n): row["embedding"] for n, row in enumerate(document["data"])}
            return [by_index[index] for index in range(len(texts))]
        except (AttributeError, KeyError, TypeError):
            raise self._unusable() from None

    def _unusable(self) -> ModelError:
        host = self._endpoint.host
        return ModelError(
            tr(
                f"{host} did not give one vector for each text. Check MG_LLM_EMBEDDING_MODEL.",
                f"{host} 没有为每段文字返回一个向量。请检查 MG_LLM_EMBEDDING_MODEL。",
            )
        )
