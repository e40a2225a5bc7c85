"""A chat model behind any OpenAI-compatible endpoint, with the providers' differences smoothed over."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from memory_garden.models.chat_endpoint import Endpoint
from memory_garden.models.chat_errors import BadReply, Rejected, TooLarge, larger_context
from memory_garden.records import Evidence, Purpose
from memory_garden.settings import Settings
from memory_garden.support.language import tr
from memory_garden.text.normal import digest, estimated_tokens

_OLLAMA_PORT = 11434
_THOUGHT = r"(?:think|thinking|thought)"
# Some servers give only the closing tag, and a reply that is cut off has only the opening one.
_THINKING = re.compile(rf"\A.*?</{_THOUGHT}>|\A\s*<{_THOUGHT}>.*", re.DOTALL)
_OBJECT_START = re.compile(r'\{\s*["}]')
_LEAST_CONTEXT = 1000
# The most thrifty tokenizers, beside `estimated_tokens`, and the share of that under which a prompt was surely cut.
_FEWEST_FOR_CHINESE, _FEWEST_FOR_THE_REST, _SURELY_CUT = 0.55, 0.85, 0.7
_CONTEXT_STEP, _TOKENS_KEPT = 1024, 8
# Sent once an endpoint asks for them by name: gpt-5.6 for tools, and DashScope's open models for any request.
_ON_DEMAND: dict[str, Any] = {"reasoning_effort": "none", "enable_thinking": False}


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # As the model wrote them, so not always valid JSON.


@dataclass(frozen=True)
class Reply:
    content: str  # Without any thinking.
    tool_calls: tuple[ToolCall, ...]
    message: dict[str, Any]  # What goes back in the history: DeepSeek insists on its `reasoning_content`.


class ChatClient:
    """Safe to share between threads. `clear` is the outbound gate, and is passed before every request."""

    def __init__(
        self, settings: Settings, clear: Callable[[Purpose, Sequence[Evidence], int], None], *, retries: bool = True
    ) -> None:
        self.model = settings.llm_model or ""
        self._endpoint, self._clear = Endpoint(settings, retries=retries), clear
        self._unsupported: set[str] = set()
        self._demanded: dict[bool, set[str]] = {False: set(), True: set()}  # For requests without and with tools.
        self._thinks_instead_of_answering = self._endpoint.address.port == _OLLAMA_PORT

    def complete(
        self,
        messages: Sequence[Mapping[str, Any]],
        *,
        purpose: Purpose,
        sources: Sequence[Evidence],
        tools: Sequence[Mapping[str, Any]] = (),
        json_reply: bool = False,
        timeout: float | None = None,
    ) -> Reply:
        """`sources` are what the request quotes or derives from. `timeout` can only shorten MG_LLM_TIMEOUT."""
        deadline = self._endpoint.deadline(timeout)
        request = {"model": self.model, "messages": list(messages)} | ({"tools": list(tools)} if tools else {})
        if json_reply and "json" not in str(messages).lower():  # JSON mode is refused without the word.
            request["messages"] = [*messages, {"role": "user", "content": "Reply in JSON."}]
        text = json.dumps(request, ensure_ascii=False)

        def ask() -> dict[str, Any]:
            return self._post(request, json_reply, deadline, lambda: self._clear(purpose, sources, len(text)))

        choice = self._choice(ask(), text)
        reply = _reply(choice["message"], text)
        if not (reply.content or reply.tool_calls):  # JSON mode can give only spaces, and Ollama only thinking.
            self._thinks_instead_of_answering |= bool(choice["message"].get("reasoning"))
            choice = self._choice(ask(), text)
            reply = _reply(choice["message"], text)
        return self._whole(reply, choice.get("finish_reason"))

    def _post(
        self, request: Mapping[str, Any], json_reply: bool, deadline: float, clear: Callable[[], None]
    ) -> dict[str, Any]:
        """An option that the endpoint rejects by name is left out from then on, and one that it demands is put in."""
        demanded = self._demanded["tools" in request]
        while True:
            wanted = self._options(json_reply) | {name: _ON_DEMAND[name] for name in demanded.copy()}
            options = {name: value for name, value in wanted.items() if name not in self._unsupported}
            try:
                return self._endpoint.call("/chat/completions", {**request, **options}, deadline, clear)
            except Rejected as error:
                named = set(re.findall(r"[a-z_]+", error.complaint.lower())) if error.status in (400, 422) else set()
                if missing := (named & _ON_DEMAND.keys()) - wanted.keys():
                    demanded |= missing
                elif rejected := named & options.keys():
                    self._unsupported |= rejected
                else:
                    raise

    def _options(self, json_reply: bool) -> dict[str, Any]:
        options: dict[str, Any] = {"temperature": 0}
        if json_reply:
            options["response_format"] = {"type": "json_object"}
        if "deepseek" in f"{self._endpoint.host} {self.model}".lower():
            options["thinking"] = {"type": "disabled"}
        if self._thinks_instead_of_answering:
            options["reasoning_effort"] = "none"
        return options

    def _choice(self, document: Mapping[str, Any], request: str) -> dict[str, Any]:
        match document:
            case {"usage": {"prompt_tokens": int(read)}} if _was_cut(request, read):
                host = self._endpoint.host
                cause = tr(
                    f"{host} read only {read} tokens of the request. ", f"{host} 只读取了请求中的 {read} 个 token。"
                )
                raise TooLarge(cause + larger_context())
            case {"choices": [{"message": dict()} as choice, *_]}:
                return dict(choice)
        raise self._endpoint.not_an_api()

    def _whole(self, reply: Reply, finish_reason: object) -> Reply:
        host = self._endpoint.host
        if finish_reason == "length":
            raise TooLarge(tr(f"{host} cut its reply short. ", f"{host} 的回复被截断。") + larger_context())
        if not (reply.content or reply.tool_calls):
            raise BadReply(
                tr(
                    f"{host} gave an empty reply. Try again, or choose another MG_LLM_MODEL.",
                    f"{host} 的回复为空。请重试，或更换 MG_LLM_MODEL。",
                )
            )
        return reply


def json_object(content: str) -> dict[str, Any]:
    """The longest JSON object in a reply, whatever fences or prose surround it. A broken one is not mined for parts."""
    found, position = [], 0
    while start := _OBJECT_START.search(content, position):
        try:
            value, position = json.JSONDecoder(strict=False).raw_decode(content, start.start())
        except (ValueError, RecursionError):
            break
        found.append((position - start.start(), value))
    if not found:
        raise BadReply(
            tr(
                "The model's reply was not valid JSON. Try again, or choose a more capable MG_LLM_MODEL.",
                "模型的回复不是有效的 JSON。请重试，或换用更强的 MG_LLM_MODEL。",
            )
        )
    return dict(_encodable(max(found, key=lambda each: each[0])[1]))


def _was_cut(request: str, read: int) -> bool:
    """Ollama cuts a prompt that exceeds its context to half of that, and answers as if nothing had happened."""
    # JSON's escapes are not sent on, and a ruled line or an indent is a token or two.
    text = re.sub(r"(\W)\1{2,}", r"\1", re.sub(r"\\+", "", request))
    rest = estimated_tokens(text.encode("ascii", "ignore").decode())
    fewest = rest * _FEWEST_FOR_THE_REST + (estimated_tokens(text) - rest) * _FEWEST_FOR_CHINESE
    at_a_usual_limit = read % _CONTEXT_STEP <= _TOKENS_KEPT
    return _LEAST_CONTEXT < read < fewest * (1 if at_a_usual_limit else _SURELY_CUT)


def _encodable(value: Any) -> Any:
    """JSON can spell half a surrogate pair, which no file, database or terminal takes."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))


