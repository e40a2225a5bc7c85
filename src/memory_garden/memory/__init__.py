"""Derived memory: what the user confirmed and what their agents learn, as Markdown cards beside the vault."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memory_garden.memory.records import (
    DEFAULT_BUDGET,
    LIVE,
    PERSON,
    SKILL_KINDS,
    STATUSES,
    Actor,
    AuditEntry,
    Batch,
    Card,
    Graph,
    Health,
    Layer,
    Recall,
    Relation,
    Role,
    Ruling,
    Signal,
    SkillKind,
    Speaker,
    Status,
    Written,
    graph_of,
)
from memory_garden.support.language import speaks_its_language
from memory_garden.support.paths import typed_path

if TYPE_CHECKING:
    from memory_garden.memory.hosts.agents import AgentMemory
    from memory_garden.memory.hosts.tokens import Tokens
    from memory_garden.models.chat import ChatClient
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
        encoder: Callable[[], TextEncoder],
        chat: Callable[[], ChatClient | None],
        read_marks: Callable[[], object],
        reporter: Reporter,
    ) -> None:
        from memory_garden.memory.cards.audit_log import AuditLog
        from memory_garden.memory.cards.folder import FOLDER, CardFolder
        from memory_garden.memory.operations import Operations

        self.language = settings.language
        self._folder = CardFolder(settings.home, store, reporter)
        self._audit_log = AuditLog(settings.home / FOLDER, reporter)
        self._operations = Operations(PERSON, self._folder, self._audit_log, store, settings, gate, encoder, reporter)
        self._store, self._chat, self._read_marks, self._reporter = store, chat, read_marks, reporter
        self._proposed: dict[str, list[Any]] = {}

    # Writing

    def remember(self, signal: Signal | str, *, dry_run: bool = False, override: bool = False) -> Written:
        """Derive cards and pass them through the gates. A refusal is a result, with its `reasons`."""
        operations = replace(self._operations, dry_run=dry_run)
        return operations.remember(Signal(signal) if isinstance(signal, str) else signal, override)

    def edit(self, card_id: str, text: str, *, skill_kind: SkillKind | None = None, override: bool = False) -> Written:
        """Give a card new words, through the same gates. It keeps its id, layer and links."""
        from memory_garden.memory.review.edits import edit

        with self._operations.decisions() as decisions:
            written = edit(decisions, card_id, text, skill_kind, override)
        return self._operations.with_related(written)

    def link(
        self, source: str, relation: Relation, target: str, *, remove: bool = False, override: bool = False
    ) -> Written:
        """One of the four links; or `supersedes`, which retires the target; or `beside`, which says that both hold."""
        from memory_garden.memory.review.edits import link

        with self._operations.decisions() as decisions:
            return link(decisions, source, relation, target, remove, override)

    def add_turn(self, conversation: str, speaker: Speaker, text: str) -> Written:
        """Keep a turn in the recent-turn window, if that is on. It makes no card."""
        return self._operations.turns.add(conversation, speaker, text)

    def capture(self, transcript: Path | str, *, apply: bool = False, offline: bool = False) -> Written:
        """The cards that a conversation log yields. They are only a preview, unless `apply`.

        The chat model proposes them, if there is one and the user has consented. Else, or if `offline`, cue phrases do.
        """
        from memory_garden.memory.hosts.capture import capture
        from memory_garden.memory.hosts.proposals import Proposer

        chat = None if offline else self._chat()
        proposer = Proposer(chat, self._proposed, self._read_marks, self._reporter) if chat else None
        return capture(replace(self._operations, dry_run=not apply), typed_path(transcript), "capture", proposer)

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

    def skills(self) -> dict[SkillKind, list[Card]]:
        """The active skills by kind, newest first."""
        from memory_garden.memory.cards.skills import kind_of

        kinds: dict[SkillKind, list[Card]] = {kind: [] for kind in SKILL_KINDS}
        for card in self.cards("skill", ("active",)):
            kinds[kind_of(card)].append(card)
        return kinds

    def related(self, card_id: str) -> tuple[Card, ...]:
        """The older cards that this one may replace."""
        return self._operations.with_related(Written(False, self.trace(card_id).cards[:1])).related

    def review_queue(self) -> list[Card]:
        """Oldest first."""
        return self.cards(statuses=("pending",))[::-1]

    def graph(self, statuses: Sequence[Status] = LIVE) -> Graph:
        return graph_of(self.cards(statuses=statuses))

    def trace(self, card_id: str) -> Graph:
        """The card, first, and all that its links reach in either direction."""
        return self._operations.trace(card_id, self._operations.reader().visible)

    def health(self) -> Health:
        return self._operations.health()

    def batches(self) -> list[Batch]:
        """Newest first."""
        return self._audit_log.batches()

    def batch(self, batch_id: str) -> Batch:
        return self._audit_log.batch(batch_id)

    def audit(self) -> list[AuditEntry]:
        """Newest first."""
        return self._audit_log.entries()

    # Other programs

    @cached_property
    def tokens(self) -> Tokens:
        from memory_garden.memory.hosts.tokens import Tokens

        return Tokens(self._operations.hosts, self._audit_log, self.language)

    def for_agent(self, client: str, token: str | None = None, *, sync: Callable[[], object]) -> AgentMemory:
        """`sync` brings the garden level with the vault. It is called before any card could leave."""
        from memory_garden.memory.hosts.agents import AgentMemory

        def actor() -> Actor:
            """Looked up at every call, so that revoking a token acts at once."""
            found = self.tokens.find(token) if token else None
            return Actor(found.name, found.role) if found else Actor(client, "read")

        return AgentMemory(self._operations, client, actor, sync)

    def rehearsal(self, client: str, role: Role, *, sync: Callable[[], object]) -> AgentMemory:
        """As a program with this role would find the memory, but every write is a dry run."""
        from memory_garden.memory.hosts.agents import AgentMemory

        return AgentMemory(replace(self._operations, dry_run=True), client, lambda: Actor(client, role), sync)

    def answer_hook(self, host: str, payload: str, *, sync: Callable[[], object]) -> str:
        """What to print for a host's hook event."""
        from memory_garden.memory.hosts.hooks import Hook

        agent = self.for_agent(f"{host} hook", sync=sync)
        return Hook(host, self._operations, agent).answer(payload)

    def install_starters(self) -> Written:
        from memory_garden.memory.hosts.starters import install

        return install(self._operations)

    # The vault and upkeep

    def follow_verdicts(self) -> None:
        """Bring the cards level with the verdicts that stand."""
        from memory_garden.memory.review.verdict_cards import follow_verdicts

        with self._folder.writing():
            follow_verdicts(self._store, self._folder, self._audit_log, self._reporter)

    def cards_from_note(self, note_id: str) -> list[Card]:
        """The cards that quote a note, in any status, and all that were derived from them."""
        from memory_garden.memory.cards.lineage import descendants

        quoting = [card for card in self.cards(None, STATUSES) if any(q.note_id == note_id for q in card.evidence)]
        return descendants(quoting, self._folder)

    def erase_note(self, note_id: str) -> None:
        """Erase `cards_from_note` for good. The audit log and the batches hold ids only, so they stay."""
        with self._folder.writing():
            cards = self.cards_from_note(note_id)
            self._folder.erase(cards, note_id)
            self._operations.hosts.expire_turns(hours=0)  # Any of them may repeat the note.
            if cards:
                self._audit_log.log(PERSON, "erased", [card.id for card in cards])

    def reindex(self) -> Health:
        """Rebuild the index from the card files."""
        self._folder.rebuild()
        return self.health()
