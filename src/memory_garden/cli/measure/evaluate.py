"""The three evals. Each runs in throwaway homes, on the engine that the settings name."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from memory_garden.cli.session import Json, say, session
from memory_garden.support.language import tr

Sets = Annotated[list[Path] | None, typer.Option("--set", metavar="DIR", help="Your own labelled set; repeatable.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where the figures are written.")]
_ARTIFACTS = Path("artifacts/evals")


def eval_discovery(sets: Sets = None, out: Out = _ARTIFACTS, as_json: Json = False) -> None:
    """Measure discovery on labelled vaults.

    Example: memory-garden eval-discovery --out figures
    """
    from memory_garden.evaluation import discovery
    from memory_garden.evaluation.sets import load_sets

    figures = discovery.evaluate(session.open(as_json), load_sets(sets or []))
    columns = {
        name: each | each["leaks_by_kind"] for name, each in (figures["sets"] | {"overall": figures["overall"]}).items()
    }
    _report("discovery", figures, columns, out)


def eval_retrieval(sets: Sets = None, out: Out = _ARTIFACTS, as_json: Json = False) -> None:
    """Measure each search route on labelled queries.

    Example: memory-garden eval-retrieval --out figures
    """
    from memory_garden.evaluation import retrieval
    from memory_garden.evaluation.sets import load_sets

    figures = retrieval.evaluate(session.open(as_json), load_sets(sets or []))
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

    figures = agent.evaluate(session.open(as_json), folder)
    _report("agent", figures, figures["configurations"], out)


def _report(name: str, figures: Mapping[str, Any], columns: Mapping[str, Mapping[str, Any]], out: Path) -> None:
    from memory_garden.evaluation.sets import save

    file = save(figures, out, f"{name}-{figures['engine']}")

    def show() -> None:
        from memory_garden.cli import render

        names = [key for key, value in next(iter(columns.values()), {}).items() if not isinstance(value, dict)]
        render.table([figures["engine"], *columns], ([key, *(each[key] for each in columns.values())] for key in names))
        say(tr(f"Written to {file}", f"已写入 {file}"))

    session.emit(figures, show)
