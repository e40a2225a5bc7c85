"""Which newer card may replace which older one.

It is worked out at each request and never stored, so it holds for cards that were edited, imported or written by hand.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache

from memory_garden.memory.cards import keys, matters
from memory_garden.memory.cards.folder import CardFolder
from memory_garden.memory.cards.wording import weighed
from memory_garden.memory.recall.card_search import CardSearch, Wanted
from memory_garden.memory.records import STARTER, Card

_MOST_RELATED, _NEWEST_BY_KEY, _BEST_BY_WORDS = 3, 12, 12
_LONGEST_CHAIN = 3
_CERTAIN = 9
_SHARE_OF_TERMS = 0.3  # Of the two cards' terms on average, those that a told change must share with the older card.
_ALIKE, _NEARLY_AS_LIKELY = 0.55, 0.1  # Cosines. A card that tells of an end needs only to beat chance.
_ALIKE_IF_BEGUN = 0.45


class Succession:
    """For one request. `wanted` says which cards its asker may be shown."""

    def __init__(self, folder: CardFolder, search: CardSearch, wanted: Wanted) -> None:
        self._folder, self._search, self._wanted = folder, search, wanted
        self._saved_at = cache(folder.saved_at)
        self._with_key = cache(lambda key: list(filter(wanted, folder.with_key(key, _NEWEST_BY_KEY))))
        self._successors: dict[str, list[Card]] = {}

    def older(self, new: Card) -> list[Card]:
        """The cards that this one may replace, likeliest first."""
        found = self._by_keys(keys.matter_keys(new.text), _NEWEST_BY_KEY)
        found += [(card, 0.0) for card in map(self._folder.find, new.conflicts_with) if card]
        if matters.tells_a_change(new.text):
            subject = " ".join(matters.subject_terms(new.text))
            found += [(card, 0.0) for card in self._search.by_words(subject, _BEST_BY_WORDS)]
        found += self._search.alike([new])[0]
        scored = [(self._likelihood(new, old, cosine), old) for old, cosine in found if self._wanted(old)]
        # The user is asked about each, so a faint likeness is not offered beside a better one.
        least = min(max((score for score, _ in scored), default=0) - _NEARLY_AS_LIKELY, _ALIKE)
        return self._likeliest(pair for pair in scored if pair[0] >= least)

    def newer(self, cards: Sequence[Card]) -> dict[str, list[Card]]:
        """For each card that has any, those that may replace it; and so on for those. Earlier answers are included."""
        successors = self._successors
        cards = [card for card in cards if card.id not in successors]
        for _ in range(_LONGEST_CHAIN):
            for old, alike in zip(cards, self._search.alike(cards), strict=True):
                found = [
                    *self._by_keys({keys.dispute_key(old.id), *keys.matter_keys(old.text)}, _MOST_RELATED),
                    *self._changes(old),
                    *alike,
                ]
                successors[old.id] = self._likeliest((self._likelihood(new, old, cosine), new) for new, cosine in found)
            following = {new.id: new for old in cards for new in successors[old.id] if new.id not in successors}
            cards = list(following.values())
        return {id_: found for id_, found in successors.items() if found}

    def _changes(self, old: Card) -> list[tuple[Card, float]]:
        """The cards that tell of a change to most of what this one names."""
        since = "" if old.valid_from else old.recorded_at
        saved = self._folder.index.by_most_keys(keys.change_keys(old.text), since, _MOST_RELATED)
        return [(self._folder.decode(card), 0.0) for card in saved]

    def _by_keys(self, wanted: set[str], newest: int) -> list[tuple[Card, float]]:
        return [(card, 0.0) for key in sorted(wanted) for card in self._with_key(key)[:newest]]

    def _likeliest(self, scored: Iterable[tuple[float, Card]]) -> list[Card]:
        """The latest is always among them, however many others are likelier."""
        likely = sorted((pair for pair in scored if pair[0] and self._wanted(pair[1])), key=lambda pair: -pair[0])
        cards = list({card.id: card for _, card in likely}.values())
        first, rest = cards[: _MOST_RELATED - 1], cards[_MOST_RELATED - 1 :]
        return first + sorted(rest, key=lambda card: card.recorded_at, reverse=True)[:1]

    def _likelihood(self, new: Card, old: Card, cosine: float) -> float:
        """0 where `new` is no replacement for `old`."""
        if old.status != "active" or not _comparable(new, old):
            return 0
        if old.id in new.conflicts_with or new.id in old.conflicts_with:
            return _CERTAIN * (new.status == "pending" and old.id in new.conflicts_with)  # Else the user kept both.
        return _signs(new, old, cosine) if self._is_later(new, old) else 0

    def _is_later(self, new: Card, old: Card) -> bool:
        """A day of validity counts against another, or where it comes from a note. Most cards simply have none."""
        both = bool(new.valid_from and old.valid_from)
        mine, theirs = (
            (card.valid_from if card.valid_from and (both or card.verdict) else card.recorded_at[:10], card.recorded_at)
            for card in (new, old)
        )
        return mine > theirs if mine != theirs else self._saved_at(new.file) > self._saved_at(old.file)


def _comparable(new: Card, old: Card) -> bool:
    linked = any({link.source, link.target} == {new.id, old.id} for link in (*new.links, *old.links))
    apart = "evidence" in (new.layer, old.layer) or STARTER in (new.author, old.author)
    return new.id != old.id and not (linked or apart or (new.verdict and old.verdict))


def _signs(new: Card, old: Card, cosine: float) -> float:
    """One for each sign in the words, and the cosine."""
    if matters.of_different_people(new.text, old.text):
        return 0
    changed = matters.tells_a_change(new.text)
    facts = {new.layer, old.layer} <= {"memory", "knowledge"}
    taken, had = matters.tools(new.text), matters.tools(old.text)
    same_kind = {kind for kind, _ in taken} & {kind for kind, _ in had}
    signs = (
        (changed or facts) and bool(matters.of_life(new.text) & matters.of_life(old.text)),
        bool(same_kind) and (changed or (facts and not taken & had)),
        changed and _share_of_terms(new.text, old.text) >= _SHARE_OF_TERMS,
    )
    alike = matters.tells_an_end(new.text) or (changed and cosine >= _ALIKE_IF_BEGUN) or (facts and cosine >= _ALIKE)
    return sum(signs) + cosine if any(signs) or alike else 0


def _share_of_terms(one: str, other: str) -> float:
    first, second = matters.subject_terms(one), matters.subject_terms(other)
    shared = first & second
    return 2 * sum(weighed(one).get(term, 0) for term in shared) / len([*first, *second]) if shared else 0
