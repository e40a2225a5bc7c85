import json
import sqlite3
import unicodedata
from contextlib import closing
from pathlib import Path

import pytest
from gardening import Listener
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scripted import ScriptedEndpoint, raw, status

from memory_garden import Garden, GardenError

CASES = json.loads((Path(__file__).parents[1] / "vault/cases.json").read_text(encoding="utf-8"))
QUERIES = [(query, case["path"]) for case in CASES for query in case.get("expect", {}).get("found_by", [])]


@pytest.fixture(scope="module")
def messy(tmp_path_factory):
    root = tmp_path_factory.mktemp("messy")
    for case in CASES:
        (root / case["path"]).parent.mkdir(parents=True, exist_ok=True)
        (root / case["path"]).write_bytes(case["text"].encode(case.get("encoding", "utf-8")))
    with Garden(tmp_path_factory.mktemp("home"), engine="rules") as garden:
        garden.init(root)
        yield garden


@pytest.mark.parametrize("mode", ["hybrid", "keyword"])
@pytest.mark.parametrize(("query", "path"), QUERIES)
def test_awkward_queries_find_their_note(messy, query, path, mode):
    assert unicodedata.normalize("NFC", path) in [hit.path for hit in messy.search(query, limit=5, mode=mode)]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.text(st.sampled_from("\"*():^-+{}'\\ ,.%_猫独ANDORNEa1\0\ud800é") | st.characters(), max_size=20))
def test_no_query_is_ever_syntax(messy, query):
    if query.replace("\0", "").strip():
        for mode in ("hybrid", "trigram"):
            assert len(messy.search(query, limit=3, mode=mode)) <= 3


@pytest.mark.parametrize("mode", ["hybrid", "keyword", "trigram", "stemmed", "rrf"])
@pytest.mark.parametrize(
    ("query", "found"), [("猫", "猫"), ("独处", "独处"), ("我是什么时候捡到那只橘猫的？", "捡到一只橘猫")]
)
def test_chinese_words_and_questions(demo, query, found, mode):
    assert found in demo.search(query, mode=mode)[0].quote


def test_vectors_forgive_a_misspelling(demo):
    assert "Marmalade" in demo.search("marmelade jars", mode="vector")[0].quote


def test_words_are_stemmed(demo):
    assert demo.search("planting potato", mode="stemmed")[0].quote == "Planted the potatoes."


def test_date_bounds_are_inclusive_and_leave_out_the_undated(demo):
    hits = demo.search("running sourdough", since="2020-06-21", until="2023-04-02")
    assert {hit.date for hit in hits} == {"2020-06-21", "2021-05-12", "2023-04-02"}


def test_a_search_does_not_wait_for_a_writer(garden, notes):
    notes.write("2020-01-01.md", "The heron came back.")
    garden.sync(vectors=False)
    with closing(sqlite3.connect(garden.settings.home / "garden.db")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert garden.search("heron")[0].quote == "The heron came back."


def test_an_unknown_word_finds_nothing(demo):
    assert demo.search("xylophone") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"query": " "}, "empty"),
        ({"query": "x" * 20_001}, "limit is 20,000"),
        ({"query": "x", "since": "soon"}, "YYYY-MM-DD"),
        ({"query": "x", "since": "2022-01-01", "until": "2021-01-01"}, "Swap"),
        ({"query": "x", "mode": "psychic"}, "hybrid"),
        ({"query": "x", "limit": 0}, "limit"),
    ],
)
def test_bad_input_names_its_cause(demo, arguments, cause):
    with pytest.raises(GardenError, match=cause):
        demo.search(**arguments)


def embeddings(body):
    rows = [[1.0, 0.0] if "feline" in text or "cat" in text else [0.0, 1.0] for text in body["input"]]
    return raw({"data": [{"index": index, "embedding": row} for index, row in enumerate(rows)]})


def remote_garden(endpoint, notes, tmp_path, reporter=None):
    notes.write("2020-01-01.md", "The cat sleeps all day.\n\nBought two stamps.")
    notes.write("2020-01-02.md", "#private The quokka is my secret.")
    remote = {"llm_remote": True, "llm_embedding_model": "e", "models_dir": tmp_path / "no models"}
    return Garden(reporter=reporter, vault_path=notes.root, **endpoint.settings, **remote)


def test_remote_embeddings_need_consent_and_never_get_a_private_note(notes, tmp_path):
    with ScriptedEndpoint(embeddings) as endpoint:
        remote_garden(endpoint, notes, tmp_path).sync()
        assert not endpoint.requests
        garden = remote_garden(endpoint, notes, tmp_path)
        garden.grant_consent("extract")
        assert garden.search("feline")[0].quote == "The cat sleeps all day."
        assert "quokka" not in endpoint.sent
        assert "2020-01-01.md:1" in garden.sent()[-1].passages


def test_search_goes_on_when_the_embeddings_fail(notes, tmp_path):
    with ScriptedEndpoint([status(404)]) as endpoint:
        garden = remote_garden(endpoint, notes, tmp_path, listener := Listener())
        garden.grant_consent("extract")
        assert garden.search("stamps")[0].quote == "Bought two stamps."
        assert "404" in listener.notices[0]
