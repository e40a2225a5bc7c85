"""Writing passes three gates: well-formed, safe, and new. Anyone may propose cards; only these decide."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from memory_garden.errors import BadInput, Refused
from memory_garden.memory.cards.audit_log import AuditLog
from memory_garden.memory.cards.folder import CardFolder, placed
from memory_garden.memory.cards.sharing import Visible
from memory_garden.memory.recall.card_search import CardSearch
from memory_garden.memory.records import DEFAULT_IMPORTANCE, LIVE, Actor, Card, Link, Signal, Written
from memory_garden.memory.writing import derivation, gates, novelty
from memory_garden.memory.writing.citations import Citations
from memory_garden.memory.writing.derivation import REVIEWED_LAYERS, Piece
from memory_garden.support import clock
from memory_garden.support.ids import new_id
from memory_garden.support.language import tr

_NEIGHBOURS = 8


class _Outcome(NamedTuple):
    card: Card  # As it is to be saved.
    action: Literal["written", "merged", "refused"]
    remark: str | None


@dataclass(frozen=True)
class Writer:
    folder: CardFolder
    search: CardSearch
    audit_log: AuditLog
    actor: Actor
    visible: Visible
    citations: Citations
    dual_review: bool
    dry_run: bool  # Everything is decided, and nothing is saved or logged.

    def write(self, signal: Signal, proposed: Sequence[Piece] = (), replacing: Card | None = None) -> Written:
        """Call it inside `folder.writing()`, unless it is a dry run. It does not retire the card that it is `replacing`."""
        try:
            signal = gates.checked(signal, self.actor)
            quotes = (
                () if self.actor.is_person else self.citations.checked(f"{signal.text}\n{signal.applies_when or ''}")
            )
            pieces = proposed or self._pieces(signal)
            if quotes and not proposed:  # A quotation stays in one card with the words that say whose it is.
                reviewed = [piece.layer for piece in pieces if piece.layer in REVIEWED_LAYERS]
                pieces = [Piece([*reviewed, pieces[0].layer][0], signal.text)]
            pieces = gates.checked_pieces(pieces)
        except (BadInput, Refused) as error:
            return self.refusal(error)
        drafts = [replace(self._card(piece, signal), evidence=quotes) for piece in pieces]
        heir = replacing and successor_among(drafts, replacing)
        outcomes = [self._admit(card, signal, replacing if card is heir else None) for card in drafts]
        outcomes = self._linked(outcomes, pieces)
        for card, action, _ in outcomes:
            if action != "refused":
                self.save(card)
            self.log(action, [card.id], f"{card.layer}, {card.status}")
        reasons = [outcome.remark for outcome in outcomes if outcome.remark]
        if signal.layer and [piece.layer for piece in pieces] != [signal.layer]:
            reasons.insert(0, tr(f"It does not pass as {signal.layer}.", f"它不符合 {signal.layer} 层的条件。"))
        cards = {outcome.card.id: outcome.card for outcome in outcomes if outcome.action != "refused"}
        links = tuple(link for card in cards.values() for link in card.links if link.target in cards)
        return Written(
            bool(cards) and not self.dry_run, tuple(cards.values()), links, tuple(reasons), refused=not cards
        )

    def save(self, card: Card) -> Card:
        return card if self.dry_run else self.folder.save(card)

    def log(self, action: str, cards: Sequence[str] = (), detail: str = "") -> None:
        if not self.dry_run:
            self.audit_log.log(self.actor, action, cards, detail)

    def refusal(self, error: BadInput | Refused, cards: Sequence[str] = ()) -> Written:
        # A message on bad input may repeat what was typed, and that may be a secret.
        self.log("refused", cards, str(error) if isinstance(error, Refused) else "malformed")
        return Written(False, reasons=(str(error),), refused=True)

    def twins(self, card: Card) -> list[Card]:
        """The other cards, in any status, that say what this one says."""
        worded_like = self.folder.worded_like(card.text)
        return [old for old in worded_like if old.id != card.id and novelty.repeats(card, old) and self.visible(old)]

    def rivals(self, card: Card) -> list[Card]:
        """The active cards that this one contradicts."""
        layers, subject = novelty.rivals_of(card.layer), novelty.subject(card.text)
        near = (
            self.search.on_subject(subject, card.text, layers, _NEIGHBOURS, self.visible) if layers and subject else []
        )
        return novelty.conflicts(card, near)

    def _linked(self, outcomes: list[_Outcome], pieces: Sequence[Piece]) -> list[_Outcome]:
        """An agent's repeat of a card that already stands adds no links to it."""
        for source, target, kind in derivation.links_between(pieces):
            card, action, _ = outcome = outcomes[source]
            link = Link(card.id, outcomes[target].card.id, kind)
            if link not in card.links and (action == "written" or self.actor.is_person):
                outcomes[source] = outcome._replace(card=replace(card, links=(*card.links, link)))
        return outcomes

    def _pieces(self, signal: Signal) -> list[Piece]:
        """The person's choice of layer stands."""
        if self.actor.is_person and (signal.layer or signal.identity):
            return [Piece(signal.layer or "memory", signal.text)]
        return derivation.proposed_pieces(signal)

    def _card(self, piece: Piece, signal: Signal) -> Card:
        card = Card(
            new_id("M"),
            piece.layer,
            piece.text,
            importance=DEFAULT_IMPORTANCE if signal.importance is None else signal.importance,
            author=self.actor.name,
            recorded_at=clock.now(),
            valid_from=signal.valid_from,
            valid_until=signal.valid_until,
            applies_when=signal.applies_when or piece.applies_when,
            conversation=signal.conversation,
            identity=signal.identity,
            private=signal.private,
            said=piece.said,
        )
        return placed(card)

    def _admit(self, card: Card, signal: Signal, replacing: Card | None) -> _Outcome:
        twins, proposes = self.twins(card), None if self.actor.is_person else replacing
        if twin := next((old for old in twins if old.status in LIVE), None):
            if proposes and twin.id != proposes.id:  # Told what its card may replace, an agent writes it again.
                return self._proposal(twin if twin.author == self.actor.name else card, proposes)
            remark = tr(f"Already known: merged into {twin.id}.", f"已经记过：已并入 {twin.id}。")
            return _Outcome(self._merged(twin, signal), "merged", remark)
        if twins and not self.actor.is_person:
            old = twins[-1]
            remark = tr(
                f"This was {old.status} as {old.id}, so it is not saved again. `memory restore` brings it back.",
                f"这条内容曾是 {old.id}（{old.status}），不会再次保存。可用 `memory restore` 恢复。",
            )
            return _Outcome(old, "refused", remark)
        if proposes:
            return self._proposal(card, proposes)
        if rivals := tuple(rival.id for rival in self.rivals(card) if not replacing or rival.id != replacing.id):
            card = replace(card, status="pending", conflicts_with=rivals, reason=conflict_reason(rivals))
        elif not self.actor.is_person and card.layer in REVIEWED_LAYERS:
            reason = tr("An agent proposed it.", "它由智能体提出。")
            card = replace(card, status="pending", reason=reason)
        return _Outcome(card, "written", waits_for_review(card) if card.status == "pending" else None)

    def _proposal(self, card: Card, old: Card) -> _Outcome:
        rivals = tuple(dict.fromkeys((old.id, *card.conflicts_with, *(rival.id for rival in self.rivals(card)))))
        reason = tr(f"An agent proposed that it replace {old.id}.", f"智能体提议用它取代 {old.id}。")
        card = replace(card, status="pending", conflicts_with=rivals, reason=reason, approved_by=())
        return _Outcome(card, "written", waits_for_review(card))

    def _merged(self, old: Card, signal: Signal) -> Card:
        """An agent's repeat is only counted. The person's also carries what they said about it."""
        card = replace(old, mentions=old.mentions + 1)
        if not self.actor.is_person:
            return card
        if card.status == "pending" and not (self.dual_review or self.rivals(card)):
            card = replace(card, status="active", reason=None, conflicts_with=())
        importance = card.importance if signal.importance is None else max(card.importance, signal.importance)
        identity, private = card.identity or signal.identity, card.private or signal.private
        return replace(card, importance=importance, identity=identity, private=private)


def successor_among(cards: Sequence[Card], old: Card) -> Card:
    """Of the cards that one signal yields, the one that takes the old card's place."""
    return next((card for card in cards if card.layer == old.layer), cards[0])


def conflict_reason(rivals: Sequence[str]) -> str:
    return tr(f"It conflicts with {', '.join(rivals)}.", f"它与 {'、'.join(rivals)} 冲突。")


def waits_for_review(card: Card) -> str:
    return tr(
        f"{card.id} waits in `memory review`. {card.reason}", f"{card.id} 在 `memory review` 里等待审核。{card.reason}"
    )
