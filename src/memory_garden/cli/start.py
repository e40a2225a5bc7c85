"""The first run."""

from pathlib import Path
from typing import Annotated

import typer

from memory_garden.cli.session import Json, say, session
from memory_garden.cli.survey import show_survey
from memory_garden.cli.sync import Confirm, NoVectors, describe_report
from memory_garden.records import to_json
from memory_garden.support.language import tr

_SHOWN = 7


def demo(as_json: Json = False) -> None:
    """See it work on a small invented vault.

    The demo keeps a home of its own.

    Example: memory-garden demo
    """
    garden = session.open(as_json, public_demo_mode=True, engine="rules")
    garden.prepare_demo()
    found = garden.discover(everything=True)

    def show() -> None:
        from memory_garden.cli import render

        notes = garden.status().notes
        render.line(
            tr(
                f"{notes} invented notes. The changes marked as prepared ship with the demo, to show what a large "
                "model finds. The built-in rules found the rest just now.\n",
                f"{notes} 篇虚构的笔记，标为预先准备的变化随演示附带，用来展示大模型能找到什么；其余是内置规则刚刚找到的。\n",
            ),
            "dim",
        )
        for candidate in found.candidates[:_SHOWN]:
            render.candidate(candidate, garden.link)
        say(
            tr(
                "On your own notes: memory-garden init VAULT, then memory-garden discover",
                "读你自己的笔记：memory-garden init 仓库路径，然后 memory-garden discover",
            )
        )

    session.emit(found, show)


def init(
    vault: Annotated[Path | None, typer.Argument(help="The vault's folder. It is only ever read.")] = None,
    use_demo: Annotated[bool, typer.Option("--demo", help="Use the invented vault, in a home of its own.")] = False,
    no_vectors: NoVectors = False,
    confirm: Confirm = False,
    as_json: Json = False,
) -> None:
    """Read a vault for the first time, or from its new place.

    Example: memory-garden init ~/Documents/Notes
    """
    if vault and use_demo:
        raise typer.BadParameter("give a vault or --demo, not both")
    garden = session.open(as_json, public_demo_mode=use_demo or None)
    if not (vault or garden.vault):
        raise typer.BadParameter("give the vault's folder, or --demo")
    report = garden.init(vault, vectors=not no_vectors, accept_loss=confirm)
    survey = garden.survey()

    def show() -> None:
        say(describe_report(report))
        command = f'memory-garden --home "{garden.settings.home}"' if use_demo or session.home else "memory-garden"
        has_notes = bool(report.added or report.changed or report.moved or report.unchanged)
        show_survey(survey, has_notes, command)
        if has_notes:
            say(tr(f"Next: {command} discover", f"下一步：{command} discover"))

    session.emit(to_json(report) | {"survey": survey}, show)
