import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from clicking import button, go
from gardening import AGAINST_RUNNING, FOR_RUNNING
from playwright.sync_api import expect
from scripted import ScriptedEndpoint, status

pytestmark = pytest.mark.browser


@pytest.fixture
def running(notes):
    notes.write("2020-01-05.md", f"{AGAINST_RUNNING}\n\nRain all day.")
    notes.write("2023-04-02.md", FOR_RUNNING)
    return notes


def test_a_vault_is_chosen_from_obsidian_s_list_or_by_browsing(serve, running, visit, tmp_path):
    listed = {"a": {"path": str(running.root), "ts": 2}, "b": {"path": str(tmp_path / "deleted"), "ts": 3}}
    (tmp_path / "config/obsidian").mkdir(parents=True)
    (tmp_path / "config/obsidian/obsidian.json").write_text(json.dumps({"vaults": listed}), encoding="utf-8")
    running.write("Diary/2021-01-01.md", "Snow.")
    page = visit(serve())
    expect(button(page, "deleted")).to_have_count(0)
    button(page, running.root.name).click()
    expect(page.get_by_label("Vault folder")).to_have_value(str(running.root))

    button(page, "Browse…").click()
    button(page, "Diary").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 note lies directly in it")
    button(page, "Use this folder").click()
    expect(page.get_by_label("Vault folder")).to_have_value(str(running.root / "Diary"))


def test_each_section_of_settings_keeps_its_typing_and_its_own_failure(serve, running, visit, tmp_path):
    running.write("Therapy/Session.md", "We talked about sleep.")
    site = serve(vault_path=None)
    site.post("vault", path=str(running.root))
    site.settled()
    page = visit(site, "settings")
    page.get_by_label("Your names").fill("Robin")
    page.get_by_label("Private folders").fill("Therapy")
    page.keyboard.press("Enter")
    expect(page.locator(".toast")).to_contain_text("Saved.")
    expect(page.get_by_label("Private folders")).to_have_attribute("value", "Therapy")  # So it was drawn again.
    expect(page.get_by_label("Your names")).to_have_value("Robin")
    assert site.garden.settings.owner_names == ()

    (tmp_path / "empty").mkdir()
    page.get_by_label("Vault folder").fill(str(tmp_path / "empty"))
    page.keyboard.press("Enter")
    failure = page.locator(".vault-field .failure")
    expect(failure).to_contain_text("3 of this garden's 3 notes are not in")
    expect(failure).not_to_contain_text("--confirm")
    expect(page.get_by_label("The missing notes are really gone")).to_be_visible()

    go(page, "Topics")
    expect(page.locator(".page-topics")).to_be_visible()
    assert page.locator(".toast").count() == 0


def test_a_relay_gets_nothing_before_consent_and_the_sent_list_grows(serve, running, visit):
    site = serve(vault_path=running.root, engine="auto", models_dir=running.root.parent)
    page = visit(site, "settings")
    with ScriptedEndpoint(lambda _: status(400)) as endpoint:
        page.get_by_label("This address passes requests on").check()
        page.get_by_label("Endpoint").first.fill(endpoint.url)
        page.locator("[name=llm_model]").fill("scripted")
        page.keyboard.press("Enter")
        consent = page.get_by_role("group", name="Reading all notes for views")
        expect(consent).to_contain_text(endpoint.host)
        site.settled()
        assert site.garden.settings.llm_remote and "running" not in str(endpoint.requests)

        button(consent, "Allow").click()
        expect(consent).to_contain_text("Allowed")
        expect(page.get_by_role("table")).to_contain_text("2020-01-05.md:1")
        assert AGAINST_RUNNING in str(endpoint.requests)
        button(consent, "Withdraw").click()
        expect(button(consent, "Allow")).to_be_visible()
    assert site.garden.consents() == []


