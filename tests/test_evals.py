import json

import pytest
from gardening import AGAINST_RUNNING, FOR_RUNNING, Notes
from scripted import ScriptedEndpoint, status

from memory_garden import Garden, GardenError
from memory_garden.evaluation import agent, discovery, retrieval
from memory_garden.evaluation.sets import load_sets, throwaway


def thread(name, kind, before, after):
    return {
        "id": name,
        "kind": kind,
        "before": [{"path": "2020-01-01.md", "quote": before}],
        "after": [{"path": "2023-01-01.md", "quote": after}],
    }


@pytest.fixture
def own_set(tmp_path):
    threads = [
        thread("found", "true_change", AGAINST_RUNNING, FOR_RUNNING),
        thread("missed", "true_change", "Cities or nothing.", "Give me fields."),
        thread("leaked", "contextual", "I love tea.", "I hate tea."),
    ]
    notes = Notes(tmp_path / "set/vault")
    notes.write("2020-01-01.md", "\n\n".join(each["before"][0]["quote"] for each in threads))
    notes.write("2023-01-01.md", "\n\n".join(each["after"][0]["quote"] for each in threads))
    queries = [{"query": "fields", "paths": ["2023-01-01.md"]}, {"query": "countryside", "paths": ["2023-01-01.md"]}]
    (tmp_path / "set/labels.json").write_text(json.dumps({"threads": threads, "queries": queries}), encoding="utf-8")
    return tmp_path / "set"


def test_discovery_counts_hits_misses_and_leaks(own_set):
    overall = discovery.evaluate(Garden(), load_sets([own_set]))["overall"]
    assert (overall["precision"], overall["recall"], overall["leaks_by_kind"]["contextual"]) == (0.5, 0.5, 1)


def test_retrieval_reports_each_route(own_set):
    routes = retrieval.evaluate(Garden(), load_sets([own_set]))["routes"]
    assert {"trigram", "vector", "rrf", "hybrid"} <= set(routes)
    assert (routes["hybrid"]["recall_at_5"], routes["hybrid"]["mrr"]) == (0.5, 0.5)


def test_a_bad_label_file_names_the_field(own_set):
    (own_set / "labels.json").write_text('{"threads": [{"id": "x"}]}', encoding="utf-8")
    with pytest.raises(GardenError, match=r"threads\.0\.kind"):
        load_sets([own_set])


def test_only_the_full_agent_respects_a_denial():
    figures = agent.evaluate(Garden())
    adherence = {name: each["feedback_adherence"] for name, each in figures["configurations"].items()}
    assert adherence == {"retrieval_only": 0, "agent_without_verdicts": 0, "full_agent": 1}
    assert figures["full_agent_misses"] == []


def test_the_shipped_journals_get_only_exact_dated_quotes(cli, tmp_path):
    figures = cli.json("eval-discovery", "--out", tmp_path / "out")
    assert json.loads((tmp_path / "out/discovery-rules.json").read_text(encoding="utf-8")) == figures
    overall = figures["overall"]
    assert (overall["changes"], overall["shown"] > 0, overall["bad_quotes"], overall["bad_dates"]) == (48, True, 0, 0)


def test_an_eval_sends_only_with_consent_and_is_logged_in_the_real_garden(own_set, tmp_path):
    with ScriptedEndpoint([status(400)]) as endpoint:
        garden = Garden(**endpoint.settings, llm_remote=True, models_dir=tmp_path / "no models")
        with pytest.raises(GardenError, match="consent"):
            discovery.evaluate(garden, load_sets([own_set]))
        assert not endpoint.requests
        garden.grant_consent("extract")
        discovery.evaluate(garden, load_sets([own_set]))
    assert len(garden.sent()) == len(endpoint.requests) > 0


def test_an_eval_reads_as_thoroughly_as_the_settings_say(own_set):
    with throwaway(Garden(llm_thorough=True), own_set / "vault") as garden:
        assert garden.settings.llm_thorough


@pytest.mark.parametrize("command", ["eval-discovery", "eval-retrieval", "eval-agent", "memory eval"])
def test_an_eval_started_in_the_vault_does_not_write_there(cli, notes, monkeypatch, command):
    notes.write("2020-01-01.md", AGAINST_RUNNING)
    monkeypatch.chdir(notes.root)
    done = cli.run(*command.split(), MG_VAULT_PATH=str(notes.root))
    assert (done.returncode, "inside the vault" in done.stderr) == (1, True)
    assert not (notes.root / "artifacts").exists()


def test_an_eval_does_not_write_into_the_vault_of_its_set(cli, own_set):
    done = cli.run("eval-discovery", "--set", own_set, "--out", own_set / "vault")
    assert (done.returncode, "inside the vault" in done.stderr) == (1, True)
