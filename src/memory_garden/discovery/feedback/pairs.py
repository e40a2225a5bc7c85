"""Pairs that the user, or a host outside any task, puts forward as a change."""

from __future__ import annotations

from memory_garden.discovery.finder import Finder
from memory_garden.discovery.findings import change_id
from memory_garden.discovery.opinions import USER, OpinionTable, Reader, opinion_of
from memory_garden.discovery.ranking import Ranking
from memory_garden.errors import BadInput, NotFound
from memory_garden.records import Candidate, Evidence, Relation
from memory_garden.store import Store
from memory_garden.support.language import tr


def propose(
    store: Store,
    finder: Finder,
    earlier: Evidence,
    later: Evidence,
    topic: str | None = None,
    reader: Reader = USER,
    kind: Relation = "true_change",
    confidence: float = 1.0,
) -> Candidate:
    """The quotes are cut from today's passages. Proposing a pair again replaces what that reader said of it."""
    opinion = opinion_of(reader, earlier, later, topic, kind, confidence)
    store.opinions.add(opinion, replace=True)
    for shown in finder.ready_topics()[0]:
        for change in shown.findings:
            if change.id == opinion.candidate_id:
                return Ranking(store.feedback).candidate(shown, change)
    raise BadInput(tr("The note has changed meanwhile. Choose the quotes again.", "笔记已有改动，请重新选择引文。"))


def withdraw(store: Store, candidate_id: str) -> None:
    """Take back one of the user's own pairs."""
    table, wanted = OpinionTable(store), candidate_id.strip().capitalize()
    own = [
        opinion
        for opinion in store.opinions.all()
        if opinion.role == "user" and (now := table.today(opinion)) and change_id(now.earlier, now.later) == wanted
    ]
    if not own:
        raise NotFound(tr(f"{candidate_id} is not a pair of your own.", f"{candidate_id} 不是你自己配的一对。"))
    for opinion in own:
        store.opinions.drop(opinion)
