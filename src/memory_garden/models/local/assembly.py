"""Turn a base model's files and the trained weights into what inference loads."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from memory_garden.models.local import deberta, modernbert
from memory_garden.models.local.cache import ModelCache
from memory_garden.models.local.catalogue import GRANITE, RECIPES, Base, BaseFile
from memory_garden.models.local.graph import Graph
from memory_garden.models.local.tokens import BytePairs, Unigrams
from memory_garden.models.local.weights import Checkpoint, quantise

_ROWS_AT_ONCE = 8192


def assemble(base: Base, files: Mapping[BaseFile, Path], cache: ModelCache, quantised: bool = True) -> None:
    architecture, checkpoint = modernbert if base == GRANITE else deberta, Checkpoint(files[base.weights])
    if not cache.vocabulary(base).is_file():
        described = files[base.tokenizer]
        with _whole(cache.vocabulary(base)) as file:
            file.write(
                BytePairs.packed(described) if base == GRANITE else Unigrams.packed(described, base.unused_tokens)
            )
    if not cache.words(base).is_file():
        with _whole(cache.words(base)) as file:
            _write_words(checkpoint, architecture.WORDS, file)
    for recipe in (recipe for recipe in RECIPES if recipe.base == base and not cache.graph(recipe).is_file()):
        trained = Checkpoint(cache.trained / recipe.trained_file) if recipe.trained_file else None
        model = architecture.build(recipe, architecture.weights(recipe, checkpoint, trained), Graph(quantised))
        with _whole(cache.graph(recipe)) as file:
            file.write(model.SerializeToString())


def _write_words(checkpoint: Checkpoint, name: str, file: BinaryIO) -> None:
    count, width = checkpoint.shape(name)
    table = np.empty(count, [("scale", np.float32, (1,)), ("levels", np.int8, (width,))])
    for start in range(0, count, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        table["levels"][rows], table["scale"][rows] = quantise(checkpoint.read(name, rows))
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
