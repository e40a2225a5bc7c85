"""Have the model read whole timelines, several a request, and remember its answer for each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from memory_garden.engines.llm import prompts
from memory_garden.engines.llm.asking import Asker, Task, Version, as_json, numbered, shown, tokens_in
from memory_garden.engines.protocol import Judgement, Memo, Topic, View
from memory_garden.records import CHANGES, Relation
from memory_garden.support.language import tr
from memory_garden.text.normal import digest

_BUDGET, _MOST_TIMELINES = 5000, 24
_WINDOW, _OPENING, _OVERLAP = 24, 3, 3

Window = tuple[View, ...]


class _Pair(BaseModel):
    earlier: int
    later: int
    relation: Relation
    confidence: float = Field(ge=0, le=1)


class _Timeline(BaseModel):
    id: int
    pairs: list[_Pair]


class _Reply(BaseModel):
    timelines: list[_Timeline]


_PAIRS = TypeAdapter(list[_Pair])


def judge(asker: Asker, memo: Memo, version: Version, topics: Sequence[Topic]) -> list[list[Judgement] | None]:
    """None for a topic that the model failed on. Topic names are not sent: the user's own may tell of private notes."""

    def key(window: Window) -> str:
        return digest(f"{version(window)} {as_json(_rows(window))}")

    windows = [{key(w): w for w in _windows(topic.timeline) if _can_hold_a_pair(w)} for topic in topics]
    wanted = {name: window for each in windows for name, window in each.items()}
    saved = memo.get(wanted)
    task = Task[Window, list[_Pair]](
        partial(_read, asker),
        lambda window: tokens_in(_rows(window)),
        _BUDGET,
        _MOST_TIMELINES,
        tr("Comparing views", "正在比较观点"),
    )
    for results in asker.each(task, [window for name, window in wanted.items() if name not in saved]):
        entries = [(key(w), _PAIRS.dump_json(pairs), [view.passage for view in w]) for w, pairs in results]
        memo.put(entries)
        saved |= {name: value for name, value, _ in entries}
    if asker.gave_up and not saved:
        raise asker.last_failure
    return [_judgements(each, saved) if each.keys() <= saved.keys() else None for each in windows]


def _windows(timeline: Window) -> list[Window]:
    """A long timeline goes in overlapping stretches, each after the opening views so that slow drift shows."""
    opening, rest = timeline[:_OPENING], timeline[_OPENING:]
    length = _WINDOW - _OPENING
    starts = range(0, max(len(rest) - _OVERLAP, 1), length - _OVERLAP)
    return [opening + rest[start : start + length] for start in starts]


def _can_hold_a_pair(window: Window) -> bool:
    return len({view.date for view in window}) > 1 or any(v.mark.declared or v.passage.revision for v in window)


def _rows(window: Window) -> list[dict[str, Any]]:
    def marks(view: View) -> dict[str, bool]:
        return {
            name: True for name, on in (("changed", view.mark.declared), ("rewritten", view.passage.revision)) if on
        }

    return numbered({"date": view.date, **shown(view), **marks(view)} for view in window)


def _read(asker: Asker, batch: Sequence[Window]) -> list[list[_Pair] | None]:
    data = {"timelines": numbered({"views": _rows(window)} for window in batch)}
    reply = asker.request(prompts.JUDGE, data, (view.passage for window in batch for view in window), _Reply)
    answers = {timeline.id: timeline.pairs for timeline in reply.timelines}
    return [_checked(answers.get(number), window) for number, window in enumerate(batch, 1)]


def _checked(pairs: list[_Pair] | None, window: Window) -> list[_Pair] | None:
    return pairs if all(1 <= pair.earlier <= pair.later <= len(window) for pair in pairs or ()) else None


def _judgements(windows: dict[str, Window], saved: dict[str, bytes]) -> list[Judgement]:
    found = [
        Judgement(window[p.earlier - 1], window[p.later - 1], p.relation, p.confidence, {"model": p.confidence})
        for name, window in windows.items()
        for p in _PAIRS.validate_json(saved[name])
    ]
    # Two views of one day are no change, unless the later one tells of it.
    found = [_alone(j) if _same_day(j) and j.later.mark.declared else j for j in found]
    return [j for j in found if j.relation not in CHANGES or not _same_day(j) or j.later.mark.declared]


def _same_day(judgement: Judgement) -> bool:
    return judgement.earlier.date == judgement.later.date and not judgement.earlier.passage.revision


def _alone(judgement: Judgement) -> Judgement:
    return replace(judgement, earlier=judgement.later)
