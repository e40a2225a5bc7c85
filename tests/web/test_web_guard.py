import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from memory_garden.web.guard import LARGEST_REQUEST
from memory_garden.web.routes import asking, discovery, memory, notes, setup

ROUTES = [
    (method, f"/api{route.path}")
    for module in (asking, discovery, memory, notes, setup)
    for route in module.router.routes
    for method in route.methods
]


def test_every_route_needs_the_token(site):
    for authorization in (None, "Bearer ", "Bearer wrong", "Bearer é", site.server.token):
        statuses = {site.send(method, path, Authorization=authorization).status for method, path in ROUTES}
        assert statuses == {401}


def test_a_foreign_host_gets_nothing_even_with_the_token(site):
    port = site.server.port
    for host in ("diary.example", f"diary.example:{port}", f"127.0.0.1.diary.example:{port}", "127.0.0.1", ""):
        assert [site.send("GET", path, Host=host).status for path in ("/", "/api/candidates")] == [403, 403]
    assert site.send("GET", "/api/candidates", Host=f"localhost:{port}").status == 200


def test_a_foreign_origin_changes_nothing_even_with_the_token(site):
    change = {"assistant_name": "Fern"}
    for origin in ("https://diary.example", "null", "http://127.0.0.1:1", f"{site.server.address}.diary.example"):
        refused = site.send("POST", "/api/settings", change, Origin=origin)
        assert (refused.status, refused.getheader("Access-Control-Allow-Origin")) == (403, None)
    assert site.garden.settings.assistant_name is None

    site.send("POST", "/api/settings", change, Origin=site.server.address)
    assert site.garden.settings.assistant_name == "Fern"


def test_every_reply_carries_the_content_policy_and_no_cookie(site):
    for path in ("/", "/js/main.js", "/api/state", "/api/sources/A0", "/missing"):
        response = site.send("GET", path)
        policy = response.getheader("Content-Security-Policy")
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert (response.getheader("Cache-Control"), response.getheader("Set-Cookie")) == ("no-store", None)


def test_a_request_past_the_limit_is_refused_before_it_is_read(site):
    too_long = site.send("POST", "/api/ask", Content_Length=str(LARGEST_REQUEST + 1))
    assert (too_long.status, "1 MB" in too_long.text) == (413, True)
    assert site.send("POST", "/api/ask", Transfer_Encoding="chunked").status == 411


def test_only_the_page_s_own_files_are_served(site):
    assert {site.send("GET", path).status for path in ("/../app.py", "/%2e%2e/app.py", "/docs", "/openapi.json")} == {
        404
    }


def test_a_busy_port_is_explained_in_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = cli.run("serve", "--port", port)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and f"port {port}" in line and "--port" in line


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_serve_prints_a_loopback_link_that_works_and_stops_on_ctrl_c(cli):
    def hear_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A test run in the background inherits "ignore".

    command = cli.argv("serve", "--demo", "--port", "0")
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", preexec_fn=hear_ctrl_c) as server:
        try:
            link = urlsplit(server.stdout.readline().strip())
            token = link.fragment.removeprefix("token=")
            request = Request(f"http://{link.netloc}/api/state", headers={"Authorization": f"Bearer {token}"})
            with build_opener(ProxyHandler({})).open(request) as response:
                assert (link.hostname, b'"demo":true' in response.read()) == ("127.0.0.1", True)
            server.send_signal(signal.SIGINT)
            assert server.wait(30) == 0
        finally:
            server.kill()
