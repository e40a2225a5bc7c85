"""What the index finds a card by, apart from its words. Each key is one quick lookup, however many cards there are."""

from __future__ import annotations

from memory_garden.memory.cards import matters
from memory_garden.memory.cards.wording import fingerprint, tokens
from memory_garden.memory.records import LIVE, Card
from memory_garden.text.sentences import sentence_spans

_FEWEST_TOKENS = 3  # Shorter sentences are said by everyone.


def keys_of(card: Card) -> set[str]:
    keys = private_keys(card.text) if card.private else set()
    if card.said:
        keys.add(said_key(card.said))
    if card.status == "pending":
        keys |= set(map(dispute_key, card.conflicts_with))
    if card.status in LIVE and card.layer != "evidence":
        keys |= matter_keys(card.text) | (change_keys(card.text) if matters.tells_a_change(card.text) else set())
    return keys


def matter_keys(text: str) -> set[str]:
    return set(map(matter_key, (*matters.of_life(text), *(kind for kind, _ in matters.tools(text)))))


def matter_key(matter: str) -> str:
    return f"matter:{matter}"


def change_keys(text: str) -> set[str]:
    """Of the cards that tell of a change to something that this text names."""
    return {f"change:{term}" for term in matters.subject_terms(text)}


def dispute_key(card_id: str) -> str:
    return f"disputes:{card_id}"


def said_key(words: str) -> str:
    return f"said:{fingerprint(words)}"


def private_keys(text: str) -> set[str]:
    """Of the private cards that hold one of this text's sentences."""
    lines = text.replace("#private", "").replace("#私密", "").splitlines()
    sentences = [line[slice(*span)].lstrip("->* ") for line in lines for span in sentence_spans(line)]
    return {f"private:{fingerprint(each)}" for each in sentences if len(tokens(each)) >= _FEWEST_TOKENS}
