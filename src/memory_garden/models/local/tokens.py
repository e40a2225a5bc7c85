"""Text into each base model's tokens.

The `tokenizers` library takes about a second to load either vocabulary, which is most of the time that a search may
take. These load in a quarter of that, and a test holds them to the same ids. No text can spell a control token.
"""

import json
import marshal
import math
import re
import unicodedata
from collections.abc import Container, Iterable
from functools import cached_property, lru_cache
from pathlib import Path

_MOST_CHARACTERS_PER_TOKEN = 8
_MARSHAL_FORMAT = 2  # Every Python reads it.
_WORD_START = "▁"
_UNKNOWN = 3
_UNKNOWN_SCORE = -100.0
_LONGEST_PIECE = 16
_INVISIBLE = re.compile("[\u200b-\u200f\ufeff\ufffd]")


class BytePairs:
    """Granite's vocabulary is a cut of one that tiktoken reads."""

    def __init__(self, packed: bytes) -> None:
        import tiktoken

        pattern, ranks = marshal.loads(packed)
        self._encoding = tiktoken.Encoding("granite", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})

    @staticmethod
    def packed(hub_file: Path) -> bytes:
        described = json.loads(hub_file.read_bytes())
        # The hub's file spells each byte as a visible character: itself if it is one, else the next from U+0100 on.
        visible = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
        hidden = dict(enumerate((byte for byte in range(0x100) if byte not in visible), 0x100))
        ranks = {piece.translate(hidden).encode("latin-1"): id_ for piece, id_ in described["model"]["vocab"].items()}
        return marshal.dumps(
            (described["pre_tokenizer"]["pretokenizers"][0]["pattern"]["Regex"], ranks), _MARSHAL_FORMAT
        )

    def encode(self, text: str, most: int) -> list[int]:
        return self._encoding.encode_ordinary(text[: most * _MOST_CHARACTERS_PER_TOKEN])[:most]


class Unigrams:
    """DeBERTa's SentencePiece vocabulary."""

    def __init__(self, packed: bytes) -> None:
        self._ids, self._scores = marshal.loads(packed)
        self._word = lru_cache(maxsize=50_000)(self._likeliest_pieces)

    @staticmethod
    def packed(hub_file: Path, unused: Container[int]) -> bytes:
        vocabulary = json.loads(hub_file.read_bytes())["model"]["vocab"]
        # Control pieces such as "[SEP]" score 0.
        ids = {piece: id_ for id_, (piece, score) in enumerate(vocabulary) if score and id_ not in unused}
        return marshal.dumps((ids, [score for _, score in vocabulary]), _MARSHAL_FORMAT)

    def encode(self, text: str, most: int) -> list[int]:
        words = _INVISIBLE.sub(" ", unicodedata.normalize("NFKC", text[: most * _MOST_CHARACTERS_PER_TOKEN])).split()
        return [token for word in words for token in self._word(_WORD_START + word)][:most]

    def spelt(self, tokens: Iterable[int]) -> list[str]:
        """Each token's text, with the space before it. A control token or an unknown one is a line break."""
        return [self._pieces.get(token, "\n").replace(_WORD_START, " ") for token in tokens]

    @cached_property
    def _pieces(self) -> dict[int, str]:
        return {token: piece for piece, token in self._ids.items()}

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
