"""Reading the memory: the cards that fit a query, and the rules that bear on an action."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memory_garden.memory.cards import matters, wording
from memory_garden.memory.cards.cues import trigger
from memory_garden.memory.cards.folder import CardFolder, searchable
from memory_garden.memory.cards.keys import matter_key
from memory_garden.memory.cards.sharing import INHERITING, Visible
from memory_garden.memory.recall.card_search import CardSearch, Near
from memory_garden.memory.recall.context import Context, with_newer
from memory_garden.memory.recall.succession import Succession
from memory_garden.memory.records import LAYERS, PERSON, STARTER, Card, Layer, Recall, Ruling, Turn
from memory_garden.support import clock

IDENTITY_CARDS, IDENTITY_CHARACTERS = 3, 640

_CONSIDERED, _NEWEST_ON_A_MATTER = 40, 3
_MOST_OF_THE_QUERY, _SEVERAL_TERMS, _SOME_OF_THE_CARD = 0.4, 1.8, 0.2
_HALF_THE_TRIGGER, _NEARLY_ALL_THE_ACTION = 0.5, 0.75
_ALIKE, _ALIKE_IN_OTHER_WORDS = 0.5, 0.42
_SHARE_OF_THE_BEST = 0.45
_AT_ONCE = 6
_IMPORTANCE_WEIGHT = 0.3


@dataclass(frozen=True)
class Reader:
    """One request's view of the memory: what its asker may see, today and in their conversation."""

    folder: CardFolder
    search: CardSearch
    visible: Visible
    conversation: str | None

    def recall(self, query: str, budget: int, identity: bool, turns: Sequence[Turn]) -> Recall:
        """The cards come first, and the turns get the room that is left."""
        own = self._identity() if identity else []
        rules = self._rules(query)
        matching = sorted(self._matching(query, LAYERS), key=lambda card: card.layer != "rule")
        fitting = _unique([*rules, *matching, *self._behind(rules)])
        context, succession, offered = Context(budget), self._succession, [*own, *fitting]
        newer: dict[str, list[Card]] = {}
        for start in range(0, len(offered), _AT_ONCE):  # Once the budget is spent, no more successors are looked for.
            newer = succession.newer(some := list(filter(context.has_room_for, offered[start : start + _AT_ONCE])))
            for card in some:
                context.add(card, newer)
            if some and not any(card.id in context.cards for card in some):
                break
        wanted = with_newer([*fitting, *(new for card in own for new in newer.get(card.id, ()))], newer)
        cards = tuple(card for card in wanted if card.id in context.cards)
        packed_turns = context.add_turns(turns)
        return Recall(
            cards,
            blindspot=not fitting,
            context=context.text(),
            identity=tuple(card for card in own if card.id in context.cards),
            not_yet_valid=tuple(card.id for card in cards if card.upcoming(clock.today())),
            left_out=len(wanted) - len(cards),
            newer={id_: tuple(new.id for new in newer[id_]) for id_ in context.cards if id_ in newer},
            turns=packed_turns,
        )

    def ruling(self, action: str, mode: str) -> Ruling:
        bearing = [] if mode == "off" else self._rules(action)
        # The starters are advice on using the memory, and no reason to stop an action.
        rules = [rule for rule in bearing if not rule.upcoming(clock.today()) and rule.author != STARTER]
        if not rules:
            return Ruling("allow")
        return Ruling("block" if mode == "enforce" else "warn", tuple(rules), tuple(self._current(self._behind(rules))))

    def matching(self, query: str, layers: Sequence[Layer]) -> list[Card]:
        return self._current(self._matching(query, layers))

    def replaceable_by(self, card: Card) -> list[Card]:
        return [] if card.expired(clock.today()) else self._succession.older(card)

    def _current(self, cards: Sequence[Card]) -> list[Card]:
        return with_newer(cards, self._succession.newer(cards))

    def _matching(self, query: str, layers: Sequence[Layer]) -> list[Card]:
        """Best first, without the long tail that merely shares a word."""
        wanted = wording.weighed(query)
        scored = [(_score(near, wanted), near.card) for near in self._near(query, layers) if _fits(near, wanted)]
        scored.sort(key=lambda pair: (pair[0], pair[1].recorded_at), reverse=True)
        best = [card for score, card in scored if score >= _SHARE_OF_THE_BEST * scored[0][0]]
        on_matter = (self.folder.with_key(matter_key(each), _NEWEST_ON_A_MATTER) for each in matters.asked_about(query))
        return _unique(
            [*best, *(card for cards in on_matter for card in cards if card.layer in layers and self.holds(card))]
        )

    def holds(self, card: Card) -> bool:
        return card.status == "active" and self._in_reach(card)

    def _in_reach(self, card: Card) -> bool:
        return not card.expired(clock.today()) and card.conversation in (None, self.conversation) and self.visible(card)

    @property
    def _succession(self) -> Succession:
        def wanted(card: Card) -> bool:
            # A card that waits only because it disputes another is news about that one. An agent's rule is not.
            news = (
                card.status == "pending"
                and card.conflicts_with
                and (card.author == PERSON.name or card.layer == "memory")
            )
            return bool(card.status == "active" or news) and self._in_reach(card)

        return Succession(self.folder, self.search, wanted)

    def _near(self, text: str, layers: Sequence[Layer]) -> list[Near]:
        return self.search.near(text, layers, _CONSIDERED, self.holds)

    def _rules(self, action: str) -> list[Card]:
        wanted = wording.weighed(action)
        bearing = [near for near in self._near(action, ["rule"]) if _bears_on(near, action)]
        return [near.card for near in sorted(bearing, key=lambda near: -_score(near, wanted))]

    def _behind(self, rules: Iterable[Card]) -> list[Card]:
        """The facts that rules were derived from, and the knowledge that explains them."""
        ids = []
        for rule in rules:
            for link in self.folder.links(rule.id):
                if link.type == "explains" and link.target == rule.id:
                    ids.append(link.source)
                elif link.type in INHERITING and link.source == rule.id:
                    ids.append(link.target)
        return _unique(card for card in map(self.folder.find, ids) if card and self.holds(card))

    def _identity(self) -> list[Card]:
        chosen: list[Card] = []
        for card in sorted(filter(self.holds, self.folder.of_identity()), key=lambda card: -card.importance):
            if len(chosen) < IDENTITY_CARDS and sum(len(c.text) for c in (*chosen, card)) <= IDENTITY_CHARACTERS:
                chosen.append(card)
        return chosen


