"""The rules of evidence, as code. No prompt, manner or note can loosen them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import combinations

from memory_garden.agent.question import Question
from memory_garden.agent.schemas import SearchHypothesis
from memory_garden.agent.toolbox import DAY, Toolbox
from memory_garden.discovery.subject.trace import are_years_apart
from memory_garden.records import LONGEST_QUOTE, Answer, Evidence
from memory_garden.support import clock
from memory_garden.support.periods import is_before, is_between, may_be_reworded_as
from memory_garden.text.claims import causal_claims, cited_ids, own_words, quotations

_DENIED = "The user has denied this reading. Do not offer it again."


def faults(answer: Answer, question: Question, toolbox: Toolbox) -> list[str]:
    """Everything that stands between this answer and the user, worded so that a model can repair it."""
    prose = [answer.reply, answer.question_to_user or "", *answer.unknowns]
    found = [
        *_citation_faults(answer, toolbox),
        *(f"It cites {id_}, which no tool returned." for id_ in cited_ids(prose) if id_ not in toolbox.access.surfaced),
        *(f for text in prose for f in _quotation_faults(text, answer, toolbox)),
    ]
    if question.intent in ("subject", "period", "discovery") or toolbox.calls:
        found += [
            f"It claims a cause ({cause!r}). Say only what was written, and when." for cause in causal_claims(prose)
        ]
    if answer.answer_type in ("traced_change", "no_change"):
        found += _end_faults(answer, toolbox)
    if answer.answer_type != "conversation":
        days = set(DAY.findall(" ".join(prose))) - toolbox.days - {*DAY.findall(question.text), clock.today()}
        found += [f"No tool returned the date {day}. Give only the dates of the quotes." for day in sorted(days)]
    if answer.answer_type == "no_change" and not _shows_that_it_held(answer, toolbox):
        found.append(
            "no_change needs earlier and later: two views, years apart, that say the same. "
            "If you only found no change, answer insufficient_evidence and cite what was written."
        )
    if answer.answer_type == "traced_change":
        found += _change_faults(answer, toolbox)
    if not toolbox.calls and (answer.answer_type != "conversation" or question.names_a_view):
        found.append("The notes were not searched. Use the tools before answering a question about them.")
    if answer.answer_type in ("lookup", "discovery", "no_change") and not answer.quoted():
        found.append("It cites nothing. Cite a quote, or answer insufficient_evidence.")
    about_change = answer.answer_type == "discovery" or (answer.answer_type == "lookup" and question.names_a_view)
    if about_change and _retells_a_denial(answer, toolbox):
        found.append(_DENIED)
    if len(re.findall("[?？]+", own_words(" ".join(prose[:2])))) > 1:
        found.append("It asks more than one question. Ask only in question_to_user.")
    return found if answer.reply.strip() else [*found, "The reply is empty."]


def _citation_faults(answer: Answer, toolbox: Toolbox) -> Iterator[str]:
    surfaced = toolbox.access.surfaced
    for quote in answer.quoted():
        if not any(quote.quote and quote.quote in seen.quote for seen in surfaced.get(quote.id, ())):
            yield f"The quote given for {quote.id} is not one that a tool returned, letter for letter."


def _quotation_faults(text: str, answer: Answer, toolbox: Toolbox) -> Iterator[str]:
    known = [answer.question, *(quote.quote for quote in toolbox.returned())]
    for words in quotations(text):
        if not any(words in source or words in " ".join(source.split()) for source in known):
            yield f"The quotation {words[:60]!r} is in no quote that a tool returned. Quote exactly, or not at all."


def _end_faults(answer: Answer, toolbox: Toolbox) -> Iterator[str]:
    denials = toolbox.access.ranking().denials
    for end in filter(None, (answer.earlier, answer.later)):
        if denials.disowns(end):
            yield f"The user has said that {end.id} is not their view."
        if end.authorship != "own":
            yield f"{end.id} is not the user's own writing, so it cannot stand for their view."
        if not end.date:
            yield f"{end.id} has no date, so it cannot be an end."
        if len(end.quote) > LONGEST_QUOTE:
            yield f"The quote of {end.id} is over {LONGEST_QUOTE} characters. Give the sentence that holds the view."


def _change_faults(answer: Answer, toolbox: Toolbox) -> Iterator[str]:
    earlier, later = answer.earlier, answer.later
    if not (earlier and later):
        yield "A traced change needs both earlier and later."
        return
    if not _in_order(earlier, later, toolbox):
        yield "The earlier end must be dated before the later one, unless one entry tells of the change itself."
    if not any(isinstance(asked, SearchHypothesis) and asked.stance == "challenge" for asked in toolbox.calls):
        yield "Counter-evidence was not searched for. Call search_hypothesis_evidence with stance challenge."
    if _denied(answer.topic or later.quote, toolbox)(earlier, later):
        yield _DENIED
    if not all(is_between(event, earlier, later) for event in answer.interval_events):
        yield "An interval event lies outside the two dates."


def _shows_that_it_held(answer: Answer, toolbox: Toolbox) -> bool:
    if answer.earlier and answer.later and are_years_apart(answer.earlier.date, answer.later.date):
        return True
    verdicts = toolbox.access.verdicts_on(answer.topic or answer.question)
    return any((verdict.claim, verdict.kind) == ("change", "not_a_change") for verdict in verdicts)


def _retells_a_denial(answer: Answer, toolbox: Toolbox) -> bool:
    """A change can also be told without naming its ends, as a list of citations."""
    denied, own = toolbox.access.ranking().denials.within(), [q for q in answer.quoted() if q.authorship == "own"]
    return any(denied(*pair) for pair in combinations(sorted(own, key=lambda quote: quote.date or ""), 2))


def _denied(subject: str, toolbox: Toolbox) -> Callable[[Evidence, Evidence], bool]:
    # Traced afresh if need be: a model must not get round a denial by choosing other quotes of the same topic.
    access = toolbox.access
    access.trace(subject)
    return access.ranking().denials.within([quote for trace in access.traces.values() for quote in trace.quotes])


def _in_order(earlier: Evidence, later: Evidence, toolbox: Toolbox) -> bool:
    if earlier.date != later.date:
        return is_before(earlier, later) or bool(earlier.revision and may_be_reworded_as(earlier, later))
    if earlier.note_id != later.note_id:
        return False
    if earlier.quote != later.quote:
        return True
    # One quote for both ends will do only where an engine read it as a self-declared change.
    changes = (change for trace in toolbox.access.traces.values() for change in trace.topic.changes)
    return any(change.earlier.quote == change.later.quote == later.quote for change in changes)
