import asyncio
import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from clicking import button
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect

from memory_garden.memory.records import Signal
from memory_garden.support.resources import DEMO_VAULT

pytestmark = pytest.mark.browser


def as_a_host(cli, *calls):
    """On a thread of its own, since Playwright runs an event loop on this one."""

    async def converse():
        command, *args = cli.argv("mcp", "--memory")
        environment = {**os.environ, "MG_VAULT_PATH": str(DEMO_VAULT)}
        async with Client(StdioServerParameters(command=command, args=args, env=environment)) as client:
            return [(await client.call_tool(*call)).structured_content for call in calls]

    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, converse()).result()


def remember(page, text):
    page.get_by_label("A fact, a rule or a procedure").fill(text)
    button(page, "Remember").click()
    expect(page.locator(".focus .remark")).to_have_text(text)


def test_cards_are_added_found_edited_linked_and_forgotten_and_a_host_sees_the_same(site, visit, cli):
    page = visit(site, "memory")
    rows, focus = page.locator(".card-list .words"), page.locator(".focus")
    for text in (
        "The <b>van</b> needs diesel.",
        "Never book a call before 8.",
        "I live in Boston.",
        "I moved to Denvr.",
    ):
        remember(page, text)
    expect(focus.locator(".offer")).to_contain_text("I live in Boston.")
    button(focus, "Replace it").click()
    expect(rows).to_have_count(3)

    focus.get_by_text("Edit", exact=True).click()
    focus.get_by_label("The card's text").fill("My password is hunter22")
    button(focus, "Save the correction").click()
    expect(focus.get_by_text("Not saved")).to_be_visible()
    focus.get_by_label("The card's text").fill("I moved to Denver.")
    button(focus, "Save the correction").click()
    expect(rows.first).to_have_text("I moved to Denver.")

    page.get_by_label("Search the cards").fill("CALL never")
    expect(rows).to_have_count(1)
    rows.click()
    expect(focus.locator(".remark")).to_contain_text("Never book")
    focus.get_by_text("Link to another card").click()
    focus.get_by_label("Find the other card").fill("denver")
    button(focus, "I moved to Denver.").click()
    expect(focus.locator(".related").first).to_contain_text("Derived from")

    page.get_by_label("Search the cards").fill("van")
    page.get_by_text("The <b>van</b> needs diesel.").first.click()
    expect(focus.locator(".remark")).to_contain_text("diesel")
    button(focus, "Forget").click()
    expect(rows).to_have_count(0)

    (seen,) = as_a_host(cli, ("memory_query_layer", {}))
    ids = {card["text"]: card["id"] for card in seen["cards"]}
    assert ids.keys() == {"I moved to Denver.", "Never book a call before 8."}
    link = {"source": ids["Never book a call before 8."], "target": ids["I moved to Denver."], "type": "derived_from"}
    assert seen["links"] == [link]


def test_each_axis_of_the_radar_leads_to_its_skills(site, visit):
    publishing, integration = (
        "To publish, tag it, build it, and upload it.",
        "To connect the API, make a key, then sync.",
    )
    for text in (publishing, integration):
        site.garden.memory.remember(Signal(text, "skill"))
    page = visit(site, "memory?tab=skills")
    for axis, texts in (("Publishing 1", [publishing]), ("Generative 0", []), ("Integration 1", [integration])):
        page.get_by_role("button", name=axis).press("Enter")
        expect(page.locator(".card-list .words")).to_have_text(texts)


def test_the_console_shows_what_a_host_receives_and_changes_nothing(site, visit, cli):
    memory = site.garden.memory
    (card,) = memory.remember("The ferry leaves from the north pier.").cards
    memory.remember(Signal("My ferry friend is called Quentin.", private=True))
    before, page = (memory.cards(), memory.audit(), memory.batches()), visit(site, "memory?tab=tools")

    def call(tool, label, **fields):
        button(page, tool).click()
        for name, value in fields.items():
            page.locator(f".tool [name={name}]").fill(value)
        button(page, label).click()
        return json.loads(page.locator(".outcome > pre").text_content())

    recalled = call("memory_retrieve_context", "Call", query="ferry", budget="900")
    assert [recalled] == as_a_host(cli, ("memory_retrieve_context", {"query": "ferry", "budget": 900}))
    assert [each["id"] for each in recalled["cards"]] == [card.id]
    assert not call("memory_ingest_candidate", "Dry run", text="Jo keeps bees.")["committed"]
    assert call("memory_forget", "Dry run", card_id=card.id)["cards"][0]["status"] == "forgotten"
    assert not site.post("memory/tools/memory_run_governance", role="review", arguments={"apply": True})["isError"]
    assert (memory.cards(), memory.audit(), memory.batches()) == before
    found = call("search_sources", "Call", query="running")["results"][0]
    assert found["quote"] in json.dumps(call("read_source", "Call", id=found["id"]), ensure_ascii=False)

    shown = site.garden.discover(everything=True).candidates
    while not (task := call("get_reading_task", "Dry run"))["views"]:
        pass
    ends = {"earlier": task["views"][0]["id"], "later": task["views"][-1]["id"], "topic": "ferries"}
    assert call("submit_reading", "Dry run", task=task["task"], pairs=json.dumps([ends]))["accepted"]
    assert call("propose_change", "Dry run", **ends)["candidate"]["topic"] == "ferries"
    assert site.garden.discover(everything=True).candidates == shown
    assert not site.garden.reading("any host").finished()
