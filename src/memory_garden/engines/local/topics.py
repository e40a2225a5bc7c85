"""Topics from links, and short names for them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product

from memory_garden.engines.local.links import Link, Linker
from memory_garden.engines.local.views import View
from memory_garden.models.local.weights import Floats
from memory_garden.text.normal import fold
from memory_garden.text.terms import content_words, terms

_LEAST_LINK = 0.25
_LEAST_MEAN_LINK = 0.2
_LARGEST_TOPIC = 40
_NAMING_WORDS = 10


def cluster(views: Sequence[View], links: Sequence[Link], linker: Linker) -> list[list[View]]:
    """Join along the surest links first, unless the two groups as wholes have little in common."""
    judged = {frozenset((link.earlier, link.later)): link.same_subject for link in links}
    groups = {view: [view] for view in views}
    for link in sorted(links, key=lambda link: -link.same_subject):
        one, other = groups[link.earlier], groups[link.later]
        if link.same_subject < _LEAST_LINK or one is other or len(one) + len(other) > _LARGEST_TOPIC:
            continue
        across = list(product(one, other))
        chances = [
            judged.get(frozenset(pair), guess) for pair, guess in zip(across, linker.promise(across), strict=True)
        ]
        if sum(chances) / len(chances) >= _LEAST_MEAN_LINK:
            one += other
            groups |= dict.fromkeys(other, one)
    order = {view: index for index, view in enumerate(views)}
    return [sorted(group, key=order.__getitem__) for view, group in groups.items() if view is group[0]]


def naming_words(text: str) -> list[str]:
    words = list(dict.fromkeys(content_words(text)))
    return sorted(words, key=lambda word: len(word) < (3 if word.isascii() else 2))[:_NAMING_WORDS]


def guess_name(text: str, subject: Floats, vector_of: Callable[[str], Floats]) -> str:
    """The word nearest to the view's subject, with a runner-up when the two stand together in the text."""
    best, *others = sorted(naming_words(text), key=lambda word: -float(vector_of(word) @ subject)) or [text[:12]]
    for other in others[:2]:
        if phrase := re.search(
            f"{re.escape(best)}[ -]?{re.escape(other)}|{re.escape(other)}[ -]?{re.escape(best)}", fold(text)
        ):
            return phrase[0]
    return best


def names(groups: Sequence[Sequence[View]]) -> list[str]:
    """The guess that most of a group's views bear out. A name that is taken gets a second word."""
    given: dict[str, None] = {}
    for group in groups:
        spread = Counter(term for view in group for term in view.terms)
        guesses = Counter(view.snapshot.stance.topic for view in group if view.snapshot and view.snapshot.stance.topic)
        ranked = sorted(
            guesses, key=lambda guess: -guesses[guess] - min(map(spread.__getitem__, terms(guess)), default=0)
        )
        first, *rest = [*ranked, *naming_words(group[0].text)] or [group[0].text[:12]]
        options = [first, *(f"{first} · {word}" for word in rest if not terms(word) & terms(first))]
        given[next((name for name in options if name not in given), f"{first} {len(given)}")] = None
    return list(given)
