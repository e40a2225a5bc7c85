"""A chat model's final message, made into an answer. The model only names quotes: paths, lines and dates are ours."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ValidationError

from memory_garden.agent.toolbox import Toolbox, describe
from memory_garden.errors import BadInput, ModelError
from memory_garden.models.chat import json_object
from memory_garden.records import Answer, AnswerType, Evidence
from memory_garden.text.claims import cited_ids

_LONGEST_TOPIC = 80


class _Citation(BaseModel):
    id: str
    quote: str | None = None


def _id_alone(value: Any) -> Any:
    return {"id": value} if isinstance(value, str) else value


_Cited = Annotated[_Citation, BeforeValidator(_id_alone)]


class _Draft(BaseModel):
    answer_type: AnswerType
    reply: str
    topic: str = ""
    earlier: _Cited | None = None
    later: _Cited | None = None
    interval_events: list[_Cited] = []
    support: list[_Cited] = []
    counter_evidence: list[_Cited] = []
    citations: list[_Cited] = []
    unknowns: list[str] = []
    question_to_user: str | None = None


def read_draft(content: str, question: str, toolbox: Toolbox) -> Answer:
    """Raises BadInput, worded for the model to repair."""
    try:
        draft = _Draft.model_validate({key: value for key, value in json_object(content).items() if value is not None})
    except ModelError:
        raise BadInput("The final message must be one JSON object, in the shape given.") from None
    except ValidationError as error:
        raise BadInput(f"The JSON does not have the shape given: {describe(error)}") from None

    def quotes(cited: list[_Cited]) -> tuple[Evidence, ...]:
        return tuple(_resolve(each, toolbox) for each in cited)

    has_ends = draft.answer_type in ("traced_change", "no_change")
    ends = [end for end in (draft.earlier, draft.later) if end and has_ends]
    if draft.answer_type == "no_change" and len(ends) == 1:  # Ends are shown only as a pair.
        has_ends, draft.citations = False, ends + draft.citations
    # Whatever the prose cites is shown too, so that the user can check it.
    named = {
        each.id for each in ends + draft.interval_events + draft.support + draft.counter_evidence + draft.citations
    }
    inline = cited_ids([draft.reply, *draft.unknowns])
    draft.citations += [_Citation(id=id_) for id_ in inline if id_ in toolbox.access.surfaced and id_ not in named]
    return Answer(
        *("", question, draft.answer_type, draft.reply, "llm", "answered"),
        topic=draft.topic[:_LONGEST_TOPIC].replace("\0", " "),
        earlier=_resolve(draft.earlier, toolbox) if draft.earlier and has_ends else None,
        later=_resolve(draft.later, toolbox) if draft.later and has_ends else None,
        interval_events=quotes(draft.interval_events),
        support=quotes(draft.support),
        counter_evidence=quotes(draft.counter_evidence),
        citations=quotes(draft.citations),
        unknowns=tuple(draft.unknowns),
        question_to_user=draft.question_to_user or None,
    )


def _resolve(cited: _Citation, toolbox: Toolbox) -> Evidence:
    seen = toolbox.access.surfaced.get(cited.id, [])
    if not seen:
        raise BadInput(f"No tool returned {cited.id[:40]!r}. Cite only what this run's tools returned.")
    words = (cited.quote or "").strip() or seen[0].quote
    if not (source := next((quote for quote in seen if words in quote.quote), None)):
        raise BadInput(f"The quote given for {cited.id} is not one that a tool returned, letter for letter.")
    line = source.line + source.quote.count("\n", 0, source.quote.index(words))
    return replace(source, quote=words, line=line, line_end=line + words.count("\n"), role=None, relation=None)
