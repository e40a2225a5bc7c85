"""Each attempt at a request. The openai client repeats and times the attempts; this says which failures will pass."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Callable
from typing import Any

import httpx2

from memory_garden.errors import ModelError
from memory_garden.models.chat_errors import Failure, Rejected, timed_out

# The client's pauses double from half a second to eight. Rate limits are counted by the minute, so those get over one.
RETRIES_WHEN_LIMITED, _RETRIES_WHEN_FAILING = 14, 5


class Attempts(httpx2.BaseTransport):
    """The transport of one call. It raises a failure that is final, and returns one that the client should retry."""

    def __init__(
        self,
        host: str,
        send: Callable[[httpx2.Request], httpx2.Response],
        safe: Callable[[str], str],
        deadline: float,
    ) -> None:
        self._host, self._send, self._safe, self._deadline = host, send, safe, deadline
        self._errors: list[ModelError] = []

    @property
    def last_error(self) -> ModelError:
        return self._errors[-1] if self._errors else timed_out(self._host)

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        if self._seconds_left() <= 0:
            raise self.last_error
        response = self._send(request)
        failure = Failure.read(response.status_code, parsed(response), self._safe)
        if not failure:
            return httpx2.Response(200, content=response.content)
        error = failure.error(self._host)
        self._errors.append(error)
        pause = response.headers.get("retry-after") or failure.pause
        too_long = re.fullmatch(r"[0-9]+(\.[0-9]+)?", pause) and float(pause) >= self._seconds_left()
        used_up = failure.status != 429 and len(self._errors) > _RETRIES_WHEN_FAILING
        if too_long or used_up or not (failure.passes and isinstance(error, Rejected)):
            raise error
        return httpx2.Response(failure.status, headers={"retry-after": pause} if pause.isascii() else {})

    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()


def parsed(response: httpx2.Response) -> Any:
    try:
        return json.loads(response.content)
    except (ValueError, RecursionError):
        return None
