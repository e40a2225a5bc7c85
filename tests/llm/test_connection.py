import json

import httpx2
import pytest
from scripted import ScriptedEndpoint, raw, status, text

from memory_garden import Garden
from memory_garden.errors import BadInput, ModelError

KEY = "made-up-0a1b2c3d4e5f6g7h"
MODELS = raw({"data": [{"id": "small"}, {"id": "models/large"}]})


def test_choosing_listing_and_testing_send_none_of_the_notes_and_are_logged(garden, notes):
    notes.write("2020-01-01.md", "I love quokkas.")
    garden.sync()
    with ScriptedEndpoint([MODELS, text("OK")]) as endpoint:
        garden.connect(f"{endpoint.url}/chat/completions", key=KEY)
        assert not endpoint.requests
        assert garden.endpoint_models() == ["large", "small"]
        garden.connect(endpoint.url, "large")
        assert garden.test_endpoint().state == "ok"
    assert endpoint.paths == ["/v1/models", "/v1/chat/completions"] and "quokka" not in endpoint.sent
    assert {headers["authorization"] for headers in endpoint.headers} == {f"Bearer {KEY}"}
    assert sorted((each.destination, each.purpose, each.passages) for each in garden.sent()) == [
        (endpoint.host, "models", ()),
        (endpoint.host, "test", ()),
    ]


@pytest.mark.parametrize(
    ("reply", "cause"), [(status(401), "MG_LLM_API_KEY"), (status(429), "balance"), (raw(b"<html>"), "/v1")]
)
def test_a_failed_test_names_its_cause_after_one_request(garden, reply, cause):
    with ScriptedEndpoint([reply]) as endpoint:
        garden.connect(endpoint.url, "large")
        check = garden.test_endpoint()
    assert check.state == "problem" and cause in check.detail and len(endpoint.requests) == 1


@pytest.mark.parametrize("listing", [{}, {"data": [1]}, {"data": [{"id": 1}]}, {"data": "x"}])
def test_a_malformed_list_of_models_is_an_error(garden, listing):
    with ScriptedEndpoint([raw(listing)]) as endpoint, pytest.raises(ModelError, match="/v1"):
        garden.connect(endpoint.url)
        garden.endpoint_models()


def test_anthropic_is_asked_for_its_models_in_its_own_way(garden, monkeypatch):
    asked = []

    def answer(_, request):  # In place of the network.
        asked.append(request)
        return httpx2.Response(200, content=MODELS.body)

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", answer)
    garden.connect("Anthropic", key=KEY)
    assert garden.endpoint_models() == ["large", "small"]
    assert str(asked[0].url) == "https://api.anthropic.com/v1/models?limit=1000"
    assert asked[0].headers["x-api-key"] == KEY and "anthropic-version" in asked[0].headers


def test_another_provider_gets_neither_the_key_nor_the_models_of_the_last(garden, tmp_path):
    (key_file := tmp_path / "key").write_text(KEY, encoding="utf-8")
    garden.connect("deepseek", "large", KEY)
    garden.configure({"llm_api_key_file": key_file, "llm_embedding_model": "vectors"})
    garden.connect("LM Studio")
    now = garden.settings
    assert now.llm_base_url == "http://localhost:1234/v1"
    assert (now.api_key(), now.llm_model, now.llm_embedding_model) == (None, None, None)


def test_a_key_in_the_environment_serves_the_first_provider_only(tmp_path, monkeypatch):
    monkeypatch.setenv("MG_LLM_API_KEY", KEY)
    with Garden(tmp_path / "home") as garden:
        garden.connect("deepseek")
        garden.connect("deepseek", "large")
        with pytest.raises(BadInput, match="MG_LLM_API_KEY"):
            garden.connect("openai")
        assert garden.settings.llm_base_url == "https://api.deepseek.com"


def test_the_command_leads_from_providers_to_a_tested_model(cli):
    assert "ollama" in cli.run("connect").stdout and not cli.home.exists()
    assert "openrouter" in cli.run("connect", "opnai").stderr
    with ScriptedEndpoint([MODELS, text("OK"), status(404, "no such model")]) as endpoint:
        assert cli.json("connect", endpoint.url) == {"models": ["large", "small"]}
        assert "large answers" in cli.run("connect", endpoint.url, "large").stdout
        failed = cli.run("connect", "--test", "--json")
    assert failed.returncode == 1 and "no such model" in json.loads(failed.stdout)["error"]
