"""The person's changes to a saved card: its words and its links. New words pass the gates that a new card does."""

from __future__ import annotations

from dataclasses import replace

from memory_garden.errors import BadInput, Refused
from memory_garden.memory.cards.lineage import descendants
from memory_garden.memory.cards.sharing import INHERITING
from memory_garden.memory.records import LIVE, Card, Link, Relation, Signal, SkillKind, Written
from memory_garden.memory.review.decisions import Decisions
from memory_garden.memory.writing import gates
from memory_garden.memory.writing.writer import conflict_reason, waits_for_review
from memory_garden.support.arguments import check_choice
from memory_garden.support.language import tr


def edit(decisions: Decisions, card_id: str, text: str, skill_kind: SkillKind | None, override: bool) -> Written:
    writer, old = decisions.writer, decisions.card(card_id)
    try:
        signal = gates.checked(Signal(text, identity=old.identity), writer.actor)
        check_choice(skill_kind or "procedural", SkillKind)
        card = replace(
            old, text=signal.text, private=old.private or signal.private, skill_kind=skill_kind or old.skill_kind
        )
        if twin := next((twin for twin in writer.twins(card) if twin.status in LIVE and card.text != old.text), None):
            raise Refused(tr(f"Not saved: {twin.id} says that already.", f"未保存：{twin.id} 已经记过这条内容。"))
    except (BadInput, Refused) as error:
        return writer.refusal(error, [old.id])
    if card.text != old.text:
        decisions.check_may_retire(old, override)
        card = _rechecked(decisions, replace(card, approved_by=()))
        decisions.doubt_what_repeats(old)
    if card != old:
        writer.save(card)
        writer.log("edited", [card.id], f"{card.layer}, {card.status}")
    return decisions.done(card, reasons=(waits_for_review(card),) if card.status == "pending" else ())


def link(
    decisions: Decisions, source_id: str, relation: Relation, target_id: str, remove: bool, override: bool
) -> Written:
    check_choice(relation, Relation)
    writer, source, target = decisions.writer, decisions.card(source_id), decisions.card(target_id)
    if source.id == target.id:
        raise BadInput(tr("A card cannot link to itself. Name two cards.", "卡片不能链接到自己，请指定两张卡片。"))
    if relation == "supersedes" or relation == "beside":
        if remove:
            raise BadInput(
                tr(
                    f"--remove takes one of the four links. `memory restore {target.id}` brings a replaced card back.",
                    f"--remove 只适用于四种链接。要恢复被取代的卡片，请用 `memory restore {target.id}`。",
                )
            )
        if relation == "beside":
            return decisions.keep_beside(source.id, target.id)
        return decisions.supersede(source.id, target.id, override)
    if relation in INHERITING and not remove and target in descendants([source], writer.folder):
        raise BadInput(
            tr(
                f"{target.id} rests on {source.id}, so it cannot also be its source.",
                f"{target.id} 以 {source.id} 为依据，不能反过来作为它的来源。",
            )
        )
    named = Link(source.id, target.id, relation)
    if remove == (named in source.links):
        links = tuple(each for each in source.links if each != named) if remove else (*source.links, named)
        source = writer.save(replace(source, links=links))
        writer.log("unlinked" if remove else "linked", [source.id, target.id], relation)
    return replace(decisions.done(source, target), links=() if remove else (named,))


def _rechecked(decisions: Decisions, card: Card) -> Card:
    """New words may start a conflict. One that they end is still for review to close."""
    rivals = tuple(r.id for r in decisions.writer.rivals(card) if card.id not in r.conflicts_with)
    if card.status not in LIVE or set(rivals) <= set(card.conflicts_with):
        return card
    return replace(card, status="pending", conflicts_with=rivals, reason=conflict_reason(rivals))
