"""The public models that are downloaded, and the networks that are made of them."""

from dataclasses import dataclass
from pathlib import Path

from memory_garden.records import Relation

SHIPPED = Path(__file__).parent / "trained"
TAGGER_FILE, JUDGE_FILE, SELECTOR_FILE = "tagger.safetensors", "judge.safetensors", "selector.safetensors"
SUBJECTS_FILE, CALIBRATION_FILE = "subjects.safetensors", "calibration.json"
ATTENTION_HEADS = 12


@dataclass(frozen=True)
class BaseFile:
    name: str
    size: int
    sha256: str  # Of its parts.
    unused: range = range(0)  # Bytes that are neither downloaded nor read.

    @property
    def parts(self) -> list[range]:
        return [part for part in (range(self.unused.start), range(self.unused.stop, self.size)) if part]

    @property
    def download_size(self) -> int:
        return self.size - len(self.unused)


@dataclass(frozen=True)
class Base:
    """A pretrained encoder on the Hugging Face hub."""

    repo: str
    revision: str
    tokenizer: BaseFile
    weights: BaseFile
    start_token: int
    end_token: int
    longest: int  # The most tokens that it is given.
    unused_tokens: range = range(0)

    @property
    def name(self) -> str:
        return self.repo.partition("/")[2]

    @property
    def files(self) -> tuple[BaseFile, BaseFile]:
        return self.tokenizer, self.weights


@dataclass(frozen=True)
class Recipe:
    """A network: the first `layers` of a base, changed as its trained file says."""

    name: str
    base: Base
    layers: int
    trained_file: str | None = None


# A ModernBERT, under the Apache 2.0 licence.
GRANITE = Base(
    "ibm-granite/granite-embedding-97m-multilingual-r2",
    "d0638e6c9b1f30388df3fd3187951b547c422883",
    BaseFile("tokenizer.json", 25_301_672, "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f"),
    BaseFile("model.safetensors", 194_889_568, "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be"),
    start_token=179_934,
    end_token=179_938,
    longest=256,
)

# Under the MIT licence. Most of its file is a table of words in a hundred languages, by falling frequency, with single
# characters at the end. A stretch of rare ones is left out, and such words are spelt in shorter pieces.
_RARE_TOKENS, _TABLE_START, _TOKEN_BYTES = range(140_000, 206_000), 36_430, 1536
DEBERTA = Base(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    BaseFile("tokenizer.json", 16_316_151, "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a"),
    BaseFile(
        "model.safetensors",
        557_652_046,
        "de6b876693503be851910ef7bfadc1ae4114e87ee0b4bbb5e286607673ba38ab",
        range(_TABLE_START + _RARE_TOKENS.start * _TOKEN_BYTES, _TABLE_START + _RARE_TOKENS.stop * _TOKEN_BYTES),
    ),
    start_token=1,
    end_token=2,
    longest=128,  # Up to here, its position buckets are plain distances.
    unused_tokens=_RARE_TOKENS,
)

ENCODER = Recipe("encoder", GRANITE, layers=12)
TAGGER = Recipe("tagger", GRANITE, layers=9, trained_file=TAGGER_FILE)
JUDGE = Recipe("judge", DEBERTA, layers=12, trained_file=JUDGE_FILE)
SELECTOR = Recipe("selector", DEBERTA, layers=12, trained_file=SELECTOR_FILE)
BASES, RECIPES = (GRANITE, DEBERTA), (ENCODER, TAGGER, JUDGE, SELECTOR)

# Granite's shape. Every third layer attends to the whole input, and the others to the tokens within reach.
WIDTH, NORM_EPSILON, LOCAL_REACH = 384, 1e-5, 64
ROTARY_BASE = {"whole": 150_000.0, "local": 160_000.0}

# The tagger's outputs. `favours` is for or against the view's subject; `past` is read for each clause.
TAGS = ("view", "old", "new", "told", "quoted", "favours", "past")
# The judge's: for each statement of an excerpt, and for a pair of texts.
TELLING = ("old", "new", "told")
RELATIONS: tuple[Relation, ...] = (
    "unrelated",
    "wording_drift",
    "deepening",
    "true_change",
    "parallel_stance",
    "contextual_stance",
)
# The selector's, for each statement beside a question: it is `on` the subject, it states the author's `view` of that,
# and it gives the `old` or the `new` view of a change on that subject which the author tells of.
ANSWERING = ("on", "view", "old", "new")


def attention_kind(layer: int) -> str:
    return "local" if layer % 3 else "whole"
