import re
import threading
from itertools import combinations

import pytest
from clicking import button, go
from gardening import AGAINST_RUNNING, FOR_RUNNING
from playwright.sync_api import expect
from scripted import ScriptedEndpoint, calls, text

from memory_garden.memory.records import Signal

pytestmark = pytest.mark.browser

HOSTILE = (
    'I used to love <img src="/stolen" onerror="document.title=1"> maps, '
    "but now I think <script>document.title=1</script> maps are [dull](javascript:document.title=1) ![x](/stolen.png)."
)
BOXES = "all => all.map(each => each.getBoundingClientRect().toJSON())"


def test_from_the_first_run_to_a_verdict(serve, notes, visit):
    notes.write("2020-01-05.md", f"Rain all day.\n\n{AGAINST_RUNNING}")
    notes.write("2021-06-01.md", "Joined the harbour running group.")
    notes.write("2023-04-02.md", FOR_RUNNING)
    site = serve()
    page = visit(site)
    assert site.server.token not in page.url

    page.get_by_label("Assistant’s name").fill("Fern")
    page.get_by_label("Vault folder").fill(str(notes.root / "missing"))
    button(page, "Read my vault").click()
    expect(page.get_by_role("alert")).to_contain_text(f"no folder at {notes.root / 'missing'}")
    page.get_by_label("Vault folder").fill(str(notes.root))
    button(page, "Read my vault").click()

    card = page.get_by_role("article")
    expect(card.locator(".words")).to_have_text([AGAINST_RUNNING, FOR_RUNNING])
    expect(card).to_contain_text("3 years, 3 months")
    button(card, "Yes").click()
    expect(card).to_contain_text("You changed your mind.")

    card.get_by_role("link", name="Timeline").click()
    expect(page.locator(".plot")).to_contain_text("The turn")
    expect(page.locator(".events")).to_contain_text("Joined the harbour running group.")

    page.locator(".labels.above button").click()
    source = page.get_by_role("dialog")
    expect(source.locator("mark")).to_have_text(AGAINST_RUNNING)
    expect(source).to_contain_text("From the note’s name or folder.")
    expect(source.get_by_role("link")).to_have_attribute("href", site.garden.link("2020-01-05.md"))
    page.keyboard.press("Escape")

    go(page, "Ask")
    expect(page.get_by_role("heading", level=1)).to_have_text("Ask Fern")
    page.get_by_label("Your question").fill("Has my view of running changed?")
    page.keyboard.press("Enter")
    expect(page.locator(".answer .pair .words")).to_have_text([AGAINST_RUNNING, FOR_RUNNING])
    page.get_by_label("Your own words").fill("It was the group.")
    page.keyboard.press("Enter")  # Which must not pick a verdict.
    button(page, "Partly").click()
    expect(button(page, "Take back")).to_be_visible()
    assert [(v.kind, v.note) for v in site.garden.verdicts()] == [("partly_accurate", "It was the group.")]

    go(page, "My answers")
    expect(page.locator(".reception")).to_contain_text("You said yes to 1 of the 1")
    button(page, "Take back").click()
    expect(page.get_by_text("Taken back.")).to_be_visible()
    assert site.garden.verdicts() == []


def test_keys_answer_the_week_and_undo(site, visit):
    page = visit(site)
    first, second = (page.get_by_role("article").nth(index) for index in (0, 1))
    page.keyboard.press("y")
    expect(second).to_be_focused()
    page.keyboard.press("n")
    expect(second).to_contain_text("Not a change.")
    page.keyboard.press("u")
    expect(button(second, "Boring")).to_be_visible()
    expect(first).to_contain_text("You changed your mind.")
    assert [each["reaction"] for each in site.week()[:2]] == ["true", None]


def test_only_a_conclusion_offers_verdicts_and_history_comes_back(site, visit):
    answer = site.garden.ask("Hello")
    site.garden.ask("Has my view of running changed?", conversation=answer.conversation)
    page = visit(site, "ask")
    page.get_by_role("link", name="Hello").click()
    greeting, conclusion = (page.get_by_role("article").nth(index) for index in (0, 1))
    expect(conclusion.get_by_role("group", name="Did you change your mind?").get_by_role("button")).to_have_count(6)
    expect(conclusion).to_contain_text("Not known")
    expect(greeting.locator(".verdict")).to_have_count(0)


