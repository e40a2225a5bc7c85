"""A last look across topics: a subject that was split in two must not show its one change twice."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from memory_garden.engines.llm import prompts
from memory_garden.engines.llm.asking import Asker, Task, Version, as_json, numbered, tokens_in
from memory_garden.engines.protocol import Judgement, Memo
from memory_garden.records import CHANGES
from memory_garden.text.normal import digest, fold

_BUDGET, _MOST_CHANGES = 8000, 120
_MOST_TELLINGS = 3  # A larger set of repeats is a model that has misread the task.


class _Reply(BaseModel):
    repeats: list[list[int]]


def without_repeats(
    asker: Asker, memo: Memo, version: Version, judged: Sequence[list[Judgement]], threshold: float
) -> list[list[Judgement]]:
    """Each topic is represented by its surest change. Rewrites are left out: they join their topic afterwards."""
    changes = (
        [j for j in each if j.relation in CHANGES and j.confidence >= threshold and not j.earlier.passage.revision]
        for each in judged
    )
    surest = [max(each, key=lambda j: j.confidence) for each in changes if each]
    surest.sort(key=lambda j: (fold(j.later.mark.topic), j.later.order))
    repeated = {id(j) for j in _repeated(asker, memo, version, surest)} if len(surest) > 1 else set()
    # A topic's lesser changes stay, since they may be other changes.
    return [[j for j in each if id(j) not in repeated] for each in judged]


def _repeated(asker: Asker, memo: Memo, version: Version, changes: Sequence[Judgement]) -> list[Judgement]:
    key = digest(
        f"{version(change.later for change in changes)} {as_json([(_row(change), change.confidence) for change in changes])}"
    )
    if saved := memo.get([key]):
        return [changes[index] for index in json.loads(saved[key])]
    task = Task[Judgement, bool](partial(_read, asker), lambda change: tokens_in(_row(change)), _BUDGET, _MOST_CHANGES)
    repeats = {id(change) for results in asker.each(task, changes) for change, repeat in results if repeat}
    indexes = [index for index, change in enumerate(changes) if id(change) in repeats]
    memo.put([(key, json.dumps(indexes).encode(), ())])
    return [changes[index] for index in indexes]


def _row(change: Judgement) -> dict[str, str]:
    earlier = change.earlier.former_quote if change.earlier == change.later else None
    return {"earlier": earlier or change.earlier.quote, "later": change.later.quote}


def _read(asker: Asker, batch: Sequence[Judgement]) -> list[bool]:
    """Whether each change repeats a better telling: one with two dates, or else a surer one."""
    if len(batch) == 1:
        return [False]
    sources = (end.passage for change in batch for end in (change.earlier, change.later))
    repeated: set[int] = set()
    for numbers in asker.request(prompts.REPEATS, {"changes": numbered(map(_row, batch))}, sources, _Reply).repeats:
        same = sorted({number - 1 for number in numbers if 1 <= number <= len(batch)})
        if len(same) <= _MOST_TELLINGS:
            same.sort(key=lambda index: (batch[index].earlier == batch[index].later, -batch[index].confidence))
            repeated.update(same[1:])
    return [index in repeated for index in range(len(batch))]
