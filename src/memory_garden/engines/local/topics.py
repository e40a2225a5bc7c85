"""Topics from links, and short names for them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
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
    return ([word for word in words if len(word) >= (3 if word.isascii() else 2)] or words)[:_NAMING_WORDS]


def guess_name(text: str, subject: Floats, vector_of: Callable[[str], Floats]) -> str:
    """The word nearest to the view's subject, with a runner-up when the two stand together in the text."""
    best, *others = sorted(naming_words(text), key=lambda word: -float(vector_of(word) @ subject)) or [text[:12]]
    for other in others[:2]:
        if phrase := re.search(
            f"{re.escape(best)}[ -]?{re.escape(other)}|{re.escape(other)}[ -]?{re.escape(best)}", fold(text)
        ):
            return phrase[0]
    return best


def names(groups: Sequence[Sequence[View]], links: Sequence[Link]) -> list[str]:
    """The guess that a group's most firmly linked views bear out. A name that is taken gets a second word."""
    firmness: dict[View, float] = defaultdict(lambda: _LEAST_LINK)
    for link in links:
        for view in (link.earlier, link.later):
            firmness[view] = max(firmness[view], link.same_subject)
    given: dict[str, None] = {}
    for group in groups:
        first, *rest = [*_ranked_guesses(group, firmness), *naming_words(group[0].text)] or [group[0].text[:12]]
        options = [first, *(f"{first} · {word}" for word in rest if not terms(word) & terms(first))]
        given[next((name for name in options if name not in given), f"{first} {len(given)}")] = None
    return list(given)


def _ranked_guesses(group: Sequence[View], firmness: Mapping[View, float]) -> list[str]:
    votes: dict[str, float] = defaultdict(float)
    for view in group:
        if view.snapshot and (guess := view.snapshot.stance.topic):
            votes[guess] += firmness[view] + view.snapshot.stance.declared
    for guess in votes:
        votes[guess] += sum(firmness[view] for view in group if terms(guess) <= view.terms)
    return sorted(votes, key=lambda guess: -votes[guess])
