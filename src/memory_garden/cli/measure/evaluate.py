"""The three evals. Each runs in throwaway homes, on the engine that the settings name."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memory_garden.cli.session import Json, say, session
from memory_garden.support.language import tr

if TYPE_CHECKING:
    from memory_garden.evaluation.sets import LabelledSet
    from memory_garden.garden import Garden

Sets = Annotated[list[Path] | None, typer.Option("--set", metavar="DIR", help="Your own labelled set; repeatable.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where the figures are written.")]
_ARTIFACTS = Path("artifacts/evals")


def eval_discovery(sets: Sets = None, out: Out = _ARTIFACTS, as_json: Json = False) -> None:
    """Measure discovery on labelled vaults.

    Example: memory-garden eval-discovery --out figures
    """
    from memory_garden.evaluation import discovery

    figures = discovery.evaluate(*_open(sets, out, as_json))
    columns = {
        name: each | each["leaks_by_kind"] for name, each in (figures["sets"] | {"overall": figures["overall"]}).items()
    }
    _report("discovery", figures, columns, out)


def eval_retrieval(sets: Sets = None, out: Out = _ARTIFACTS, as_json: Json = False) -> None:
    """Measure each search route on labelled queries.

    Example: memory-garden eval-retrieval --out figures
    """
    from memory_garden.evaluation import retrieval

    figures = retrieval.evaluate(*_open(sets, out, as_json))
    _report("retrieval", figures, figures["routes"], out)


def eval_agent(
    folder: Annotated[
        Path | None, typer.Option("--set", metavar="DIR", help="A folder with your own cases.json.")
    ] = None,
    out: Out = _ARTIFACTS,
    as_json: Json = False,
) -> None:
    """Measure the offline agent on adversarial cases.

    Example: memory-garden eval-agent --out figures
    """
    from memory_garden.evaluation import agent
    from memory_garden.evaluation.sets import check_out

    garden = session.open(as_json)
    check_out(out, garden.vault)
    figures = agent.evaluate(garden, folder)
    _report("agent", figures, figures["configurations"], out)


def _open(folders: list[Path] | None, out: Path, as_json: bool) -> tuple[Garden, list[LabelledSet]]:
    from memory_garden.evaluation.sets import check_out, load_sets

    garden, sets = session.open(as_json), load_sets(folders or [])
    check_out(out, garden.vault, *(labelled.vault for labelled in sets))
    return garden, sets


def _report(name: str, figures: Mapping[str, Any], columns: Mapping[str, Mapping[str, Any]], out: Path) -> None:
    from memory_garden.evaluation.sets import save

    file = save(figures, out, f"{name}-{figures['engine']}")

    def show() -> None:
        from memory_garden.cli import render

        names = [key for key, value in next(iter(columns.values()), {}).items() if not isinstance(value, dict)]
        render.table([figures["engine"], *columns], ([key, *(each[key] for each in columns.values())] for key in names))
        say(tr(f"Written to {file}", f"已写入 {file}"))

    session.emit(figures, show)
