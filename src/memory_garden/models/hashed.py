"""Character 2- and 3-grams hashed into a fixed-size vector: likeness of spelling, with no model to download."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memory_garden.text.normal import fold

_DIMENSIONS = 1024
_MIXER = np.uint64(0x9E37_79B9_7F4A_7C15)


class HashedEncoder:
    space = f"hashed-{_DIMENSIONS}-1"

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return np.array([self.encode_query(text) for text in texts], np.float32).reshape(len(texts), _DIMENSIONS)

    def encode_query(self, query: str) -> NDArray[np.float32]:
        padded = f" {fold(query)} ".encode("utf-32-le", "replace")
        points = np.frombuffer(padded, "<u4").astype(np.uint64)
        # A code point takes 21 bits, so three fit one integer without loss.
        bigrams = points[:-1] << np.uint64(21) | points[1:]
        grams = np.unique(np.concatenate([bigrams, bigrams[:-1] << np.uint64(21) | points[2:]]))
        mixed = grams * _MIXER
        mixed = (mixed ^ mixed >> np.uint64(32)) * _MIXER >> np.uint64(40)
        # Random signs make collisions cancel rather than add up.
        signs = (mixed & np.uint64(1)).astype(np.float64) * 2 - 1
        vector = np.bincount((mixed >> np.uint64(1)).astype(np.int64) % _DIMENSIONS, signs, _DIMENSIONS)
        return (vector / (np.linalg.norm(vector) or 1)).astype(np.float32)
