"""Which public models are used, and which networks are made of them."""

from dataclasses import dataclass
from pathlib import Path

from memory_garden.records import Relation

SHIPPED_ADAPTERS = Path(__file__).parent / "adapters"
WEIGHTS_FILE = "model.safetensors"
TOKENIZER_FILE = "tokenizer.json"
ATTENTION_HEADS = 12


@dataclass(frozen=True)
class BaseFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Base:
    """A pretrained encoder on the Hugging Face hub."""

    repo: str
    files: tuple[BaseFile, ...]
    relative: bool  # DeBERTa attends by relative position; XLM-RoBERTa adds absolute positions to its input.
    epsilon: float
    start_token: int
    end_token: int

    @property
    def name(self) -> str:
        return self.repo.partition("/")[2]


@dataclass(frozen=True)
class Recipe:
    """A network: the first `layers` of a base, with the adapter and head of its name unless it is stock."""

    name: str
    base: Base
    layers: int
    longest: int  # In tokens. Up to 128, DeBERTa's position buckets are plain distances.
    adapted: bool = True

    def adapter(self, folder: Path) -> Path:
        return folder / f"{self.name}.safetensors"


GRANITE_SMALL = Base(
    "ibm-granite/granite-embedding-107m-multilingual",
    (
        BaseFile(TOKENIZER_FILE, 9_081_382, "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78"),
        BaseFile(WEIGHTS_FILE, 214_000_232, "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283"),
    ),
    relative=False,
    epsilon=1e-12,
    start_token=0,
    end_token=2,
)
GRANITE = Base(
    "ibm-granite/granite-embedding-278m-multilingual",
    (
        BaseFile(TOKENIZER_FILE, 9_081_351, "2a0d7366dd7780ea36cc42431dd74cd79289b783ab01acd33013fcc96865a8e9"),
        BaseFile(WEIGHTS_FILE, 556_109_872, "b522423ae15d1a6fd48c55ef4f599c0c2c0737603da94e4b4815760c2c06ebac"),
    ),
    relative=False,
    epsilon=1e-5,
    start_token=0,
    end_token=2,
)
DEBERTA = Base(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    (
        BaseFile(TOKENIZER_FILE, 16_316_151, "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a"),
        BaseFile(WEIGHTS_FILE, 557_652_046, "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541"),
    ),
    relative=True,
    epsilon=1e-7,
    start_token=1,
    end_token=2,
)
MINILM = Base(
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    (
        BaseFile(TOKENIZER_FILE, 17_082_660, "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626"),
        BaseFile(WEIGHTS_FILE, 470_592_698, "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4"),
    ),
    relative=False,
    epsilon=1e-5,
    start_token=0,
    end_token=2,
)

SEARCH = Recipe("search", GRANITE_SMALL, layers=6, longest=256, adapted=False)
RERANKER = Recipe("reranker", MINILM, layers=12, longest=128, adapted=False)
TAGGER = Recipe("tagger", DEBERTA, layers=9, longest=128)
SUBJECTS = Recipe("subjects", GRANITE, layers=12, longest=96)
JUDGE = Recipe("judge", DEBERTA, layers=12, longest=128)

RECIPES = (SEARCH, RERANKER, TAGGER, SUBJECTS, JUDGE)
BASES = (GRANITE_SMALL, MINILM, GRANITE, DEBERTA)

# The columns of the two heads.
CLAUSE_TAGS = ("view", "former", "declared")
RELATIONS: tuple[Relation, ...] = (
    "unrelated",
    "wording_drift",
    "deepening",
    "true_change",
    "parallel_stance",
    "contextual_stance",
)
