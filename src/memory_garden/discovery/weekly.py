"""A few candidates a week. A week starts on Monday, and what it showed stays the same all week."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from memory_garden.discovery.anchors import Holders
from memory_garden.discovery.changes import JudgedTopic
from memory_garden.discovery.ranking import Ranking
from memory_garden.discovery.turns import same_turn
from memory_garden.records import Candidate, Week
from memory_garden.store import Store
from memory_garden.store.feedback import Feedback
from memory_garden.support import clock

_DUE = 0.6


def this_week(store: Store, topics: Sequence[JudgedTopic], limit: int, top_up: bool) -> list[Candidate]:
    """This week's candidates, answered ones included. With `top_up`, free places are filled and recorded as shown."""
    week = clock.monday_of(clock.today())

    def shown() -> list[Candidate]:
        ranking, holders = Ranking(store.feedback, week), Holders(topic.quotes for topic in topics)
        candidates = {}
        for showing in (showing for showing in store.feedback.today().showings() if showing.week == week):
            for topic in (topics[i] for i in sorted(holders.of(showing.earlier) & holders.of(showing.later))):
                if (turn := [f for f in topic.changes if same_turn(f, showing)]) and not topic.muted:
                    change = next((f for f in turn if f.id == showing.candidate_id), turn[0])
                    candidates[change.id] = ranking.candidate(topic, change)
                    break
        return list(candidates.values())

    def fresh() -> list[Candidate]:
        free = limit - sum(showing.week == week for showing in store.feedback.showings())
        return _due(store.feedback, topics, shown())[: max(free, 0)]

    if top_up and fresh():
        with store.db.transaction():  # Chosen again under the lock, so two processes cannot both fill the week.
            for candidate in fresh():
                store.feedback.show(week, candidate)
    return shown()


def best_so_far(
    feedback: Feedback, topics: Sequence[JudgedTopic], shown: Sequence[Candidate], limit: int
) -> list[Candidate]:
    """While notes are still being read. Better ones may come, so these do not take the week's places."""
    return _due(feedback, topics, shown)[: max(limit - len(shown), 0)]


def _due(feedback: Feedback, topics: Sequence[JudgedTopic], shown: Sequence[Candidate]) -> list[Candidate]:
    """A topic's second turn waits for another week. So does one entry's second change, which is often the same."""

    def places(candidate: Candidate) -> set[object]:
        return {candidate.topic, (candidate.later.note_id, candidate.later.date)}

    due, taken = [], {place for candidate in shown for place in places(candidate)}
    for candidate in filter(_is_due, Ranking(feedback).open_candidates(topics)):
        if not taken & places(candidate):
            due.append(candidate)
            taken |= places(candidate)
    return due


def _is_due(candidate: Candidate) -> bool:
    """Fewer rather than weak ones: nothing already answered, shown in the last 7 days, or on a topic called boring."""
    return not candidate.reaction and candidate.score_parts["novelty"] * candidate.score_parts["reaction"] >= _DUE


def true_by_week(feedback: Feedback) -> list[Week]:
    """Week by week, how many of the candidates shown were marked true or accurate."""
    feedback = feedback.today()
    true = [(each.earlier, each.later) for each in feedback.reactions() if each.reaction == "true"]
    true += [
        (v.earlier, v.later)
        for v in feedback.verdicts()
        if v.kind == "accurate" and v.claim == "change" and v.earlier and v.later
    ]
    holders, showings = Holders(true), feedback.showings()
    marked = Counter(shown.week for shown in showings if holders.of(shown.earlier) & holders.of(shown.later))
    return [Week(week, count, marked[week]) for week, count in sorted(Counter(s.week for s in showings).items())]
