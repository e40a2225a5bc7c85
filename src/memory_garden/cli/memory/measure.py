"""Measuring how cards are derived and captured."""

from pathlib import Path
from typing import Annotated, Any

import typer

from memory_garden.cli.memory import card_render
from memory_garden.cli.session import Json, say, session
from memory_garden.support.language import tr

commands = typer.Typer()


@commands.command("eval")
def evaluate(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the figures are written.")] = Path("artifacts/evals"),
    capture: Annotated[
        bool, typer.Option("--capture", help="Measure capture instead, by the chat model if set.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Measure derivation on the labelled signals.

    Example: memory-garden memory eval
    """
    from memory_garden.evaluation import capture as capturing
    from memory_garden.evaluation import derivation
    from memory_garden.evaluation.sets import check_out, save

    garden = session.open(as_json)
    check_out(out, garden.vault)
    figures = capturing.evaluate(garden.settings, session) if capture else derivation.evaluate()
    file = save(figures, out, "capture" if capture else "derivation")

    def show() -> None:
        if capture:
            _show_capture(figures)
        else:
            _show_derivation(figures)
        say(tr(f"Written to {file}", f"已写入 {file}"))

    session.emit(figures, show)


def _show_derivation(figures: dict[str, Any]) -> None:
    for name, part in figures["parts"].items():
        right = f"{part['exact']}/{part['signals']}"
        card_render.line(tr(f"{name}: {right} exactly right", f"{name}：{right} 完全正确"), "bold")
        rows = ((layer, row["signals"], row["precision"], row["recall"]) for layer, row in part["layers"].items())
        card_render.table(tr("Layer,Signals,Precision,Recall", "层,信号数,精确率,召回率"), rows)


def _show_capture(figures: dict[str, Any]) -> None:
    headings = tr("Reader,Labels,Cards,Recall,Precision,Right layer", "读取者,标注数,卡片数,召回率,精确率,层正确")
    card_render.table(headings, ((name, *row.values()) for name, row in figures["readers"].items()))
