"""`mcp --read`, through a real client over stdio."""

import asyncio
import os

import pytest
from gardening import AGAINST_RUNNING, CONTRAST, FOR_RUNNING
from mcp import Client, StdioServerParameters

from memory_garden.discovery.reading.choice import worth_reading
from memory_garden.discovery.reading.links import as_views, units_of
from memory_garden.discovery.reading.tasks import tasks_for
from memory_garden.engines.protocol import Mark, View
from memory_garden.engines.reading import Excerpt, tokens_of
from memory_garden.records import LONGEST_QUOTE, Passage
from memory_garden.text.normal import estimated_tokens

CITY, ORCHARD = "Nothing would get me out of the city.", "We signed for the orchard today."


def test_a_host_reads_until_nothing_is_left(cli, notes, garden):
    for year, words in enumerate([CITY, AGAINST_RUNNING, FOR_RUNNING, CONTRAST, ORCHARD], 2019):
        notes.write(f"{year}-01-05.md", words)
    notes.write("2017-01-05.md", "I love my diary.")
    notes.write("2018-01-05.md", "I love quokkas. #private")

    async def read(client):
        async def call(name, **arguments):
            result = await client.call_tool(name, arguments)
            return result.content[0].text if result.is_error else result.structured_content

        async def next_task():
            while (task := await call("get_reading_task"))["task"] and not task["views"]:
                pass
            return task

        task = await next_task()
        assert "diary" in str(task)
        garden.correct("2017-01-05.md", private=True)
        task = await next_task()
        ids = {view["quote"]: view["id"] for view in task["views"]}
        assert list(ids) == [CITY, AGAINST_RUNNING, FOR_RUNNING, CONTRAST, ORCHARD] and task["remaining"] == 0
        ends = [(ids[CITY], ids[ORCHARD]), (ids[CONTRAST],) * 2, (ids[ORCHARD], ids[CITY]), ("A999.0", ids[CITY])]
        pairs = [{"earlier": one, "later": other, "topic": "life"} for one, other in ends]
        answers = [await call("submit_reading", task=task["task"], pairs=pairs) for _ in range(2)]
        assert answers[0] == answers[1] and [len(answers[0][key]) for key in ("accepted", "rejected")] == [2, 2]
        assert (await next_task())["task"] is None
        assert "no task" in await call("submit_reading", task="T0", pairs=[])

        # The rules' own pair on running was read, and not proposed.
        found = garden.discover(everything=True).candidates
        assert {c.reader for c in found} == {"claude"} and len(found) == 2
        assert all(c.earlier.quote != c.later.quote and "running" not in c.later.quote for c in found)

        notes.write("2024-01-05.md", "The orchard was a mistake. Rain again.")
        assert [view["quote"] for view in (await next_task())["views"]][:-1] == [ORCHARD]
        (passage,) = (r for r in (await call("search_sources", query="mistake"))["results"] if "Rain" in r["quote"])
        asked = {"earlier": ids[ORCHARD], "later": passage["id"], "topic": "the orchard"}
        assert "exact words" in await call("propose_change", **asked, later_quote="I regret it.")
        made = (await call("propose_change", **asked, later_quote="The orchard was a mistake."))["candidate"]
        assert (made["signal"], made["later"]["quote"]) == ("proposed", "The orchard was a mistake.")

    async def connect():
        cli.home = garden.settings.home
        command, *args = cli.argv("mcp", "--read", "--host", "claude")
        async with Client(StdioServerParameters(command=command, args=args, env=dict(os.environ))) as client:
            await read(client)

    asyncio.run(connect())
    tasks = [entry for entry in garden.sent() if entry.purpose == "get_reading_task"]
    assert sorted(len(entry.passages) for entry in tasks) == [2, 5, 6]


def test_tasks_are_bounded_and_hold_every_word_and_both_ends_of_a_rare_subject():
    texts = [f"Day {n} was about thing{n % 150}x. " * (1 + n % 3) for n in range(300)] + ["word " * 3000, "字" * 9000]
    passages = [
        Passage(n, f"N{n}", f"{n}.md", 1, text, str(n), f"{1700 + n}-01-01", "path", "own")
        for n, text in enumerate(texts)
    ]
    views = [view for passage in passages for view in as_views(passage)]
    tasks = tasks_for(units_of(views, [[]] * len(views), []), [], 5000)
    own = [task.excerpts[id_] for task in tasks for id_ in task.own]
    assert sum(len("".join(each.evidence.quote.split())) for each in own) == len("".join("".join(texts).split()))
    assert max(each.end - each.start for each in own) <= LONGEST_QUOTE
    assert max(tokens_of(list(task.excerpts.values())) for task in tasks) < 5000 * 1.4
    held = [{each.passage.id for each in task.excerpts.values()} for task in tasks]
    assert all(any({n, n + 150} <= ids for ids in held) for n in range(150))


@pytest.mark.parametrize("scale", [0.2, 0.8])
def test_the_strongest_views_fill_a_share_of_the_text_whatever_their_scale(scale):
    passages = [
        Passage(n, f"N{n}", f"{n}.md", 1, "word " * 60, str(n), "2020-01-01", "path", "own") for n in range(999)
    ]
    views = [View(p, Mark((0, 200), "", "", scale * p.id / 999, declared=0.2 * (p.id == 0))) for p in passages]
    told, *rest = chosen = worth_reading(views, passages)
    assert told is views[0] and rest == views[-len(rest) :]
    sent = tokens_of([Excerpt(view.passage, *view.mark.span) for view in chosen])
    assert 0.3 < sent / sum(estimated_tokens(passage.text) for passage in passages) < 0.4
    assert worth_reading(views[:50], passages[:50]) == views[:50]
    sure = [View(passage, Mark((0, 200), "", "", 0.9)) for passage in passages]
    assert worth_reading(sure, passages) == sure
