"""A change that the user judged accurate is a card, for as long as that verdict stands."""

from __future__ import annotations

from collections.abc import Container, Iterable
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
from memory_garden.support import periods
from memory_garden.support.language import speaking, tr
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import fold, is_chinese
from memory_garden.text.terms import content_words, stem, terms

_MOST_SUBJECT_WORDS = 3


def follow_verdicts(store: Store, folder: CardFolder, audit_log: AuditLog, reporter: Reporter) -> None:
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
            # Judged again with what the user thinks now, it takes those words in.
            text = (
                worded
                if own.now and own.id != card.verdict and not find_secret(worded := _card(own).text)
                else card.text
            )
            current = _with_successor(replace(card, verdict=own.id, text=text), successor, cards)
        elif card.status != "withdrawn" and card.verdict in given():  # A card copied from another home stays.
            current = replace(card, status="withdrawn")
        else:
            continue
        if current != card:
            folder.save(current)
            audit_log.log(PERSON, current.status, [card.id], f"verdict {current.verdict}")
        if current.status not in (card.status, "active"):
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
    earlier, later = quotes = tuple(end for end in (verdict.earlier, verdict.later) if end)
    with speaking("zh" if is_chinese(later.quote) else "en"):
        text = _sentence(verdict, earlier, later)
    return Card(
        f"M{verdict.id[1:]}",
        "memory",
        text,
        recorded_at=verdict.created_at,
        valid_from=later.date,
        verdict=verdict.id,
        evidence=quotes,
    )


def _sentence(verdict: Verdict, earlier: Evidence, later: Evidence) -> str:
    """The subject, the view now, since when, and the view before."""
    subject = _subject(verdict.topic, earlier.quote, later.quote)
    opening = tr(f"On {subject}, my", f"关于{subject}，我") if subject else tr("My", "我")
    text = opening + tr(
        f" view since {periods.when(later)} is: “{later.quote}”",
        f"从 {periods.when(later)} 起的看法是：“{later.quote}”",
    )
    if earlier.quote != later.quote:  # One sentence may tell of the whole change.
        recalled = earlier.date == later.date and not earlier.revision
        when = tr("as I recalled it then", "当天的回忆") if recalled else periods.when(earlier)
        text += tr(f" Before that ({when}) it was: “{earlier.quote}”", f"在那之前（{when}）是：“{earlier.quote}”")
    if verdict.now:
        day = verdict.created_at[:10]
        text += tr(f" On {day} I added: {verdict.now}", f"{day} 我补充：{verdict.now}")
    return text


def _subject(topic: str, earlier: str, later: str) -> str:
    """Only in the quotes' own words: other notes, private ones too, had a part in the topic's name."""
    quoted = fold(f"{earlier} {later}")
    named = content_words(topic)
    held = [word for word in named if word in quoted or stem(word) in terms(quoted)]
    if held and held == named:
        return topic
    shared = [word for word in content_words(later) if len(word) > 1 and stem(word) in terms(earlier)]
    return tr(", ", "、").join(list(dict.fromkeys(held or shared))[:_MOST_SUBJECT_WORDS])


def _continues(new: Verdict, old: Verdict) -> bool:
    """Whether `new` is a later change of the view at which `old` arrived."""
    if not (new.earlier and new.later and old.later) or (new.later.date or "") <= (old.later.date or ""):
        return False
    same_quote = (new.earlier.note_id, new.earlier.quote) == (old.later.note_id, old.later.quote)
    return same_quote or (bool(new.topic) and new.topic == old.topic)


def _with_successor(card: Card, successor: str | None, of_verdicts: Container[str | None]) -> Card:
    replaced_by_a_verdict = card.superseded_by in of_verdicts
    decided_by_the_user = card.status not in ("active", "withdrawn") and not replaced_by_a_verdict
    if (
        decided_by_the_user
        or card.status == "forgotten"
        or (card.status != "withdrawn" and card.superseded_by == successor)
    ):
        return card
    return replace(card, status="superseded" if successor else "active", superseded_by=successor, reason=None)
