import numpy as np
import pytest

from memory_garden.models.local.assembly import assemble
from memory_garden.models.local.catalogue import BASES, JUDGE, SUBJECTS, TAGGER, TOKENIZER_FILE
from memory_garden.models.local.heads import Judge, SubjectEncoder, Tagger
from memory_garden.models.local.network import Network
from memory_garden.models.local.shelf import Shelf
from memory_garden.models.local.tokens import Tokenizer

pytestmark = pytest.mark.models

TEXTS = [
    "Beekeepers should always wear gloves.",
    "Bare hands make a gentler keeper, whatever the 2019 handbook says.",
    "Washed the propolis off my café apron.",
    "养蜂就该戴手套，蜇一下太不值了。",
    "光着手才摸得出轻重，手套只会碍事",
    "下午用 Python 给蜂箱写了个ＧＰＳ脚本。",
]


@pytest.mark.parametrize(
    ("recipe", "head", "scores", "tolerance"),
    [
        (TAGGER, Tagger, lambda tagger: np.vstack(tagger.tag([TEXTS[:3], TEXTS[3:]])), 0.08),
        (SUBJECTS, SubjectEncoder, lambda encoder: (vectors := encoder.encode(TEXTS)) @ vectors.T, 0.05),
        (JUDGE, Judge, lambda judge: judge.relate([(TEXTS[a], TEXTS[b]) for a in (0, 3) for b in range(6)]), 0.12),
    ],
    ids=["tagger", "subjects", "judge"],
)
def test_scores_hold_in_eight_bits(models, model_cache, tmp_path, recipe, head, scores, tolerance):
    exact = Shelf(tmp_path, models.shelf.adapters)
    files = {file.name: model_cache / "downloads" / recipe.base.repo / file.name for file in recipe.base.files}
    assemble(recipe, files, exact, quantised=False)
    expected, got = (scores(head(Network(recipe, shelf))) for shelf in (exact, models.shelf))
    for path in tmp_path.iterdir():
        path.unlink()

    assert 0 < np.abs(expected - got).max() < tolerance
    assert np.abs(expected - got).mean() < tolerance / 4


@pytest.mark.parametrize("base", BASES[1:], ids=lambda base: base.name)
def test_token_ids_are_those_of_the_reference_library(models, model_cache, base):
    import tokenizers

    loaded = tokenizers.Tokenizer.from_file(str(model_cache / "downloads" / base.repo / TOKENIZER_FILE))
    reference = loaded.compile() if hasattr(loaded, "compile") else loaded
    ours = Tokenizer.from_bytes(models.shelf.pieces(base).read_bytes())

    assert list(map(ours.encode, TEXTS)) == [reference.encode(text, add_special_tokens=False).ids for text in TEXTS]
    assert not {base.start_token, base.end_token} & set(ours.encode("<s> a </s> [CLS] b [SEP]"))


def test_the_reranker_scores_as_its_published_model_does(models):
    # From the same checkpoint in 32-bit PyTorch, with its own tokenizer.
    reference = [0.17, -4.43, -6.73, -0.41, -1.51, -4.3]
    assert models.reranker.relevance("Should I wear gloves at the hive?", TEXTS) == pytest.approx(reference, abs=0.5)


def test_search_finds_meaning_across_languages(models):
    encoder = models.search_encoder()
    passages = encoder.encode(["报税截止到月底", "小狗今天学会了握手", "The train was late."])
    assert (passages @ encoder.encode_query("puppy training")).argmax() == 1


def test_a_vector_hardly_depends_on_its_batch(models):
    encoder = models.search_encoder()
    assert encoder.encode([*TEXTS, "", "word " * 5000])[0] @ encoder.encode_query(TEXTS[0]) > 0.999
    assert len(encoder.encode([])) == 0


def test_every_clause_of_a_long_passage_is_tagged(models):
    short, long, empty = models.tagger.tag([TEXTS[:1], [*TEXTS * 8, "", "字" * 900], []])
    assert (len(short), len(long), len(empty)) == (1, 50, 0)
    assert np.isfinite(long).all()
