"""A saved answer as it stands today. What is stored never changes; its quotes are found again each time it is read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from memory_garden.records import Answer, Evidence, Passage
from memory_garden.store import Store
from memory_garden.support.language import Language, tr
from memory_garden.support.periods import when
from memory_garden.text.normal import is_chinese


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
    found = store.quotes.find(quote)
    return found and found[0]


def _requoted(store: Store, quote: Evidence, passage: Passage) -> Evidence:
    if found := passage.find(quote.quote):
        return replace(found, role=quote.role, relation=quote.relation)
    # The words that were quoted stay, and are exact in the last revision that held them.
    line, number = quote.line, quote.revision
    if held := store.quotes.last_revision_with(quote):
        line, number = held.text.partition(quote.quote)[0].count("\n") + 1, held.number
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
