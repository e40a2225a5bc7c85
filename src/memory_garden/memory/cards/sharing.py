"""Which cards may leave the machine. It is worked out each time, so a note made private later counts."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import PurePosixPath

from memory_garden.memory.cards.folder import CardFolder
from memory_garden.memory.records import Actor, Card
from memory_garden.privacy import Gate
from memory_garden.records import Evidence

Visible = Callable[[Card], bool]

INHERITING = ("derived_from", "provenance")


def visible_to(actor: Actor, folder: CardFolder, gate: Gate | None) -> Visible:
    """Without a `gate`, today's marks are unknown, and no quote may leave."""
    return (lambda _: True) if actor.is_person else _Shareable(folder, gate)


class _Shareable:
    def __init__(self, folder: CardFolder, gate: Gate | None) -> None:
        self._folder, self._gate = folder, gate

    def __call__(self, card: Card) -> bool:
        waiting, seen = [card], {card.id}
        while waiting:
            card = waiting.pop()
            if card.private or not all(self._may_quote(quote) for quote in card.evidence):
                return False
            for link in card.links:
                if link.type not in INHERITING or link.target in seen:
                    continue
                seen.add(link.target)
                if source := self._folder.find(link.target):
                    waiting.append(source)
                elif link.target in self._broken:  # It may be marked private, and nothing can tell.
                    return False
        return True

    @cached_property
    def _may_quote(self) -> Callable[[Evidence], bool]:
        return self._gate.shareable() if self._gate else lambda _: False

    @cached_property
    def _broken(self) -> set[str]:
        return {PurePosixPath(problem.path).stem for problem in self._folder.broken()}
