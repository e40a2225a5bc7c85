"""What one actor can do with the memory. `Memory` offers it to the person, and `AgentMemory` to a program."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from memory_garden.errors import BadInput
from memory_garden.memory.cards.audit_log import AuditLog
from memory_garden.memory.cards.folder import CardFolder, no_such_card
from memory_garden.memory.cards.sharing import Shareable, Visible
from memory_garden.memory.recall.card_search import CardSearch
from memory_garden.memory.recall.reader import Reader
from memory_garden.memory.recall.turns import RecentTurns
from memory_garden.memory.records import (
    LAYERS,
    LIVE,
    STATUSES,
    Actor,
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
    graph_of,
)
from memory_garden.records import Skipped
from memory_garden.store.memory.hosts import MemoryHosts
from memory_garden.support.arguments import check_choice, checked_text
from memory_garden.support.language import tr

if TYPE_CHECKING:
    from memory_garden.memory.review.decisions import Decisions
    from memory_garden.memory.writing.derivation import Piece
    from memory_garden.memory.writing.writer import Writer
    from memory_garden.models.protocol import TextEncoder
    from memory_garden.privacy import Gate
    from memory_garden.settings import Settings
    from memory_garden.store import Store
    from memory_garden.support.reporting import Reporter

_MAY_BE_MARKED = re.compile("private|私密", re.IGNORECASE)  # In a broken file, a mark cannot be told from a word.


@dataclass(frozen=True)
class Operations:
    actor: Actor
    folder: CardFolder
    audit_log: AuditLog
    store: Store
    settings: Settings
    gate: Gate  # For anyone but the person, it must know today's marks.
    encoder: Callable[[], TextEncoder]
    reporter: Reporter
    dry_run: bool = False

    def remember(self, signal: Signal, override: bool = False, proposed: Sequence[Piece] = ()) -> Written:
        with self.decisions() as decisions:
            written = decisions.remember(signal, override, proposed)
        return self.with_related(written, signal.supersedes)

    def with_related(self, written: Written, replaced: str | None = None) -> Written:
        """Call it after the write lock is given back, since it may wait for the encoder."""
        if not written.cards:
            return written
        settled = {card.id.casefold() for card in written.cards} | {(replaced or "").strip().casefold()}
        reader = self.reader(written.cards[0].conversation)
        older = {
            card.id: [old for old in reader.replaceable_by(card) if old.id.casefold() not in settled]
            for card in written.cards
            if card.status in LIVE
        }
        return replace(
            written,
            related=tuple({old.id: old for olds in older.values() for old in olds}.values()),
            may_replace={id_: tuple(old.id for old in olds) for id_, olds in older.items() if olds},
        )

    def recall(self, query: str, budget: int, conversation: str | None) -> Recall:
        if budget < 1:
            raise BadInput(tr("The budget must be at least 1 character.", "预算至少为 1 个字符。"))
        reader = self.reader(conversation)
        turns = self.turns.of(conversation, lambda text: self.actor.is_person or self.shareable().words(text))
        return reader.recall(checked_text(query), budget, self.settings.memory_identity, turns)

    @property
    def hosts(self) -> MemoryHosts:
        return MemoryHosts(self.store.db)

    @property
    def turns(self) -> RecentTurns:
        return RecentTurns(self.hosts, self.settings.memory_recent_turns, self.dry_run)

    def ruling(self, action: str, conversation: str | None) -> Ruling:
        return self.reader(conversation).ruling(checked_text(action), self.settings.memory_gate)

    def cards(self, layer: Layer | None, statuses: Sequence[Status]) -> list[Card]:
        """Newest first."""
        check_choice(layer or "memory", Layer)
        for status in statuses:
            check_choice(status, Status)
        return list(filter(self.reader().visible, self.folder.cards(statuses, [layer] if layer else LAYERS)))[::-1]

    def trace(self, card_id: str, shown: Visible) -> Graph:
        """The card first, then all that its links reach in either direction, and what it disputes or gave way to."""
        if not shown(first := self.folder.get(card_id)):
            raise no_such_card(card_id)
        found, waiting = {first.id: first}, [first]
        while waiting:
            card = waiting.pop(0)
            ends = [end for link in self.folder.links(card.id) for end in (link.source, link.target)]
            for id_ in filter(None, (*ends, *card.conflicts_with, card.superseded_by)):
                if (other := self.folder.find(id_)) and other.id not in found and shown(other):
                    found[other.id] = other
                    waiting.append(other)
        return graph_of(list(found.values()))

    def health(self) -> Health:
        """For a program, private cards are in no count, and broken files have no names."""
        self.folder.refresh()
        counts, broken = self.folder.index.counts(), self.folder.broken()
        if not self.actor.is_person:
            counts = [(card.status, card.layer, 1) for card in filter(self._visible(), self.folder.cards())]
            texts = map(self.folder.broken_text, broken)
            broken = [Skipped("", "") for text in texts if text is not None and not _MAY_BE_MARKED.search(text)]
        layers, statuses = Counter[str](), Counter[str]()
        for status, layer, count in counts:
            statuses[status] += count
            layers[layer] += count if status == "active" else 0
        return Health(
            {name: layers[name] for name in LAYERS}, {name: statuses[name] for name in STATUSES}, tuple(broken)
        )

    def govern(self, apply: bool) -> Batch:
        from memory_garden.memory.review.governance import govern

        self.folder.refresh()
        return govern(self._writer(), self.reporter, apply)

    @contextmanager
    def decisions(self) -> Iterator[Decisions]:
        from memory_garden.memory.review.decisions import Decisions

        if self.dry_run:
            self.folder.refresh()
        with nullcontext() if self.dry_run else self.folder.writing():
            yield Decisions(self._writer())

    def reader(self, conversation: str | None = None) -> Reader:
        self.folder.refresh()
        return Reader(self.folder, CardSearch(self.folder, self.encoder), self._visible(), conversation)

    def shareable(self) -> Shareable:
        return Shareable(self.folder, self.gate)

    def _writer(self) -> Writer:
        from memory_garden.memory.writing.citations import Citations
        from memory_garden.memory.writing.writer import Writer

        return Writer(
            self.folder,
            CardSearch(self.folder, self.encoder),
            self.audit_log,
            self.actor,
            self._visible(),
            Citations(self.store, self.gate),
            self.settings.memory_dual_review,
            self.dry_run,
        )

    def _visible(self) -> Visible:
        return (lambda _: True) if self.actor.is_person else self.shareable()
