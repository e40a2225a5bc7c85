"""The phrases of a text that could name its subject."""

import re
from collections.abc import Iterator
from functools import lru_cache

from memory_garden.text.normal import HAN, fold
from memory_garden.text.stopwords import STOPWORDS

_PIECE = re.compile(rf"([{HAN}]+)|([^\W\d_{HAN}](?:[^\W_{HAN}]|[-.'’](?=[^\W_{HAN}]))*[+#]*)|\S")
_NOT_A_NAME = re.compile(r".*['’].*|[a-z]{3,}(?:ly|[^e]ed)|.")  # Contractions, adverbs, past tenses and stray letters.
_NOUNS, _OTHER_PARTS = ("n", "vn", "an", "j", "l", "x"), ("v", "a", "b", "i")  # Jieba's parts of speech.
_MOST_WORDS = 2


@lru_cache(maxsize=20_000)
def noun_phrases(text: str) -> tuple[str, ...]:
    """Each word that can be a name, alone and with the word before it."""
    found: dict[str, None] = {}
    run: list[int] = []
    for start, end, may_join, may_end in _words(text):
        run = [*run, start][-_MOST_WORDS:] if may_join else []
        if may_end:
            found |= dict.fromkeys(text[first:end] for first in run if end - first > 1)
    return tuple(found)


def _words(text: str) -> Iterator[tuple[int, int, bool, bool]]:
    """Each word's span, whether it can be part of a name, and whether it can end one."""
    for piece in _PIECE.finditer(text):
        if piece[1]:
            import rjieba  # Loads its dictionary, so English text never pays for it.

            start = piece.start()
            for word, part in rjieba.tag(piece[1]):
                is_noun = part.startswith(_NOUNS)
                telling = word not in STOPWORDS and (is_noun or part in _OTHER_PARTS)
                yield start, start + len(word), telling, telling and (is_noun or (part == "v" and len(word) > 1))
                start += len(word)
        else:
            word = fold(piece[2] or "")
            opens_sentence = piece.start() == 0 or text[max(0, piece.start() - 2)] in ".!?"
            telling = (
                bool(word) and word not in STOPWORDS and not _NOT_A_NAME.fullmatch(word if opens_sentence else piece[2])
            )
            yield *piece.span(), telling, telling
