"""Writing passes three gates: well-formed, safe, and new. Anyone may propose cards; only these decide."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from memory_garden import clock
from memory_garden.arguments import check_choice, checked_period, checked_text
from memory_garden.engines.protocol import Engine
from memory_garden.errors import BadInput, Refused
from memory_garden.ids import new_id
from memory_garden.language import tr
from memory_garden.memory import cardfile, derivation, novelty
from memory_garden.memory.derivation import Piece
from memory_garden.memory.finding import Finder
from memory_garden.memory.journal import Journal
from memory_garden.memory.recall import IDENTITY_CHARACTERS
from memory_garden.memory.records import DEFAULT_IMPORTANCE, LIVE, Actor, Card, Layer, Link, Signal, Written
from memory_garden.memory.secrets import find_secret
from memory_garden.memory.sharing import Visible
from memory_garden.memory.shelf import Shelf, placed

_NEIGHBOURS = 12
_REVIEWED_LAYERS = ("rule", "knowledge")


@dataclass(frozen=True)
class Writer:
    shelf: Shelf
    finder: Finder
    journal: Journal
    engine: Callable[[], Engine]
    actor: Actor
    visible: Visible

    def write(self, signal: Signal, dry_run: bool, pieces: Sequence[Piece] | None = None) -> Written:
        """Call it inside `shelf.writing()`, unless it is a dry run."""
        try:
            signal = self._checked(signal)
        except (BadInput, Refused) as error:
            if not dry_run:
                # The message may repeat what was typed, and that may be the secret.
                self.journal.log(
                    self.actor, "refused", detail=str(error) if isinstance(error, Refused) else "malformed"
                )
            return Written(False, reasons=(str(error),), refused=True)
        pieces = list(dict.fromkeys(pieces or self._pieces(signal)))
        outcomes = [self._admit(self._card(piece, signal), signal) for piece in pieces]
        cards = [card for card, _, _ in outcomes]
        links = [Link(cards[i].id, cards[j].id, kind) for i, j, kind in derivation.links_between(pieces)]
        reasons = [reason for _, _, reason in outcomes if reason]
        if signal.layer and [piece.layer for piece in pieces] != [signal.layer]:
            reasons.insert(0, tr(f"It does not pass as {signal.layer}.", f"它不符合 {signal.layer} 层的条件。"))
        for index, (card, action, _) in enumerate(outcomes):
            # An agent's new card may not attach itself to the front of one that already stands.
            if action == "written" or (action == "merged" and self.actor.is_person):
                own = (link for link in links if link.source == card.id)
                cards[index] = card = replace(card, links=tuple(dict.fromkeys((*card.links, *own))))
            if not dry_run:
                if action != "refused":
                    self.shelf.save(card)
                self.journal.log(self.actor, action, [card.id], f"{card.layer}, {card.status}")
        kept = tuple(card for card in cards if card.status in LIVE)
        stored = tuple(link for link in links if any(link in card.links for card in kept))
        return Written(bool(kept) and not dry_run, kept, stored, tuple(reasons), refused=not kept)

    def rivals(self, card: Card) -> list[Card]:
        """The active cards that this one contradicts."""
        layers = novelty.rivals_of(card.layer)
        near = self.finder.by_words(card.text, layers, _NEIGHBOURS, ("active",)) if layers else []
        return novelty.conflicts(card, list(filter(self.visible, near)), self.engine)

    def _checked(self, signal: Signal) -> Signal:
        text = checked_text(signal.text.replace("\r\n", "\n").replace("\r", "\n"))
        applies_when, conversation = (
            " ".join(checked_text(given).split()) if given else None
            for given in (signal.applies_when, signal.conversation)
        )
        if secret := find_secret("\n".join(filter(None, (text, applies_when, conversation)))):
            raise Refused(
                tr(
                    f"Not saved: the text holds {secret}. Say where it is kept instead.",
                    f"未保存：内容里含有{secret}。请改为记下它存放在哪里。",
                )
            )
        if not any(character.isalnum() for character in text):
            raise BadInput(tr("The text has no words. Write a statement.", "内容里没有文字，请写一句陈述。"))
        if signal.layer is not None:
            check_choice(signal.layer, Layer)
        if signal.importance is not None:
            cardfile.checked_importance(signal.importance)
        if signal.identity:
            self._check_identity(text)
        since, until = checked_period(signal.valid_from, signal.valid_until)
        private = signal.private or cardfile.is_tagged_private(text)
        return Signal(
            text, signal.layer, signal.importance, since, until, applies_when, conversation, signal.identity, private
        )

    def _check_identity(self, text: str) -> None:
        if not self.actor.is_person:
            raise Refused(
                tr(
                    "Only the person can write an identity card, with `memory remember --identity`.",
                    "身份卡片只能由本人通过 `memory remember --identity` 写入。",
                )
            )
        if len(text) > IDENTITY_CHARACTERS:
            raise BadInput(
                tr(
                    f"An identity card holds at most {IDENTITY_CHARACTERS} characters. Shorten it.",
                    f"身份卡片最多 {IDENTITY_CHARACTERS} 个字符，请缩短。",
                )
            )

    def _pieces(self, signal: Signal) -> list[Piece]:
        """The person's choice of layer stands. An agent's is a proposal, and cannot get a rule past review."""
        if self.actor.is_person and (signal.layer or signal.identity):
            return [Piece(signal.layer or "memory", signal.text)]
        derived = derivation.derive(signal.text)
        hides_a_rule = signal.layer not in _REVIEWED_LAYERS and any(piece.layer == "rule" for piece in derived)
        if (
            not signal.layer
            or hides_a_rule
            or (signal.layer == "knowledge" and not derivation.is_knowledge(signal.text))
        ):
            return derived
        return [Piece(signal.layer, signal.text)]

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
        )
        return placed(card)

    def _admit(self, card: Card, signal: Signal) -> tuple[Card, str, str | None]:
        """The card as it would be saved, the action for the audit log, and what to tell the writer."""
        twins = [old for old in self.shelf.worded_like(card.text) if novelty.repeats(card, old) and self.visible(old)]
        if twin := next((old for old in twins if old.status in LIVE), None):
            merged = tr(f"Already known: merged into {twin.id}.", f"已经记过：已并入 {twin.id}。")
            return self._merged(twin, signal), "merged", merged
        if twins and not self.actor.is_person:
            old = twins[-1]
            return old, "refused", tr(
                f"This was {old.status} as {old.id}, so it is not saved again. `memory restore` brings it back.",
                f"这条内容曾是 {old.id}（{old.status}），不会再次保存。可用 `memory restore` 恢复。",
            )  # fmt: skip
        if rivals := tuple(rival.id for rival in self.rivals(card)):
            reason = tr(f"It conflicts with {', '.join(rivals)}.", f"它与 {'、'.join(rivals)} 冲突。")
        elif not self.actor.is_person and card.layer in _REVIEWED_LAYERS:
            reason = tr(f"An agent wrote this {card.layer}.", f"这条 {card.layer} 由智能体写入。")
        else:
            return card, "written", None
        waits = tr(f"{card.id} waits for review. {reason}", f"{card.id} 等待审核。{reason}")
        return replace(card, status="pending", conflicts_with=rivals, reason=reason), "written", waits

    def _merged(self, old: Card, signal: Signal) -> Card:
        """An agent's repeat is only counted. The person's also carries what they said about it."""
        card = replace(old, mentions=old.mentions + 1)
        if not self.actor.is_person:
            return card
        if card.status == "pending" and not self.rivals(card):
            card = replace(card, status="active", reason=None, conflicts_with=())
        importance = card.importance if signal.importance is None else max(card.importance, signal.importance)
        identity, private = card.identity or signal.identity, card.private or signal.private
        return replace(card, importance=importance, identity=identity, private=private)
