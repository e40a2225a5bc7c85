"""Notes that are named with private words. A name leaves with every quote from its note."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import compress
from posixpath import basename

from memory_garden.store.private_words import MARKED, PrivateWords
from memory_garden.text.likeness import units
from memory_garden.text.phrases import Wording, phrases

_FEWEST_WORDS = 4  # A shorter name is a subject, which a private note may well have as a bullet.
_LINK = re.compile(r"\[\[[^\[\]]*\]\]|\[[^\[\]]*\]\([^()]*\)")


def privately_named(words: PrivateWords, paths: Mapping[str, str], apart_from: str = "") -> set[str]:
    """The ids of those among these notes, given as ids to paths."""
    names = {id_: basename(path).rpartition(".")[0] for id_, path in paths.items()}
    names = {id_: name for id_, name in names.items() if len(units(name)) >= _FEWEST_WORDS}
    repeating = compress(names, words.repeated_in(list(names.values()), apart_from))
    return {id_ for id_ in repeating if not _is_only_linked(words, names[id_])}


def _is_only_linked(words: PrivateWords, name: str) -> bool:
    """Private notes link to public ones by name, which does not make the name theirs."""
    wording = Wording(name)
    marked = [passage.text for passage in words.passages_near([units(name)]) if passage.private == MARKED]
    is_linked = any(name.casefold() in link.casefold() for text in marked for link in _LINK.findall(text))
    return is_linked and not any(map(wording.holds, phrases(_LINK.sub("", text) for text in marked)))
