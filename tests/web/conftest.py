import json
import os
import shutil
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect, sync_playwright

from memory_garden import Garden
from memory_garden.support import resources
from memory_garden.web.activity import Activity
from memory_garden.web.server import Server

PATIENCE = 30  # Seconds; only a failing test waits that long.


class Site:
    """A running server, and a client that holds its token."""

    def __init__(self, server):
        self.server = server

    @property
    def garden(self):
        return self.server.served.garden

    def send(self, method, path, body=None, **headers):
        """A header given as None is left out."""
        usual = {"Authorization": f"Bearer {self.server.token}", "Content-Type": "application/json"}
        sent = {name.replace("_", "-"): value for name, value in (usual | headers).items() if value is not None}
        with closing(HTTPConnection("127.0.0.1", self.server.port, timeout=PATIENCE)) as connection:
            connection.request(method, path, None if body is None else json.dumps(body), sent)
            response = connection.getresponse()
            response.text = response.read().decode()
        return response

    def get(self, path):
        return self._json(self.send("GET", f"/api/{path}"))

    def post(self, path, /, **body):
        return self._json(self.send("POST", f"/api/{path}", body))

    def week(self):
        return self.get("candidates")["discovery"]["candidates"]

    def until(self, test):
        deadline = time.monotonic() + PATIENCE
        while not test():
            assert time.monotonic() < deadline, self.get("state")
            time.sleep(0.02)

    def settled(self):
        self.until(lambda: not self.get("state")["busy"])
        return self.get("state")

    def _json(self, response):
        assert response.status < 300, response.text
        return json.loads(response.text)


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Starts a server on a new home. Keyword arguments are settings."""
    # XDG_DATA_HOME would move the demo's home only on Linux.
    monkeypatch.setattr("platformdirs.user_data_path", lambda name, **_: tmp_path / "data" / name)
    monkeypatch.setattr("memory_garden.web.folders.user_config_path", lambda name, **_: tmp_path / "config" / name)
    with ExitStack() as running:

        def start(**settings):
            activity = Activity()
            garden = running.enter_context(Garden(tmp_path / "home", reporter=activity, **settings))
            site = Site(running.enter_context(Server(garden, activity)))
            site.settled()
            return site

        yield start


@pytest.fixture
def site(serve):
    """The demo's notes, served as someone's own vault."""
    return serve(vault_path=resources.DEMO_VAULT)


# Closed after each module, because Playwright keeps an event loop running that other tests would trip over.
@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def visit(chromium, serve):
    """Opens a site's launch link. A script error, a breach of the content policy or an outside request fails the test."""
    trouble = []
    with ExitStack() as pages:

        def open_page(site, route="", width=1280, link=None, locale="en-GB"):
            page = chromium.new_page(viewport={"width": width, "height": 900}, reduced_motion="reduce", locale=locale)
            pages.callback(page.close)
            page.on("pageerror", trouble.append)
            page.on("console", lambda said: trouble.append(said.text) if "Policy" in said.text else None)
            page.on("request", lambda to: None if to.url.startswith(site.server.address) else trouble.append(to.url))
            page.goto(link or site.server.link)
            page.wait_for_selector(".page")
            if route:
                page.goto(f"{site.server.address}/#/{route}")
                page.wait_for_selector(f".page-{route.partition('?')[0]}")
            return page

        yield open_page
    assert trouble == []
