"""What the rest of the garden needs from a model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class TextEncoder(Protocol):
    """Turns text into unit-length rows whose dot product is their likeness."""

    space: str  # Names the model and its version: vectors of different spaces are never compared.

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]: ...

    def encode_query(self, query: str) -> NDArray[np.float32]: ...
