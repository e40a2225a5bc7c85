"""The models that run on this machine: fetched and assembled once, then loaded on first use with no network."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from memory_garden.errors import ModelError
from memory_garden.models.libraries import why_unavailable
from memory_garden.models.local import download
from memory_garden.models.local.cache import ModelCache
from memory_garden.models.local.catalogue import BASES, GRANITE, SHIPPED, Base, BaseFile
from memory_garden.models.protocol import TextEncoder
from memory_garden.support.language import tr
from memory_garden.support.paths import typed_path
from memory_garden.support.reporting import Reporter

if TYPE_CHECKING:
    from memory_garden.models.local.heads import Encoder, Judge, Selector, Subjects, Tagger
    from memory_garden.models.local.weights import Floats

# ONNX Runtime reports to its maker while it is imported. Only this package imports it, so this always comes first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_MEGABYTE = 1_000_000
_ASSEMBLED_NAME = re.compile(r".+-[0-9a-f]{12}\.(?:onnx|npy|bin|pieces)")
_EVER_DOWNLOADED = (
    *(base.repo for base in BASES),
    "ibm-granite/granite-embedding-107m-multilingual",
    "ibm-granite/granite-embedding-278m-multilingual",
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
)


class LocalModels:
    def __init__(self, folder: Path, source: str | None, reporter: Reporter, trained: Path = SHIPPED) -> None:
        self.cache = ModelCache(folder / "assembled", trained)
        self._folder, self._source, self._reporter = folder, source, reporter
        self._downloads = folder / "downloads"

    def ready(self) -> bool:
        return not self._missing() and not why_unavailable()

    @property
    def download_megabytes(self) -> int:
        """What `fetch` has yet to download."""
        if download.is_folder(self._source):
            return 0
        paths = {self._downloads / base.repo / file.name: file for base in self._missing() for file in base.files}
        absent = (file for path, file in paths.items() if not path.is_file() or path.stat().st_size < file.size)
        return -(-sum(file.download_size for file in absent) // _MEGABYTE)

    def fetch(self) -> None:
        """Download what is missing and assemble it. A second process waits, and then finds the work done."""
        if self.ready():
            return
        if reason := why_unavailable():
            raise ModelError(reason)
        from filelock import FileLock

        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._folder / "fetch.lock"):
                if not self.ready():
                    self._assemble()
                    self._delete_the_rest()
        except OSError as error:
            raise ModelError(
                tr(
                    f"Cannot prepare the models in {self._folder}: {error.strerror}. "
                    "Check the free space and permissions there, or set MG_MODELS_DIR.",
                    f"无法在 {self._folder} 准备模型：{error.strerror}。请检查剩余空间和权限，或设置 MG_MODELS_DIR。",
                )
            ) from None

    def search_encoder(self) -> TextEncoder:
        return _SearchEncoder(self)

    @cached_property
    def encoder(self) -> Encoder:
        from memory_garden.models.local.heads import Encoder

        return Encoder(self.cache)

    @cached_property
    def tagger(self) -> Tagger:
        from memory_garden.models.local.heads import Tagger

        return Tagger(self.cache)

    @cached_property
    def subjects(self) -> Subjects:
        from memory_garden.models.local.heads import Subjects

        return Subjects(self.encoder, self.cache)

    @cached_property
    def judge(self) -> Judge:
        from memory_garden.models.local.heads import Judge

        return Judge(self.cache)

    @cached_property
    def selector(self) -> Selector:
        from memory_garden.models.local.heads import Selector

        return Selector(self.cache)

    def _missing(self) -> list[Base]:
        return [base for base in BASES if not all(path.is_file() for path in self.cache.files(base))]

    def _assemble(self) -> None:
        if size := self.download_megabytes:
            self._reporter.notice(
                tr(f"Downloading the local models, once: {size} MB.", f"正在下载本地模型（仅此一次）：{size} MB。")
            )
        files = {base: self._files(base) for base in self._missing()}
        from memory_garden.models.local.assembly import assemble

        task = tr("Assembling the models", "正在组装模型")
        for done, base in enumerate(files):
            self._reporter.progress(task, done, len(files))
            assemble(base, files[base], self.cache)
            self._reporter.progress(task, done + 1, len(files))

    def _files(self, base: Base) -> dict[BaseFile, Path]:
        if download.is_folder(self._source):
            return {file: download.from_folder(base, file, typed_path(str(self._source))) for file in base.files}
        task = tr(f"Downloading {base.name} (MB)", f"正在下载 {base.name}（MB）")
        paths, done, total = {}, 0, sum(file.download_size for file in base.files)

        def report(received: int) -> None:
            self._reporter.progress(task, (done + received) // _MEGABYTE, total // _MEGABYTE)

        report(0)  # A slow mirror may take long over its first bytes.
        for file in base.files:
            paths[file] = download.from_hub(base, file, self._downloads, self._source, report)
            done += file.download_size
            report(0)
        return paths

    def _delete_the_rest(self) -> None:
        """The download, and what earlier releases left. The folder may be one that the user keeps other things in."""
        for repo in _EVER_DOWNLOADED:
            folder = self._downloads / repo
            if not (download.is_folder(self._source) and folder.is_relative_to(typed_path(str(self._source)))):
                shutil.rmtree(folder, ignore_errors=True)
        for path in set(self.cache.folder.iterdir()) - {path for base in BASES for path in self.cache.files(base)}:
            if _ASSEMBLED_NAME.fullmatch(path.name):
                with suppress(OSError):  # Windows keeps a file that another process has open.
                    path.unlink()


class _SearchEncoder:
    def __init__(self, models: LocalModels) -> None:
        self.space = f"{GRANITE.name}-{models.cache.version(GRANITE)}"
        self._models = models

    def encode(self, texts: Sequence[str]) -> Floats:
        return self._models.encoder.encode(texts)

    def encode_query(self, query: str) -> Floats:
        vector: Floats = self.encode([query])[0]
        return vector
