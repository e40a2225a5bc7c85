"""Changes that the author tells of: the tagger's claim, checked by the judge and against the words that mark time."""

import re
from collections.abc import Mapping, Sequence

from memory_garden.engines.local.calibration import Calibration, log_odds
from memory_garden.engines.local.readings import Reading, Texts
from memory_garden.engines.local.stances import wording
from memory_garden.engines.protocol import Judgement, Snapshot

_THEN = re.compile(
    r"\b(?:used to|once|for (?:years|a long time|most of)|originally|at first|initially|in the past|back then|early on"
    r"|before I|when I (?:started|was|first)|(?:had|I['’]d) always|(?:past|old|younger) me|ago)\b"
    "|以前|从前|过去|曾经|原先|原来|当初|当年|早先|[最一刚]开始|起初|小时候|年轻|[前早][几些]年|一度",
    re.IGNORECASE,
)
_NOW = re.compile(
    r"\b(?:now(?:adays)?|these days|no longer|any ?more|come (?:to|a?round)|changed my|was wrong|since then|in hindsight)\b"
    "|现在|如今|后来|不再|越来越|渐渐|慢慢|才(?:发现|明白|觉得)|改观|厌倦",
    re.IGNORECASE,
)
# Set by judgement, not fitted: a story told in the past tense often fools the tagger, and invented data has too few.
_TRUST_BY_TIME_MARKS = (0.5, 0.75, 1.0)
_TRUST_WITHOUT_OLD_VIEW = 0.6
_SURE_OLDER_NOTE = 0.5


def own_parts(snapshot: Snapshot) -> Texts | None:
    """The old and the new view, for the judge to check against each other."""
    text, stance = snapshot.passage.text, snapshot.stance
    return stance.former and Texts(wording(text, stance.former), wording(text, stance.span), [snapshot.passage])


def signals_of(snapshot: Snapshot, parts: Reading | None) -> dict[str, float]:
    return {
        "declared": log_odds(snapshot.stance.declared),
        "is_view": log_odds(snapshot.stance.strength),
        "parts_opposed": parts.related * parts.opposed if parts else 0.0,
        "time_marks": bool(_THEN.search(snapshot.former_quote or snapshot.quote)) + bool(_NOW.search(snapshot.quote)),
    }


def judgement(
    snapshot: Snapshot, signals: Mapping[str, float], pairs: Sequence[Judgement], calibration: Calibration
) -> Judgement:
    """An older note that surely voices the old view becomes the earlier end, and adds to the confidence."""
    trust = _TRUST_BY_TIME_MARKS[int(signals["time_marks"])] * (
        1 if snapshot.stance.former else _TRUST_WITHOUT_OLD_VIEW
    )
    confidence = calibration.declared(signals) * trust
    older = [
        j for j in pairs if j.later is snapshot and j.relation == "true_change" and j.confidence >= _SURE_OLDER_NOTE
    ]
    if not older:
        return Judgement(snapshot, snapshot, "true_change", confidence, signals)
    best = max(older, key=lambda pair: pair.confidence)
    together = 1 - (1 - confidence) * (1 - best.confidence)
    return Judgement(best.earlier, snapshot, "true_change", together, {**best.signals, **signals})
