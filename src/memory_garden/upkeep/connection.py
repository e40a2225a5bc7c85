"""Choosing and trying a chat endpoint. These requests hold none of the user's text, and are made only when asked for."""

from __future__ import annotations

from typing import Any

from memory_garden.errors import BadInput, ModelError
from memory_garden.models.chat import ChatClient
from memory_garden.models.chat_endpoint import Endpoint
from memory_garden.models.providers import PROVIDERS, provider_named
from memory_garden.privacy import Gate
from memory_garden.records import Check
from memory_garden.settings import Settings, values
from memory_garden.support.language import tr

_GREETING = [{"role": "user", "content": "Reply with the word OK."}]
_SECONDS = 60  # A server on this machine may first have to load the model.
_OF_ONE_ENDPOINT = ("llm_model", "llm_embedding_model", "llm_api_key_file")


def settings_for(settings: Settings, provider: str, model: str | None, key: str | None) -> dict[str, Any]:
    """The settings to save. What belonged to another endpoint is cleared, so that its key never goes to this one."""
    address = _address(provider)
    changes = {"llm_base_url": address}
    if address != settings.llm_base_url:
        changes |= dict.fromkeys(_OF_ONE_ENDPOINT, "")
    changes |= {name: value for name, value in (("llm_model", model), ("llm_api_key", key)) if value}
    kept = {"llm_api_key"} if settings.llm_base_url not in (None, address) else set()
    if settings.llm_base_url is None:  # Whatever is set already was set for this first endpoint.
        changes = {name: value for name, value in changes.items() if value}
    for name in sorted(kept | {name for name, value in changes.items() if value != getattr(settings, name)}):
        if (origin := settings.origins.get(name)) in ("flag", "environment", ".env"):
            raise BadInput(
                tr(
                    f"MG_{name.upper()} ({origin}) would still apply to {address}. Unset it first.",
                    f"MG_{name.upper()}（{origin}）仍会作用于 {address}，请先取消它。",
                )
            )
    return changes


def offered_models(settings: Settings, gate: Gate) -> list[str]:
    if not settings.llm_base_url:
        raise BadInput(
            tr("No endpoint is set. Choose one with `connect`.", "还没有设置接口地址，请用 `connect` 选择。")
        )
    endpoint = Endpoint(settings, retries=False)
    deadline = endpoint.deadline(_SECONDS)
    listed = endpoint.call("/models", None, deadline, lambda: gate.release(gate.host, "models", (), 0))
    try:
        # Ollama has null for an empty list. Gemini lists "models/NAME", and documents NAME.
        return sorted({row["id"].removeprefix("models/") for row in listed["data"] or ()})
    except (AttributeError, KeyError, TypeError):
        raise endpoint.not_an_api() from None


def try_endpoint(settings: Settings, gate: Gate, purpose: str) -> Check:
    """Send one fixed greeting, which `sent` lists under `purpose`. A failure is named at once, not waited out."""
    if not (settings.llm_base_url and settings.llm_model):
        detail = tr("A chat model needs both an address and a name.", "对话模型需要同时设置地址和名称。")
        return Check("endpoint", "problem", detail, tr("Run `connect`.", "请运行 `connect`。"))
    chat = ChatClient(settings, lambda _, sources, size: gate.release(gate.host, purpose, sources, size), retries=False)
    try:
        chat.complete(_GREETING, purpose="ask", sources=(), timeout=_SECONDS)
    except ModelError as error:
        return Check("endpoint", "problem", str(error))
    model, address = settings.llm_model, settings.llm_base_url
    return Check("endpoint", "ok", tr(f"{model} answers at {address}.", f"{model} 已在 {address} 正常应答。"))


def _address(provider: str) -> str:
    if preset := provider_named(provider):
        return preset.base_url
    try:
        return values.url(provider).removesuffix("/chat/completions")  # As a provider's own example shows it.
    except ValueError as expected:
        names = ", ".join(each.id for each in PROVIDERS)
        raise BadInput(tr(f"Give one of {names}, or {expected}.", f"请填写 {names} 之一，或{expected}。")) from None
