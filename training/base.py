"""The base model's files, which training downloads for itself."""

from functools import cache
from pathlib import Path

from memory_garden.models.local import download
from memory_garden.models.local.catalogue import BASE_FILES, TOKENIZER, BaseFile
from memory_garden.models.local.inputs import Layout
from memory_garden.models.local.tokens import Tokenizer, packed_vocabulary

RUNS = Path(__file__).parent / "runs"
DATA = Path(__file__).parent / "data"
DOWNLOADS = RUNS / "downloads"


@cache
def files() -> dict[BaseFile, Path]:
    return {file: download.from_hub(file, DOWNLOADS, None, lambda _: None) for file in BASE_FILES}


@cache
def layout() -> Layout:
    return Layout(Tokenizer(packed_vocabulary(files()[TOKENIZER])))
