"""The memory as an outside program sees it: private cards do not exist, and each result is logged as sent."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from memory_garden.errors import Refused
from memory_garden.memory.operations import Operations
from memory_garden.memory.records import (
    DEFAULT_BUDGET,
    LAYERS,
    Actor,
    Batch,
    Card,
    Grant,
    Graph,
    Health,
    Layer,
    Recall,
    Role,
    Ruling,
    Signal,
    Speaker,
    Written,
)
from memory_garden.records import to_json
from memory_garden.support.arguments import check_choice, checked_text
from memory_garden.support.language import speaks_its_language, tr

T = TypeVar("T")


@speaks_its_language
class AgentMemory:
    """It only reads, unless its actor's role grants more."""

    def __init__(
        self, operations: Operations, client: str, actor: Callable[[], Actor], sync: Callable[[], object]
    ) -> None:
        self.language = operations.settings.language
        self._base, self._client, self._actor, self._sync = operations, client, actor, sync

    @property
    def role(self) -> Role:
        return self._actor().role

    def health(self) -> Health:
        return self._sent("health", self._operations().health(), ())

    def recall(self, query: str, *, budget: int = DEFAULT_BUDGET, conversation: str | None = None) -> Recall:
        found = self._operations().recall(query, budget, conversation)
        return self._sent("recall", found, (*found.identity, *found.cards))

    def context(self, query: str, budget: int, conversation: str | None) -> str:
        """A recall as text alone. When that is empty, nothing leaves."""
        found = self._operations().recall(query, budget, conversation)
        return found.context and self._sent("recall", found.context, (*found.identity, *found.cards))

    def gate(self, action: str, *, conversation: str | None = None) -> Ruling:
        ruling = self._operations().ruling(action, conversation)
        return self._sent("gate", ruling, (*ruling.rules, *ruling.facts))

    def cards(self, layer: Layer | None, query: str | None, limit: int, conversation: str | None = None) -> list[Card]:
        """Cards that hold today: those that fit the query, or else the newest."""
        check_choice(layer or "memory", Layer)
        operations = self._operations()
        reader = operations.reader(conversation)
        if query:
            cards = reader.matching(checked_text(query), [layer] if layer else LAYERS)
        else:
            cards = list(filter(reader.holds, operations.cards(layer, ("active",))))
        return self._sent("cards", cards[:limit], cards[:limit])

    def trace(self, card_id: str, conversation: str | None = None) -> Graph:
        """Only a reviewer sees cards that are not active."""
        operations = self._operations()
        reader = operations.reader(conversation)

        def shown(card: Card) -> bool:
            in_reach = card.status == "active" and card.conversation in (None, conversation)
            return (in_reach or operations.actor.role == "review") and reader.visible(card)

        graph = operations.trace(card_id, shown)
        return self._sent("trace", graph, graph.cards)

    def remember(self, signal: Signal, *, dry_run: bool = False) -> Written:
        return self._written(self._writing(dry_run).remember(signal))

    def remember_said(self, signal: Signal, quote: str, transcript: str | None, *, dry_run: bool = False) -> Written:
        """A card that a host's model wrote from its conversation. It must `quote` that exactly."""
        from memory_garden.memory.hosts.capture import capture_said

        return self._written(capture_said(self._writing(dry_run), signal, quote, transcript))

    def add_turn(self, conversation: str, speaker: Speaker, text: str, *, dry_run: bool = False) -> Written:
        return self._writing(dry_run).turns.add(conversation, speaker, text)

    def govern(self, *, apply: bool = False) -> Batch:
        operations = self._granted("review") if apply else self._operations()
        return self._sent("govern", operations.govern(apply), ())

    def review_queue(self, limit: int) -> list[Card]:
        cards = self._granted("review").cards(None, ("pending",))[::-1][:limit]
        return self._sent("review", cards, cards)

    def approve(self, card_id: str, *, keep_both: bool = False) -> Written:
        with self._granted("review").decisions() as decisions:
            written = decisions.approve(card_id, keep_both, override=False)
        return self._written(written)

    def reject(self, card_id: str) -> Written:
        with self._granted("review").decisions() as decisions:
            written = decisions.reject(card_id)
        return self._written(written)

    def forget(self, card_id: str, *, override: bool = False) -> Written:
        with self._granted("review").decisions() as decisions:
            written = decisions.forget(card_id, override)
        return self._written(written)

    def restore(self, card_id: str) -> Written:
        with self._granted("review").decisions() as decisions:
            written = decisions.restore(card_id)
        return self._written(written)

    def _operations(self) -> Operations:
        """Any card may repeat a note that was marked private a moment ago. If the vault cannot be read, nothing leaves."""
        if self._base.settings.vault:
            self._sync()
        return replace(self._base, actor=self._actor())

    def _granted(self, needed: Grant) -> Operations:
        operations = self._operations()
        if operations.actor.role in (needed, "review"):
            return operations
        if not operations.dry_run:
            operations.audit_log.log(operations.actor, "refused", detail=f"no token to {needed}")
        raise Refused(
            tr(
                f"This needs a token to {needed}, and this host has none, or one that was revoked. The user runs "
                f"`memory token create NAME --role {needed}`, which says where it goes.",
                f"此操作需要 {needed} 令牌，而此宿主没有，或令牌已撤销。"
                f"请用户运行 `memory token create NAME --role {needed}`，它会说明令牌放在哪里。",
            )
        )

    def _writing(self, dry_run: bool) -> Operations:
        return replace(self._operations(), dry_run=True) if dry_run else self._granted("write")

    def _written(self, written: Written) -> Written:
        return self._sent("write", written, (*written.cards, *written.related))

    def _sent(self, purpose: str, result: T, cards: Iterable[Card]) -> T:
        cards = list(cards)
        quotes = (quote for card in cards for quote in card.evidence)
        text = result if isinstance(result, str) else json.dumps(to_json(result), ensure_ascii=False)
        self._base.gate.release(self._client, f"memory {purpose}", quotes, len(text), (card.id for card in cards))
        return result
