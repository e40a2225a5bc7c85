"""How hosts start us. The extension runs as its manifest says, with this environment in place of uv's."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from memory_garden import Garden

BUNDLE = Path(__file__).parents[2] / "bundle"


def arguments(vault):
    server = json.loads((BUNDLE / "manifest.json").read_text(encoding="utf-8"))["server"]
    given = server["mcp_config"]["args"]
    picked = {"${user_config.vault}": str(vault), "${user_config.home}": ""}
    return [picked.get(word, word) for word in given[given.index(server["entry_point"]) :]]


def found(vault, query):
    async def search():
        server = StdioServerParameters(command=sys.executable, args=arguments(vault), env=dict(os.environ), cwd=BUNDLE)
        async with Client(server) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            assert {"get_reading_task", "submit_reading", "propose_change"} < names
            return (await client.call_tool("search_sources", {"query": query})).structured_content["results"]

    return [result["path"] for result in asyncio.run(search())]


def test_a_first_start_needs_no_init_and_shares_the_command_lines_home(notes):
    notes.write("Therapy/2020-01-01.md", "I love the company of quokkas.")
    notes.write("2021-01-01.md", "Quokkas are overrated.")
    with Garden() as garden:
        garden.configure({"private_folders": "Therapy"})
        assert found(notes.root, "quokkas") == ["2021-01-01.md"]
        assert garden.vault == notes.root and garden.sent()[0].destination == "claude-desktop"


@pytest.mark.parametrize("flags", [["-P"], []])
def test_a_hosts_project_cannot_shadow_our_imports(cli, tmp_path, flags):
    """Without -P is how the first release configured hosts."""
    printed = cli.json("mcp-config", "claude-code", "--memory")
    assert (
        printed["memory_setup"].count(" -m memory_garden") == printed["memory_setup"].count(" -P -m memory_garden") > 0
    )
    assert json.loads(printed["configuration"])["mcpServers"]["memory-garden"]["args"][:2] == ["-P", "-m"]
    for name in ("json", "secrets", "typer"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(3)", encoding="utf-8")
    command = [sys.executable, *flags, "-m", "memory_garden", "mcp"]
    assert subprocess.run(command, cwd=tmp_path, input=b"", check=False).returncode == 0


def test_another_vault_is_not_read_into_a_garden_that_has_one(garden, notes, tmp_path):
    (other := tmp_path / "other").mkdir()
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        subprocess.run([sys.executable, *arguments(other)], cwd=BUNDLE, input=b"", capture_output=True, check=True)
    assert b"garden folder" in refusal.value.stderr and garden.vault == notes.root
