"""A change that the user judged accurate is a card, for as long as that verdict stands."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from memory_garden.memory.cards.audit_log import AuditLog
from memory_garden.memory.cards.folder import CardFolder
from memory_garden.memory.cards.lineage import descendants, repeating, send_to_review
from memory_garden.memory.cards.secrets import find_secret
from memory_garden.memory.records import PERSON, Card
from memory_garden.records import Evidence, Verdict
from memory_garden.store import Store
from memory_garden.store.user_data import read_user_data
from memory_garden.support.language import Language, tr
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import is_chinese


def follow(store: Store, folder: CardFolder, audit_log: AuditLog, reporter: Reporter) -> None:
    """Use it inside `folder.writing()`. A second run changes nothing."""
    # One change can be judged as a candidate and again in an answer. It has one card, and the last word counts.
    latest = {_words((v.earlier, v.later)): v for v in store.feedback.verdicts() if v.claim == "change" and v.later}
    cards = {card.id: card for card in folder.of_verdicts()}
    by_verdict = {card.verdict: card for card in cards.values()}
    by_words = {_words(card.evidence): card for card in cards.values()}
    standing: dict[str, Verdict] = {}
    for words, verdict in latest.items():
        if verdict.kind == "accurate" and verdict.earlier:
            known = by_verdict.get(verdict.id) or by_words.get(words)
            if card := known or _first_written(verdict, folder, audit_log, reporter):
                cards[card.id], standing[card.id] = card, verdict
    given = cache(lambda: {row["id"] for row in read_user_data(store.db)["verdicts"]})
    for card in cards.values():
        if own := standing.get(card.id):
            successor = next((id_ for id_, verdict in standing.items() if _continues(verdict, own)), None)
            level = _levelled(replace(card, verdict=own.id), successor)
        elif card.status != "withdrawn" and card.verdict in given():  # A card copied from another home stays.
            level = replace(card, status="withdrawn")
        else:
            continue
        if level != card:
            folder.save(level)
            audit_log.log(PERSON, level.status, [card.id], f"verdict {level.verdict}")
        if level.status != card.status and level.status != "active":
            resting = repeating(card, folder) if own else descendants([card], folder)[1:]
            send_to_review(resting, card, folder, audit_log, PERSON)


def _words(ends: Iterable[Evidence | None]) -> tuple[tuple[str, str], ...]:
    return tuple((end.note_id, end.quote) for end in ends if end)


def _first_written(verdict: Verdict, folder: CardFolder, audit_log: AuditLog, reporter: Reporter) -> Card | None:
    """Tried once for each verdict, so a card whose file the user deleted or broke is not written again."""
    card = _card(verdict)
    if any(card.id in each.path for each in folder.broken()) or any(
        card.id in each.cards for each in audit_log.entries()
    ):
        return None
    if secret := find_secret(card.text):
        message = tr(
            f"Verdict {verdict.id} makes no card: it quotes {secret}.",
            f"判定 {verdict.id} 的引文含有{secret}，不会生成卡片。",
        )
        audit_log.log(PERSON, "refused", [card.id], message)
        reporter.notice(message)
        return None
    card = folder.save(card)
    audit_log.log(PERSON, "written", [card.id], f"verdict {verdict.id}")
    return card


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


def _levelled(card: Card, successor: str | None) -> Card:
    decided_by_the_user = card.status not in ("active", "withdrawn") and not card.superseded_by
    if (
        decided_by_the_user
        or card.status == "forgotten"
        or (card.status != "withdrawn" and card.superseded_by == successor)
    ):
        return card
    return replace(card, status="superseded" if successor else "active", superseded_by=successor, reason=None)
