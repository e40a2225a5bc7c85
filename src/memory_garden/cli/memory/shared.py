"""What several of the memory's commands take and print."""

from typing import Annotated

import typer

from memory_garden.cli.memory import card_render
from memory_garden.cli.session import session
from memory_garden.memory.records import Written

CardId = Annotated[str, typer.Argument(metavar="ID")]
Override = Annotated[bool, typer.Option("--override", help="Even if a protected card is affected.")]
Limit = Annotated[int, typer.Option(min=1, help="The most to list.")]


def report(result: Written, closing: str) -> None:
    """Show the cards that were written. A refusal exits 1."""
    if result.refused:
        session.fail(" ".join(result.reasons), result)
    session.emit(result, lambda: card_render.written(result, closing))
