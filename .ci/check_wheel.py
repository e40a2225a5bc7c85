"""Install the product as a stranger would, and use it from another folder with no models and no network.

Usage: check_wheel.py [REQUIREMENT]. Without one, the wheel is built from this checkout.
"""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
import venv
from http.cookiejar import CookieJar
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
MCP_CLIENT = """
import asyncio, os, sys
from mcp import Client, StdioServerParameters
async def main():
    async with Client(StdioServerParameters(command=sys.argv[1], args=["mcp"], env=dict(os.environ))) as client:
        assert len((await client.list_tools()).tools) == 8
        assert (await client.call_tool("search_sources", {"query": "running"})).structured_content["results"]
asyncio.run(main())
"""


def install(folder, requirement):
    if not requirement:
        subprocess.run([sys.executable, "-m", "build", "-q", "--wheel", "-o", folder, PROJECT], check=True)
        (requirement,) = folder.glob("*.whl")
    venv.create(folder / "env")
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python", "install", "-q", "--no-compile"]
    subprocess.run([*pip, "-c", PROJECT / "constraints.txt", requirement], check=True)
    return scripts


def use(scripts, folder):
    (folder / "no models").mkdir()
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("MG_", "PYTHON"))}
    environment |= {
        "XDG_DATA_HOME": str(folder / "data"),
        "MG_MODELS_DIR": str(folder / "no models"),
        "MG_PUBLIC_DEMO_MODE": "true",
        "HF_HUB_OFFLINE": "1",
    }
    place, command = {"cwd": folder, "env": environment, "encoding": "utf-8"}, scripts / "memory-garden"

    def run(*arguments):
        return json.loads(subprocess.check_output([command, *arguments, "--json"], **place))

    assert run("demo")["candidates"]
    assert run("discover")["engine"] == "rules"
    assert run("ask", "Has my view of running changed?")["answer_type"] == "traced_change"
    assert run("memory", "remember", "The archive lives in room 214.")["committed"]
    assert run("eval-discovery")["overall"]["changes"] == 48
    assert run("eval-retrieval")["queries"] == 80
    assert run("eval-agent")["cases"] >= 12
    soul = "from memory_garden.support.resources import bundled; assert bundled('soul.md').is_file()"
    subprocess.run([scripts / "python", "-c", soul], check=True, **place)
    subprocess.run([scripts / "python", "-c", MCP_CLIENT, command], check=True, **place)

    with subprocess.Popen([command, "serve", "--port", "0"], stdout=subprocess.PIPE, **place) as server:
        try:
            link = next(word for line in server.stdout for word in line.split() if word.startswith("http://127.0.0.1"))
            browser = urllib.request.build_opener(
                urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(CookieJar())
            )
            assert b"<html" in browser.open(link, timeout=60).read()
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        use(install(Path(scratch), sys.argv[1] if len(sys.argv) > 1 else None), Path(scratch))
    print("The installed product works.")
