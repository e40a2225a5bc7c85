"""The base models' files, which training downloads for itself."""

from functools import cache
from pathlib import Path

from memory_garden.models.local import download
from memory_garden.models.local.catalogue import GRANITE, Base, BaseFile
from memory_garden.models.local.inputs import Layout
from memory_garden.models.local.tokens import BytePairs

RUNS = Path(__file__).parent / "runs"
DATA = Path(__file__).parent / "data"
DOWNLOADS = RUNS / "downloads"


@cache
def files(base: Base) -> dict[BaseFile, Path]:
    return {file: download.from_hub(base, file, DOWNLOADS, None, lambda _: None) for file in base.files}


@cache
def layout() -> Layout:
    return Layout(BytePairs(BytePairs.packed(files(GRANITE)[GRANITE.tokenizer])))
