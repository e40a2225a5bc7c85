import json
import threading

import pytest
from gardening import AGAINST_RUNNING, CONTRAST, FOR_RUNNING
from scripted import ScriptedEndpoint, status, text

from memory_garden.evaluation.benchmark.pages import measure

KEY = "the-key-for-one-endpoint"


def ask(site, question):
    return [json.loads(line) for line in site.send("POST", "/api/ask", {"question": question}).text.splitlines()]


def test_a_first_run_survives_a_wrong_folder(serve, notes):
    notes.write("2024-01-01.md", CONTRAST)
    site = serve()

    refused = site.send("POST", "/api/vault", {"path": str(notes.root / "missing")})
    assert (refused.status, "no folder at" in refused.text, site.settled()["vault_name"]) == (400, True, None)

    site.post("vault", path=f'"{notes.root}"')
    ready = site.settled()
    assert (ready["vault_name"], ready["error"]) == (notes.root.name, None)
    assert len(site.week()) == 1


def test_an_edit_to_the_vault_is_analysed_without_being_asked(serve, notes):
    notes.write("2020-01-01.md", AGAINST_RUNNING)
    site = serve(vault_path=notes.root)
    assert site.week() == []

    notes.write("2023-01-01.md", FOR_RUNNING)
    site.until(site.week)
    assert site.week()[0]["later"]["quote"] == FOR_RUNNING


def test_pages_answer_while_extraction_waits_for_a_model(serve, notes):
    notes.write("2020-01-01.md", AGAINST_RUNNING)
    site, released = serve(vault_path=notes.root, engine="auto", models_dir=notes.root.parent), threading.Event()
    with ScriptedEndpoint(lambda _: released.wait(30) and status(400, "no such model")) as endpoint:
        site.post("settings", llm_base_url=endpoint.url, llm_model="scripted")
        site.until(lambda: endpoint.requests)

        state = site.get("state")
        assert state["busy"] and state["progress"]["total"] == 1
        assert site.get("candidates")["discovery"]["pending"]
        assert site.get("search?query=running")["results"][0]["quote"] == AGAINST_RUNNING

        released.set()
        assert any("rules" in notice["message"] for notice in site.settled()["notices"])
        assert not site.get("candidates")["discovery"]["pending"]  # The offline engine finished the reading.


def test_an_edit_that_another_process_synced_first_is_analysed_too(serve, notes, cli):
    notes.write("2020-01-01.md", AGAINST_RUNNING)
    notes.write("2023-01-01.md", f"> {FOR_RUNNING}")
    site = serve(vault_path=notes.root)
    assert site.week() == []

    cli.json("correct", "2023-01-01.md", "--authorship", "own", MG_VAULT_PATH=str(notes.root))
    site.until(site.week)
    assert site.week()[0]["later"]["quote"] == FOR_RUNNING


def test_a_vault_that_goes_missing_is_reported_and_stays_searchable(serve, notes):
    notes.write("2020-01-01.md", AGAINST_RUNNING)
    site = serve(vault_path=notes.root)
    away = notes.root.rename(notes.root.with_name("away"))
    site.post("sync")
    assert notes.root.name in site.settled()["error"]
    assert site.get("search?query=running")["results"]

    away.rename(notes.root)
    site.post("sync")
    assert site.settled()["error"] is None


def test_the_demo_keeps_apart_from_the_user_s_garden(serve, notes):
    notes.write("2024-01-01.md", CONTRAST)
    site = serve(vault_path=notes.root)
    site.post("demo", demo=True)
    site.settled()
    site.post("verdicts", subject=site.week()[0]["id"], kind="accurate")
    assert site.send("POST", "/api/vault", {"path": str(notes.root)}).status == 403

    site.post("demo", demo=False)
    assert site.settled()["vault_name"] == notes.root.name
    assert site.get("verdicts")["verdicts"] == []


def test_a_server_started_in_demo_mode_has_no_way_out(serve):
    site = serve(public_demo_mode=True)
    assert site.send("POST", "/api/demo", {"demo": False}).status == 403
    assert site.get("state")["can_leave_demo"] is False
    assert "prepared" in {candidate["reader"] for candidate in site.week()}


