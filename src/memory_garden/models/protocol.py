"""What the rest of the garden needs from a model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, runtime_checkable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from memory_garden.records import Evidence


class TextEncoder(Protocol):
    """Turns text into unit-length rows whose dot product is their likeness."""

    space: str  # Names the model and its version: vectors of different spaces are never compared.

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]: ...

    def encode_query(self, query: str) -> NDArray[np.float32]: ...


@runtime_checkable
class SendingEncoder(Protocol):
    """An encoder behind an endpoint. It is told whose words it sends, so that the outbound gate can clear them."""

    def encode_quotes(self, quotes: Sequence[Evidence]) -> NDArray[np.float32]: ...