def test_a_model_s_steps_show_while_it_works_and_its_citations_open(serve, notes, visit):
    notes.write("2020-01-05.md", AGAINST_RUNNING)
    site = serve(vault_path=notes.root, engine="auto", models_dir=notes.root.parent)
    released = threading.Event()
    (found,) = site.garden.search("running")
    reply = text({"answer_type": "lookup", "reply": f"You wrote about it once [{found.id}].", "citations": [found.id]})
    script = [calls(("search_sources", {"query": "running"})), lambda _: released.wait(30) and reply]
    page = visit(site, "ask")
    with ScriptedEndpoint(script) as endpoint:
        # Not through the page, which would start an extraction that takes the script's replies.
        site.garden.configure({"llm_base_url": endpoint.url, "llm_model": "scripted"})
        page.get_by_label("Your question").fill("What did I write about running?")
        page.keyboard.press("Enter")
        expect(page.locator(".steps li").nth(1)).to_be_visible()
        released.set()
        button(page, "1").click()
    expect(page.locator("dialog mark")).to_have_text(AGAINST_RUNNING)


def test_hostile_note_text_stays_text_on_every_page(serve, notes, visit):
    notes.write("2024-01-01 &lt;b&gt;.md", HOSTILE)
    site = serve(vault_path=notes.root)
    (candidate,) = site.garden.discover().candidates
    site.garden.rename_topic(candidate.topic, "<img src=x> maps")
    site.garden.add_verdict(candidate.id, "accurate", HOSTILE)
    conversation = site.garden.ask(HOSTILE).conversation
    page = visit(site)

    def assert_inert(scope):
        expect(page.locator(scope)).to_contain_text("<img src=")
        assert page.locator(scope).locator("img, script, b, [href^=javascript]").count() == 0
        assert page.title().endswith("Memory Garden")

    timeline = "timeline?topic=<img src=x> maps"
    for route in (
        "week",
        "topics",
        timeline,
        "verdicts",
        "memory",
        f"ask?conversation={conversation}",
        "search?query=maps",
    ):
        page.goto(f"{site.server.address}/#/{route}")
        assert_inert(f".page-{route.partition('?')[0]}")
    page.locator(".quote", has_text="I used to love").click()
    assert_inert("dialog")
    expect(page.locator("dialog .note").last).to_have_text(HOSTILE)


def test_a_crowded_timeline_keeps_true_time_and_its_labels_apart(serve, notes, visit):
    for day in ("2016-01-01", "2018-01-01", "2018-01-02", "2018-01-03", "2018-01-20"):
        notes.write(f"{day}.md", f"I hate running, as I said on {day}.")
    for day in ("2019-03-01", "2019-03-02", "2019-03-03"):
        notes.write(f"{day}.md", "Bought running shoes at the market." + day)
    for day in ("2022-01-01", "2022-01-02", "2022-01-03"):
        notes.write(f"{day}.md", f"I love running, as I said on {day}.")
    notes.write("2022-01-20.md", "I hate running.")
    site = serve(vault_path=notes.root)
    page = visit(site, "timeline?topic=running")
    expect(page.locator(".labels.above button", has_text="Counter-evidence")).to_contain_text("20 Jan 2022")

    for width in (1280, 800, 360):
        page.set_viewport_size({"width": width, "height": 900})
        expect(page.locator(".plot")).to_have_attribute(
            "width", str(int(page.locator(".chart").bounding_box()["width"]))
        )
        labels = page.locator(".labels button, .plot text").evaluate_all(BOXES)
        assert len(labels) > 5 and all(box["left"] >= 0 and box["right"] <= width for box in labels)
        for a, b in combinations(labels, 2):
            assert (
                a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
            )

        earlier, later = (page.locator(f".dot.{side}").evaluate_all(BOXES) for side in ("earlier", "later"))
        start, two_years_on, six_years_on = (box["x"] + box["width"] / 2 for box in (earlier[0], earlier[1], later[0]))
        assert (two_years_on - start) / (six_years_on - start) == pytest.approx(1 / 3, abs=0.01)
        assert max(box["bottom"] for box in earlier) < min(box["top"] for box in later)


def test_a_correction_in_the_source_removes_the_candidate(serve, notes, visit):
    notes.write("2020-01-05.md", AGAINST_RUNNING)
    notes.write("2023-04-02.md", FOR_RUNNING)
    site = serve(vault_path=notes.root)
    page = visit(site)
    page.locator(".quote.later").click()
    page.get_by_text("Correct this reading").click()
    page.get_by_label("Whose words").select_option("quoted")
    button(page, "Save").click()
    expect(page.locator(".pair")).to_have_count(0)
    assert site.garden.inspect("2023-04-02.md").passages[0].authorship == "quoted"


