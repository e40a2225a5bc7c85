import os
import subprocess
import sys

import numpy as np
import pytest

from memory_garden.models.local.assembly import assemble
from memory_garden.models.local.cache import ModelCache
from memory_garden.models.local.catalogue import BASES, DEBERTA, GRANITE
from memory_garden.models.local.heads import Encoder, Judge, Selector, Tagger
from memory_garden.models.local.inputs import Layout
from memory_garden.models.local.tokens import BytePairs, Unigrams

pytestmark = pytest.mark.models

TEXTS = [
    "Beekeepers should always wear gloves.",
    "Bare hands make a gentler keeper, whatever the 2019 handbook says.",
    "Washed the propolis off my café apron.",
    "养蜂就该戴手套，蜇一下太不值了。",
    "光着手才摸得出轻重，手套只会碍事",
    "下午用 Python 给蜂箱写了个ＧＰＳ脚本。🐝",
]


@pytest.fixture(scope="module")
def tokenizer(models):
    return BytePairs(models.cache.vocabulary(GRANITE).read_bytes())


def test_scores_hold_in_eight_bits(models, base_files, tmp_path):
    exact = ModelCache(tmp_path, models.cache.trained)
    for base in BASES:
        assemble(base, base_files[base], exact, quantised=False)

    def tags(cache):
        sections = [("Bees", [[text] for text in texts]) for texts in (TEXTS[:3], TEXTS[3:])]
        return np.array([list(each.odds.values()) for section in Tagger(cache).tag(sections) for each in section])

    assert 0 < np.abs(tags(exact) - tags(models.cache)).mean() < 0.25
    assert (Encoder(exact).encode(TEXTS) * models.encoder.encode(TEXTS)).sum(1).min() > 0.99
    pairs = [(TEXTS[a], TEXTS[b]) for a in (0, 3) for b in range(6)]
    assert 0 < np.abs(Judge(exact).relate(pairs) - models.judge.relate(pairs)).mean() < 0.03
    excerpts = [models.selector.excerpt("keeping bees", "Bees", TEXTS, middle) for middle in (0, 3)]
    assert (
        0 < np.abs(np.vstack(Selector(exact).read(excerpts)) - np.vstack(models.selector.read(excerpts))).mean() < 0.3
    )
    for path in tmp_path.iterdir():
        path.unlink()


def test_the_encoder_gives_the_published_models_likeness(models):
    # From the same checkpoint in 32-bit PyTorch, with its own tokenizer.
    reference = [0.817, 0.786, 0.853, 0.771, 0.755]
    first, *others = models.encoder.encode(TEXTS)
    assert [float(first @ other) for other in others] == pytest.approx(reference, abs=0.015)


def test_token_ids_are_those_of_the_reference_library(tokenizer, base_files):
    import tokenizers

    reference = tokenizers.Tokenizer.from_file(str(base_files[GRANITE][GRANITE.tokenizer])).compile()
    assert [tokenizer.encode(text, 99) for text in TEXTS] == [
        reference.encode(t, add_special_tokens=False).ids for t in TEXTS
    ]
    assert not {GRANITE.start_token, GRANITE.end_token} & set(
        tokenizer.encode("<|startoftext|> a <|return|> \ud800", 99)
    )


def test_the_judges_tokens_are_the_reference_librarys_but_for_the_rare_ones(models, base_files):
    import tokenizers

    described = base_files[DEBERTA][DEBERTA.tokenizer]
    reference, whole = (
        tokenizers.Tokenizer.from_file(str(described)).compile(),
        Unigrams(Unigrams.packed(described, ())),
    )
    ids = [whole.encode(text, 99) for text in TEXTS]
    assert ids == [reference.encode(text, add_special_tokens=False).ids for text in TEXTS]
    assert any(id_ in DEBERTA.unused_tokens for row in ids for id_ in row)
    ours = Unigrams(models.cache.vocabulary(DEBERTA).read_bytes())
    used = {id_ for text in [*TEXTS, "[CLS] b [SEP]"] for id_ in ours.encode(text, 99)}
    assert not used & {*DEBERTA.unused_tokens, DEBERTA.start_token, DEBERTA.end_token}


def test_search_finds_meaning_across_languages(models):
    encoder = models.search_encoder()
    passages = encoder.encode(["报税截止到月底", "小狗今天学会了握手", "The train was late."])
    assert (passages @ encoder.encode_query("puppy training")).argmax() == 1


def test_a_vector_hardly_depends_on_its_batch(models):
    encoder = models.search_encoder()
    assert encoder.encode([*TEXTS, "", "word " * 5000])[0] @ encoder.encode_query(TEXTS[0]) > 0.995
    assert len(encoder.encode([])) == 0


def test_every_statement_of_a_long_section_is_tagged(models, tokenizer):
    statements = [*([text] for text in TEXTS * 8), ["字" * 900, "tail"]]
    short, long, empty = models.tagger.tag([("", statements[:1]), ("title " * 99, statements), ("", [])])
    assert (len(short), len(long), len(empty)) == (1, 49, 0)
    assert np.isfinite([[*each.odds.values(), *each.past] for each in long[:-1]]).all()
    layout = Layout(tokenizer)
    assert all(
        len(w.tokens) <= GRANITE.longest for w in layout.windows("title " * 99, list(map(layout.statement, statements)))
    )


def test_the_runtime_stores_no_device_id(models, model_cache, tmp_path):
    script = """
import pathlib, sys
from memory_garden.models.local import LocalModels
LocalModels(pathlib.Path(sys.argv[1]), None, None).encoder.encode(["anything"])
print("onnxruntime" in sys.modules)
"""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "HF_", "XDG_", "CI"))}
    said = subprocess.check_output(
        [sys.executable, "-c", script, str(model_cache)], env=kept | {"HOME": str(tmp_path)}, text=True
    )
    assert said.split() == ["True"]
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
