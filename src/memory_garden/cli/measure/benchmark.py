"""Timing the product on this machine."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from memory_garden.cli.session import Json, say, session
from memory_garden.support.language import tr


def benchmark(
    vault: Annotated[Path | None, typer.Argument(help="A vault to copy and time; a generated one if none.")] = None,
    notes: Annotated[int, typer.Option(min=1, help="The size of the generated vault.")] = 2000,
    parts: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="Any of sync, discover, web and memory, with commas.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where benchmark.json is written.")] = Path("artifacts"),
    as_json: Json = False,
) -> None:
    """Time whole commands, in throwaway homes.

    Example: memory-garden benchmark --notes 500 --parts sync,discover
    """
    from memory_garden.evaluation.benchmark.commands import PARTS, run

    chosen = [name.strip() for names in parts for name in names.split(",")] if parts else PARTS
    figures = run(session.open(as_json), vault, notes, chosen, out)

    def show() -> None:
        from memory_garden.cli import render

        for section in ("machine", "vault", *chosen):
            render.line(section, "bold")
            render.table(("", ""), figures[section].items())
            say()
        say(tr(f"Written to {out / 'benchmark.json'}", f"已写入 {out / 'benchmark.json'}"))

    session.emit(figures, show)
