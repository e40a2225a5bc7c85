"""Run one assembled network on ONNX Runtime: batches of like length, one batch to a core."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidGraph, InvalidProtobuf, NoSuchFile

from memory_garden.errors import ModelError
from memory_garden.models.local.catalogue import Recipe
from memory_garden.models.local.inputs import Layout
from memory_garden.models.local.shelf import Shelf
from memory_garden.models.local.tokens import Tokenizer
from memory_garden.models.local.weights import Checkpoint, Floats
from memory_garden.support.language import tr

_TOKENS_PER_BATCH = 256
_MOST_THREADS = 16
_MASKED = -1e9


class Network:
    def __init__(self, recipe: Recipe, shelf: Shelf) -> None:
        self._adapter = Checkpoint(recipe.adapter(shelf.adapters)) if recipe.adapted else None
        try:
            self._session = _session(str(shelf.graph(recipe)))
            self._words = np.load(shelf.words(recipe.base), mmap_mode="r")
            self.layout = Layout(recipe, _tokenizer(shelf.pieces(recipe.base).read_bytes()))
        except (OSError, ValueError, EOFError, Fail, InvalidGraph, InvalidProtobuf, NoSuchFile):
            raise ModelError(
                tr(
                    f"The local models are missing or damaged. Delete {shelf.folder} and run `models download`.",
                    f"本地模型缺失或已损坏。请删除 {shelf.folder}，再运行 `models download`。",
                )
            ) from None

    def trained(self, name: str) -> Floats:
        """A tensor of the head."""
        assert self._adapter, "A stock network has no head."
        return self._adapter.read(name)

    def run(self, rows: Sequence[Sequence[int]], keep: Callable[[Floats], Floats]) -> list[Floats]:
        """For each row of tokens, what `keep` makes of their vectors."""

        def run_batch(batch: list[int]) -> dict[int, Floats]:
            states = self._states([rows[index] for index in batch])
            return {index: keep(state[: len(rows[index])]).copy() for index, state in zip(batch, states, strict=True)}

        results: dict[int, Floats] = {}
        with ThreadPoolExecutor(_cores()) as pool:
            for finished in pool.map(run_batch, batches(rows)):
                results |= finished
        return [results[index] for index in range(len(rows))]

    def first_tokens(self, rows: Sequence[Sequence[int]]) -> Floats:
        width = self._words.dtype["levels"].shape[0]
        return np.array(self.run(rows, lambda states: states[0]), np.float32).reshape(-1, width)

    def _states(self, rows: Sequence[Sequence[int]]) -> Any:
        tokens = np.zeros((len(rows), max(map(len, rows))), np.int64)
        padding = np.full(tokens.shape, _MASKED, np.float32)
        for index, row in enumerate(rows):
            tokens[index, : len(row)], padding[index, : len(row)] = row, 0
        words = self._words[tokens]
        return self._session.run(None, {"words": words["levels"] * words["scale"], "padding": padding})[0]


def unit_rows(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)


@cache
def _tokenizer(pieces: bytes) -> Tokenizer:
    """Several base models share one vocabulary, which takes a tenth of a second to load."""
    return Tokenizer.from_bytes(pieces)


def _session(path: str) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # Batch shapes seldom repeat.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    # Without this, 8-bit products overflow on x86 processors that lack VNNI.
    options.add_session_config_entry("session.x64quantprecision", "1")
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def batches(rows: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    order = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
    start = 0
    while start < len(order):
        size = max(1, _TOKENS_PER_BATCH // len(rows[order[start]]))
        yield order[start : start + size]
        start += size


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST_THREADS)
