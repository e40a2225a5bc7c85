"""Likeness of meaning between a text and the cards, on a scale that can also say that none is alike."""

import numpy as np
from numpy.typing import NDArray

from memory_garden.memory.cards.folder import CardFolder, searchable
from memory_garden.models.protocol import TextEncoder
from memory_garden.store.cards import Among

_BATCH = 64
# To an encoder all short sentences are fairly alike. These are about nothing, so their mean is what all have in common.
_BLANKS = (
    "Never do that.", "Always do this first.", "What is it?", "Where is the thing?",
    "I like it.", "It is over there.", "We did that on Monday.", "Do the task.",
    "不要这样做。", "必须先做这件事。", "这是什么？", "东西在哪里？",
    "我喜欢这个。", "它就在那里。", "我们周一做过了。", "去做这件事。",
)  # fmt: skip
_blank_means: dict[str, NDArray[np.float32]] = {}


def cosines(folder: CardFolder, encoder: TextEncoder, text: str, among: Among) -> dict[int, float]:
    """By card number. Cards get their vectors here, so that writing never waits for the encoder."""
    index = folder.index
    pending = index.without_vectors(encoder.space, among)
    for start in range(0, len(pending), _BATCH):
        saved = index.by_numbers(pending[start : start + _BATCH])
        vectors = _centred(encoder.encode([searchable(folder.decode(card)) for card in saved.values()]), encoder)
        index.add_vectors(encoder.space, zip(saved, saved.values(), map(bytes, vectors), strict=True))
    if not (rows := index.vectors(encoder.space, among)):
        return {}
    matrix = np.frombuffer(b"".join(vector for _, vector in rows), np.float32).reshape(len(rows), -1)
    scores = matrix @ _centred(encoder.encode_query(text).reshape(-1), encoder)
    return dict(zip((number for number, _ in rows), scores.tolist(), strict=True))


def _centred(vectors: NDArray[np.float32], encoder: TextEncoder) -> NDArray[np.float32]:
    if encoder.space not in _blank_means:
        _blank_means[encoder.space] = encoder.encode(_BLANKS).mean(axis=0)
    moved = vectors - _blank_means[encoder.space]
    return np.asarray(moved / np.linalg.norm(moved, axis=-1, keepdims=True).clip(1e-9), np.float32)
