"""Reading the base model's weights and the trained ones."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_STORED = {"BF16": "<u2", "F16": "<f2", "F32": "<f4", "I8": "i1"}


class Checkpoint:
    """A memory-mapped safetensors file. The library's NumPy reader cannot read bfloat16."""

    def __init__(self, path: Path) -> None:
        data = np.memmap(path, mode="r")
        header_end = 8 + int.from_bytes(data[:8].tobytes(), "little")
        self._entries = {k: entry for k, entry in json.loads(data[8:header_end].tobytes()).items() if "dtype" in entry}
        self._data = data[header_end:]

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def shape(self, name: str) -> tuple[int, ...]:
        return tuple(self._entries[name]["shape"])

    def read(self, name: str, rows: slice | list[int] = slice(None)) -> Floats:
        entry = self._entries[name]
        stored = _STORED[entry["dtype"]]
        values = np.asarray(self._data[slice(*entry["data_offsets"])]).view(stored).reshape(entry["shape"])[rows]
        return (values.astype(np.uint32) << 16).view(np.float32) if stored == "<u2" else values.astype(np.float32)


def quantise(values: Floats, most: int = 127) -> tuple[NDArray[np.int8], Floats]:
    """Symmetric levels, with one step size for each run along the last axis."""
    steps = np.maximum(np.abs(values).max(-1, keepdims=True), 1e-12) / most
    return np.rint(values / steps).astype(np.int8), steps.astype(np.float32)


def unit_rows(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)
