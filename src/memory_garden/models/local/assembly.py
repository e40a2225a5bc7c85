"""Turn a base model's files and an adapter into what inference loads."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from memory_garden.models.local import graph
from memory_garden.models.local.catalogue import TOKENIZER_FILE, WEIGHTS_FILE, Recipe
from memory_garden.models.local.shelf import Shelf
from memory_garden.models.local.tokens import Tokenizer
from memory_garden.models.local.weights import WORDS, Checkpoint, encoder_weights, merged

_ROWS_AT_ONCE = 8192


def assemble(recipe: Recipe, files: Mapping[str, Path], shelf: Shelf, quantised: bool = True) -> None:
    checkpoint = Checkpoint(files[WEIGHTS_FILE])
    if not shelf.pieces(recipe.base).is_file():
        with _whole(shelf.pieces(recipe.base)) as file:
            file.write(Tokenizer.from_hub_file(files[TOKENIZER_FILE]).to_bytes())
    if not shelf.words(recipe.base).is_file():
        with _whole(shelf.words(recipe.base)) as file:
            _write_words(checkpoint, file)
    weights = encoder_weights(recipe, checkpoint)
    if recipe.adapted:
        weights = merged(weights, Checkpoint(recipe.adapter(shelf.adapters)))
    with _whole(shelf.graph(recipe)) as file:
        file.write(graph.build(recipe, weights, quantised).SerializeToString())


def _write_words(checkpoint: Checkpoint, file: BinaryIO) -> None:
    count, width = checkpoint.shape(WORDS)
    table = np.empty(count, [("scale", np.float32, (1,)), ("levels", np.int8, (width,))])
    for start in range(0, count, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        table["levels"][rows], table["scale"][rows] = graph.quantise(checkpoint.read(WORDS, rows))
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
