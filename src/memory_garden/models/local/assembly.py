"""Turn the base model's files and the trained weights into what inference loads."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from memory_garden.models.local import graph
from memory_garden.models.local.cache import ModelCache
from memory_garden.models.local.catalogue import RECIPES, TOKENIZER, WEIGHTS, BaseFile
from memory_garden.models.local.tokens import packed_vocabulary
from memory_garden.models.local.weights import WORDS, Checkpoint, network_weights, quantise

_ROWS_AT_ONCE = 8192


def assemble(files: Mapping[BaseFile, Path], cache: ModelCache, quantised: bool = True) -> None:
    base = Checkpoint(files[WEIGHTS])
    if not cache.vocabulary.is_file():
        with _whole(cache.vocabulary) as file:
            file.write(packed_vocabulary(files[TOKENIZER]))
    if not cache.words.is_file():
        with _whole(cache.words) as file:
            _write_words(base, file)
    for recipe in (recipe for recipe in RECIPES if not cache.graph(recipe).is_file()):
        weights = network_weights(
            recipe, base, Checkpoint(cache.trained / recipe.trained_file) if recipe.trained_file else None
        )
        with _whole(cache.graph(recipe)) as file:
            file.write(graph.build(recipe, weights, quantised).SerializeToString())


def _write_words(checkpoint: Checkpoint, file: BinaryIO) -> None:
    count, width = checkpoint.shape(WORDS)
    table = np.empty(count, [("scale", np.float32, (1,)), ("levels", np.int8, (width,))])
    for start in range(0, count, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        table["levels"][rows], table["scale"][rows] = quantise(checkpoint.read(WORDS, rows))
    np.save(file, table)


@contextmanager
def _whole(path: Path) -> Iterator[BinaryIO]:
    """The file appears complete or not at all. The caller holds the cache's lock."""
    draft = path.with_name(f"{path.name}.part")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
