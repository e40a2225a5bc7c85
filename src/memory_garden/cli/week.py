"""What the user adds to the week, and the files that they take from it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memory_garden.cli.session import Json, say, session
from memory_garden.records import Revisit, RevisitAnswer, Weekday
from memory_garden.support.language import tr

if TYPE_CHECKING:
    from memory_garden.garden import Garden

_KEYS: dict[str, RevisitAnswer] = {"s": "still", "c": "changed", "u": "unsure"}

Out = Annotated[Path, typer.Option(metavar="FILE", help="Where to write it. Never inside the vault.")]
Now = Annotated[str | None, typer.Option(metavar="TEXT", help="What you think now, in a line.")]


def pair(
    earlier: Annotated[str | None, typer.Argument(help="A passage's id, from `search`, `timeline` or `ask`.")] = None,
    later: Annotated[str | None, typer.Argument(help="The id of the passage that was written later.")] = None,
    topic: Annotated[str | None, typer.Option(help="What it is about.")] = None,
    earlier_quote: Annotated[str | None, typer.Option(metavar="TEXT", help="Only these words of the first.")] = None,
    later_quote: Annotated[str | None, typer.Option(metavar="TEXT", help="Only these words of the second.")] = None,
    undo: Annotated[str | None, typer.Option(metavar="ID", help="Take back this pair of yours.")] = None,
    as_json: Json = False,
) -> None:
    """Say that your view changed between two passages.

    Example: memory-garden pair A41 A97 --topic "frameworks"
    """
    if undo and not earlier:
        session.open(as_json).unpair(undo)
        return session.emit({"saved": True}, tr("Taken back.", "已撤回。"))
    if undo or not (earlier and later):
        raise typer.BadParameter("give two passages' ids, or --undo ID")
    garden = session.open(as_json)
    made = garden.pair(earlier, later, topic, earlier_quote=earlier_quote, later_quote=later_quote)

    def show() -> None:
        from memory_garden.cli import render

        render.candidate(made, garden.link)
        command = f"`verdict add {made.id} accurate --now TEXT`"
        render.line(tr(f"Saved. Confirm it with {command}.", f"已保存。可用 {command} 确认。"), "dim")

    return session.emit({"candidate": made}, show)


def revisit(
    revisit_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="An old view's id, from `discover`.")] = None,
    answer: Annotated[RevisitAnswer | None, typer.Argument(help="Do you still think so?")] = None,
    now: Now = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take the answer back.")] = False,
    as_json: Json = False,
) -> None:
    """Say whether you still hold an old view. With no ID, list all that you were asked about.

    Example: memory-garden revisit Q1a2b3c4d changed --now "A village suits children better."
    """
    if not (revisit_id or now or undo):
        return _list_revisits(session.open(as_json))
    if not revisit_id or bool(answer) == undo or (undo and now):
        raise typer.BadParameter("give an ID, and then still, changed or unsure, or --undo")
    saved = session.open(as_json).revisit(revisit_id, answer, now)
    said = tr("Taken back.", "已撤回。") if undo else tr("Saved.", "已保存。")
    return session.emit({"saved": True, "revisit": saved}, said)


def show_revisits(garden: Garden, asked: Sequence[Revisit], asking: bool) -> None:
    from memory_garden.cli import render

    for each in asked:
        render.revisit(each, garden.link)
        if asking and not each.answer:
            asking = _take_answer(garden, each.id)
    hint = "`revisit ID still|changed|unsure --now TEXT`"
    render.line(tr(f"Answer with {hint}.", f"可用 {hint} 回答。"), "dim")


def _take_answer(garden: Garden, revisit_id: str) -> bool:
    """Read one key, and after "changed" a line. False once the user wants no more questions."""
    prompt = tr(
        "[s]till  [c]hanged  [u]nsure  [q]uit, any other key skips: ",
        "[s] 还这么想  [c] 变了  [u] 说不准  [q] 不再问，其他键跳过：",
    )
    print(prompt, end="", flush=True)
    answer = _KEYS.get(key := typer.getchar().lower())
    say(answer or "")
    if answer:
        garden.revisit(revisit_id, answer)
    question = tr("What do you think now? (Enter skips)", "现在怎么想？（回车跳过）")
    if answer == "changed" and (now := typer.prompt(question, "", show_default=False).strip()):
        garden.revisit(revisit_id, answer, now)
    say()
    return key != "q"


def _list_revisits(garden: Garden) -> None:
    asked = garden.revisits()
    none = tr("You have not been asked about an old view yet.", "还没有回访过旧看法。")
    session.emit({"revisits": asked}, partial(show_revisits, garden, asked, asking=False) if asked else none)


def digest(
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it there, outside the vault.")] = None,
    as_json: Json = False,
) -> None:
    """Give this week as Markdown, with links into Obsidian and nothing private.

    Example: memory-garden digest --out week.md
    """
    garden = session.open(as_json)
    text = garden.digest()
    if out:
        _save(garden, text, out)
    else:
        session.emit({"markdown": text}, text.rstrip())


def reminder(
    out: Out = Path("memory-garden.ics"),
    day: Annotated[Weekday, typer.Option(help="The day of the week.")] = "sunday",
    at: Annotated[str, typer.Option(metavar="HH:MM", help="The time of day.")] = "18:00",
    as_json: Json = False,
) -> None:
    """Make a calendar file that reminds you each week. Open it to add it to your calendar.

    Example: memory-garden reminder --day friday --at 17:30
    """
    garden = session.open(as_json)
    _save(garden, garden.reminder(day, at), out)


def year(
    number: Annotated[int, typer.Argument(metavar="YEAR")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write it; YEAR.html here by default.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Make one page of a year: what changed, what held and what fell silent. Nothing private is in it.

    Example: memory-garden year 2023 --out 2023.html
    """
    garden = session.open(as_json)
    _save(garden, garden.year(number), out or Path(f"{number}.html"))


def _save(garden: Garden, text: str, out: Path) -> None:
    path = garden.save_report(text, out)
    session.emit({"path": path}, tr(f"Written to {path}", f"已写入 {path}"))
