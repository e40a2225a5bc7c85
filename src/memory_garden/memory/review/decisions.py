"""Decisions on single cards: approve, reject, replace, forget and restore. None removes a file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from memory_garden.errors import BadInput, Refused
from memory_garden.memory.cards.folder import no_such_card
from memory_garden.memory.cards.lineage import repeating, send_to_review
from memory_garden.memory.records import LIVE, Card, Signal, Status, Written
from memory_garden.memory.writing.derivation import Piece
from memory_garden.memory.writing.writer import Writer, conflict_reason, successor_among, waits_for_review
from memory_garden.support import clock
from memory_garden.support.language import tr


@dataclass(frozen=True)
class Decisions:
    """Use it inside `folder.writing()`."""

    writer: Writer

    def remember(self, signal: Signal, override: bool, proposed: Sequence[Piece]) -> Written:
        """The person's `supersedes` acts at once. An agent's waits for review."""
        if not signal.supersedes:
            return self.writer.write(signal, proposed)
        old = self._standing(signal.supersedes)
        if not self.writer.actor.is_person:
            return self.writer.write(signal, proposed, old)
        self.check_may_retire(old, override)
        written = self.writer.write(replace(signal, private=signal.private or old.private), proposed, old)
        if written.refused or (new := successor_among(written.cards, old)).id == old.id:
            return written
        settled = self._replace(new, old, override)
        changed = {card.id: card for card in settled.cards}
        reasons = [reason for reason in written.reasons if not reason.startswith(new.id)]
        if changed[new.id].status == "active":
            reasons.append(tr(f"It replaces {old.id}.", f"它取代了 {old.id}。"))
        cards = tuple(changed.get(card.id, card) for card in written.cards)
        return replace(written, cards=cards, reasons=(*reasons, *settled.reasons))

    def supersede(self, new_id: str, old_id: str, override: bool) -> Written:
        new, old = self._standing(new_id), self._standing(old_id)
        self.check_may_retire(old, override)
        return self._replace(new, old, override)

    def keep_beside(self, new_id: str, old_id: str) -> Written:
        """Both hold, so neither is offered as the other's replacement again."""
        new, old = self._standing(new_id), self._standing(old_id)
        if new.status == "pending":
            return self.approve(new.id, keep_both=True, override=False)
        new = self.writer.save(replace(new, conflicts_with=tuple(dict.fromkeys((*new.conflicts_with, old.id)))))
        self.writer.log("kept both", [new.id, old.id])
        return self.done(new, old)

    def approve(self, card_id: str, keep_both: bool, override: bool) -> Written:
        return self._approve(self._pending(card_id), keep_both, override)

    def _replace(self, new: Card, old: Card, override: bool) -> Written:
        if new.status == "active":
            if (heir := _inheriting(new, [old])) != new:
                self.writer.save(heir)
            return self.done(heir, self._give_way(old, new))
        new = replace(new, conflicts_with=tuple(dict.fromkeys((*new.conflicts_with, old.id))))
        if new.conflicts_with == (old.id,):
            return self._approve(new, False, override)
        # It disputes other cards too, and those are not retired unseen.
        new = self.writer.save(replace(new, reason=conflict_reason(new.conflicts_with)))
        self.writer.log("pending", [new.id], new.reason or "")
        return self.done(new, reasons=(waits_for_review(new),))

    def _approve(self, card: Card, keep_both: bool, override: bool) -> Written:
        reviewers = self._reviewers(card)
        if self.writer.dual_review and len(reviewers) < 2:
            self.writer.log("first approval", [card.id])
            reason = tr(f"{card.id} waits for a second reviewer.", f"{card.id} 还需要第二位审核者。")
            return self.done(self.writer.save(replace(card, approved_by=reviewers)), reasons=(reason,))
        # The queue may be old: what it conflicts with is what stands today.
        named = [rival for rival in map(self.writer.folder.find, card.conflicts_with) if rival]
        rivals = {rival.id: rival for rival in (*named, *self.writer.rivals(card)) if rival.status == "active"}
        standing = [rival for rival in rivals.values() if self.writer.visible(rival)]
        kept, retired = (standing, []) if keep_both else ([], standing)
        for rival in retired:
            self.check_may_retire(rival, override)
        card = replace(_inheriting(card, retired), conflicts_with=tuple(rival.id for rival in kept))
        approved = self._move(card, "active", "approved", f", by {' and '.join(reviewers)}")
        return self.done(approved, *(self._give_way(old, card) for old in retired))

    def _reviewers(self, card: Card) -> tuple[str, ...]:
        """Those who have approved it, the actor last."""
        actor, dual = self.writer.actor, self.writer.dual_review
        # What a host's hook captured is that host's own.
        if card.author.removesuffix(" hook").casefold() == actor.name.casefold() and (dual or not actor.is_person):
            ask = (
                tr("Ask two other reviewers.", "请交给另外两位审核者。")
                if dual
                else tr("Ask the user.", "请交给用户审核。")
            )
            raise self._refusal(card, tr("Nobody approves their own card. ", "不能批准自己写的卡片，") + ask)
        if dual and actor.name.casefold() in map(str.casefold, card.approved_by):
            raise self._refusal(
                card,
                tr(
                    f"You have approved {card.id} already. The second reviewer must be another: `memory token create NAME --role review`.",
                    f"你已经批准过 {card.id}，第二位审核者必须是别人：`memory token create NAME --role review`。",
                ),
            )
        return (*card.approved_by, actor.name) if dual else (actor.name,)

    def reject(self, card_id: str) -> Written:
        return self.done(self._move(self._pending(card_id), "rejected", "rejected"))

    def forget(self, card_id: str, override: bool) -> Written:
        card = self.card(card_id)
        if card.status in ("forgotten", "withdrawn"):  # Once forgotten, a withdrawn card could be restored.
            return self.done(card)
        self.check_may_retire(card, override)
        return self.done(self._move(card, "forgotten", "forgotten"))

    def restore(self, card_id: str) -> Written:
        card = self.card(card_id)
        if card.status in LIVE:
            return self.done(card)
        if card.status == "withdrawn":
            raise self._refusal(
                card,
                tr(
                    f"The verdict behind {card.id} was retracted. Judge the change accurate again instead.",
                    f"{card.id} 所依据的判定已撤回，请重新把这个变化判定为 accurate。",
                ),
            )
        kept_beside = () if card.reason else card.conflicts_with
        rivals = tuple(
            r.id for r in self.writer.rivals(card) if r.id not in kept_beside and card.id not in r.conflicts_with
        )
        # Only a card that was once in doubt has a reason. Setting it aside and restoring it is no way round review.
        in_doubt = card.reason and (
            card.status == "forgotten" or self.writer.dual_review or not self.writer.actor.is_person
        )
        card = replace(card, superseded_by=None, conflicts_with=(*kept_beside, *rivals))
        if not (rivals or in_doubt):
            return self.done(self._move(card, "active", "restored"))
        card = self._move(
            replace(card, reason=conflict_reason(rivals) if rivals else card.reason), "pending", "restored"
        )
        return self.done(card, reasons=(waits_for_review(card),))

    def done(self, *cards: Card, reasons: tuple[str, ...] = ()) -> Written:
        return Written(not self.writer.dry_run, cards, reasons=reasons)

    def doubt_what_repeats(self, card: Card) -> None:
        writer = self.writer
        if not writer.dry_run:
            send_to_review(repeating(card, writer.folder), card, writer.folder, writer.audit_log, writer.actor)

    def _give_way(self, old: Card, new: Card) -> Card:
        """A card that starts on a later day leaves the old one standing until then."""
        start = new.valid_from or ""
        if not new.upcoming(clock.today()) or (old.valid_from or "") >= start:
            return self._move(replace(old, superseded_by=new.id), "superseded", "superseded", f", by {new.id}")
        eve = (date.fromisoformat(start) - timedelta(days=1)).isoformat()
        return self._move(replace(old, valid_until=min(eve, old.valid_until or eve)), "active", "ended")

    def card(self, card_id: str) -> Card:
        card = self.writer.folder.get(card_id)
        if not self.writer.visible(card):
            raise no_such_card(card_id)
        self._check_identity(card)
        return card

    def _standing(self, card_id: str) -> Card:
        if (card := self.card(card_id)).status not in LIVE:
            raise BadInput(
                tr(
                    f"{card.id} is {card.status}. `memory list` shows the cards that stand.",
                    f"{card.id} 的状态是 {card.status}。可用 `memory list` 查看仍然有效的卡片。",
                )
            )
        return card

    def _pending(self, card_id: str) -> Card:
        if (card := self.card(card_id)).status != "pending":
            raise BadInput(
                tr(
                    f"{card.id} is {card.status}, not waiting for review. `memory review` lists those that are.",
                    f"{card.id} 的状态是 {card.status}，不在待审之列。可用 `memory review` 查看待审卡片。",
                )
            )
        return card

    def _check_identity(self, card: Card) -> None:
        if card.identity and not self.writer.actor.is_person:
            raise self._refusal(card, tr("Only the person can change an identity card.", "身份卡片只能由本人更改。"))

    def check_may_retire(self, card: Card, override: bool) -> None:
        self._check_identity(card)
        if card.protected and not override:
            raise self._refusal(
                card,
                tr(
                    f"{card.id} is protected (importance {card.importance:g}). Add --override if you mean it.",
                    f"{card.id} 受保护（重要度 {card.importance:g}）。确定的话请加上 --override。",
                ),
            )

    def _move(self, card: Card, status: Status, action: str, detail: str = "") -> Card:
        reason = None if status == "active" else card.reason
        moved = self.writer.save(replace(card, status=status, reason=reason, approved_by=()))
        self.writer.log(action, [card.id], f"{card.status} → {status}{detail}")
        if status not in LIVE:
            self.doubt_what_repeats(card)
        return moved

    def _refusal(self, card: Card, message: str) -> Refused:
        self.writer.log("refused", [card.id], message)
        return Refused(message)


def _inheriting(new: Card, replaced: Sequence[Card]) -> Card:
    """The new value of something private is private too, and likewise for who the user is."""
    marked = (new, *replaced)
    return replace(new, private=any(card.private for card in marked), identity=any(card.identity for card in marked))
