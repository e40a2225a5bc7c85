"""Put reading tasks to the model, several at once, and have them dealt again, smaller, where they do not fit."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from functools import partial
from typing import Any

from pydantic import BaseModel, ValidationError

from memory_garden.engines.llm import prompts
from memory_garden.engines.llm.asking import Asker
from memory_garden.engines.llm.extraction import without_targets
from memory_garden.engines.reading import RULES, TASK_TOKENS, Pair, ReadingTask
from memory_garden.errors import ModelError, Refused
from memory_garden.models.chat_endpoint import in_background
from memory_garden.models.chat_errors import BadReply, TimedOut, TooLarge
from memory_garden.privacy.gate import NowPrivate
from memory_garden.support.language import tr

_ROUNDS, _SHRINKING = 4, 3
_FAILURES_IN_A_ROW = 3

Failure = ModelError | Refused
Answers = Generator[tuple[ReadingTask, list[Pair]], None, list[Failure]]


class _Reply(BaseModel):
    pairs: list[Any]


def compare(
    asker: Asker, plan: Callable[[int], Sequence[ReadingTask]], until: float
) -> Generator[tuple[ReadingTask, list[Pair]], None, int]:
    """Returns how many tasks are left. A failure that a smaller task would not mend is raised."""
    tokens, timed_out = int(TASK_TOKENS * asker.scale), False
    for _ in range(_ROUNDS):
        if not (failures := (yield from _round(asker, plan(tokens), until))):
            return 0
        for error in failures:
            asker.last_failure = error
            if not (
                isinstance(error, BadReply | TooLarge | NowPrivate) or (isinstance(error, TimedOut) and not timed_out)
            ):
                raise error
        timed_out |= any(isinstance(error, TimedOut) for error in failures)
        if not all(isinstance(error, NowPrivate) for error in failures):
            tokens //= _SHRINKING
    return len(plan(tokens))


def _round(asker: Asker, tasks: Sequence[ReadingTask], until: float) -> Answers:
    queue, failures = deque(tasks), list[Failure]()
    out: dict[Future[list[Pair]], ReadingTask] = {}
    done = in_a_row = 0

    def may_start() -> bool:
        return bool(queue) and in_a_row < _FAILURES_IN_A_ROW and time.monotonic() < until

    while out or may_start():
        asker.progress(tr("Comparing views", "正在比较观点"), done, len(tasks))
        while may_start() and len(out) < asker.concurrency:
            task = queue.popleft()
            out[in_background(partial(_ask, asker, task))] = task
        for future in wait(out, return_when=FIRST_COMPLETED).done:
            task, done = out.pop(future), done + 1
            try:
                pairs = future.result()
            except (ModelError, Refused) as error:
                failures.append(error)
                in_a_row += 1
            else:
                in_a_row = 0
                yield task, pairs
    if queue and not failures:
        raise TimeoutError
    asker.progress(tr("Comparing views", "正在比较观点"), len(tasks), len(tasks))
    return failures


def _ask(asker: Asker, task: ReadingTask) -> list[Pair]:
    """One malformed pair does not cost the others, but an answer with no usable pair among its pairs is none."""
    passages = (excerpt.passage for excerpt in task.excerpts.values())
    views = [{key: without_targets(value) for key, value in view.items() if value} for view in task.views]
    given = asker.request(prompts.compare(RULES), {"views": views}, passages, _Reply).pairs
    pairs = []
    for each in given:
        with suppress(ValidationError):
            pairs.append(Pair.model_validate(each))
    if given and not any({pair.earlier, pair.later} <= task.excerpts.keys() for pair in pairs):
        raise asker.unusable()
    return pairs
