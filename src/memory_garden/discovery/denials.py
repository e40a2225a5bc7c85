"""The readings that the user has denied. They outrank every engine."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from memory_garden.discovery.anchors import Holders
from memory_garden.discovery.turns import Ends, same_turn
from memory_garden.records import Evidence, VerdictKind
from memory_garden.store.feedback import Feedback

DENYING: tuple[VerdictKind, ...] = ("not_a_change", "not_my_view", "insufficient_evidence")


class _Denial(NamedTuple):
    earlier: Evidence
    later: Evidence
    day: str


class Denials:
    def __init__(self, feedback: Feedback | None) -> None:
        feedback = feedback and feedback.today()
        verdicts, reactions = (feedback.verdicts(), feedback.reactions()) if feedback else ([], [])
        self._denials = [_Denial(r.earlier, r.later, r.created_at[:10]) for r in reactions if r.reaction == "false"]
        self._denials += [
            _Denial(v.earlier, v.later, v.created_at[:10])
            for v in verdicts
            if v.earlier and v.later and v.claim == "change" and v.kind in DENYING
        ]
        self._earlier = Holders([denial.earlier] for denial in self._denials)
        self._later = Holders([denial.later] for denial in self._denials)
        self._disowned = Holders(
            [end] for v in verdicts if v.kind == "not_my_view" for end in (v.earlier, v.later) if end
        )

    def disowns(self, quote: Evidence) -> bool:
        return bool(self._disowned.of(quote))

    def within(self, topic: Sequence[Evidence] = ()) -> Callable[..., bool]:
        """A test of whether the change from one quote to another is denied, given the rest of their topic."""
        in_topic = set().union(*map(self._earlier.of, topic)) & set().union(*map(self._later.of, topic))

        def denied(earlier: Evidence, later: Evidence, by_hand: bool = False) -> bool:
            firsts, lasts = self._earlier.of(earlier), self._later.of(later)
            if by_hand:  # The user may have said no to one pair because they had a better one in mind.
                return bool(firsts & lasts)
            swapped = self._earlier.of(later) & self._later.of(earlier)  # Rewording the earlier end dates it anew.
            if firsts & lasts or swapped or self.disowns(earlier) or self.disowns(later):
                return True
            # The same reading through other quotes is denied too, until something new is written.
            near = (self._denials[index] for index in firsts | lasts | in_topic)
            return any((later.date or "") <= denial.day and same_turn(Ends(earlier, later), denial) for denial in near)

        return denied