def test_a_source_shows_its_privacy_and_each_correction(serve, running, visit):
    site = serve(vault_path=running.root)
    page = visit(site, "search?query=waste")
    page.locator(".quote", has_text="waste").click()
    sheet = page.get_by_role("dialog")
    expect(sheet.get_by_role("link")).to_have_attribute("href", re.compile(r"^obsidian://open\?path=.*2020-01-05.md$"))
    sheet.get_by_text("Correct this reading").click()
    sheet.get_by_label("Privacy").select_option("true")
    sheet.get_by_label("Date").fill("2999-01-01")
    button(sheet, "Save").click()
    expect(sheet.get_by_role("alert")).to_contain_text("Nothing in your notes was written on 2999-01-01")
    sheet.get_by_label("Date").fill("2019-01-01")
    button(sheet, "Save").click()
    expect(sheet.locator(".correction")).to_have_count(2)

    button(sheet.locator(".correction", has_text="Written on"), "Remove").click()
    expect(sheet.locator(".facts")).to_contain_text("5 Jan 2020")
    page.keyboard.press("Escape")
    page.locator(".quote", has_text="waste").click()
    expect(sheet.locator(".facts")).to_contain_text("This passage is private")
    expect(sheet.locator(".correction")).to_have_count(1)


def test_a_chinese_browser_gets_chinese_and_a_period_is_no_day(serve, notes, visit, monkeypatch):
    monkeypatch.delenv("MG_LANGUAGE")
    monkeypatch.setenv("LC_ALL", "C")
    notes.write("2020-Q2.md", AGAINST_RUNNING)
    page = visit(serve(vault_path=notes.root), "search?query=running", locale="zh-CN")
    expect(page.locator(".results time")).to_have_text("2020年第2季度")


def test_advice_for_a_terminal_becomes_a_link(site, visit):
    shown = """async text => {
        const [{ message }, { h }] = await Promise.all([import("./js/advice.js"), import("./js/dom.js")]);
        return h("p", message(text)).textContent;
    }"""
    page = visit(site)
    for said, expected in {
        "No consent to send notes. Give it with `consent grant ask`.": "No consent to send notes.Open Settings",
        "It finds little; `models download` adds more.": "It finds little.Open Settings",
        "Check MG_LLM_MODEL. Using the rules engine instead.": "Check “Model”. Using the built-in rules instead.",
        "Git failed. Run `git fsck` there, or set MG_HISTORY=false.": "Git failed. Run git fsck there, or set MG_HISTORY=false.",
    }.items():
        assert page.evaluate(shown, said) == expected


def test_an_endpoint_that_fails_says_why_wherever_the_reader_is_named(serve, running, visit):
    site = serve(vault_path=running.root, engine="auto", models_dir=running.root.parent)
    page = visit(site, "settings")
    with ScriptedEndpoint(lambda _: status(400, "no such model")) as endpoint:
        page.get_by_label("Provider").select_option(label="Ollama")
        expect(page.locator("[name=llm_base_url]")).to_have_value(re.compile("11434"))
        page.locator("[name=llm_base_url]").fill(endpoint.url)
        page.locator("[name=llm_model]").fill("scripted")
        button(page, "Save and test").click()
        expect(page.locator(".part-model")).to_contain_text("no such model")
        expect(page.get_by_role("group", name="Answering questions")).to_contain_text("happens without asking")
        button(page.get_by_role("group", name="Reading private notes too"), "Allow").click()
        expect(page.get_by_role("group", name="Answering questions")).to_contain_text("Private notes go too.")
        site.settled()
        go(page, "This week")
        expect(page.locator(".colophon")).to_contain_text("read by the built-in rules")
        expect(page.locator(".colophon")).to_contain_text("no such model")


def test_a_download_shows_its_progress_and_then_its_failure(serve, running, visit, tmp_path):
    released, content = threading.Event(), bytes(1000)

    class Mirror(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            for name, value in {"Content-Length": len(content), "ETag": "0" * 64, "X-Repo-Commit": "0" * 40}.items():
                self.send_header(name, str(value))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            released.wait(30)
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as mirror:
        threading.Thread(target=mirror.serve_forever, args=(0.01,), daemon=True).start()
        source = f"http://127.0.0.1:{mirror.server_port}"
        page = visit(
            serve(vault_path=running.root, engine="auto", models_dir=tmp_path / "models", models_source=source)
        )
        offer = page.locator(".colophon").get_by_role("button", name="Download the offline models")
        offer.click()
        expect(page.locator(".colophon .working")).to_contain_text(re.compile(r"Downloading .* \(MB\)0 of \d"))
        released.set()
        expect(page.locator(".colophon").get_by_role("alert")).to_contain_text("does not have the expected hash")
        mirror.shutdown()
    expect(offer).to_be_visible()
    expect(page.locator(".pair")).to_contain_text(FOR_RUNNING)
