"""The bridge to the vault: a change that the user judged accurate is a card, for as long as that verdict stands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from memory_garden.language import Language, tr
from memory_garden.memory.journal import Journal
from memory_garden.memory.records import PERSON, Card
from memory_garden.memory.secrets import find_secret
from memory_garden.memory.sharing import INHERITING
from memory_garden.memory.shelf import Shelf
from memory_garden.records import Verdict
from memory_garden.reporting import Reporter
from memory_garden.text.normal import is_chinese


def follow(verdicts: Sequence[Verdict], shelf: Shelf, journal: Journal, reporter: Reporter) -> None:
    """Use it inside `shelf.writing()`. A second run changes nothing."""
    accurate = {v.id: v for v in verdicts if (v.kind, v.claim) == ("accurate", "change") and v.earlier and v.later}
    cards = {card.verdict: card for card in shelf.of_verdicts()}
    broken = "".join(problem.path for problem in shelf.broken())
    for verdict in accurate.values():
        card = _card(verdict)
        if verdict.id in cards or card.id in broken:
            continue
        if secret := find_secret(card.text):
            message = tr(
                f"Verdict {verdict.id} makes no card: it quotes {secret}.",
                f"判定 {verdict.id} 的引文含有{secret}，不会生成卡片。",
            )
            journal.log(PERSON, "refused", detail=message)
            reporter.notice(message)
            continue
        cards[verdict.id] = shelf.save(card)
        journal.log(PERSON, "written", [card.id], f"verdict {verdict.id}")
    standing = [(verdict, cards[verdict.id]) for verdict in accurate.values() if verdict.id in cards]
    for card in cards.values():
        own = accurate.get(card.verdict or "")
        successor = next((new for verdict, new in standing if own and _continues(verdict, own)), None)
        if (level := _levelled(card, own is not None, successor)) != card:
            shelf.save(level)
            journal.log(PERSON, level.status, [card.id], f"verdict {card.verdict}")
            if level.status == "withdrawn":
                _withdraw_derived(card, shelf, journal)


def descendants(cards: Sequence[Card], shelf: Shelf) -> list[Card]:
    """These cards, and every card derived or synthesised from them."""
    found, waiting = {card.id: card for card in cards}, list(cards)
    while waiting:
        parent = waiting.pop()
        for link in shelf.links(parent.id):
            if link.type in INHERITING and link.source not in found:
                found[link.source] = child = shelf.get(link.source)
                waiting.append(child)
    return list(found.values())


def _card(verdict: Verdict) -> Card:
    """The topic's name stays out of it: other notes, private ones too, had a part in that name."""
    earlier, later = quotes = tuple(end for end in (verdict.earlier, verdict.later) if end)
    language: Language = "zh" if is_chinese(later.quote) else "en"
    recalled = earlier.date == later.date and not earlier.revision
    when = tr("as I recalled it then", "当天的回忆", language) if recalled else earlier.date
    text = tr(f"My view as of {later.date}:", f"我在 {later.date} 的看法：", language) + f"\n> {later.quote}"
    if earlier.quote != later.quote:  # One sentence may tell of the whole change.
        replaced = tr(f"It replaces my earlier view ({when}):", f"它取代了我先前的看法（{when}）：", language)
        text += f"\n\n{replaced}\n> {earlier.quote}"
    return Card(
        f"M{verdict.id[1:]}",
        "memory",
        text,
        recorded_at=verdict.created_at,
        valid_from=later.date,
        verdict=verdict.id,
        evidence=quotes,
    )


def _continues(new: Verdict, old: Verdict) -> bool:
    """Whether `new` is a later change of the view at which `old` arrived."""
    if not (new.earlier and new.later and old.later) or (new.later.date or "") <= (old.later.date or ""):
        return False
    same_quote = (new.earlier.note_id, new.earlier.quote) == (old.later.note_id, old.later.quote)
    return same_quote or (bool(new.topic) and new.topic == old.topic)


def _levelled(card: Card, stands: bool, successor: Card | None) -> Card:
    if not stands:
        return replace(card, status="withdrawn")
    successor_id = successor.id if successor else None
    decided_by_the_user = card.status not in ("active", "withdrawn") and not card.superseded_by
    if (
        decided_by_the_user
        or card.status == "forgotten"
        or (card.status != "withdrawn" and card.superseded_by == successor_id)
    ):
        return card
    return replace(card, status="superseded" if successor else "active", superseded_by=successor_id, reason=None)


def _withdraw_derived(card: Card, shelf: Shelf, journal: Journal) -> None:
    for derived in descendants([card], shelf)[1:]:
        if derived.status == "active":
            reason = tr(f"It rests on {card.id}, which was withdrawn.", f"它所依据的 {card.id} 已撤回。")
            shelf.save(replace(derived, status="pending", reason=reason))
            journal.log(PERSON, "pending", [derived.id], reason)