def _reply(received: Mapping[str, Any], request: str) -> Reply:
    received = _encodable(received)
    content = _THINKING.sub("", _text(received.get("content")), count=1).strip()
    listed = received.get("tool_calls")
    given = [call for call in listed if isinstance(call, dict)] if isinstance(listed, list) else []
    calls: list[ToolCall] = []
    for call in given:
        id_ = call.get("id")
        if not (isinstance(id_, str) and id_) or any(id_ == other.id for other in calls):
            id_ = digest(f"{len(calls)} {request}")[:9]
        calls.append(_tool_call(id_, call.get("function")))

    message: dict[str, Any] = {"role": "assistant", "content": content}
    message |= {name: received[name] for name in ("reasoning_content", "reasoning_details") if name in received}
    if calls:
        # Providers' own fields stay, since some sign their calls.
        message["tool_calls"] = [own | _for_history(call) for own, call in zip(given, calls, strict=True)]
    return Reply(content, tuple(calls), message)


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(_text(part.get("text")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def _tool_call(id_: str, function: Any) -> ToolCall:
    function = function if isinstance(function, dict) else {}
    arguments = function.get("arguments") or {}
    written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return ToolCall(id_, _text(function.get("name")), written)


def _for_history(call: ToolCall) -> dict[str, Any]:
    """Servers parse the history's arguments, and refuse the whole request over a broken one."""
    try:
        arguments = call.arguments if isinstance(json.loads(call.arguments), dict) else "{}"
    except (ValueError, RecursionError):
        arguments = "{}"
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}
