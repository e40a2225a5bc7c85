"""A real MCP client, talking to the real command over stdio."""

import asyncio
import json
import os
import tomllib
from pathlib import Path

import pytest
from gardening import AGAINST_RUNNING, CONTRAST, FOR_RUNNING
from mcp import Client, StdioServerParameters

CALLS = {
    "search_sources": {"query": "running"},
    "get_topic_timeline": {"topic": "running"},
    "find_change_candidates": {"topic": "running"},
    "discover_cognitive_shifts": {},
    "find_interval_events": {"date_from": "2020-01-01", "date_to": "2024-01-01"},
    "search_hypothesis_evidence": {"hypothesis": "Running is wonderful", "stance": "challenge"},
    "get_user_verdicts": {"topic": "running"},
}


@pytest.fixture
def planted(garden, notes):
    notes.write("2020-03-01.md", AGAINST_RUNNING)
    notes.write("2023-05-01.md", f"{FOR_RUNNING}\n\nBought shoes.")
    notes.write("2023-06-01.md", CONTRAST)
    running = next(each for each in garden.discover(everything=True).candidates if "running" in each.topic)
    garden.add_verdict(running.id, "undecided", "a waste, I said")
    return garden


def talk(argv, conversation):
    async def connected():
        server = StdioServerParameters(command=argv[0], args=argv[1:], env=dict(os.environ), cwd=Path.cwd().anchor)
        async with Client(server) as client:
            await conversation(client)

    asyncio.run(connected())


def test_the_printed_configuration_serves_eight_read_only_tools(planted, cli):
    server = json.loads(cli.run("mcp-config", "claude-desktop").stdout)["mcpServers"]["memory-garden"]

    async def conversation(client):
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == {*CALLS, "read_source"}
        assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)
        assert "cause" in (await client.get_prompt("retrospect", {"topic": "tea"})).messages[0].content.text
        assert (await client.call_tool("read_source", {"id": planted.search("shoes")[0].id})).is_error
        for name, arguments in CALLS.items():
            assert AGAINST_RUNNING in str((await client.call_tool(name, arguments)).structured_content), name
        source = await client.call_tool("read_source", {"id": planted.search("love running")[0].id})
        assert source.structured_content["after"]["quote"] == "Bought shoes."
        backwards = await client.call_tool("find_interval_events", {"date_from": "2022-01-01", "date_to": "2021-01-01"})
        assert backwards.is_error
        assert "Swap" in backwards.content[0].text

    talk([server["command"], *server["args"]], conversation)
    assert {entry.purpose for entry in planted.sent()} == {*CALLS, "read_source"}
    assert {entry.destination for entry in planted.sent()} == {"claude-desktop"}


def test_it_stays_current_and_a_note_marked_private_meanwhile_vanishes(planted, notes, cli):
    async def conversation(client):
        hit = (await client.call_tool("search_sources", {"query": "waste"})).structured_content["results"][0]
        notes.write("2020-03-01.md", f"---\nprivate: true\nbad: [\n---\n{AGAINST_RUNNING}")
        notes.write("2024-01-01.md", "Running in snow.")
        assert (await client.call_tool("read_source", {"id": hit["id"]})).is_error
        results = [await client.call_tool(name, arguments) for name, arguments in CALLS.items()]
        assert not any(result.is_error for result in results)
        said = str([result.structured_content for result in results])
        assert "Running in snow." in said
        assert "waste" not in said

    talk(cli.argv("mcp"), conversation)


def test_support_and_challenge_are_really_apart(planted):
    tools = planted.tools("test")
    quotes = {
        stance: [
            q.quote
            for q in tools.call(
                "search_hypothesis_evidence", {"hypothesis": "Running is wonderful", "stance": stance}
            ).results
        ]
        for stance in ("support", "challenge")
    }
    assert quotes == {"support": [FOR_RUNNING], "challenge": [AGAINST_RUNNING]}


