"""Topics and their timelines."""

from typing import Annotated

import typer

from memory_garden.cli.session import Json, say, session
from memory_garden.records import TopicSummary
from memory_garden.support.language import tr

topics = typer.Typer(rich_markup_mode=None, invoke_without_command=True)


def timeline(
    topic: Annotated[str, typer.Argument(help="A topic's name, or any subject in your own words.")],
    as_json: Json = False,
) -> None:
    """Show a topic's views in order, with the turning point.

    Example: memory-garden timeline "remote work"
    """
    garden = session.open(as_json)
    found = garden.timeline(topic)

    def show() -> None:
        from memory_garden.cli import render

        render.line(found.topic, "bold green")
        for index, (entry, side) in enumerate(zip(found.entries, found.sides, strict=True)):
            say()
            if index == found.turning_point:
                render.line(tr("──── the turn ────\n", "──── 转折 ────\n"), "yellow")
            render.quote(entry, garden.link, marker=("· ", "● ", "○ ")[side])
        for words in found.said:
            say()
            render.said(words)
        if found.change:
            render.line(tr("\n○ earlier view   ● later view", "\n○ 先前的看法   ● 后来的看法"), "dim")
        if day := found.silent_since:
            say(
                tr(
                    f"\nNo view on this since {day}. Silence is not a change.",
                    f"\n{day} 之后没有再写过看法。沉默不等于改变。",
                )
            )
        if not found.entries:
            say(
                tr(
                    "No dated view of your own was found. `topics` lists what was.",
                    "没有找到你自己写下的、有日期的看法。`topics` 可列出已有话题。",
                )
            )

    session.emit(found, show)


@topics.callback()
def list_topics(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, help="The most topics to list.")] = 50,
    as_json: Json = False,
) -> None:
    """List, rename, merge or mute topics.

    Example: memory-garden topics --limit 20
    """
    if context.invoked_subcommand:
        return
    found = session.open(as_json).topics()

    def show() -> None:
        from memory_garden.cli import render

        if not found:
            say(tr("No topics yet. `discover` says why.", "还没有话题，`discover` 会说明原因。"))
            return
        headings = tr("Topic,Views,First,Last,", "话题,观点数,最早,最近,").split(",")
        rows = ((t.name, len(t.dates), t.dates[0], t.dates[-1], _remark(t)) for t in found[:limit])
        render.table(headings, rows)
        say(tr(f"Topics in all: {len(found):,}.", f"共 {len(found):,} 个话题。"))

    session.emit({"topics": found[:limit], "total": len(found)}, show)


@topics.command()
def rename(topic: str, name: str, as_json: Json = False) -> None:
    """Give a topic your own name.

    Example: memory-garden topics rename "office" "Where I work"
    """
    session.open(as_json).rename_topic(topic, name)
    _saved()


@topics.command()
def merge(
    names: Annotated[list[str], typer.Argument(metavar="TOPIC...")],
    name: Annotated[str | None, typer.Option(help="The merged topic's name; the first's by default.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Part these merged topics again.")] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Say what it would do, and do nothing.")] = False,
    as_json: Json = False,
) -> None:
    """Treat several topics as one.

    Example: memory-garden topics merge "office" "commuting" --name "Where I work"
    """
    garden = session.open(as_json)
    if undo and preview:
        raise typer.BadParameter("give --undo or --preview, not both")
    if undo:
        for merged in names:
            garden.unmerge_topic(merged)
        return _saved()
    effects = garden.preview_merge(names, name)
    if not preview:
        garden.merge_topics(names, name)
    return session.emit({"saved": not preview, "effects": effects}, "\n".join(effects))


@topics.command()
def mute(
    topic: str, undo: Annotated[bool, typer.Option("--undo", help="Offer it again.")] = False, as_json: Json = False
) -> None:
    """Stop offering candidates on a topic.

    Example: memory-garden topics mute "coffee"
    """
    session.open(as_json).mute_topic(topic, muted=not undo)
    _saved()


def _remark(topic: TopicSummary) -> str | None:
    if topic.muted:
        return tr("muted", "已静音")
    if topic.turning_date:
        return tr(f"turns by {topic.turning_date}", f"{topic.turning_date} 前后转变")
    return topic.silent_since and tr("fell silent", "已沉寂")


def _saved() -> None:
    session.emit({"saved": True}, tr("Saved.", "已保存。"))
