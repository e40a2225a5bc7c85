"""The memory as an outside program sees it: private cards do not exist, and each result is logged as sent."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from memory_garden.errors import Refused, VaultError
from memory_garden.memory.hosts.tokens import Tokens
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
    Written,
)
from memory_garden.records import to_json
from memory_garden.support.arguments import check_choice, checked_text
from memory_garden.support.language import speaks_its_language, tr

T = TypeVar("T")


@speaks_its_language
class AgentMemory:
    """It only reads, unless its token grants more. The token is looked up at every call, so revoking acts at once."""

    def __init__(
        self, operations: Operations, tokens: Tokens, client: str, secret: str | None, sync: Callable[[], object]
    ) -> None:
        self.language = operations.settings.language
        self._base, self._tokens, self._client, self._secret, self._sync = operations, tokens, client, secret, sync

    @property
    def role(self) -> Role:
        return self._actor().role

    def health(self) -> Health:
        """Without the names of broken files, which may be private."""
        health = self._operations().health()
        unnamed = tuple(replace(problem, path="", reason="") for problem in health.broken)
        return self._sent("health", replace(health, broken=unnamed), ())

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
        return self._written((self._operations() if dry_run else self._granted("write")).remember(signal, dry_run))

    def govern(self, *, apply: bool = False) -> Batch:
        operations = self._granted("review") if apply else self._operations()
        return self._sent("govern", operations.govern(apply), ())

    def review_queue(self, limit: int) -> list[Card]:
        cards = self._granted("review").cards(None, ("pending",))[::-1][:limit]
        return self._sent("review", cards, cards)

    def approve(self, card_id: str, *, keep_both: bool = False) -> Written:
        with self._granted("review").decisions() as decisions:
            return self._written(decisions.approve(card_id, keep_both, override=False))

    def reject(self, card_id: str) -> Written:
        with self._granted("review").decisions() as decisions:
            return self._written(decisions.reject(card_id))

    def forget(self, card_id: str, *, override: bool = False) -> Written:
        with self._granted("review").decisions() as decisions:
            return self._written(decisions.forget(card_id, override))

    def restore(self, card_id: str) -> Written:
        with self._granted("review").decisions() as decisions:
            return self._written(decisions.restore(card_id))

    def _actor(self) -> Actor:
        token = self._tokens.find(self._secret) if self._secret else None
        return Actor(token.name, token.role) if token else Actor(self._client, "read")

    def _operations(self) -> Operations:
        return replace(self._base, actor=self._actor(), marks_known=self._read_marks())

    def _read_marks(self) -> bool:
        """A quoted note may just have been marked private. A memory that quotes no note never waits for the vault."""
        if not self._base.folder.index.any_quote():
            return False
        try:
            self._sync()
        except VaultError:
            return False
        return True

    def _granted(self, needed: Grant) -> Operations:
        operations = self._operations()
        if operations.actor.role in (needed, "review"):
            return operations
        operations.audit_log.log(operations.actor, "refused", detail=f"no token to {needed}")
        unknown = (
            tr("The token is unknown or revoked. ", "令牌无效或已撤销。")
            if self._secret and operations.actor.role == "read"
            else ""
        )
        raise Refused(
            unknown
            + tr(
                f"This needs a token to {needed}: the user runs `memory token create NAME --role {needed}` and sets MG_MEMORY_TOKEN.",
                f"此操作需要 {needed} 令牌：请用户运行 `memory token create NAME --role {needed}` 并设置 MG_MEMORY_TOKEN。",
            )
        )

    def _written(self, written: Written) -> Written:
        return self._sent("write", written, written.cards)

    def _sent(self, purpose: str, result: T, cards: Iterable[Card]) -> T:
        cards = list(cards)
        quotes = (quote for card in cards for quote in card.evidence)
        text = result if isinstance(result, str) else json.dumps(to_json(result), ensure_ascii=False)
        self._base.gate.release(self._client, f"memory {purpose}", quotes, len(text), (card.id for card in cards))
        return result
