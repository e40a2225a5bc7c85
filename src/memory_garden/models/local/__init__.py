"""The models that run on this machine: fetched and assembled once, then loaded on first use with no network."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from memory_garden.errors import ModelError
from memory_garden.models.libraries import why_unavailable
from memory_garden.models.local import download
from memory_garden.models.local.catalogue import (
    JUDGE,
    RECIPES,
    RERANKER,
    SEARCH,
    SHIPPED_ADAPTERS,
    SUBJECTS,
    TAGGER,
    Base,
    Recipe,
)
from memory_garden.models.local.shelf import Shelf
from memory_garden.models.protocol import TextEncoder
from memory_garden.support.language import tr
from memory_garden.support.paths import typed_path
from memory_garden.support.reporting import Reporter

if TYPE_CHECKING:
    from memory_garden.models.local.heads import Judge, Reranker, SubjectEncoder, Tagger
    from memory_garden.models.local.network import Network
    from memory_garden.models.local.weights import Floats

_MEGABYTE = 1_000_000


class LocalModels:
    def __init__(
        self, cache_dir: Path, source: str | None, reporter: Reporter, adapters: Path = SHIPPED_ADAPTERS
    ) -> None:
        self.shelf = Shelf(cache_dir / "assembled", adapters)
        self._cache_dir, self._source, self._reporter = cache_dir, source, reporter
        self._downloads = cache_dir / "downloads"

    def ready(self) -> bool:
        return all(map(self.shelf.holds, RECIPES)) and not why_unavailable()

    @property
    def download_megabytes(self) -> int:
        """What `fetch` has yet to download."""
        if download.is_folder(self._source):
            return 0
        bases = {recipe.base for recipe in RECIPES if not self.shelf.holds(recipe)}
        absent = [f for base in bases for f in base.files if not (self._downloads / base.repo / f.name).is_file()]
        return -(-sum(file.size for file in absent) // _MEGABYTE)

    def fetch(self) -> None:
        """Download what is missing and assemble it. A second process waits, and then finds the work done."""
        if self.ready():
            return
        if reason := why_unavailable():
            raise ModelError(reason)
        from filelock import FileLock

        try:
            self._cache_dir.mkdir(parents=True, exist_ok=True)
            with FileLock(self._cache_dir / "fetch.lock"):
                self._assemble([recipe for recipe in RECIPES if not self.shelf.holds(recipe)])
        except OSError as error:
            raise ModelError(
                tr(
                    f"Cannot prepare the models in {self._cache_dir}: {error.strerror}. "
                    "Check the free space and permissions there, or set MG_MODELS_DIR.",
                    f"无法在 {self._cache_dir} 准备模型：{error.strerror}。请检查剩余空间和权限，或设置 MG_MODELS_DIR。",
                )
            ) from None

    def search_encoder(self) -> TextEncoder:
        return self._search_encoder

    @cached_property
    def reranker(self) -> Reranker:
        from memory_garden.models.local.heads import Reranker

        return Reranker(_load(RERANKER, self.shelf))

    @cached_property
    def tagger(self) -> Tagger:
        from memory_garden.models.local.heads import Tagger

        return Tagger(_load(TAGGER, self.shelf))

    @cached_property
    def subjects(self) -> SubjectEncoder:
        from memory_garden.models.local.heads import SubjectEncoder

        return SubjectEncoder(_load(SUBJECTS, self.shelf))

    @cached_property
    def judge(self) -> Judge:
        from memory_garden.models.local.heads import Judge

        return Judge(_load(JUDGE, self.shelf))

    @cached_property
    def _search_encoder(self) -> TextEncoder:
        return _SearchEncoder(self.shelf)

    def _assemble(self, recipes: Sequence[Recipe]) -> None:
        if size := self.download_megabytes:
            self._reporter.notice(
                tr(f"Downloading the local models, once: {size} MB.", f"正在下载本地模型（仅此一次）：{size} MB。")
            )
        files = {base: self._files(base) for base in dict.fromkeys(recipe.base for recipe in recipes)}
        from memory_garden.models.local.assembly import assemble

        task = tr("Assembling the models", "正在组装模型")
        for done, recipe in enumerate(recipes):
            self._reporter.progress(task, done, len(recipes))
            assemble(recipe, files[recipe.base], self.shelf)
            self._reporter.progress(task, done + 1, len(recipes))

    def _files(self, base: Base) -> dict[str, Path]:
        if download.is_folder(self._source):
            return {f.name: download.from_folder(base, f, typed_path(str(self._source))) for f in base.files}
        task = tr(f"Downloading {base.name} (MB)", f"正在下载 {base.name}（MB）")
        paths, done, total = {}, 0, sum(file.size for file in base.files)

        def report(received: int) -> None:
            self._reporter.progress(task, (done + received) // _MEGABYTE, total // _MEGABYTE)

        for file in base.files:
            paths[file.name] = download.from_hub(base, file, self._downloads, self._source, report)
            done += file.size
            report(0)
        return paths


class _SearchEncoder:
    def __init__(self, shelf: Shelf) -> None:
        self.space = f"{SEARCH.base.name}-{shelf.version(SEARCH)}"
        self._shelf = shelf

    def encode(self, texts: Sequence[str]) -> Floats:
        from memory_garden.models.local.network import unit_rows

        return unit_rows(self._network.first_tokens([self._network.layout.single(text) for text in texts]))

    def encode_query(self, query: str) -> Floats:
        vector: Floats = self.encode([query])[0]
        return vector

    @cached_property
    def _network(self) -> Network:
        return _load(SEARCH, self._shelf)


def _load(recipe: Recipe, shelf: Shelf) -> Network:
    from memory_garden.models.local.network import Network

    return Network(recipe, shelf)
