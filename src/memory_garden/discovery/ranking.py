"""Changes into candidates: one for each turn of a topic, scored, and never one that the user denied.

score = confidence × importance × novelty × reaction
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memory_garden.discovery.anchors import Holders, same_words
from memory_garden.discovery.changes import Change, JudgedTopic
from memory_garden.discovery.denials import Denials
from memory_garden.discovery.turns import same_turn, share_a_passage
from memory_garden.records import Candidate, Evidence, Reaction, VerdictKind
from memory_garden.store.feedback import Feedback
from memory_garden.support import clock

CONFIRMING: tuple[VerdictKind, ...] = ("accurate", "partly_accurate")
_REACTION_WEIGHTS = {None: 1.0, "true": 1.25, "false": 0.6, "boring": 0.3}
_SHOWN_THIS_WEEK, _SHOWN_BEFORE = 0.5, 0.7
_NOTES_OF_A_MAJOR_TOPIC = 6


class _Said(NamedTuple):
    """One thing that the user saw or said about a pair of quotes."""

    earlier: Evidence
    later: Evidence
    at: str
    reaction: Reaction | None = None
    verdict: VerdictKind | None = None


class Ranking:
    def __init__(self, feedback: Feedback | None, week: str | None = None) -> None:
        """Within `week`, that week's own showings do not count against a candidate."""
        self.denials = Denials(feedback)
        self._said = list(_all_said(feedback.today(), week)) if feedback else []
        self._holders = Holders((said.earlier, said.later) for said in self._said)

    def open_candidates(self, topics: Sequence[JudgedTopic]) -> list[Candidate]:
        every = (self.candidate(topic, change) for topic in topics if not topic.muted for change in self.turns(topic))
        candidates = [candidate for candidate in every if candidate.verdict not in CONFIRMING]
        return sorted(candidates, key=lambda candidate: (-candidate.score, candidate.id))

    def standing(self, topic: JudgedTopic) -> Candidate | None:
        """The topic's most confident change that the user has not denied."""
        return next((self.candidate(topic, change) for change in self.undenied(topic)), None)

    def turns(self, topic: JudgedTopic) -> list[Change]:
        """The most confident change of each turn."""
        chosen: list[Change] = []
        for change in self.undenied(topic):
            if not any(same_turn(change, other) and not _given_apart(change, other) for other in chosen):
                chosen.append(change)
        return chosen

    def undenied(self, topic: JudgedTopic) -> Iterator[Change]:
        denied = self.denials.within(topic.quotes if topic.changes else ())
        return (each for each in topic.changes if not denied(each.earlier, each.later, by_hand=each.reader == "user"))

    def candidate(self, topic: JudgedTopic, change: Change) -> Candidate:
        history = self._about(topic.quotes)
        about_this = [said for said in history if _covers(said, change)]
        shown = [
            clock.days_between(said.at, clock.today()) for said in about_this if not (said.reaction or said.verdict)
        ]
        parts = {
            "confidence": change.confidence,
            "importance": _importance(topic),
            "novelty": 1.0 if not shown else _SHOWN_THIS_WEEK if min(shown) < 7 else _SHOWN_BEFORE,
            "reaction": _REACTION_WEIGHTS[next((said.reaction for said in reversed(history) if said.reaction), None)],
        }
        return Candidate(
            *(change.id, topic.name, change.kind, change.signal, change.confidence),
            score=round(math.prod(parts.values()), 4),
            earlier=change.earlier,
            later=change.later,
            score_parts=parts,
            signals=change.signals,
            reader=change.reader,
            reaction=next((said.reaction for said in reversed(about_this) if said.reaction), None),
            verdict=next((said.verdict for said in reversed(about_this) if said.verdict), None),
        )

    def _about(self, quotes: Sequence[Evidence]) -> list[_Said]:
        touched = [self._said[index] for index in sorted(set().union(*map(self._holders.of, quotes)))]
        return [said for said in touched if _holds(quotes, said)]


def _all_said(feedback: Feedback, week: str | None) -> Iterator[_Said]:
    for shown in (shown for shown in feedback.showings() if shown.week != week):
        yield _Said(shown.earlier, shown.later, shown.created_at)
    for reacted in feedback.reactions():
        yield _Said(reacted.earlier, reacted.later, reacted.created_at, reaction=reacted.reaction)
    for verdict in feedback.verdicts():
        if verdict.earlier and verdict.later and verdict.claim == "change":
            yield _Said(verdict.earlier, verdict.later, verdict.created_at, verdict=verdict.kind)


def _given_apart(one: Change, other: Change) -> bool:
    """A reader who gave both in one answer, from different places, meant two changes."""
    return bool(one.task) and one.task == other.task and not share_a_passage(one, other)


def _holds(quotes: Sequence[Evidence], said: _Said) -> bool:
    """A told change is known by its new view: another engine may find the old one elsewhere, or not at all."""
    ends = [said.later] if said.earlier.note_id == said.later.note_id else [said.earlier, said.later]
    return all(any(same_words(end, quote) for quote in quotes) for end in ends)


def _covers(said: _Said, change: Change) -> bool:
    """What was said of a turn holds for other quotes of it too, unless they were written afterwards."""
    if all(same_words(change.earlier, end) or same_words(change.later, end) for end in (said.earlier, said.later)):
        return True
    return change.reader != "user" and (change.later.date or "") <= said.at[:10] and same_turn(change, said)


def _importance(topic: JudgedTopic) -> float:
    """Rises gently with the number of notes that return to the topic, so that it reorders only close calls."""
    notes = len({entry.note_id for entry in topic.entries})
    return round(0.85 + 0.15 * min(1.0, math.log(max(notes, 1), _NOTES_OF_A_MAJOR_TOPIC)), 4)