def test_topics_are_renamed_merged_and_muted(site, visit):
    first, second, *others = site.garden.topics()
    page = visit(site, f"timeline?topic={first.name}")

    page.get_by_text("Edit topic").click()
    page.get_by_label("Name", exact=True).fill("Mornings / 早晨?")
    button(page, "Rename").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Mornings / 早晨?")

    page.get_by_text("Edit topic").click()
    button(page, "Mute").click()
    expect(page.locator(".menu .tag")).to_have_text("Muted")

    page.get_by_text("Edit topic").click()
    page.get_by_label("Merge with").select_option(second.name)
    button(page, "Merge…").click()
    expect(page.get_by_role("dialog")).to_contain_text("All of it will be muted")
    button(page, "Merge").click()
    expect(page.get_by_role("link", name=f"All {len(others) + 1} topics")).to_be_visible()

    site.settled()
    page.reload()  # So that no redraw closes the menu.
    page.get_by_text("Edit topic").click()
    button(page, "Undo a merge").click()
    expect(page.locator(".page-topics")).to_contain_text(second.name)


def test_search_keeps_to_its_dates(site, visit):
    page = visit(site, "search")
    page.get_by_label("Words or a question").fill("running")
    page.get_by_label("From").fill("2023-01-01")
    page.get_by_label("To", exact=True).fill("2023-12-31")
    button(page, "Search").click()
    expect(page.locator(".results mark").first).to_have_text(re.compile("running", re.IGNORECASE))
    assert {date[-4:] for date in page.locator(".results time").all_inner_texts()} == {"2023"}


def test_the_demo_in_chinese_fits_a_phone_on_every_page(serve, visit, monkeypatch):
    monkeypatch.delenv("MG_LANGUAGE")
    monkeypatch.setenv("LC_ALL", "C")
    site = serve()
    page = visit(site, width=360)
    button(page, "中文").click()
    button(page, "试试演示").click()
    page.get_by_role("link", name="时间线").first.click()
    expect(page.locator(".timeline .pair")).to_be_visible()
    for name in ("本周", "话题", "提问", "搜索", "我的回答", "记忆", "设置"):
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        go(page, name)
        expect(page.get_by_role("heading", level=1)).to_contain_text("问问" if name == "提问" else name)
    button(page, "退出演示").click()
    expect(button(page, "读取我的仓库")).to_be_visible()


def test_without_the_token_the_page_is_locked_until_the_link_is_opened(site, visit):
    page = visit(site, link=site.server.address)
    expect(page.get_by_role("main")).to_contain_text("This garden is locked")
    page.goto(site.server.link)
    expect(page.get_by_role("article").first).to_be_visible()


def test_the_onion_traces_a_derivation_and_a_conflict_is_reviewed(site, visit):
    memory = site.garden.memory
    (old,) = memory.remember(Signal("I like green tea.", importance=0.9)).cards
    (new,) = memory.remember("I do not like green tea.").cards
    for layer in ("evidence", "knowledge", "skill"):
        memory.remember(Signal(f"The {layer} of ferries {layer[::-1]}.", layer))
    page = visit(site, "memory?tab=rings")

    page.get_by_label("A fact, a rule or a procedure").fill(
        "Never deploy on Friday, because the team is away at weekends."
    )
    button(page, "Preview").click()
    expect(page.locator(".derived .tag")).to_have_text(["Rule", "Memory"])
    assert memory.cards("rule") == []
    button(page, "Remember").click()
    page.locator(".node.layer-rule").click()
    expect(page.locator(".focus .related")).to_contain_text("the team is away")
    expect(page.locator(".node.lit")).to_have_count(2)

    distance = "node => Math.hypot(node.cx.baseVal.value, node.cy.baseVal.value)"
    layers = ("skill", "rule", "memory", "knowledge", "evidence")
    radii = [page.locator(f".node.layer-{layer}").first.evaluate(distance) for layer in layers]
    assert radii == sorted(set(radii))
    before = page.locator(".node").first.bounding_box()["width"]
    button(page, "Zoom in").click()
    assert page.locator(".node").first.bounding_box()["width"] > 1.5 * before

    page.get_by_label("Search the cards").fill("green tea")
    expect(page.locator(".node.lit.conflict")).to_have_count(2)
    queue = page.locator(".queue")
    button(queue, "Approve and replace").click()
    expect(queue.get_by_role("alert")).to_contain_text("protected")
    queue.get_by_label("Override the protection").check()
    button(queue, "Approve and replace").click()
    expect(page.locator(".onion .conflict")).to_have_count(0)
    assert [memory.trace(card.id).cards[0].status for card in (old, new)] == ["superseded", "active"]


def test_governance_changes_nothing_until_it_is_applied(site, visit):
    memory = site.garden.memory
    (card,) = memory.remember(Signal("The ferry pass is in the blue coat.", valid_until="2020-01-01")).cards
    page = visit(site, "memory?tab=rings")
    button(page, "Look for suggestions").click()
    expect(page.get_by_text("It expired on 2020-01-01.")).to_be_visible()
    assert memory.cards() == [card]

    button(page, "Apply").click()
    expect(page.get_by_text("1 applied")).to_be_visible()
    assert memory.cards() == []
    button(page, card.id).first.click()
    button(page, "Restore").click()
    expect(page.locator(".node")).to_have_count(1)
