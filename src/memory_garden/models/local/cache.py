"""Where assembled models lie. A file's name says what it was made from, so a file that exists is current."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from memory_garden.models.local.catalogue import RECIPES, Base, Recipe

FORMAT = 2  # Raise it when the graph, the word table or the vocabulary's file changes.


@dataclass(frozen=True)
class ModelCache:
    folder: Path
    trained: Path  # Where the trained weights and the calibration lie.

    def version(self, base: Base, *trained_files: str) -> str:
        parts = [str(FORMAT), *(file.sha256 for file in base.files), *(_hash(self.trained / f) for f in trained_files)]
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:12]

    def graph(self, recipe: Recipe) -> Path:
        return self.folder / f"{recipe.name}-{self.version(recipe.base, *filter(None, [recipe.trained_file]))}.onnx"

    def words(self, base: Base) -> Path:
        return self.folder / f"words-{self.version(base)}.npy"

    def vocabulary(self, base: Base) -> Path:
        return self.folder / f"vocabulary-{self.version(base)}.bin"

    def files(self, base: Base) -> Iterator[Path]:
        """The graphs come last, since to name them the trained weights must be hashed."""
        yield from (self.words(base), self.vocabulary(base))
        yield from (self.graph(recipe) for recipe in RECIPES if recipe.base == base)


def _hash(path: Path) -> str:
    return _hash_as_of(path, path.stat().st_mtime_ns)


@cache
def _hash_as_of(path: Path, _modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
