"""The one registry of the eight read-only tools. The agent's loop and the MCP server are both made from it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from inspect import cleandoc
from typing import Any, get_type_hints

from pydantic import BaseModel

from memory_garden.agent import schemas
from memory_garden.agent.access import Access
from memory_garden.discovery.subject.record import is_within
from memory_garden.discovery.subject.timeline import silent_since
from memory_garden.errors import NotFound
from memory_garden.records import Candidate, Evidence, Passage
from memory_garden.search.ranking import any_close
from memory_garden.store.passages import Scope
from memory_garden.support.arguments import checked_period
from memory_garden.text.sentences import sentence_spans
from memory_garden.text.terms import terms

_MOST_RESULTS, _MOST_SIDE_RESULTS = 20, 5
_PENDING = "Some notes are not analysed yet, so this list may grow. Ask again later."
_EXCERPT, _WHOLE_PASSAGE = 600, 4000


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[BaseModel]
    result: type[schemas.Result]
    run: Callable[[Access, Any], schemas.Result]


TOOLS: dict[str, Tool] = {}


def _tool(run: Callable[[Access, Any], schemas.Result]) -> None:
    types = get_type_hints(run)
    description = " ".join(cleandoc(run.__doc__ or "").split())
    TOOLS[run.__name__] = Tool(run.__name__, description, types["asked"], types["return"], run)


@_tool
def search_sources(access: Access, asked: schemas.SearchSources) -> schemas.Matches:
    """Search the notes by meaning and by keyword. Only a quote whose `authorship` is `own` is the user's view.
    When `close` is false, nothing matches well: the results may be on another subject, or there are none.
    """
    scope = Scope(*_period(asked.date_from, asked.date_to), shareable_only=access.outside)
    found = access.search.matches(asked.query, min(asked.limit, _MOST_RESULTS), scope)
    return schemas.Matches(results=[_excerpt(match.passage, asked.query) for match in found], close=any_close(found))


@_tool
def read_source(access: Access, asked: schemas.ReadSource) -> schemas.SourceText:
    """Read the whole passage behind a quote, with its neighbours. Only ids that a tool has returned can be read."""
    passage = access.store.passages.find(asked.id) if asked.id in access.surfaced else None
    if not passage or (access.outside and passage.private):
        raise NotFound(f"No tool has returned {asked.id[:40]!r}, or it has left the vault. Search first.")
    siblings = [] if passage.revision else access.store.passages.of_note(passage.note_id)
    visible = [sibling for sibling in siblings if not (access.outside and sibling.private)]
    before = next((other for other in reversed(visible) if other.line < passage.line), None)
    after = next((other for other in visible if other.line > passage.line), None)
    return schemas.SourceText(
        passage=passage.evidence(0, _WHOLE_PASSAGE),
        before=before.evidence(0, _EXCERPT) if before else None,
        after=after.evidence(0, _EXCERPT) if after else None,
    )


@_tool
def get_topic_timeline(access: Access, asked: schemas.TopicQuery) -> schemas.TopicTimeline:
    """The user's own dated views on one subject, oldest first. The last is only the latest that was written down."""
    since, until = _period(asked.date_from, asked.date_to)
    whole, record = access.trace(asked.topic), access.trace(asked.topic, since, until).record
    views = [entry.view.evidence for entry in whole.record.views]
    quotes = record.quotes(min(asked.limit, _MOST_RESULTS))
    clear = list(filter(record.is_clear, quotes)) or quotes
    return schemas.TopicTimeline(
        entries=clear,
        nearby=[quote for quote in quotes if quote not in clear],
        mentions=[entry.view.evidence for entry in record.mentions[:_MOST_SIDE_RESULTS]],
        total=len(record.views),
        sure=record.sure,
        other_years=sorted({int(q.date[:4]) for q in views if q.date and not is_within(q.date, since, until)}),
        pending=_PENDING if whole.unread else None,
        silent_since=silent_since(views, access.store.passages.latest_date()),
    )


