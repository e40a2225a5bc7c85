"""The public model that is downloaded, and the two networks that are made of it."""

from dataclasses import dataclass
from pathlib import Path

SHIPPED = Path(__file__).parent / "trained"
TAGGER_FILE, SUBJECTS_FILE, CALIBRATION_FILE = "tagger.safetensors", "subjects.safetensors", "calibration.json"


@dataclass(frozen=True)
class BaseFile:
    name: str
    size: int
    sha256: str


BASE_REPO = "ibm-granite/granite-embedding-97m-multilingual-r2"  # A ModernBERT, under the Apache 2.0 licence.
BASE_NAME = BASE_REPO.partition("/")[2]
BASE_REVISION = "d0638e6c9b1f30388df3fd3187951b547c422883"
TOKENIZER = BaseFile("tokenizer.json", 25_301_672, "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f")
WEIGHTS = BaseFile("model.safetensors", 194_889_568, "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be")
BASE_FILES = (TOKENIZER, WEIGHTS)

START_TOKEN, END_TOKEN = 179_934, 179_938
WIDTH, ATTENTION_HEADS = 384, 12
NORM_EPSILON = 1e-5
LONGEST_INPUT = 256  # In tokens.
# Every third layer attends to the whole input, and the others to this many tokens on each side.
LOCAL_REACH = 64
ROTARY_BASE = {"whole": 150_000.0, "local": 160_000.0}


def attention_kind(layer: int) -> str:
    return "local" if layer % 3 else "whole"


@dataclass(frozen=True)
class Recipe:
    """A network: the first `layers` of the base model, with the trained file's tensors in place of its own."""

    name: str
    layers: int
    trained_file: str | None = None


ENCODER = Recipe("encoder", layers=12)
TAGGER = Recipe("tagger", layers=9, trained_file=TAGGER_FILE)
RECIPES = (ENCODER, TAGGER)

# The tagger's first outputs for each clause. The rest are a vector for the side that the clause takes.
TAGS = ("view", "firm", "old", "new", "told", "quoted", "favours", "past")
SIDE_WIDTH = 16
