"""Labelled sets: a `vault` folder beside a `labels.json`. docs/evaluation.md gives the format."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, TypeAdapter, ValidationError

from memory_garden.discovery.reports.saving import lies_in
from memory_garden.errors import BadInput, ModelError
from memory_garden.garden import Garden
from memory_garden.records import Evidence, Sent
from memory_garden.store import Store
from memory_garden.support.decoding import read_text
from memory_garden.support.language import tr
from memory_garden.support.paths import typed_path
from memory_garden.support.resources import bundled

_OF_THE_ENGINE = (
    "engine",
    "pair_budget",
    "models_source",
    "llm_base_url",
    "llm_model",
    "llm_remote",
    "llm_thorough",
    "llm_timeout",
    "llm_concurrency",
)
# What else an eval takes over from the user's own garden. Other reading rules stay at their defaults.
_CARRIED = ("language", "private_folders", "excluded_folders")

_Shape = TypeVar("_Shape")


class Statement(BaseModel):
    path: str
    quote: str


class Thread(BaseModel):
    """One subject through the years: a change of view, or something that looks like one."""

    id: str
    kind: Literal[
        "true_change", "parallel_stance", "wording_drift", "deepening", "contextual", "trap_not_own", "trap_fact"
    ]
    explicit: bool = False
    before: list[Statement]
    middle: list[Statement] = []
    after: list[Statement]

    @property
    def is_change(self) -> bool:
        return self.kind in ("true_change", "parallel_stance")


class Query(BaseModel):
    query: str
    type: str = "query"
    paths: list[str]


class Labels(BaseModel):
    labelled_by: str = "unknown"
    threads: list[Thread] = []
    queries: list[Query] = []


@dataclass(frozen=True)
class LabelledSet:
    name: str
    vault: Path
    labels: Labels


def load_sets(folders: Sequence[Path]) -> list[LabelledSet]:
    """The given sets, or else the two journals that ship with the package."""
    kind = tr("a label file", "标注文件")
    return [
        LabelledSet(folder.resolve().name, folder.resolve() / "vault", read_json(folder / "labels.json", Labels, kind))
        for folder in folders or sorted(bundled("evals").glob("journal-*"))
    ]


def read_json(file: Path, shape: type[_Shape], kind: str) -> _Shape:
    """`kind` says what the file should have been."""
    try:
        return TypeAdapter(shape).validate_json(read_text(file))
    except ValidationError as error:
        fault = f"{'.'.join(map(str, error.errors()[0]['loc']))}: {error.errors()[0]['msg']}"
        raise BadInput(tr(f"{file} is not {kind} ({fault}).", f"{file} 不是有效的{kind}（{fault}）。")) from None


def engine_settings(own: Garden) -> dict[str, Any]:
    """What another home needs to read as `own` does."""
    settings = {name: getattr(own.settings, name) for name in _OF_THE_ENGINE}
    return settings | {"models_dir": own.models().folder, "llm_api_key": own.settings.api_key()}


def offline_engine(garden: Garden) -> str:
    engine = garden.settings.engine
    return "local" if engine == "local" or (engine != "rules" and garden.models().ready) else "rules"


@contextmanager
def throwaway(own: Garden, vault: Path, **settings: Any) -> Iterator[Garden]:
    """A garden on `vault` with the engines and consents of `own`, in a home that is deleted afterwards."""
    carried = engine_settings(own) | {name: getattr(own.settings, name) for name in _CARRIED}
    carried |= {"vault_path": vault, "history": False, "public_demo_mode": False, **settings}
    with (
        tempfile.TemporaryDirectory(prefix="memory-garden-") as home,
        Garden(home, reporter=own.reporter, **carried) as garden,
    ):
        try:
            for consent in own.consents() if own.settings.llm_base_url else ():
                if consent.host == urlsplit(own.settings.llm_base_url).netloc:
                    garden.grant_consent(consent.purpose)
            garden.init()
            if (engine := garden.settings.engine) not in ("auto", garden.status().engine):
                raise ModelError(
                    tr(
                        f"The {engine} engine cannot be measured: it lacks its models, endpoint or consent. Run `doctor`.",
                        f"无法评测 {engine} 引擎：缺少模型、接口或同意。请运行 `doctor`。",
                    )
                )
            yield garden
        finally:
            _keep_log(garden.sent(), own)


def _keep_log(sent: Sequence[Sent], own: Garden) -> None:
    """What left the machine must still be listed when the throwaway home is gone."""
    if sent:
        store = Store(own.settings.home, own.reporter)
        for entry in reversed(sent):
            store.outbound.log(entry)
        store.db.close()


def span_of(vault: Path, quote: Evidence | Statement) -> range | None:
    """Where a quote stands in its file. None unless it is exact, and begins on its stated line."""
    file = vault / quote.path
    if not quote.quote or not file.is_file():
        return None
    text = read_text(file).replace("\r\n", "\n")
    line = quote.line if isinstance(quote, Evidence) else 1
    start = text.find(quote.quote, sum(len(each) + 1 for each in text.split("\n")[: line - 1]))
    if start < 0 or (isinstance(quote, Evidence) and text.count("\n", 0, start) != line - 1):
        return None
    return range(start, start + len(quote.quote))


def share(part: float, whole: float) -> float | None:
    return round(part / whole, 3) if whole else None


def check_out(out: Path, *vaults: Path | None) -> None:
    """The default lies in the working directory, which may be the vault."""
    if any(lies_in(out.resolve(), typed_path(vault)) for vault in vaults if vault):
        raise BadInput(
            tr(
                f"{out.resolve()} lies inside the vault, which is never written to. Choose another --out.",
                f"{out.resolve()} 位于仓库内部，而仓库绝不会被写入。请用 --out 另选位置。",
            )
        )


def save(figures: Mapping[str, Any], folder: Path, name: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"{name}.json"
    file.write_text(json.dumps(figures, ensure_ascii=False, indent=2) + "\n", encoding="utf-8", newline="\n")
    return file
