"""What one actor can do with the memory. `Memory` offers it to the person, and `AgentMemory` to a program."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memory_garden.errors import BadInput
from memory_garden.memory.cards.audit_log import AuditLog
from memory_garden.memory.cards.folder import CardFolder, no_such_card
from memory_garden.memory.cards.sharing import Visible, visible_to
from memory_garden.memory.recall.card_search import CardSearch
from memory_garden.memory.recall.reader import Reader
from memory_garden.memory.records import (
    LAYERS,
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
)
from memory_garden.support.arguments import check_choice, checked_text
from memory_garden.support.language import tr

if TYPE_CHECKING:
    from memory_garden.engines.protocol import Engine
    from memory_garden.memory.review.decisions import Decisions
    from memory_garden.memory.writing.writer import Writer
    from memory_garden.privacy import Gate
    from memory_garden.settings import Settings
    from memory_garden.support.reporting import Reporter


@dataclass(frozen=True)
class Operations:
    actor: Actor
    folder: CardFolder
    search: CardSearch
    audit_log: AuditLog
    settings: Settings
    gate: Gate
    engine: Callable[[], Engine]
    reporter: Reporter
    marks_known: bool = True  # False while the vault cannot be read for its privacy marks.

    def remember(self, signal: Signal, dry_run: bool) -> Written:
        if dry_run:
            self.folder.refresh()
            return self.writer().write(signal, dry_run)
        with self.folder.writing():
            return self.writer().write(signal, dry_run)

    def recall(self, query: str, budget: int, conversation: str | None) -> Recall:
        if budget < 1:
            raise BadInput(tr("The budget must be at least 1 character.", "预算至少为 1 个字符。"))
        return self.reader(conversation).recall(checked_text(query), budget, self.settings.memory_identity)

    def ruling(self, action: str, conversation: str | None) -> Ruling:
        return self.reader(conversation).ruling(checked_text(action), self.settings.memory_gate)

    def cards(self, layer: Layer | None, statuses: Sequence[Status]) -> list[Card]:
        """Newest first."""
        for value, choices in ((layer or "memory", Layer), *((status, Status) for status in statuses)):
            check_choice(value, choices)
        return list(filter(self.reader().visible, self.folder.cards(statuses, [layer] if layer else LAYERS)))[::-1]

    def trace(self, card_id: str, shown: Callable[[Card], bool]) -> Graph:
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
        self.folder.refresh()
        layers, statuses = Counter[str](), Counter[str]()
        for status, layer, count in self.folder.index.counts():
            statuses[status] += count
            layers[layer] += count if status == "active" else 0
        return Health(
            {name: layers[name] for name in LAYERS},
            {name: statuses[name] for name in STATUSES},
            tuple(self.folder.broken()),
        )

    def govern(self, apply: bool) -> Batch:
        from memory_garden.memory.review.governance import Governor

        self.folder.refresh()
        return Governor(self.writer(), self.reporter).run(apply)

    @contextmanager
    def decisions(self) -> Iterator[Decisions]:
        from memory_garden.memory.review.decisions import Decisions

        with self.folder.writing():
            yield Decisions(self.writer())

    def reader(self, conversation: str | None = None) -> Reader:
        self.folder.refresh()
        return Reader(self.folder, self.search, self._visible(), conversation)

    def writer(self) -> Writer:
        from memory_garden.memory.writing.writer import Writer

        return Writer(self.folder, self.search, self.audit_log, self.engine, self.actor, self._visible())

    def _visible(self) -> Visible:
        return visible_to(self.actor, self.folder, self.gate if self.marks_known else None)


def graph_of(cards: Sequence[Card]) -> Graph:
    ids = {card.id for card in cards}
    links = tuple(link for card in cards for link in card.links if link.target in ids)
    conflicts = tuple(
        (card.id, other) for card in cards if card.status == "pending" for other in card.conflicts_with if other in ids
    )
    return Graph(tuple(cards), links, conflicts)
