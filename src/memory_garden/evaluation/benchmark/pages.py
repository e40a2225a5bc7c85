"""How long each page waits for its data, over real HTTP."""

from __future__ import annotations

import json
import time
from contextlib import closing
from http.client import HTTPConnection
from statistics import median
from urllib.parse import urlencode

from memory_garden.errors import GardenError
from memory_garden.evaluation.benchmark import timed
from memory_garden.garden import Garden
from memory_garden.web.activity import Activity
from memory_garden.web.server import Server

QUESTION = "how should I divide my time between work and family"
# Each is asked once, since a second answer could reuse what the judge made of the first.
ASKED = (
    "What do I think of working alone?",
    "How have I felt about advertising?",
    "What do I think of paying for help?",
    "How have I felt about long hours?",
    "What do I think of writing things down?",
    "How much have I cared about money?",
)


def measure(garden: Garden, repeats: int = 9) -> dict[str, float]:
    """Median milliseconds for all the requests of each page, once the vault is read and analysed.

    Opening "This week" records its candidates as shown, so give it a garden that nobody uses.
    """
    with Server(garden, Activity()) as server, closing(HTTPConnection("127.0.0.1", server.port)) as connection:

        def load(paths: list[str]) -> None:
            for path in paths:
                connection.request("GET", f"/api/{path}", headers={"Authorization": f"Bearer {server.token}"})
                response = connection.getresponse()
                data = json.loads(response.read())
                if response.status != 200:
                    raise GardenError(data["error"])

        while server.served.worker.busy:
            time.sleep(0.05)
        seconds = {page: [timed(load, paths) for _ in range(repeats)] for page, paths in _pages(garden).items()}
    seconds["answer"] = [timed(garden.ask, question) for question in ASKED[3:]]
    return {page: round(median(each) * 1000, 1) for page, each in seconds.items()}


def _pages(garden: Garden) -> dict[str, list[str]]:
    """Pages that need a topic get the largest that turns, which costs most. With no topic they are left out."""
    pages = {
        "week": ["candidates"],
        "topics": ["topics"],
        "ask": ["conversations", "verdicts"],
        "verdicts": ["verdicts"],
        "memory": ["memory"],
        "settings": ["settings", "privacy", "sent"],
        "search": [f"search?{urlencode({'query': QUESTION})}"],
    }
    if topics := garden.topics(wait=False):
        topic = max(topics, key=lambda topic: (bool(topic.turning_date), len(topic.dates)))
        pages["timeline"] = [f"timeline?{urlencode({'topic': topic.name})}", "topics", "verdicts"]
        pages["source"] = [f"sources/{garden.timeline(topic.name).entries[-1].id}"]
    return pages
