"""Settings and models."""

from typing import Annotated, Literal

import typer

from memory_garden.cli.session import Json, session
from memory_garden.support.language import tr


def config(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME [VALUE]]", help='"" restores the default.')
    ] = None,
    as_json: Json = False,
) -> None:
    """Show each setting and where it came from, or set one.

    Example: memory-garden config owner_names "Ada, 阿黛"
    """
    from memory_garden.settings import sources

    words = words[1:] if words and words[0] in ("set", "get") else words or []
    if len(words) > 2:
        raise typer.BadParameter("give a name and one value; put a value with spaces in quotes")
    name = sources.setting_name(words[0]) if words else None
    if name and len(words) == 2:
        # Opened without the old value, which may be the very thing to repair.
        session.open(as_json, **{name: ""}).configure({name: words[1]})
    garden = session.open(as_json)
    origins = garden.settings.origins
    if name and len(words) == 2 and (origin := origins.get(name)) in ("environment", ".env"):
        session.notice(
            tr(
                f"Saved, but MG_{name.upper()} in your {origin} outranks it.",
                f"已保存，但 MG_{name.upper()}（{_source(origin)}）优先。",
            )
        )
    shown = {
        key: {"value": value, "source": origins.get(key, "default")}
        for key, value in garden.settings.shown().items()
        if name in (None, key)
    }

    def show() -> None:
        from memory_garden.cli import render

        rows = [(key, _as_typed(each["value"]), _source(each["source"])) for key, each in shown.items()]
        render.table(tr("Setting,Value,From", "设置,值,来源").split(","), [("home", garden.settings.home, ""), *rows])

    session.emit({"home": garden.settings.home, "settings": shown}, show)


def _as_typed(value: object) -> object:
    return ", ".join(value) if isinstance(value, tuple) else str(value).lower() if isinstance(value, bool) else value


def _source(origin: str) -> str:
    return tr(origin, {"default": "默认", "environment": "环境变量", "flag": "命令行"}.get(origin, origin))


def models(
    action: Annotated[Literal["status", "download"], typer.Argument()] = "status",
    source: Annotated[str | None, typer.Option("--from", help="A folder or mirror, in place of the hub.")] = None,
    as_json: Json = False,
) -> None:
    """Show or download the local engine's models.

    Example: memory-garden models download
    """
    now = session.open(as_json, models_source=source).models(download=action == "download")
    if now.unavailable:
        summary = now.unavailable
    elif now.ready:
        summary = tr(f"The local models are ready in {now.folder}.", f"本地模型已就绪：{now.folder}。")
    else:
        summary = tr(
            f"The local models are not here. `models download` fetches {now.download_megabytes} MB into {now.folder}.",
            f"还没有本地模型。`models download` 会下载 {now.download_megabytes} MB 到 {now.folder}。",
        )
    session.emit(now, summary)
