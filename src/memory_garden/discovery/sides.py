"""Which side of a change each view is on, worked out from pairs that were already judged, so it needs no model."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memory_garden.engines.protocol import Engine, Judgement, Topic
from memory_garden.records import CHANGES, Evidence
from memory_garden.text.normal import digest

# Two quotes by their digests, and from -1 to 1 how far they agree.
Lean = tuple[str, str, float]

_SIGNS = {"wording_drift": 1, "deepening": 1, "true_change": -1, "parallel_stance": -1}
_CLEAR = 0.3


def leans(topic: Topic, judgements: Sequence[Judgement], engine: Engine) -> tuple[Lean, ...]:
    """A view that no judgement mentions is compared with the later end of the likeliest change."""
    found = []
    judged = {view.evidence.quote for j in judgements for view in (j.earlier, j.later)}
    change = max((j for j in judgements if j.relation in CHANGES), key=lambda j: j.confidence, default=None)
    if change and (rest := [view.evidence.quote for view in topic.timeline if view.evidence.quote not in judged]):
        agreements = engine.agreement(change.later.quote, rest)
        found = [(change.later.evidence.quote, quote, lean) for quote, lean in zip(rest, agreements, strict=True)]
    return judged_leans(judgements) + tuple(lean_of(*each) for each in found)


def judged_leans(judgements: Iterable[Judgement]) -> tuple[Lean, ...]:
    return tuple(
        lean_of(j.earlier.evidence.quote, j.later.evidence.quote, _SIGNS[j.relation] * j.confidence)
        for j in judgements
        if j.relation in _SIGNS
    )


def lean_of(one: str, other: str, agreement: float) -> Lean:
    return digest(one), digest(other), round(float(agreement), 3)


def sides(entries: Sequence[Evidence], earlier: Evidence, later: Evidence, known: Sequence[Lean]) -> tuple[int, ...]:
    """-1 for the earlier side, 1 for the later and 0 for unknown. Sides spread out from the two ends."""
    side = {digest(earlier.quote): -1, digest(later.quote): 1}
    side |= {digest(entry.quote): 1 for entry in entries if entry.id == later.id and later.quote in entry.quote}
    while True:
        votes: dict[str, float] = {}
        for one, other, lean in known:
            for placed, open_ in ((one, other), (other, one)):
                if placed in side and open_ not in side:
                    votes[open_] = votes.get(open_, 0.0) + side[placed] * lean
        clearest = max(votes, key=lambda quote: abs(votes[quote]), default=None)
        if clearest is None or abs(votes[clearest]) < _CLEAR:
            return tuple(side.get(digest(entry.quote), 0) for entry in entries)
        side[clearest] = 1 if votes[clearest] > 0 else -1
