"""SentencePiece unigram tokenising.

The `tokenizers` library takes over a second to load these 250,000-piece vocabularies, which is most of the time that
a search may take. A dictionary loads in a tenth of that, and a test holds the two to the same ids.
"""

from __future__ import annotations

import json
import math
import re
import unicodedata
from array import array
from functools import lru_cache
from pathlib import Path

_WORD_START = "▁"
_UNKNOWN = 3
_UNKNOWN_SCORE = -100.0
_LONGEST_PIECE = 16
_INVISIBLE = re.compile("[\u200b-\u200f\ufeff\ufffd]")


class Tokenizer:
    def __init__(self, pieces: list[str], scores: array[float]) -> None:
        self._pieces = pieces
        self._scores = scores
        self._ids = dict(zip(pieces, range(len(pieces)), strict=True))
        self._word = lru_cache(maxsize=50_000)(self._likeliest_pieces)

    @classmethod
    def from_hub_file(cls, path: Path) -> Tokenizer:
        vocabulary = json.loads(path.read_bytes())["model"]["vocab"]
        # Control pieces such as "</s>" score 0. Blanking them keeps a note's text from ever spelling one.
        return cls([piece if score else "" for piece, score in vocabulary], array("f", (s for _, s in vocabulary)))

    @classmethod
    def from_bytes(cls, data: bytes) -> Tokenizer:
        text, _, packed = data.partition(b"\0")
        return cls(text.decode().split("\n"), array("f", packed))

    def to_bytes(self) -> bytes:
        return "\n".join(self._pieces).encode() + b"\0" + self._scores.tobytes()

    def encode(self, text: str) -> list[int]:
        words = _INVISIBLE.sub(" ", unicodedata.normalize("NFKC", text)).split()
        return [token for word in words for token in self._word(_WORD_START + word)]

    def _likeliest_pieces(self, word: str) -> list[int]:
        best = [0.0] + [-math.inf] * len(word)
        last_piece = [(0, _UNKNOWN)] * len(best)
        for end in range(1, len(best)):
            best[end], last_piece[end] = best[end - 1] + _UNKNOWN_SCORE, (end - 1, _UNKNOWN)
            for start in range(max(0, end - _LONGEST_PIECE), end):
                token = self._ids.get(word[start:end])
                if token is not None and (score := best[start] + self._scores[token]) > best[end]:
                    best[end], last_piece[end] = score, (start, token)
        tokens, end = [], len(word)
        while end:
            end, token = last_piece[end]
            tokens.append(token)
        return tokens[::-1]
