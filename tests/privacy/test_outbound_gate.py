import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from scripted import ScriptedEndpoint, raw, text

from memory_garden import Garden
from memory_garden.errors import Refused

SECRET = "I think quokkas are the only company that I can bear."
NO_VIEWS = text({"views": []})


def embeddings(request):
    return raw({"data": [{"index": n, "embedding": [1, n]} for n in range(len(request["input"]))]})


def answer(request):
    return embeddings(request) if "input" in request else NO_VIEWS


@pytest.fixture
def endpoint(garden, monkeypatch):
    monkeypatch.delenv("MG_ENGINE")
    with ScriptedEndpoint(answer) as scripted:
        garden.configure(scripted.settings | {"llm_concurrency": 1, "models_dir": "no models"})
        yield scripted


def test_loopback_gets_private_notes_only_by_consent_and_every_request_is_listed(garden, notes, endpoint):
    notes.write("2021-02-03.md", f"#private\n\n{SECRET}")
    garden.configure({"llm_embedding_model": "vectors"})
    garden.sync()
    garden.extract_snapshots()
    assert "Errand" in endpoint.sent and "quokkas" not in endpoint.sent
    garden.grant_consent("private")
    garden.sync()
    garden.extract_snapshots()
    assert {"input" in request for request in endpoint.requests if "quokkas" in str(request)} == {True, False}
    assert len(garden.sent()) == len(endpoint.requests)


@pytest.mark.parametrize("setting", ["llm_model", "llm_embedding_model"])
@pytest.mark.parametrize("name", ["gpt-oss:120b-cloud", "glm-4.6:cloud", "my-alias"])
def test_a_cloud_model_behind_ollama_is_remote_whatever_was_granted_before(garden, notes, endpoint, setting, name):
    notes.write("2021-02-03.md", f"#private\n\n{SECRET}")
    garden.grant_consent("private")
    endpoint.in_the_cloud.add("my-alias")
    garden.configure({setting: name})
    garden.sync()
    garden.extract_snapshots()
    assert not endpoint.requests
    garden.grant_consent("extract")
    garden.sync()
    garden.extract_snapshots()
    assert "Errand" in endpoint.sent and "quokkas" not in endpoint.sent
    with pytest.raises(Refused, match="never go there"):
        garden.grant_consent("private")


@pytest.mark.parametrize("change", ["tag", "pasted", "folder", "correction", "remote", "engine", "vault away"])
def test_what_changes_during_a_run_holds_from_its_next_request(garden, notes, endpoint, change):
    notes.write("Therapy/2024-02-03.md", SECRET)
    elsewhere = Garden(garden.settings.home)
    changes = {
        "tag": lambda: notes.write("Therapy/2024-02-03.md", f"#private\n\n{SECRET}"),
        "pasted": lambda: notes.write("Honest.md", f"#private\n\n{SECRET}"),
        "folder": lambda: elsewhere.configure({"private_folders": "Therapy"}),
        "correction": lambda: elsewhere.correct("Therapy/2024-02-03.md", private=True),
        "remote": lambda: elsewhere.configure({"llm_remote": True}),
        "engine": lambda: elsewhere.configure({"engine": "rules"}),
        "vault away": lambda: notes.root.rename(notes.root.with_name("away")),
    }

    def first(_):
        changes[change]()
        elsewhere.close()
        return NO_VIEWS

    endpoint.replies = [first, NO_VIEWS]
    garden.extract_snapshots()
    assert endpoint.requests and "quokkas" not in endpoint.sent


@pytest.mark.parametrize("work", [Garden.extract_snapshots, Garden.topics, Garden.sync])
def test_two_runs_do_not_both_send_a_passage(garden, notes, endpoint, heard, work):
    notes.write("2021-02-03.md", SECRET)
    garden.configure({"llm_embedding_model": "vectors"})
    other_waits = threading.Event()
    heard.notice = lambda message: "another run" in message and other_waits.set()
    endpoint.replies = lambda request: (other_waits.wait(10), answer(request))[1]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: work(Garden(garden.settings.home, reporter=heard)), range(2)))
    assert other_waits.is_set() and sum("quokkas" in str(request) for request in endpoint.requests) == 1
