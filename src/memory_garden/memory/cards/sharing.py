"""Which cards may leave the machine. It is worked out each time, so a note made private later counts."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import PurePosixPath

from memory_garden.memory.cards.folder import CardFolder
from memory_garden.memory.cards.keys import private_keys
from memory_garden.memory.records import Card
from memory_garden.privacy import Gate
from memory_garden.records import Evidence

Visible = Callable[[Card], bool]

INHERITING = ("derived_from", "provenance")


class Shareable:
    """A test of cards, for one request. The gate must know today's marks."""

    def __init__(self, folder: CardFolder, gate: Gate) -> None:
        self._folder, self._gate = folder, gate
        self._open: dict[str, bool] = {}

    def __call__(self, card: Card) -> bool:
        waiting, seen = [card], {card.id}
        while waiting:
            card = waiting.pop()
            if not self._is_open(card):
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

    def words(self, text: str) -> bool:
        """Whether a text repeats neither a private note nor a private card."""
        return not (self._gate.holds_private_words(text) or self._folder.index.known_keys(private_keys(text)))

    def _is_open(self, card: Card) -> bool:
        if card.id not in self._open:
            self._open[card.id] = (
                not card.private
                and self._folder.is_as_indexed(card)
                and all(self._may_quote(quote) for quote in card.evidence)
                and self.words("\n".join(filter(None, (card.text, card.applies_when, card.said))))
            )
        return self._open[card.id]

    @cached_property
    def _may_quote(self) -> Callable[[Evidence], bool]:
        return self._gate.shareable()

    @cached_property
    def _broken(self) -> set[str]:
        return {PurePosixPath(problem.path).stem for problem in self._folder.broken()}
