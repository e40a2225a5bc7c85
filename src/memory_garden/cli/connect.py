"""Choosing a chat model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from memory_garden.cli.session import Json, say, session
from memory_garden.models.providers import provider_named
from memory_garden.support.language import tr

if TYPE_CHECKING:
    from memory_garden.garden import Garden


def connect(
    provider: Annotated[str | None, typer.Argument(help="A provider's name, or an endpoint's address.")] = None,
    model: Annotated[str | None, typer.Argument(help="If left out, the endpoint's models are listed.")] = None,
    models: Annotated[bool, typer.Option("--models", help="List the models of the endpoint that is set.")] = False,
    test: Annotated[bool, typer.Option("--test", help="Try the model that is set.")] = False,
    as_json: Json = False,
) -> None:
    """Choose a chat model, and try it with a request that holds none of your text.

    With no arguments it lists the providers, and contacts nothing.

    Example: memory-garden connect ollama
    """
    garden = session.open(as_json)
    if provider:
        garden.connect(provider, model)
        if (preset := provider_named(provider)) and preset.needs_key and not garden.settings.api_key():
            garden.connect(provider, key=_asked_key(preset.name))
    if models or (provider and not (model or test)):
        _show_models(garden, provider or str(garden.settings.llm_base_url))
    elif test or model:
        _show_test(garden)
    else:
        _show_providers(garden)


def _asked_key(name: str) -> str:
    if not session.can_ask:
        session.fail(
            tr(
                f"{name} is chosen, and needs a key. Save one with `config llm_api_key KEY`, then run this again.",
                f"已选择 {name}，还需要密钥。请用 `config llm_api_key KEY` 保存后再运行一次。",
            )
        )
    return str(typer.prompt(tr(f"Your key for {name}", f"{name} 的密钥"), hide_input=True, err=True))


def _show_providers(garden: Garden) -> None:
    providers, address, model = garden.providers(), garden.settings.llm_base_url, garden.settings.llm_model

    def show() -> None:
        from memory_garden.cli import render

        rows = [(each.id, each.base_url, tr("yes", "需要") if each.needs_key else "") for each in providers]
        render.table(tr("Provider,Address,Key", "服务商,地址,密钥").split(","), rows)
        if address:
            say(tr("Now: ", "当前：") + f"{address} {model or ''}".rstrip())
        say(
            tr(
                "Choose one with `connect PROVIDER`, or give any address.",
                "用 `connect PROVIDER` 选择，也可填写任意地址。",
            )
        )

    session.emit({"providers": providers, "base_url": address, "model": model}, show)


def _show_models(garden: Garden, provider: str) -> None:
    offered = garden.endpoint_models()
    session.emit({"models": offered}, "\n".join(offered))
    session.notice(
        tr(f"Choose one with `connect {provider} MODEL`.", f"请用 `connect {provider} MODEL` 选择一个。")
        if offered
        else tr(
            "The endpoint has no model yet. Download one in its own program.",
            "该接口还没有模型，请先在它自己的程序里下载。",
        )
    )


def _show_test(garden: Garden) -> None:
    check = garden.test_endpoint()
    if check.state != "ok":
        session.fail(f"{check.detail} {check.remedy or ''}".rstrip())
    session.emit(check, check.detail)
    if (engine := garden.settings.engine) not in ("auto", "llm"):
        session.notice(
            tr(
                f"The engine is set to {engine}, so it is not used. `config engine auto` changes that.",
                f"引擎设为 {engine}，因此不会使用它。可运行 `config engine auto`。",
            )
        )
