"""Keeping the memory worth reading, in three passes: conflicts, evolution and synthesis."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from memory_garden.memory.cards import cues, wording
from memory_garden.memory.records import Actor, Batch, Card, Link, Status, Suggestion
from memory_garden.memory.writing import novelty
from memory_garden.memory.writing.writer import Writer, conflict_reason
from memory_garden.records import LONGEST_REQUEST
from memory_garden.support import clock
from memory_garden.support.ids import new_id
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.text.sentences import sentence_spans
from memory_garden.text.terms import terms

_EVIDENCE_DAYS, _MINOR_DAYS = 90, 365
_MINOR_BELOW = 0.4
_OFTEN, _IMPORTANCE_OF_THE_REPEATED = 3, 0.65  # Short of protection, which only a writer's own choice gives.
_FEWEST_FACTS, _MOST_FACTS = 3, 8
_MOST_TERMS = 24
_STATUS_AFTER: dict[str, Status] = {"review": "pending", "quarantine": "quarantined", "archive": "archived"}


def govern(writer: Writer, reporter: Reporter, apply: bool) -> Batch:
    """The passes read without the write lock, so a long one holds nobody up."""
    folder = writer.folder
    cards = {card.id: card for card in folder.cards() if writer.visible(card)}
    evolution = list(_evolution(list(cards.values())))
    leaving = {step.cards[0] for step in evolution if step.action != "reweigh"}
    staying = [card for card in cards.values() if card.status == "active" and card.id not in leaving]
    conflicts = list(_conflicts(staying, writer.actor, reporter))
    disputed = {id_ for step in conflicts for id_ in step.cards}
    facts = [card for card in staying if card.id not in disputed]
    steps = [*conflicts, *(step for step in evolution if step.cards[0] not in disputed), *_synthesis(facts, cards)]
    if apply := apply and not writer.dry_run:
        with folder.writing():
            unchanged = [step for step in steps if all(folder.find(id_) == cards[id_] for id_ in step.cards)]
            steps = [_apply(step, writer) for step in unchanged]
    batch = Batch(new_id("B"), clock.now(), writer.actor.name, apply, tuple(steps))
    if not writer.dry_run:
        writer.audit_log.save_batch(batch)
    writer.log("governed", detail=f"{batch.id}, {'applied' if apply else 'suggested'}")
    return batch


def _conflicts(cards: Sequence[Card], actor: Actor, reporter: Reporter) -> Iterator[Suggestion]:
    """Of two cards that disagree, the newer goes to review, unless it is the protected one."""
    task, sent = tr("Looking for conflicts", "正在查找冲突"), set[str]()
    for done, (card, earlier) in enumerate(novelty.earlier_neighbours(cards), 1):
        for rival in novelty.conflicts(card, earlier):
            settled = rival.id in card.conflicts_with or card.id in rival.conflicts_with
            if settled or {card.id, rival.id} & sent:
                continue
            doubted, kept = (rival, card) if _exempt(card) and not _exempt(rival) else (card, rival)
            if actor.is_person or not _exempt(doubted):
                sent.add(doubted.id)
                yield Suggestion("conflicts", "review", (doubted.id, kept.id), conflict_reason([kept.id]))
        reporter.progress(task, done, len(cards))


def _evolution(cards: Sequence[Card]) -> Iterator[Suggestion]:
    cited = {link.target for card in cards if card.status == "active" for link in card.links}
    earlier: dict[str, list[Card]] = defaultdict(list)
    for card in cards:
        twins = earlier[wording.fingerprint(card.text)]
        twin = next((old for old in twins if novelty.repeats(card, old)), None)
        if card.status == "active":
            twins.append(card)
        if card.status not in ("active", "superseded") or _exempt(card):
            continue
        if reason := _why_outlived(card, twin, card.id in cited):
            yield Suggestion("evolution", "archive", (card.id,), reason)
        elif _is_junk(card.text):
            reason = tr("It states nothing to remember.", "它没有陈述任何值得记住的内容。")
            yield Suggestion("evolution", "quarantine", (card.id,), reason)
        elif card.mentions >= _OFTEN and card.importance < _IMPORTANCE_OF_THE_REPEATED:
            reason = tr(f"It was written {card.mentions} times.", f"它被写入过 {card.mentions} 次。")
            yield Suggestion("evolution", "reweigh", (card.id,), reason, _IMPORTANCE_OF_THE_REPEATED)


def _apply(step: Suggestion, writer: Writer) -> Suggestion:
    card, *others = cards = [writer.folder.get(id_) for id_ in step.cards]
    if step.action == "synthesise":
        card = _synthesised(cards, writer.actor.name, step.reason)
        step = replace(step, created=card.id)
    elif step.importance is not None:
        card = replace(card, importance=step.importance)
    else:
        rivals = (*card.conflicts_with, *(other.id for other in others))
        card = replace(card, status=_STATUS_AFTER[step.action], reason=step.reason, conflicts_with=rivals)
    writer.folder.save(card)
    writer.log(step.action, [card.id], step.reason)
    return step


def _exempt(card: Card) -> bool:
    return card.protected or card.identity


def _why_outlived(card: Card, twin: Card | None, cited: bool) -> str | None:
    today = clock.today()
    age = clock.days_between(card.recorded_at, today)
    if card.status == "superseded":
        return tr(f"{card.superseded_by} replaced it.", f"它已被 {card.superseded_by} 取代。")
    if card.expired(today):
        return tr(f"It expired on {card.valid_until}.", f"它已于 {card.valid_until} 过期。")
    if twin:
        return tr(f"It repeats {twin.id}.", f"它与 {twin.id} 重复。")
    fleeting = card.layer == "evidence" and age > _EVIDENCE_DAYS
    minor = card.importance < _MINOR_BELOW and card.mentions == 1 and age > _MINOR_DAYS
    if (fleeting or minor) and not cited:
        return tr(f"It is {age} days old, and no card rests on it.", f"它已有 {age} 天，且没有卡片以它为依据。")
    return None


def _is_junk(text: str) -> bool:
    only_asks = cues.QUESTION.search(text) and len(sentence_spans(text)) == 1
    return bool(only_asks or cues.SMALL_TALK.match(text) or not wording.weighed(text))


def _synthesis(active: Sequence[Card], everything: dict[str, Card]) -> Iterator[Suggestion]:
    """Facts that share two telling terms are about one thing. Each is gathered once, even if that was rejected."""
    taken = {link.target for card in everything.values() if card.layer == "knowledge" for link in card.links}
    groups: dict[tuple[str, str], list[Card]] = defaultdict(list)
    for card in active:
        lasting = not (card.conversation or card.valid_until or card.applies_when or card.upcoming(clock.today()))
        if card.layer == "memory" and lasting and not card.identity:
            telling = sorted(term for term, weight in wording.weighed(card.text).items() if weight == 1)
            # The frame of a confirmed change is the same on every such card, and says nothing of its subject.
            own = [term for term in telling if not card.evidence or any(term in terms(q.quote) for q in card.evidence)]
            for pair in combinations(own[:_MOST_TERMS], 2):
                groups[pair].append(card)
    for group in sorted(groups.values(), key=len, reverse=True):
        facts = [card for card in group if card.id not in taken]
        if _FEWEST_FACTS <= len(facts) <= _MOST_FACTS and len(_gathered(facts)) <= LONGEST_REQUEST:
            taken.update(card.id for card in facts)
            reason = tr(f"It gathers {len(facts)} facts on one subject.", f"它汇总了同一主题的 {len(facts)} 条事实。")
            yield Suggestion("synthesis", "synthesise", tuple(card.id for card in facts), reason)


def _gathered(facts: Sequence[Card]) -> str:
    return "\n".join(f"- {' '.join(card.text.split())}" for card in facts)


def _synthesised(facts: Sequence[Card], author: str, reason: str) -> Card:
    """It carries its facts' quotes and marks, so it stays private even if their files are removed."""
    id_ = new_id("M")
    return Card(
        id_,
        "knowledge",
        _gathered(facts),
        "pending",
        author=author,
        recorded_at=clock.now(),
        private=any(card.private for card in facts),
        reason=reason,
        evidence=tuple(quote for card in facts for quote in card.evidence),
        links=tuple(Link(id_, card.id, "provenance") for card in facts),
    )
