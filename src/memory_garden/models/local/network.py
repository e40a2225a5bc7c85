"""Run one assembled network on ONNX Runtime: batches of like length, one batch to a core."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidGraph, InvalidProtobuf, NoSuchFile

from memory_garden.errors import ModelError
from memory_garden.models.local.cache import ModelCache
from memory_garden.models.local.catalogue import DEBERTA, GRANITE, LOCAL_REACH, Recipe
from memory_garden.models.local.inputs import Layout
from memory_garden.models.local.tokens import BytePairs, Unigrams
from memory_garden.models.local.weights import Floats
from memory_garden.support.language import tr

_TOKENS_PER_BATCH = 256
_MOST_THREADS = 16
_MASKED = np.float32(-1e9)


class Network:
    def __init__(self, recipe: Recipe, models: ModelCache) -> None:
        with _loading(models):
            self._session = _session(str(models.graph(recipe)))
            self._words = np.load(models.words(recipe.base), mmap_mode="r")
        self._inputs = [each.name for each in self._session.get_inputs()]

    def run(self, rows: Sequence[Sequence[int]], keep: Callable[[Floats], Floats]) -> list[Floats]:
        """For each row of tokens, what `keep` makes of their vectors."""

        def run_batch(batch: list[int]) -> dict[int, Floats]:
            states = self._states([rows[index] for index in batch])
            return {index: keep(state[: len(rows[index])]).copy() for index, state in zip(batch, states, strict=True)}

        results: dict[int, Floats] = {}
        with ThreadPoolExecutor(_cores()) as pool:
            for finished in pool.map(run_batch, _batches(rows)):
                results |= finished
        return [results[index] for index in range(len(rows))]

    def _states(self, rows: Sequence[Sequence[int]]) -> Any:
        tokens = np.zeros((len(rows), max(map(len, rows))), np.int64)
        for index, row in enumerate(rows):
            tokens[index, : len(row)] = row
        steps = np.arange(tokens.shape[1])
        padding = (steps >= np.array(list(map(len, rows)))[:, None, None, None]).repeat(len(steps), 2)
        far = np.abs(steps[:, None] - steps) > LOCAL_REACH
        words = self._words[tokens]
        inputs = {
            "words": words["levels"] * words["scale"],
            "whole": padding * _MASKED,
            "local": (padding | far) * _MASKED,
        }
        return self._session.run(None, {name: inputs[name] for name in self._inputs})[0]


@contextmanager
def _loading(models: ModelCache) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, TypeError, EOFError, Fail, InvalidGraph, InvalidProtobuf, NoSuchFile):
        raise ModelError(
            tr(
                f"The local models are missing or damaged. Delete {models.folder} and run `models download`.",
                f"本地模型缺失或已损坏。请删除 {models.folder}，再运行 `models download`。",
            )
        ) from None


@cache
def granite_layout(models: ModelCache) -> Layout:
    with _loading(models):
        return Layout(BytePairs(models.vocabulary(GRANITE).read_bytes()))


@cache
def deberta_tokenizer(models: ModelCache) -> Unigrams:
    with _loading(models):
        return Unigrams(models.vocabulary(DEBERTA).read_bytes())


def _session(path: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # Batch shapes seldom repeat.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _batches(rows: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    order = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
    start = 0
    while start < len(order):
        size = max(1, _TOKENS_PER_BATCH // len(rows[order[start]]))
        yield order[start : start + size]
        start += size


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST_THREADS)
