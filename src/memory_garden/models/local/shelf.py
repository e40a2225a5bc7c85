"""Where assembled models lie. A file's name says what it was made from, so a file that exists is current."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from memory_garden.models.local.catalogue import Base, Recipe

FORMAT = 1  # Raise it when the graph, the word table or the tokenizer's file changes.


@dataclass(frozen=True)
class Shelf:
    folder: Path
    adapters: Path

    def version(self, recipe: Recipe) -> str:
        adapter = _file_hash(recipe.adapter(self.adapters)) if recipe.adapted else ""
        return _short_hash(FORMAT, recipe, adapter)

    def graph(self, recipe: Recipe) -> Path:
        return self.folder / f"{recipe.name}-{self.version(recipe)}.onnx"

    def words(self, base: Base) -> Path:
        return self.folder / f"{base.name}-{_short_hash(FORMAT, base)}.npy"

    def pieces(self, base: Base) -> Path:
        return self.words(base).with_suffix(".pieces")

    def holds(self, recipe: Recipe) -> bool:
        return all(path.is_file() for path in (self.graph(recipe), self.words(recipe.base), self.pieces(recipe.base)))


@cache
def _file_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _short_hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
