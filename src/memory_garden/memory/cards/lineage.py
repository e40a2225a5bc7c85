"""What rests on a card, and what becomes of that when the card falls."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from memory_garden.memory.cards.audit_log import AuditLog
from memory_garden.memory.cards.folder import CardFolder
from memory_garden.memory.cards.sharing import INHERITING
from memory_garden.memory.records import LIVE, Actor, Card
from memory_garden.support.language import tr


def descendants(cards: Sequence[Card], folder: CardFolder) -> list[Card]:
    """These cards, and every card derived or synthesised from them."""
    found, waiting = {card.id: card for card in cards}, list(cards)
    while waiting:
        parent = waiting.pop()
        for link in folder.links(parent.id):
            if link.type in INHERITING and link.source not in found:
                found[link.source] = child = folder.get(link.source)
                waiting.append(child)
    return list(found.values())


def repeating(card: Card, folder: CardFolder) -> list[Card]:
    """The descendants that hold this card word for word, and so would go on saying it."""
    words = " ".join(card.text.split())
    return [each for each in descendants([card], folder)[1:] if words in " ".join(each.text.split())]


def send_to_review(cards: Iterable[Card], fallen: Card, folder: CardFolder, audit_log: AuditLog, actor: Actor) -> None:
    reason = tr(f"It rests on {fallen.id}, which no longer stands.", f"它所依据的 {fallen.id} 已不再成立。")
    for card in cards:
        if card.status in LIVE:
            folder.save(replace(card, status="pending", reason=reason, approved_by=()))
            audit_log.log(actor, "pending", [card.id], reason)