def _fits(near: Near, wanted: wording.Weights) -> bool:
    text = searchable(near.card)
    if _means_the_same(near, wanted) or wording.coverage(wanted, text) >= _MOST_OF_THE_QUERY:
        return True
    # A long prompt is about many things, so there it is enough that a fair part of the card is among them.
    return wording.shared(wanted, text) >= max(_SEVERAL_TERMS, _SOME_OF_THE_CARD * sum(wording.weighed(text).values()))


def _bears_on(near: Near, action: str) -> bool:
    rule, wanted = near.card, wording.weighed(action)
    if wording.coverage(wording.weighed(rule.applies_when or trigger(rule.text)), action) >= _HALF_THE_TRIGGER:
        return True
    text = searchable(rule)
    return (
        near.meaning >= _ALIKE
        or wording.shared(wanted, text) >= _SEVERAL_TERMS
        or wording.coverage(wanted, text) >= _NEARLY_ALL_THE_ACTION
    )


def _means_the_same(near: Near, wanted: wording.Weights) -> bool:
    """One shared word lifts the cosine of texts on different things, such as Lake Baikal and the lake house."""
    if near.meaning < _ALIKE_IN_OTHER_WORDS:
        return False
    return near.meaning >= _ALIKE or wording.shared(wanted, searchable(near.card)) < 1


def _score(near: Near, wanted: wording.Weights) -> float:
    relevance = near.words + wording.coverage(wanted, searchable(near.card)) + 2 * max(near.meaning, 0)
    return relevance + _IMPORTANCE_WEIGHT * near.card.importance


def _unique(cards: Iterable[Card]) -> list[Card]:
    return list({card.id: card for card in cards}.values())