def test_a_challenge_is_found_among_many_echoes_of_the_hypothesis(garden, notes):
    notes.write(
        "2019-01-01.md", "I hate running. Oiled the gate, fed the hens and wrote to the council about the drain."
    )
    for day in range(10, 28):
        notes.write(f"2022-01-{day}.md", f"Running is wonderful, on day {day}.")
    garden.init(notes.root)

    def challenges(**bounds):
        asked = {"hypothesis": "I think running is wonderful", "topic": "running", "stance": "challenge", **bounds}
        return [quote.quote for quote in garden.tools("test").call("search_hypothesis_evidence", asked).results]

    assert challenges() == ["I hate running."]
    assert challenges(date_from="2020-01-01") == []


def test_a_private_passage_hides_itself_and_the_topic_name_it_shaped(planted, notes):
    notes.write("2024-05-01.md", "I love running in the morning with Quillon.\n\nOiled the gate.")
    planted.rename_topic(
        next(topic.name for topic in planted.topics() if "running" in topic.name), "Quillon's mornings"
    )
    planted.correct(planted.search("Quillon")[0].id, private=True)
    planted.topics()
    tools = planted.tools("test")
    said = str([tools.call(name, arguments) for name, arguments in CALLS.items()])
    gate = tools.call("search_sources", {"query": "gate"}).results[0]
    assert FOR_RUNNING in said
    assert "Quillon" not in said + str(tools.call("read_source", {"id": gate.id}))


def test_results_are_bounded(garden, notes):
    notes.write("2020-01-01.md", "\n\n".join(f"{'Filler words here. ' * 60}The heron came, {n}." for n in range(40)))
    garden.sync()
    results = garden.tools("test").call("search_sources", {"query": "heron", "limit": 500}).results
    assert len(results) == 20
    assert all("heron" in each.quote and len(each.quote) <= 600 for each in results)


def test_an_event_counts_by_when_it_happened(garden, notes):
    notes.write("Choir.md", "---\ndate: 2023-05-14\nevent_date: 2015-06-20\n---\nLeft the choir.")
    garden.sync()
    period = {"date_from": "2015-01-01", "date_to": "2015-12-31"}
    assert [each.quote for each in garden.tools("test").call("find_interval_events", period).results] == [
        "Left the choir."
    ]


def test_other_hosts_get_their_own_formats(cli):
    codex, opencode = cli.run("mcp-config", "codex"), cli.run("mcp-config", "opencode")
    assert tomllib.loads(codex.stdout)["mcp_servers"]["memory-garden"]["args"][-3:] == ["mcp", "--host", "codex"]
    assert json.loads(opencode.stdout)["mcp"]["memory-garden"]["command"][-3] == "mcp"
    assert "cloud" in codex.stderr


def test_a_folder_made_private_reaches_a_garden_that_is_already_open(planted, notes, cli):
    notes.write("Therapy/2024-01-01.md", "The zebra dream again.")
    tools = planted.tools("test")
    cli.json("config", "private_folders", "Therapy")
    planted.sync()
    assert tools.call("search_sources", {"query": "zebra"}).results == []


def test_the_configuration_carries_the_shells_settings_but_not_its_key(cli):
    printed = cli.run("mcp-config", "cursor", MG_PRIVATE_FOLDERS="Therapy", MG_LLM_API_KEY="hunter2").stdout
    assert json.loads(printed)["mcpServers"]["memory-garden"]["env"]["MG_PRIVATE_FOLDERS"] == "Therapy"
    assert "hunter2" not in printed


def test_a_name_from_a_private_topic_stays_here_after_its_quotes_are_gone(planted, notes):
    for year in (2021, 2022):
        notes.write(f"{year}-07-01.md", "#private\n\nI love quokkas.")
    names = sorted(topic.name for topic in planted.topics() if "running" in topic.name or "quokka" in topic.name)
    planted.merge_topics(names)
    for year in (2021, 2022):
        notes.write(f"{year}-07-01.md", "#private\n\nNothing today.")
    assert "quokkas" in [topic.name for topic in planted.topics()]
    shifts = str(planted.tools("test").call("discover_cognitive_shifts", {}))
    assert FOR_RUNNING in shifts
    assert "quokka" not in shifts
