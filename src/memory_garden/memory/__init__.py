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
from memory_garden.paths import typed_path

if TYPE_CHECKING:
    from memory_garden.engines.protocol import Engine
    from memory_garden.memory.agents import AgentMemory
    from memory_garden.memory.desk import Desk
    from memory_garden.memory.tokens import Tokens
    from memory_garden.models.protocol import TextEncoder
    from memory_garden.privacy import Gate
    from memory_garden.reporting import Reporter
    from memory_garden.settings import Settings
    from memory_garden.store import Store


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
        self._store, self._settings, self._gate = store, settings, gate
        self._engine, self._encoder, self._reporter = engine, encoder, reporter

    # Writing

    def remember(self, signal: Signal | str, *, dry_run: bool = False) -> Written:
        """Derive cards and pass them through the gates. A refusal is a result, with its `reasons`."""
        return self._desk.remember(Signal(signal) if isinstance(signal, str) else signal, dry_run)

    def capture(self, transcript: Path | str, *, apply: bool = False) -> Written:
        """The cards that a conversation log yields. They are only a preview, unless `apply`."""
        from memory_garden.memory.capture import capture

        return capture(self._desk, typed_path(transcript), "capture", apply)

    def approve(self, card_id: str, *, keep_both: bool = False, override: bool = False) -> Written:
        """The card supersedes those that it conflicts with, unless `keep_both`. Protected ones need `override`."""
        with self._desk.deciding() as decider:
            return decider.approve(card_id, keep_both, override)

    def reject(self, card_id: str) -> Written:
        with self._desk.deciding() as decider:
            return decider.reject(card_id)

    def forget(self, card_id: str, *, override: bool = False) -> Written:
        with self._desk.deciding() as decider:
            return decider.forget(card_id, override)

    def restore(self, card_id: str) -> Written:
        with self._desk.deciding() as decider:
            return decider.restore(card_id)

    def govern(self, *, apply: bool = False) -> Batch:
        return self._desk.govern(apply)

    # Reading

    def recall(self, query: str, *, budget: int = DEFAULT_BUDGET, conversation: str | None = None) -> Recall:
        return self._desk.recall(query, budget, conversation)

    def gate(self, action: str, *, conversation: str | None = None) -> Ruling:
        """The rules that bear on an action, with the facts behind them."""
        return self._desk.ruling(action, conversation)

    def cards(self, layer: Layer | None = None, statuses: Sequence[Status] = LIVE) -> list[Card]:
        """Newest first."""
        return self._desk.cards(layer, statuses)

    def review_queue(self) -> list[Card]:
        """Oldest first."""
        return self.cards(statuses=("pending",))[::-1]

    def graph(self, statuses: Sequence[Status] = LIVE) -> Graph:
        from memory_garden.memory.desk import graph_of

        return graph_of(self.cards(statuses=statuses))

    def trace(self, card_id: str) -> Graph:
        """The card, first, and all that its links reach in either direction."""
        return self._desk.trace(card_id, self._desk.reader().visible)

    def health(self) -> Health:
        return self._desk.health()

    def batches(self) -> list[Batch]:
        """Newest first."""
        return self._desk.journal.batches()

    def batch(self, batch_id: str) -> Batch:
        return self._desk.journal.batch(batch_id)

    def audit(self) -> list[AuditEntry]:
        """Newest first."""
        return self._desk.journal.entries()

    # Other programs

    @cached_property
    def tokens(self) -> Tokens:
        from memory_garden.memory.tokens import Tokens
        from memory_garden.store.memory_hosts import MemoryHosts

        return Tokens(MemoryHosts(self._store.db), self._desk.journal)

    def for_agent(self, client: str, token: str | None = None, *, sync: Callable[[], object]) -> AgentMemory:
        """`sync` brings the garden level with the vault. It is called before any quote could leave."""
        from memory_garden.memory.agents import AgentMemory

        return AgentMemory(self._desk, self.tokens, client, token, sync)

    def answer_hook(self, host: str, payload: str, *, sync: Callable[[], object]) -> str:
        """What to print for a host's hook event."""
        from memory_garden.memory.hooks import Hook
        from memory_garden.store.memory_hosts import MemoryHosts

        agent = self.for_agent(f"{host} hook", sync=sync)
        return Hook(host, self._desk, agent, MemoryHosts(self._store.db)).answer(payload)

    def install_starters(self) -> Written:
        from memory_garden.memory.starters import install

        return install(self._desk)

    # The vault and upkeep

    def follow_verdicts(self) -> None:
        """Bring the cards level with the verdicts that stand."""
        from memory_garden.memory.bridge import follow

        with self._desk.shelf.writing():
            follow(self._store, self._desk.shelf, self._desk.journal, self._reporter)

    def cards_from_note(self, note_id: str) -> list[Card]:
        """The cards that quote a note, in any status, and all that were derived from them."""
        from memory_garden.memory.lineage import descendants

        quoting = [card for card in self.cards(None, STATUSES) if any(q.note_id == note_id for q in card.evidence)]
        return descendants(quoting, self._desk.shelf)

    def erase_note(self, note_id: str) -> None:
        """Erase `cards_from_note` for good. The audit log and the batches hold ids only, so they stay."""
        with self._desk.shelf.writing():
            cards = self.cards_from_note(note_id)
            self._desk.shelf.erase(cards, note_id)
            if cards:
                self._desk.journal.log(PERSON, "erased", [card.id for card in cards])

    def reindex(self) -> Health:
        """Rebuild the index from the card files."""
        self._desk.shelf.rebuild()
        return self.health()

    @cached_property
    def _desk(self) -> Desk:
        from memory_garden.memory.desk import Desk
        from memory_garden.memory.finding import Finder
        from memory_garden.memory.journal import Journal
        from memory_garden.memory.shelf import FOLDER, Shelf

        home = self._settings.home
        shelf, journal = Shelf(home, self._store, self._reporter), Journal(home / FOLDER, self._reporter)
        finder = Finder(shelf, self._encoder)
        return Desk(PERSON, shelf, finder, journal, self._settings, self._gate, self._engine, self._reporter)
