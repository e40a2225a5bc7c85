"""How a chat endpoint fails, told apart by what the caller can do about it."""

from __future__ import annotations

import re

from memory_garden.errors import ModelError
from memory_garden.support.language import tr

_OVERFLOW = re.compile(r"context.{0,20}(length|size|window|limit)|too (long|large|many tokens)|n_ctx|超长|过长", re.I)
_THIS_TEXT = re.compile(
    r"content.{0,20}(filter|polic|risk)|inappropriate|敏感|failed to (generate|validate) json", re.I
)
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


def refusal(host: str, status: int, complaint: str) -> ModelError:
    said = f" ({complaint[:_LONGEST_COMPLAINT]})" if complaint else ""
    cause = tr(f"{host} answered HTTP {status}{said}. ", f"{host} 返回了 HTTP {status}{said}。")
    if status == 413 or (status in (200, 400, 422, 500) and _OVERFLOW.search(complaint)):
        return TooLarge(cause + larger_context())
    if status == 400 and _THIS_TEXT.search(complaint):
        return BadReply(cause + tr("Another model may take this text.", "其他模型或许能处理这段文字。"))
    return Rejected(cause + _remedy(status), status, complaint)


def larger_context() -> str:
    return tr("Give the model a larger context, or choose another.", "请调大模型的上下文长度，或换一个模型。")


def _remedy(status: int) -> str:
    if 300 <= status < 400:
        return tr(
            "Redirects are not followed: set MG_LLM_BASE_URL to the final address.",
            "不会跟随重定向，请把 MG_LLM_BASE_URL 设为最终地址。",
        )
    if status in (401, 403):
        return tr("Check MG_LLM_API_KEY.", "请检查 MG_LLM_API_KEY。")
    if status in (402, 429):
        return tr(
            "Check the account's balance, or wait and lower MG_LLM_CONCURRENCY.",
            "请检查账户余额，或稍后再试并调低 MG_LLM_CONCURRENCY。",
        )
    if status >= 500:
        return tr("The server is failing; try again later.", "服务端出错，请稍后再试。")
    return tr("Check MG_LLM_BASE_URL and the model's name.", "请检查 MG_LLM_BASE_URL 和模型名称。")
