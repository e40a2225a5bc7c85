"""What the user says of the changes: reactions, verdicts, pairs of their own and revisits."""

from __future__ import annotations

from memory_garden.garden.base import GardenBase
from memory_garden.records import Candidate, GivenReaction, Reaction, Revisit, RevisitAnswer, Verdict, VerdictKind, Week
from memory_garden.support.arguments import check_choice, checked_text
from memory_garden.support.language import speaks_its_language


@speaks_its_language
class FeedbackMethods(GardenBase):
    def react(self, candidate_id: str, reaction: Reaction | None) -> None:
        """`None` takes a reaction back."""
        if reaction is not None:
            check_choice(reaction, Reaction)
        self._synced_once().review.react(candidate_id, reaction)

    def reactions(self) -> list[GivenReaction]:
        """Newest first."""
        from memory_garden.discovery.feedback.said import reactions

        services = self._synced_once()
        return reactions(services.store, services.pipeline.ready_topics()[0])

    def add_verdict(
        self, subject_id: str, kind: VerdictKind, note: str | None = None, *, now: str | None = None
    ) -> Verdict:
        """Judge a candidate or an answer, in place of an earlier verdict on it. `now` is what the user thinks now."""
        check_choice(kind, VerdictKind)
        note, now = (checked_text(text) if text else None for text in (note, now))
        verdict = self._synced_once().review.add_verdict(subject_id, kind, note, now)
        self.memory.follow_verdicts()
        return verdict

    def retract_verdict(self, verdict_id: str) -> Verdict:
        verdict = self._synced_once().review.retract_verdict(verdict_id)
        self.memory.follow_verdicts()
        return verdict

    def restore_verdict(self, verdict_id: str) -> Verdict:
        """Undo `retract_verdict`. The verdict comes back whole, under a new id."""
        verdict = self._synced_once().review.restore_verdict(verdict_id)
        self.memory.follow_verdicts()
        return verdict

    def verdicts(self) -> list[Verdict]:
        """Those that stand, newest first."""
        return self._services.review.verdicts()

    def pair(
        self,
        earlier: str,
        later: str,
        topic: str | None = None,
        *,
        earlier_quote: str | None = None,
        later_quote: str | None = None,
    ) -> Candidate:
        """Put two passages forward as a change, by their ids. A quote narrows its passage to those exact words."""
        from memory_garden.discovery.feedback.pairs import by_hand, chosen_end

        self._services.sync(vectors=False)
        store = self._services.store
        ends = chosen_end(store, earlier, earlier_quote), chosen_end(store, later, later_quote)
        return by_hand(store, self._services.pipeline, *ends, checked_text(topic) if topic else None)

    def unpair(self, candidate_id: str) -> None:
        """Take back a pair of your own. A verdict on it stays."""
        from memory_garden.discovery.feedback.pairs import withdraw

        withdraw(self._synced_once().store, candidate_id)

    def revisit(self, revisit_id: str, answer: RevisitAnswer | None, now: str | None = None) -> Revisit:
        """Say whether an old view still holds, and perhaps what you think now. `None` takes the answer back."""
        if answer is not None:
            check_choice(answer, RevisitAnswer)
        return self._synced_once().revisits.answer(revisit_id, answer, checked_text(now) if now else None)

    def revisits(self) -> list[Revisit]:
        """Every old view that was put to the user, in that order."""
        return self._synced_once().revisits.all()

    def weeks(self) -> list[Week]:
        from memory_garden.discovery.weekly import true_by_week

        return true_by_week(self._services.store.feedback)
