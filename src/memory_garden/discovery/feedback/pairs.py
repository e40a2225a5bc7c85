"""Pairs that the user, or a host outside any task, puts forward as a change."""

from __future__ import annotations

import re

from memory_garden.discovery.anchors import same_words
from memory_garden.discovery.changes import change_id
from memory_garden.discovery.denials import DENYING
from memory_garden.discovery.opinions import USER, OpinionTable, opinion_of
from memory_garden.discovery.pipeline import Pipeline
from memory_garden.discovery.ranking import Ranking
from memory_garden.errors import BadInput, NotFound
from memory_garden.records import Candidate, Evidence
from memory_garden.store import Store
from memory_garden.store.opinions import Opinion
from memory_garden.support.arguments import checked_text
from memory_garden.support.language import tr


def chosen_end(store: Store, evidence_id: str, words: str | None) -> Evidence:
    """A passage by its id, or those of its words that were typed, however their lines were broken."""
    if not (passage := store.passages.find(evidence_id.strip())):
        raise NotFound(
            tr(
                f"There is no passage {evidence_id}. `search` and `timeline` show each quote's id.",
                f"没有段落 {evidence_id}。`search` 和 `timeline` 会显示每段引文的编号。",
            )
        )
    if not (words and words.strip()):
        return passage.evidence()
    if not (found := re.search(r"\s+".join(map(re.escape, checked_text(words).split())), passage.text)):
        raise BadInput(
            tr(
                f"{evidence_id} does not hold those words. Copy them exactly from the passage.",
                f"{evidence_id} 里没有这些字，请从段落中原样复制。",
            )
        )
    return passage.evidence(*found.span())


def by_hand(store: Store, pipeline: Pipeline, earlier: Evidence, later: Evidence, topic: str | None) -> Candidate:
    """Saying that it changed takes back an earlier no to these very quotes."""
    opinion = opinion_of(USER, earlier, later, topic)
    propose(store, pipeline, opinion)  # First, so that a pair that is refused takes nothing back.
    feedback = store.feedback.today()

    def about_these(first: Evidence | None, last: Evidence | None) -> bool:
        return bool(first and last and same_words(first, earlier) and same_words(last, later))

    with store.db.transaction():
        for reacted in feedback.reactions():
            if reacted.reaction != "true" and about_these(reacted.earlier, reacted.later):
                feedback.drop_reaction(reacted.candidate_id)
        for verdict in feedback.verdicts():
            if verdict.claim == "change" and verdict.kind in DENYING and about_these(verdict.earlier, verdict.later):
                feedback.retract_verdict(verdict.id)
    return _shown(store, pipeline, opinion.candidate_id)


def propose(store: Store, pipeline: Pipeline, opinion: Opinion) -> Candidate:
    """The quotes are cut from today's passages. Proposing a pair again replaces what that reader said of it."""
    store.opinions.add(opinion, replace=True)
    return _shown(store, pipeline, opinion.candidate_id)


def _shown(store: Store, pipeline: Pipeline, candidate_id: str) -> Candidate:
    for shown in pipeline.ready_topics()[0]:
        for change in shown.changes:
            if change.id == candidate_id:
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
