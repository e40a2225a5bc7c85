"""How a chat endpoint fails, told apart by what the caller can do about it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from memory_garden.errors import ModelError
from memory_garden.support.language import tr

_OVERFLOW = re.compile(r"context.{0,20}(length|size|window|limit)|too (long|large|many tokens)|n_ctx|超长|过长", re.I)
_THIS_TEXT = re.compile(
    r"content.{0,20}(filter|polic|risk)|inappropriate|敏感|failed to (generate|validate) json", re.I
)
_BUSY = re.compile(r"overload|rate.?limit|unavailable|server.?error|timed?.?out|busy|try again|繁忙", re.I)
_NAMED_PAUSE = re.compile(r"(?:retry|try again) (?:in|after) ([0-9]+(?:\.[0-9]+)?) ?s", re.I)
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504, 529)
_LONGEST_COMPLAINT = 200


class BadReply(ModelError):
    """The endpoint works, but this reply is of no use. A smaller request may do better."""


class TooLarge(BadReply):
    """The request and its reply do not fit the model's context."""


class TimedOut(ModelError):
    """The endpoint hangs, or is too slow for a request of this size."""


class Rejected(ModelError):
    """The endpoint answered with an error; `complaint` is what it said."""

    def __init__(self, message: str, status: int, complaint: str) -> None:
        super().__init__(message)
        self.status, self.complaint = status, complaint


@dataclass(frozen=True)
class Failure:
    """What a reply says went wrong. OpenRouter and other gateways say it inside an HTTP 200."""

    status: int
    complaint: str
    code: str

    @classmethod
    def read(cls, status: int, document: Any, safe: Callable[[str], str]) -> Failure | None:
        """None for a success. `safe` makes the server's words fit to show."""
        match document:
            case {"choices": [{"error": dict(error)}, *_]} if error:
                pass
            case {"choices": [_, *_]} if status < 300:
                return None
            case {"error": error} | [{"error": error}, *_] if error:
                pass
            case _ if status < 300:
                return None
            case _:
                error = document
        fields = error if isinstance(error, dict) else {}
        code, complaint = str(fields.get("code") or fields.get("type") or ""), _words(error)
        match fields:
            case {"metadata": {"raw": str(raw)}}:  # OpenRouter's own message is only "Provider returned error".
                complaint += f": {raw}"
        if status < 300 and re.fullmatch(r"[45][0-9][0-9]", code):
            status = int(code)
        elif status < 300 and _BUSY.search(f"{code} {complaint}"):
            status = 503
        return cls(status, safe(complaint), code)

    @property
    def passes(self) -> bool:
        """Whether waiting can help. OpenAI's 429 also stands for an empty account."""
        return self.status in _PASSING_STATUSES and self.code != "insufficient_quota"

    @property
    def pause(self) -> str:
        """The seconds to wait, where the message names them: Gemini sends no Retry-After."""
        named = _NAMED_PAUSE.search(self.complaint)
        return named[1] if named else ""

    def error(self, host: str) -> ModelError:
        status, complaint = self.status, self.complaint
        said = f" ({complaint[:_LONGEST_COMPLAINT]})" if complaint else ""
        cause = tr(f"{host} answered HTTP {status}{said}. ", f"{host} 返回了 HTTP {status}{said}。")
        over_a_minutes_tokens = status == 429 and complaint.startswith("Request too large")
        if status == 413 or over_a_minutes_tokens or (status in (200, 400, 422, 500) and _OVERFLOW.search(complaint)):
            return TooLarge(cause + larger_context())
        if status == 400 and _THIS_TEXT.search(complaint):
            return BadReply(cause + tr("Another model may take this text.", "其他模型或许能处理这段文字。"))
        return Rejected(cause + _remedy(status, complaint), status, complaint)


def timed_out(host: str) -> TimedOut:
    return TimedOut(
        tr(
            f"{host} did not answer in time. Try again, or raise MG_LLM_TIMEOUT.",
            f"{host} 未能及时响应。请重试，或调大 MG_LLM_TIMEOUT。",
        )
    )


def larger_context() -> str:
    return tr("Give the model a larger context, or choose another.", "请调大模型的上下文长度，或换一个模型。")


def _words(said: Any) -> str:
    while isinstance(said, dict | list) and said:
        said = said[0] if isinstance(said, list) else said.get("error") or said.get("message") or said.get("detail")
    return said if isinstance(said, str) else ""


def _remedy(status: int, complaint: str) -> str:
    if 300 <= status < 400:
        return tr(
            "Redirects are not followed: set MG_LLM_BASE_URL to the final address.",
            "不会跟随重定向，请把 MG_LLM_BASE_URL 设为最终地址。",
        )
    if status in (401, 403) or "api key" in complaint.lower():  # Gemini refuses a wrong key with a 400.
        return tr("Check MG_LLM_API_KEY.", "请检查 MG_LLM_API_KEY。")
    if status in (402, 429):
        return tr(
            "Check the account's balance, or wait and lower MG_LLM_CONCURRENCY.",
            "请检查账户余额，或稍后再试并调低 MG_LLM_CONCURRENCY。",
        )
    if status >= 500:
        return tr("The server is failing; try again later.", "服务端出错，请稍后再试。")
    return tr("Check MG_LLM_BASE_URL and the model's name.", "请检查 MG_LLM_BASE_URL 和模型名称。")
