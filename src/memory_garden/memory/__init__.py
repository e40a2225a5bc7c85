"""Derived memory: what the user confirmed and what their agents learn, as Markdown cards beside the vault."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from memory_garden.memory.records import (
    DEFAULT_BUDGET,
    LIVE,
    PERSON,
    STATUSES,
    AuditEntry,
    Batch,
    Card,
    Graph,
    Health,
    Layer,
    Recall,
    Ruling,
    Signal,
    Status,
    Written,
)
from memory_garden.support.language import speaks_its_language
from memory_garden.support.paths import typed_path

if TYPE_CHECKING:
    from memory_garden.engines.protocol import Engine
    from memory_garden.memory.hosts.agents import AgentMemory
    from memory_garden.memory.hosts.tokens import Tokens
    from memory_garden.memory.operations import Operations
    from memory_garden.models.protocol import TextEncoder
    from memory_garden.privacy import Gate
    from memory_garden.settings import Settings
    from memory_garden.store import Store
    from memory_garden.support.reporting import Reporter


@speaks_its_language
class Memory:
    """The memory as the person uses it. A program outside gets `for_agent`. It may be shared between threads."""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        gate: Gate,
        engine: Callable[[], Engine],
        encoder: Callable[[], TextEncoder],
        reporter: Reporter,
    ) -> None:
        self.language = settings.language
        self._store, self._settings, self._gate = store, settings, gate
        self._engine, self._encoder, self._reporter = engine, encoder, reporter

    # Writing

    def remember(self, signal: Signal | str, *, dry_run: bool = False) -> Written:
        """Derive cards and pass them through the gates. A refusal is a result, with its `reasons`."""
        return self._operations.remember(Signal(signal) if isinstance(signal, str) else signal, dry_run)

    def capture(self, transcript: Path | str, *, apply: bool = False) -> Written:
        """The cards that a conversation log yields. They are only a preview, unless `apply`."""
        from memory_garden.memory.hosts.capture import capture

        return capture(self._operations, typed_path(transcript), "capture", apply)

    def approve(self, card_id: str, *, keep_both: bool = False, override: bool = False) -> Written:
        """The card supersedes those that it conflicts with, unless `keep_both`. Protected ones need `override`."""
        with self._operations.decisions() as decisions:
            return decisions.approve(card_id, keep_both, override)

    def reject(self, card_id: str) -> Written:
        with self._operations.decisions() as decisions:
            return decisions.reject(card_id)

    def forget(self, card_id: str, *, override: bool = False) -> Written:
        with self._operations.decisions() as decisions:
            return decisions.forget(card_id, override)

    def restore(self, card_id: str) -> Written:
        with self._operations.decisions() as decisions:
            return decisions.restore(card_id)

    def govern(self, *, apply: bool = False) -> Batch:
        return self._operations.govern(apply)

    # Reading

    def recall(self, query: str, *, budget: int = DEFAULT_BUDGET, conversation: str | None = None) -> Recall:
        return self._operations.recall(query, budget, conversation)

    def gate(self, action: str, *, conversation: str | None = None) -> Ruling:
        """The rules that bear on an action, with the facts behind them."""
        return self._operations.ruling(action, conversation)

    def cards(self, layer: Layer | None = None, statuses: Sequence[Status] = LIVE) -> list[Card]:
        """Newest first."""
        return self._operations.cards(layer, statuses)

    def review_queue(self) -> list[Card]:
        """Oldest first."""
        return self.cards(statuses=("pending",))[::-1]

    def graph(self, statuses: Sequence[Status] = LIVE) -> Graph:
        from memory_garden.memory.operations import graph_of

        return graph_of(self.cards(statuses=statuses))

    def trace(self, card_id: str) -> Graph:
        """The card, first, and all that its links reach in either direction."""
        return self._operations.trace(card_id, self._operations.reader().visible)

    def health(self) -> Health:
        return self._operations.health()

    def batches(self) -> list[Batch]:
        """Newest first."""
        return self._operations.audit_log.batches()

    def batch(self, batch_id: str) -> Batch:
        return self._operations.audit_log.batch(batch_id)

    def audit(self) -> list[AuditEntry]:
        """Newest first."""
        return self._operations.audit_log.entries()

    # Other programs

    @cached_property
    def tokens(self) -> Tokens:
        from memory_garden.memory.hosts.tokens import Tokens
        from memory_garden.store.memory_hosts import MemoryHosts

        return Tokens(MemoryHosts(self._store.db), self._operations.audit_log, self.language)

    def for_agent(self, client: str, token: str | None = None, *, sync: Callable[[], object]) -> AgentMemory:
        """`sync` brings the garden level with the vault. It is called before any quote could leave."""
        from memory_garden.memory.hosts.agents import AgentMemory

        return AgentMemory(self._operations, self.tokens, client, token, sync)

    def answer_hook(self, host: str, payload: str, *, sync: Callable[[], object]) -> str:
        """What to print for a host's hook event."""
        from memory_garden.memory.hosts.hooks import Hook
        from memory_garden.store.memory_hosts import MemoryHosts

        agent = self.for_agent(f"{host} hook", sync=sync)
        return Hook(host, self._operations, agent, MemoryHosts(self._store.db)).answer(payload)

    def install_starters(self) -> Written:
        from memory_garden.memory.hosts.starters import install

        return install(self._operations)

    # The vault and upkeep

    def follow_verdicts(self) -> None:
        """Bring the cards level with the verdicts that stand."""
        from memory_garden.memory.review.verdict_cards import follow

        with self._operations.folder.writing():
            follow(self._store, self._operations.folder, self._operations.audit_log, self._reporter)

    def cards_from_note(self, note_id: str) -> list[Card]:
        """The cards that quote a note, in any status, and all that were derived from them."""
        from memory_garden.memory.cards.lineage import descendants

        quoting = [card for card in self.cards(None, STATUSES) if any(q.note_id == note_id for q in card.evidence)]
        return descendants(quoting, self._operations.folder)

    def erase_note(self, note_id: str) -> None:
        """Erase `cards_from_note` for good. The audit log and the batches hold ids only, so they stay."""
        with self._operations.folder.writing():
            cards = self.cards_from_note(note_id)
            self._operations.folder.erase(cards, note_id)
            if cards:
                self._operations.audit_log.log(PERSON, "erased", [card.id for card in cards])

    def reindex(self) -> Health:
        """Rebuild the index from the card files."""
        self._operations.folder.rebuild()
        return self.health()

    @cached_property
    def _operations(self) -> Operations:
        from memory_garden.memory.cards.audit_log import AuditLog
        from memory_garden.memory.cards.folder import FOLDER, CardFolder
        from memory_garden.memory.operations import Operations
        from memory_garden.memory.recall.card_search import CardSearch

        home = self._settings.home
        folder, audit_log = CardFolder(home, self._store, self._reporter), AuditLog(home / FOLDER, self._reporter)
        search = CardSearch(folder, self._encoder)
        return Operations(PERSON, folder, search, audit_log, self._settings, self._gate, self._engine, self._reporter)