@_tool
def find_change_candidates(access: Access, asked: schemas.TopicQuery) -> schemas.TopicChanges:
    """Whether the user's view of one subject may have changed: pairs of dated quotes, the likeliest first.

    `held` is a pair of views that agree, and `contextual` a pair that differ only by situation.
    """
    trace, ranking = access.trace(asked.topic, *_period(asked.date_from, asked.date_to)), access.ranking()
    topic = trace.topic
    standing = list(ranking.undenied(topic))

    def unless_disowned(pair: Sequence[Evidence] | None) -> list[Evidence]:
        return list(pair) if pair and not any(map(ranking.denials.disowns, pair)) else []

    return schemas.TopicChanges(
        candidates=_changes(
            ranking.candidate(topic, each) for each in standing[: min(asked.limit, _MOST_SIDE_RESULTS)]
        ),
        held=unless_disowned(trace.held),
        contextual=unless_disowned(trace.contextual),
        denied=len(topic.changes) - len(standing),
    )


@_tool
def discover_cognitive_shifts(access: Access, asked: schemas.DiscoverShifts) -> schemas.Changes:
    """Possible changes of view across all subjects. For open questions only; it records nothing as shown."""
    topics, pending = access.topics()
    return schemas.Changes(
        candidates=_changes(access.ranking().open_candidates(topics)[: min(asked.limit, _MOST_RESULTS)]),
        pending=_PENDING if pending else None,
    )


@_tool
def find_interval_events(access: Access, asked: schemas.FindIntervalEvents) -> schemas.Quotes:
    """What the user wrote between two dates. Being near in time never makes an event the cause of a change."""
    since, until = _period(asked.date_from, asked.date_to)
    return schemas.Quotes(results=access.context().events(since, until, asked.query, min(asked.limit, _MOST_RESULTS)))


@_tool
def search_hypothesis_evidence(access: Access, asked: schemas.SearchHypothesis) -> schemas.HypothesisEvidence:
    """The user's own sentences that support a view, or that challenge it. Look for a challenge before concluding.

    `undecided` holds sentences on the subject whose side is unclear: read those with read_source.
    """
    record, since = access.trace(asked.topic or asked.hypothesis).record, _period(asked.date_from, None)[0]
    weighed = access.context().weigh(asked.hypothesis, record.closest(), since)
    results = weighed.support if asked.stance == "support" else weighed.challenge
    undecided = weighed.undecided + [quote for quote in record.less_close() if is_within(quote.date, since, None)]
    return schemas.HypothesisEvidence(results=results[:_MOST_RESULTS], undecided=undecided[:_MOST_SIDE_RESULTS])


@_tool
def get_user_verdicts(access: Access, asked: schemas.GetVerdicts) -> schemas.Verdicts:
    """What the user has already confirmed or denied on a subject, and which old views they still hold, newest first.
    Never repeat a denied reading."""
    verdicts = [
        schemas.UserVerdict(
            claim=v.claim,
            kind=v.kind,
            note=v.note and v.note[:_EXCERPT],
            now=v.now and v.now[:_EXCERPT],
            date=v.created_at[:10],
            earlier=v.earlier,
            later=v.later,
        )
        for v in access.verdicts_on(asked.topic)
    ]
    revisits = [
        schemas.UserRevisit(view=view, answer=r.answer, now=r.now and r.now[:_EXCERPT], date=(r.answered_at or "")[:10])
        for r, view in access.revisits_on(asked.topic)
    ]
    return schemas.Verdicts(verdicts=verdicts[:_MOST_RESULTS], revisits=revisits[:_MOST_RESULTS])


def _period(since: date | None, until: date | None) -> tuple[str | None, str | None]:
    return checked_period(since.isoformat() if since else None, until.isoformat() if until else None)


def _changes(candidates: Iterable[Candidate]) -> list[schemas.Change]:
    return [
        schemas.Change.model_validate(
            replace(each, later=replace(each.later, role="latest_memory_candidate")), from_attributes=True
        )
        for each in candidates
    ]


def _excerpt(passage: Passage, query: str) -> Evidence:
    """A long passage is quoted in whole sentences, from the one that shares the most words with the query."""
    if len(passage.text) <= _EXCERPT:
        return passage.evidence()
    wanted, sentences = terms(query), sentence_spans(passage.text)
    start, _ = max(sentences, key=lambda span: len(wanted & terms(passage.text[slice(*span)])))
    ends = (end for _, end in sentences if start < end <= start + _EXCERPT)
    return passage.evidence(start, max(ends, default=start + _EXCERPT))
