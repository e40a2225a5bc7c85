"""HTTP to an OpenAI-compatible endpoint: one deadline for a call and its retries, and failures in plain words."""

from __future__ import annotations

import json
import logging
import re
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextvars import copy_context
from functools import cached_property
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from memory_garden.errors import ModelError
from memory_garden.models.chat_errors import TimedOut, TooLarge, refusal
from memory_garden.settings import Settings
from memory_garden.support.language import tr

if TYPE_CHECKING:
    import httpx2
    import openai

_PAUSES = (0.3, 1.0)  # Seconds before each retry, unless the server names a time.
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504, 529)
_CONNECT_SECONDS = 15
_HEADERS_SENT = ("host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent")

T = TypeVar("T")


class Endpoint:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.address = urlsplit(settings.llm_base_url or "")
        self.host = self.address.netloc

    def deadline(self, seconds: float | None = None) -> float:
        return time.monotonic() + min(self._settings.llm_timeout, float("inf") if seconds is None else seconds)

    def post(
        self, path: str, body: Mapping[str, Any], deadline: float, before_sending: Callable[[], None] | None = None
    ) -> dict[str, Any]:
        pauses = iter(_PAUSES)
        while True:
            if time.monotonic() >= deadline:
                raise self._timed_out()
            if before_sending:
                before_sending()
            response = self._exchange(path, body, deadline)
            if response.is_success:
                return self._document(response)
            error = refusal(self.host, response.status_code, self._complaint(response))
            pause = next(pauses, None)
            if pause is None or response.status_code not in _PASSING_STATUSES or isinstance(error, TooLarge):
                raise error
            pause = _retry_after(response) or pause
            if time.monotonic() + pause >= deadline:
                raise error
            time.sleep(pause)

    def not_an_api(self) -> ModelError:
        return ModelError(
            tr(
                f"{self.host} answered HTTP 200, but not as an OpenAI-compatible API does. "
                "Check MG_LLM_BASE_URL, which usually ends in /v1.",
                f"{self.host} 返回了 HTTP 200，但内容不是 OpenAI 兼容接口的格式。请检查 MG_LLM_BASE_URL，它通常以 /v1 结尾。",
            )
        )

    def _exchange(self, path: str, body: Mapping[str, Any], deadline: float) -> httpx2.Response:
        import httpx2
        import openai

        client, seconds = self._client, max(deadline - time.monotonic(), 0.001)
        options: openai.RequestOptions = {"timeout": httpx2.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))}
        try:
            # A socket's timeout starts again with each byte, and busy providers send blank lines while they queue.
            sent = in_background(lambda: client.post(path, cast_to=httpx2.Response, body=dict(body), options=options))
            return sent.result(seconds)
        except openai.APIStatusError as error:
            return error.response
        except TimeoutError:
            raise self._timed_out() from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            cause = error.__cause__ or error
            if isinstance(cause, httpx2.ReadTimeout | httpx2.WriteTimeout):
                raise self._timed_out() from None
            raise self._unreachable(cause) from None

    @cached_property
    def _client(self) -> openai.OpenAI:
        import httpx2
        import openai

        logging.getLogger("openai").setLevel(logging.WARNING)  # OPENAI_LOG=debug would print the notes.
        try:
            http = httpx2.Client(
                follow_redirects=False,
                # A proxy would carry off what was only ever meant for this machine.
                trust_env=not is_loopback(self.address.hostname or ""),
                event_hooks={"request": [self._set_headers]},
            )
        except (ImportError, OSError, ValueError) as error:  # The environment's proxy or certificates are unusable.
            raise self._unreachable(error) from None
        return openai.OpenAI(base_url=self._settings.llm_base_url, api_key="unused", max_retries=0, http_client=http)

    @cached_property
    def _key(self) -> str:
        key = self._settings.api_key() or ""
        if not re.fullmatch(r"[!-~]*", key):
            raise ModelError(
                tr(
                    f"The key for {self.host} holds a space or a character that no key has. Set MG_LLM_API_KEY again.",
                    f"{self.host} 的密钥含有空格或非法字符，请重新设置 MG_LLM_API_KEY。",
                )
            )
        return key

    def _set_headers(self, request: httpx2.Request) -> None:
        """The SDK adds headers from OPENAI_* variables, which were meant for another host."""
        for name in [name for name in request.headers if name not in _HEADERS_SENT]:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def _document(self, response: httpx2.Response) -> dict[str, Any]:
        document = _parsed(response)
        if not isinstance(document, dict):
            raise self.not_an_api()
        if document.get("error") and not document.get("choices"):
            raise refusal(self.host, response.status_code, self._complaint(response))
        return document

    def _complaint(self, response: httpx2.Response) -> str:
        """The server's own words, where it gave them as JSON."""
        said = _parsed(response)
        while isinstance(said, dict | list) and said:
            said = said[0] if isinstance(said, list) else said.get("error") or said.get("message") or said.get("detail")
        return self._safe(said) if isinstance(said, str) else ""

    def _safe(self, text: str) -> str:
        """One printable line, without any word that holds even a part of the key."""
        size = min(len(self._key), 6)
        pieces = {self._key[start : start + size] for start in range(len(self._key) - size + 1)} - {""}
        words = "".join(letter if letter.isprintable() else " " for letter in text[:2000]).split()
        return " ".join("***" if "***" in word or any(p in word for p in pieces) else word for word in words)

    def _unreachable(self, cause: BaseException) -> ModelError:
        why = self._safe(str(cause)) or type(cause).__name__
        return ModelError(
            tr(
                f"Cannot reach {self.host} ({why}). Check that it is running, and MG_LLM_BASE_URL.",
                f"无法连接 {self.host}（{why}）。请确认服务已启动，并检查 MG_LLM_BASE_URL。",
            )
        )

    def _timed_out(self) -> TimedOut:
        return TimedOut(
            tr(
                f"{self.host} did not answer in time. Try again, or raise MG_LLM_TIMEOUT.",
                f"{self.host} 未能及时响应。请重试，或调大 MG_LLM_TIMEOUT。",
            )
        )


def in_background(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's, this thread is not waited for at exit, so Ctrl-C is obeyed in the middle of a request."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:  # noqa: BLE001 (whoever takes the result gets it)
            future.set_exception(error)

    threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
    return future


def is_loopback(hostname: str) -> bool:
    try:
        return ip_address(hostname).is_loopback
    except ValueError:
        return hostname == "localhost"


def _parsed(response: httpx2.Response) -> Any:
    try:
        return json.loads(response.content)
    except (ValueError, RecursionError):
        return None


def _retry_after(response: httpx2.Response) -> float | None:
    named = response.headers.get("retry-after", "")
    return float(named) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", named) else None
