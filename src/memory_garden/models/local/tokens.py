"""Text into the base model's tokens.

Its vocabulary is a cut of one that tiktoken reads. That loads in a quarter of the time that the `tokenizers` library
needs, which matters to a search; a test holds the two to the same ids.
"""

import json
import marshal
from pathlib import Path

import tiktoken

_MOST_CHARACTERS_PER_TOKEN = 8


class Tokenizer:
    def __init__(self, packed: bytes) -> None:
        pattern, ranks = marshal.loads(packed)
        self._encoding = tiktoken.Encoding("base", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})

    def encode(self, text: str, most: int) -> list[int]:
        """No text can spell a control token, since the encoding knows none."""
        return self._encoding.encode_ordinary(text[: most * _MOST_CHARACTERS_PER_TOKEN])[:most]


def packed_vocabulary(hub_file: Path) -> bytes:
    described = json.loads(hub_file.read_bytes())
    # The hub's file spells each byte as a visible character: itself if it is one, else the next from U+0100 on.
    visible = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    hidden = dict(enumerate((byte for byte in range(0x100) if byte not in visible), 0x100))
    ranks = {piece.translate(hidden).encode("latin-1"): id_ for piece, id_ in described["model"]["vocab"].items()}
    return marshal.dumps((described["pre_tokenizer"]["pretokenizers"][0]["pattern"]["Regex"], ranks), 2)
