"""A saved answer as it stands today. What is stored never changes; its quotes are found again each time it is read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from memory_garden.records import Answer, Evidence, Passage
from memory_garden.store import Store
from memory_garden.support.language import Language, tr
from memory_garden.support.periods import when
from memory_garden.sync.corrections import positions_of
from memory_garden.text.likeness import likeness
from memory_garden.text.normal import is_chinese
from memory_garden.text.sentences import sentence_spans

_STILL_THE_SAME_SENTENCE = 0.6


def as_it_stands(store: Store, answer: Answer) -> Answer:
    """With today's ids, places, dates and authors. The reply ends with what has changed, since its prose cannot."""
    language: Language = "zh" if is_chinese(answer.question) else "en"
    now: dict[Evidence, Evidence] = {}
    changes: list[str] = []
    for quote in dict.fromkeys(answer.quoted()):
        passage = passage_of(store, quote)
        now[quote] = _requoted(store, quote, passage) if passage else quote
        changes += (f"[{now[quote].id}] {change}" for change in _changes(quote, passage, language))
    ids = {old.id: new.id for old, new in now.items()}
    reply = re.sub(r"[A-Z]+[0-9]+", lambda cited: ids.get(cited[0], cited[0]), answer.reply)
    if changes:
        reply += "\n\n" + "\n".join([tr("As things stand now:", "目前的情况：", language), *dict.fromkeys(changes)])
    return replace(
        answer,
        reply=reply,
        earlier=answer.earlier and now[answer.earlier],
        later=answer.later and now[answer.later],
        interval_events=tuple(map(now.__getitem__, answer.interval_events)),
        support=tuple(map(now.__getitem__, answer.support)),
        counter_evidence=tuple(map(now.__getitem__, answer.counter_evidence)),
        citations=tuple(map(now.__getitem__, answer.citations)),
    )


def passage_of(store: Store, quote: Evidence) -> Passage | None:
    """Where a stored quote stands now, or what a small edit has made of it."""
    if (same := store.passages.find(quote.id)) and same.note_id == quote.note_id and quote.quote in same.text:
        return same
    passages = store.passages.of_note(quote.note_id)
    if quote.revision:
        passages = [old for old, _ in store.passages.replacements() if old.note_id == quote.note_id] + passages
    holders = [passage for passage in passages if quote.quote in passage.text]
    holders = holders or [passages[at] for at in positions_of(quote.quote, [passage.text for passage in passages])]
    if holders:
        return min(holders, key=lambda passage: abs(passage.line - quote.line))
    closest = max(passages, key=lambda passage: _best_sentence(quote.quote, passage.text), default=None)
    return closest if closest and _best_sentence(quote.quote, closest.text) >= _STILL_THE_SAME_SENTENCE else None


def _best_sentence(quote: str, text: str) -> float:
    """How like the quote the likest run of as many sentences is."""
    spans, count = sentence_spans(text), len(sentence_spans(quote))
    runs = zip(spans, spans[count - 1 :], strict=False)
    return max((likeness(quote, text[first[0] : last[1]]) for first, last in runs), default=0)


def _requoted(store: Store, quote: Evidence, passage: Passage) -> Evidence:
    if found := passage.find(quote.quote):
        return replace(found, role=quote.role, relation=quote.relation)
    # The words that were quoted stay, and are exact in the last revision that held them.
    line, number = quote.line, quote.revision
    if held := [revision for revision in store.notes.revisions(quote.note_id) if quote.quote in revision.text]:
        line, number = held[-1].text.partition(quote.quote)[0].count("\n") + 1, held[-1].number
    return replace(
        passage.evidence(),
        quote=quote.quote,
        line=line,
        line_end=line + quote.quote.count("\n"),
        revision=number,
        role=quote.role,
        relation=quote.relation,
    )


def _changes(quote: Evidence, passage: Passage | None, language: Language) -> Iterator[str]:
    if not passage:
        yield tr("is no longer in its note.", "已不在原笔记中。", language)
        return
    if quote.quote not in passage.text:
        yield tr("has been edited.", "已被修改。", language)
    if passage.date != quote.date:
        old, new = (when(each) if each.date else tr("no date", "无日期", language) for each in (quote, passage))
        yield tr(f"date: {new}, not {old}.", f"的日期是 {new}，原为 {old}。", language)
    if passage.authorship != quote.authorship:
        yield {
            "own": tr("is your own words.", "是你自己的话。", language),
            "quoted": tr("is someone else's words, and so not your view.", "是他人的话，不代表你的看法。", language),
            "ai": tr("is an AI's words, and so not your view.", "是 AI 的话，不代表你的看法。", language),
        }[passage.authorship]
    if passage.private:
        yield tr("is private.", "是私密的。", language)
