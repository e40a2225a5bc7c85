"""HTTP to an OpenAI-compatible endpoint: one deadline for a call and its retries, and failures in plain words."""

from __future__ import annotations

import logging
import re
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextvars import copy_context
from functools import cached_property, partial
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from memory_garden.errors import ModelError
from memory_garden.models.chat_errors import timed_out
from memory_garden.settings import Settings
from memory_garden.support.language import tr

if TYPE_CHECKING:
    import httpx2

_CONNECT_SECONDS = 15
_ANTHROPIC = "api.anthropic.com"
_HEADERS_SENT = ("host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent")

T = TypeVar("T")


class Endpoint:
    def __init__(self, settings: Settings, *, retries: bool = True) -> None:
        self._settings, self._retries = settings, retries
        self.address = urlsplit(settings.llm_base_url or "")
        self.host = self.address.netloc

    def deadline(self, seconds: float | None = None) -> float:
        return time.monotonic() + min(self._settings.llm_timeout, float("inf") if seconds is None else seconds)

    def not_an_api(self) -> ModelError:
        return ModelError(
            tr(
                f"{self.host} answered HTTP 200, but not as an OpenAI-compatible API does. "
                "Check MG_LLM_BASE_URL, which usually ends in /v1.",
                f"{self.host} 返回了 HTTP 200，但内容不是 OpenAI 兼容接口的格式。请检查 MG_LLM_BASE_URL，它通常以 /v1 结尾。",
            )
        )

    def call(
        self, path: str, body: Mapping[str, Any] | None, deadline: float, clear: Callable[[], None]
    ) -> dict[str, Any]:
        """A POST, or without a body a GET. `clear` is called before every attempt, and may refuse it."""
        import httpx2
        import openai

        from memory_garden.models.chat_transport import RETRIES_WHEN_LIMITED, Attempts, parsed

        logging.getLogger("openai").setLevel(logging.WARNING)  # OPENAI_LOG=debug would print the notes.
        attempts = Attempts(self.host, partial(self._send, deadline, clear), self._safe, deadline)
        api = openai.OpenAI(
            base_url=self._settings.llm_base_url,
            api_key="unused",
            max_retries=RETRIES_WHEN_LIMITED if self._retries else 0,
            http_client=httpx2.Client(transport=attempts, trust_env=False),
        )
        try:
            response = (api.get if body is None else partial(api.post, body=body))(path, cast_to=httpx2.Response)
        except openai.APIStatusError:
            raise attempts.last_error from None
        if not isinstance(document := parsed(response), dict):
            raise self.not_an_api()
        return document

    def _send(self, deadline: float, clear: Callable[[], None], request: httpx2.Request) -> httpx2.Response:
        import httpx2

        http = self._http
        self._set_headers(request)
        clear()
        seconds = max(deadline - time.monotonic(), 0.001)
        request.extensions["timeout"] = httpx2.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS)).as_dict()
        try:
            # A socket's timeout starts again with each byte, and busy providers send blank lines while they queue.
            return in_background(lambda: http.send(request)).result(seconds)
        except (TimeoutError, httpx2.ReadTimeout, httpx2.WriteTimeout):
            raise timed_out(self.host) from None
        except httpx2.HTTPError as error:
            raise self._unreachable(error) from None

    @cached_property
    def _http(self) -> httpx2.Client:
        import httpx2

        try:
            # A proxy would carry off what was only ever meant for this machine.
            return httpx2.Client(follow_redirects=False, trust_env=not is_loopback(self.address.hostname or ""))
        except (ImportError, OSError, ValueError) as error:  # The environment's proxy or certificates are unusable.
            raise self._unreachable(error) from None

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
            if self.address.hostname == _ANTHROPIC and request.method == "GET":  # Only its chat is in OpenAI's form.
                del request.headers["authorization"]
                request.headers.update({"x-api-key": self._key, "anthropic-version": "2023-06-01"})
                request.url = request.url.copy_set_param("limit", 1000)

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