def test_a_saved_key_is_never_sent_back_nor_to_another_endpoint(serve, notes):
    notes.write("2020-01-01.md", AGAINST_RUNNING)
    site = serve(vault_path=notes.root, engine="auto", models_dir=notes.root.parent)
    with ScriptedEndpoint([status(400)]) as first, ScriptedEndpoint([status(400)]) as second:
        site.post("settings", llm_base_url=first.url, llm_model="scripted", llm_api_key=KEY)
        site.settled()
        replies = [site.send("GET", f"/api/{path}") for path in ("settings", "state", "privacy")]
        replies.append(site.send("POST", "/api/settings", {"llm_api_key": [KEY]}))
        site.post("settings", llm_base_url=second.url)
        site.settled()

    assert KEY not in "".join(reply.text for reply in replies)
    assert KEY in first.headers[0]["authorization"]
    assert second.headers and KEY not in str(second.headers)


@pytest.mark.parametrize("variable", ["MG_LLM_API_KEY", "MG_LLM_API_KEY_FILE"])
def test_a_key_from_the_environment_does_not_follow_a_typed_endpoint(serve, monkeypatch, variable):
    monkeypatch.setenv(variable, KEY)
    site = serve()
    with ScriptedEndpoint([text("hello")]) as endpoint:
        refused = site.send("POST", "/api/settings", {"llm_base_url": endpoint.url, "llm_api_key": "another"})
    assert refused.status == 403 and variable in refused.text and KEY not in refused.text
    assert site.garden.settings.llm_base_url is None


def test_the_page_cannot_name_a_key_file(site):
    assert site.send("POST", "/api/settings", {"llm_api_key_file": "secret.txt"}).status == 400


def test_an_answer_streams_its_steps_first_and_is_kept(site):
    *steps, last = ask(site, "Has my view of running changed?")
    assert steps and all(event["step"]["task"] for event in steps)
    assert site.get(f"conversations/{last['answer']['conversation']}") == [last["answer"]]
    assert site.get("state")["progress"] is None


def test_bad_input_gets_a_status_and_a_reason(site):
    for method, path, body, expected, reason in [
        ("GET", "search?query=a&since=soon", None, 400, "YYYY-MM-DD"),
        ("GET", "search", None, 400, "query"),
        ("GET", "sources/A999999", None, 404, "A999999"),
        ("POST", "reactions", {"candidate": "C0", "reaction": "true"}, 404, "C0"),
        ("POST", "reactions", {"candidate": "C0", "reaction": "maybe"}, 400, "reaction"),
        ("POST", "settings", {"weekly_limit": "99"}, 400, "3 to 5"),
        ("POST", "vault", {"path": " "}, 400, "empty"),
    ]:
        response = site.send(method, f"/api/{path}", body)
        assert (response.status, reason in json.loads(response.text)["error"]) == (expected, True), response.text
    assert "empty" in ask(site, " ")[-1]["error"]


def test_the_benchmark_times_every_page(demo):
    timings = measure(demo, repeats=1)
    assert set(timings) == {
        "answer",
        "week",
        "topics",
        "timeline",
        "source",
        "ask",
        "search",
        "verdicts",
        "memory",
        "settings",
    }
    assert min(timings.values()) > 0


def test_each_request_has_its_language_unless_the_garden_has_one(serve, monkeypatch):
    monkeypatch.delenv("MG_LANGUAGE")
    site = serve()

    def is_english(accepted):
        replies = (
            site.send("GET", "/api/state", Authorization=None, Accept_Language=accepted),
            site.send("POST", "/api/ask", {"question": " "}, Accept_Language=accepted),
        )
        return {json.loads(reply.text)["error"].isascii() for reply in replies}

    assert [is_english(accepted) for accepted in ("zh-CN,zh;q=0.9", "en-GB")] == [{False}, {True}]
    site.post("settings", language="zh")
    assert is_english("en-GB") == {False}


def test_what_was_sent_within_one_second_is_listed_newest_first(site, monkeypatch):
    monkeypatch.setattr("memory_garden.support.clock.now", lambda: "2030-01-01T09:00:00+00:00")
    for host in ("first", "second"):
        site.garden.tools(host).call("search_sources", {"query": "work"})
    assert [entry["destination"] for entry in site.get("sent")["sent"]] == ["second", "first"]
