"""Requests to the model, and what they have shown of its endpoint."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from memory_garden.errors import ModelError, Refused
from memory_garden.models.chat import ChatClient, json_object
from memory_garden.models.chat_errors import BadReply
from memory_garden.records import Passage
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter
from memory_garden.text.normal import estimated_tokens

Shape = TypeVar("Shape", bound=BaseModel)


class Asker:
    def __init__(self, chat: ChatClient, reporter: Reporter, concurrency: int) -> None:
        self._chat, self._reporter = chat, reporter
        self.model, self.concurrency = chat.model, concurrency
        self.scale = 1.0  # The share of each budget that the endpoint has room and time for.
        self.last_failure: ModelError | Refused = self.unusable()
        self.tokens_sent: list[int] = []  # Estimated, for each request that was answered.
        self.down = self.timed_out_before = False

    def request(self, prompt: str, data: Mapping[str, Any], sources: Iterable[Passage], shape: type[Shape]) -> Shape:
        messages = [{"role": "system", "content": prompt}, {"role": "user", "content": as_json(data)}]
        quoted = [passage.evidence() for passage in dict.fromkeys(sources)]
        reply = self._chat.complete(messages, purpose="extract", sources=quoted, json_reply=True)
        self.tokens_sent.append(sum(estimated_tokens(message["content"]) for message in messages))
        try:
            return shape.model_validate(json_object(reply.content))
        except ValidationError:
            raise self.unusable() from None

    def progress(self, label: str, done: int, total: int) -> None:
        if total:
            self._reporter.progress(label, done, total)

    def unusable(self) -> BadReply:
        return BadReply(
            tr(
                f"{self.model} did not reply in the form asked for. Choose a more capable MG_LLM_MODEL.",
                f"{self.model} 没有按要求的格式回复。请换用更强的 MG_LLM_MODEL。",
            )
        )


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
