"""Decisions on single cards: approve, reject, forget and restore. None removes a file."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date, timedelta

from memory_garden.errors import BadInput, Refused
from memory_garden.memory.cards.folder import no_such_card
from memory_garden.memory.cards.lineage import repeating, send_to_review
from memory_garden.memory.records import LIVE, Card, Status, Written
from memory_garden.memory.writing.writer import Writer, conflict_reason, waits_for_review
from memory_garden.support import clock
from memory_garden.support.language import tr


@dataclass(frozen=True)
class Decisions:
    """Use it inside `folder.writing()`."""

    writer: Writer

    def approve(self, card_id: str, keep_both: bool, override: bool) -> Written:
        card = self._pending(card_id)
        if card.author.casefold() == self.writer.actor.name.casefold() and not self.writer.actor.is_person:
            raise self._refusal(
                card, tr("Nobody approves their own card. Ask the user.", "不能批准自己写的卡片，请交给用户审核。")
            )
        # The queue may be old: what it conflicts with is what stands today.
        named = [rival for rival in map(self.writer.folder.find, card.conflicts_with) if rival]
        rivals = {rival.id: rival for rival in (*named, *self.writer.rivals(card)) if rival.status == "active"}
        standing = [rival for rival in rivals.values() if self.writer.visible(rival)]
        if keep_both:
            kept = tuple(rival.id for rival in standing)
            return Written(True, (self._move(replace(card, conflicts_with=kept), "active", "approved"),))
        for rival in standing:
            self._check_may_retire(rival, override)
        approved = self._move(replace(card, conflicts_with=()), "active", "approved")
        return Written(True, (approved, *(self._give_way(old, card) for old in standing)))

    def reject(self, card_id: str) -> Written:
        return Written(True, (self._move(self._pending(card_id), "rejected", "rejected"),))

    def forget(self, card_id: str, override: bool) -> Written:
        card = self._card(card_id)
        if card.status in ("forgotten", "withdrawn"):  # Once forgotten, a withdrawn card could be restored.
            return Written(True, (card,))
        self._check_may_retire(card, override)
        return Written(True, (self._move(card, "forgotten", "forgotten"),))

    def restore(self, card_id: str) -> Written:
        card = self._card(card_id)
        if card.status in ("active", "pending"):
            return Written(True, (card,))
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
        in_doubt = card.reason and (card.status == "forgotten" or not self.writer.actor.is_person)
        card = replace(card, superseded_by=None, conflicts_with=(*kept_beside, *rivals))
        if not (rivals or in_doubt):
            return Written(True, (self._move(card, "active", "restored"),))
        card = self._move(
            replace(card, reason=conflict_reason(rivals) if rivals else card.reason), "pending", "restored"
        )
        return Written(True, (card,), reasons=(waits_for_review(card),))

    def _give_way(self, old: Card, new: Card) -> Card:
        """A card that starts on a later day leaves the old one standing until then."""
        start = new.valid_from or ""
        if not new.upcoming(clock.today()) or (old.valid_from or "") >= start:
            return self._move(replace(old, superseded_by=new.id), "superseded", "superseded")
        eve = (date.fromisoformat(start) - timedelta(days=1)).isoformat()
        return self._move(replace(old, valid_until=min(eve, old.valid_until or eve)), "active", "ended")

    def _card(self, card_id: str) -> Card:
        card = self.writer.folder.get(card_id)
        if not self.writer.visible(card):
            raise no_such_card(card_id)
        self._check_identity(card)
        return card

    def _pending(self, card_id: str) -> Card:
        if (card := self._card(card_id)).status != "pending":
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

    def _check_may_retire(self, card: Card, override: bool) -> None:
        self._check_identity(card)
        if card.protected and not override:
            raise self._refusal(
                card,
                tr(
                    f"{card.id} is protected (importance {card.importance:g}). Add --override if you mean it.",
                    f"{card.id} 受保护（重要度 {card.importance:g}）。确定的话请加上 --override。",
                ),
            )

    def _move(self, card: Card, status: Status, action: str) -> Card:
        folder, audit_log, actor = self.writer.folder, self.writer.audit_log, self.writer.actor
        moved = folder.save(replace(card, status=status, reason=None if status == "active" else card.reason))
        audit_log.log(actor, action, [card.id], f"{card.status} → {status}")
        if status not in LIVE:
            send_to_review(repeating(card, folder), card, folder, audit_log, actor)
        return moved

    def _refusal(self, card: Card, message: str) -> Refused:
        self.writer.audit_log.log(self.writer.actor, "refused", [card.id], message)
        return Refused(message)
