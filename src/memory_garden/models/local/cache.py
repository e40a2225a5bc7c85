"""Where assembled models lie. A file's name says what it was made from, so a file that exists is current."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from memory_garden.models.local.catalogue import BASE_FILES, RECIPES, Recipe

FORMAT = 2  # Raise it when the graph, the word table or the vocabulary's file changes.


@dataclass(frozen=True)
class ModelCache:
    folder: Path
    trained: Path  # Where the trained weights and the calibration lie.

    def version(self, *trained_files: str) -> str:
        parts = [str(FORMAT), *(file.sha256 for file in BASE_FILES), *(_hash(self.trained / f) for f in trained_files)]
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:12]

    def graph(self, recipe: Recipe) -> Path:
        return self.folder / f"{recipe.name}-{self.version(*filter(None, [recipe.trained_file]))}.onnx"

    @property
    def words(self) -> Path:
        return self.folder / f"words-{self.version()}.npy"

    @property
    def vocabulary(self) -> Path:
        return self.folder / f"vocabulary-{self.version()}.bin"

    @property
    def files(self) -> list[Path]:
        return [self.words, self.vocabulary, *map(self.graph, RECIPES)]


@cache
def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
