"""Search vectors from an OpenAI-compatible `/embeddings` endpoint. The caller clears the texts with the gate."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memory_garden.errors import ModelError
from memory_garden.models.chat_endpoint import Endpoint
from memory_garden.models.chat_errors import Rejected, TooLarge
from memory_garden.settings import Settings
from memory_garden.support.language import tr

_BATCH = 64
_SHORTEST_CUT = 100  # Characters.


class RemoteEncoder:
    def __init__(self, settings: Settings) -> None:
        self._endpoint, self._model = Endpoint(settings), settings.llm_embedding_model
        self.space = f"remote {self._endpoint.host} {self._model}"
        self._batch = _BATCH

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if not texts:
            return np.zeros((0, 0), np.float32)
        rows: list[object] = []
        while batch := texts[len(rows) : len(rows) + self._batch]:
            try:
                rows += self._rows(batch)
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

    def _rows(self, texts: Sequence[str]) -> list[object]:
        # An empty input is refused.
        body = {"model": self._model, "input": [text.strip() or "." for text in texts], "encoding_format": "float"}
        try:
            document = self._endpoint.post("/embeddings", body, self._endpoint.deadline())
        except TooLarge:
            if half := len(texts) // 2:
                return self._rows(texts[:half]) + self._rows(texts[half:])
            if len(texts[0]) <= _SHORTEST_CUT:
                raise
            return self._rows([texts[0][: len(texts[0]) // 2]])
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
