"""Put many items to the model: in batches, several at once, and in smaller batches where a reply is of no use."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from memory_garden.errors import ModelError, Refused
from memory_garden.models.chat import ChatClient, json_object
from memory_garden.models.chat_endpoint import in_background
from memory_garden.models.chat_errors import BadReply, TimedOut, TooLarge
from memory_garden.records import Passage
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import estimated_tokens

_PARTS = 4  # A failed batch is retried in this many.
_LONE_FAILURES, _SUCCESSES_PER_FAILURE = 3, 10
_SMALLEST_SCALE = 1 / 16

Item = TypeVar("Item")
Result = TypeVar("Result")
Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True)
class Task(Generic[Item, Result]):
    """`ask` makes one request, and gives a result for each item of the batch, or None where it got none."""

    ask: Callable[[Sequence[Item]], Sequence[Result | None]]
    tokens: Callable[[Item], int]
    budget: int  # Tokens of items in one request.
    most: int  # Items in one request, which bounds the reply.


class Asker:
    def __init__(self, chat: ChatClient, reporter: Reporter, concurrency: int) -> None:
        self._chat, self._reporter, self.concurrency = chat, reporter, concurrency
        self.scale = 1.0  # The share of each budget that the endpoint has room and time for.
        self.last_failure: ModelError | Refused = self.unusable()
        self.gave_up = False  # Whether the last task was cut short by useless replies.
        self.tokens_sent: list[int] = []  # Estimated, for each request that was answered.
        self._down = self._timed_out_before = False

    def request(self, prompt: str, data: Mapping[str, Any], sources: Iterable[Passage], shape: type[Shape]) -> Shape:
        messages = [{"role": "system", "content": prompt}, {"role": "user", "content": as_json(data)}]
        quoted = [passage.evidence() for passage in dict.fromkeys(sources)]
        reply = self._chat.complete(messages, purpose="extract", sources=quoted, json_reply=True)
        self.tokens_sent.append(sum(estimated_tokens(message["content"]) for message in messages))
        try:
            return shape.model_validate(json_object(reply.content))
        except ValidationError:
            raise self.unusable() from None

    def each(self, task: Task[Item, Result], items: Sequence[Item]) -> Iterator[list[tuple[Item, Result]]]:
        """Yield each request's results, to be saved before an error ends the rest. Items that keep failing get none."""
        queue, done, lone_failures = deque([list(items)] if items else []), 0, 0
        label = tr(f"Sending passages to {self._chat.model}", f"正在把段落发给 {self._chat.model}")
        while queue and not (self._down or _hopeless(lone_failures, done)):
            self.progress(label, done, len(items))
            wave, scale = self._next_wave(task, queue), self.scale
            for batch, future in [(batch, in_background(partial(task.ask, batch))) for batch in wave]:
                try:
                    results = future.result()
                except (ModelError, Refused) as error:
                    self._learn(error, task, batch, scale)
                    results = [None] * len(batch)
                if answered := [(item, r) for item, r in zip(batch, results, strict=True) if r is not None]:
                    done, lone_failures = done + len(answered), 0
                    yield answered
                failed = [item for item, result in zip(batch, results, strict=True) if result is None]
                if len(batch) > 1 or self.scale < scale:
                    queue.extendleft(reversed(_parts(failed)))
                else:
                    lone_failures += len(failed)
            self._timed_out_before |= self.scale < scale and isinstance(self.last_failure, TimedOut)
        if self._down and done < len(items):
            raise self.last_failure
        self.gave_up = _hopeless(lone_failures, done)
        self.progress(label, len(items), len(items))

    def _next_wave(self, task: Task[Item, Result], queue: deque[list[Item]]) -> list[list[Item]]:
        """Batches are cut only when their turn comes, at the size that is known to pass by then."""
        wave: list[list[Item]] = []
        while queue and len(wave) < self.concurrency:
            items = queue.popleft()
            size = fitting(map(task.tokens, items[: int(task.most * self.scale)]), task.budget * self.scale) or 1
            wave.append(items[:size])
            if items[size:]:
                queue.appendleft(items[size:])
        return wave

    def _learn(self, error: ModelError | Refused, task: Task[Item, Result], batch: list[Item], scale: float) -> None:
        if self._down:
            return
        self.last_failure = error
        # One item that is large by itself says nothing about the size of other requests.
        reducible = len(batch) > 1 or task.tokens(batch[0]) < task.budget * scale / 2
        if isinstance(error, TooLarge) and reducible:
            self.scale = min(self.scale, max(scale / 2, _SMALLEST_SCALE))
        elif isinstance(error, TimedOut) and len(batch) > 1 and not self._timed_out_before and scale > _SMALLEST_SCALE:
            self.scale = max(scale / _PARTS, _SMALLEST_SCALE)
        elif not isinstance(error, BadReply):
            self._down = True

    def progress(self, label: str, done: int, total: int) -> None:
        if total:
            self._reporter.progress(label, done, total)

    def unusable(self) -> BadReply:
        return BadReply(
            tr(
                f"{self._chat.model} did not reply in the form asked for. Choose a more capable MG_LLM_MODEL.",
                f"{self._chat.model} 没有按要求的格式回复。请换用更强的 MG_LLM_MODEL。",
            )
        )


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def tokens_in(value: Any) -> int:
    return estimated_tokens(as_json(value))


def fitting(costs: Iterable[int], budget: float) -> int:
    """How many of the first costs fit the budget together."""
    count = 0
    for cost in costs:
        if (budget := budget - cost) < 0:
            break
        count += 1
    return count


def numbered(rows: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Ids count from 1 in each request, so the same notes make the same request in any garden."""
    return [{"id": number, **row} for number, row in enumerate(rows, 1)]


def _hopeless(lone_failures: int, done: int) -> bool:
    """Single items failing in a row mean that the model cannot do the task. Each success earns it some patience."""
    return lone_failures >= _LONE_FAILURES + done // _SUCCESSES_PER_FAILURE


def _parts(items: list[Item]) -> list[list[Item]]:
    size = -(-len(items) // _PARTS) or 1
    return [items[start : start + size] for start in range(0, len(items), size)]
