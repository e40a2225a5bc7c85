"""Serving MCP hosts."""

import json
import os
import sys
from typing import Annotated, Literal

import typer

from memory_garden.cli.session import Json, session
from memory_garden.support.language import tr

Host = Literal["claude-desktop", "claude-code", "codex", "cursor", "opencode", "generic"]
WithMemory = Annotated[bool, typer.Option("--memory", help="Add the six tools of the derived memory.")]
WithReading = Annotated[bool, typer.Option("--read", help="Let the host read your views and propose changes.")]

_NAME = "memory-garden"
_FILES: dict[Host, str] = {
    "claude-desktop": "claude_desktop_config.json (Settings > Developer > Edit Config)",
    "claude-code": ".mcp.json",
    "codex": "~/.codex/config.toml",
    "cursor": "~/.cursor/mcp.json",
    "opencode": "opencode.json",
    "generic": "mcpServers",
}


def mcp(
    read: WithReading = False,
    memory: WithMemory = False,
    host: Annotated[str, typer.Option(help="Its name in `sent`.")] = "MCP client",
) -> None:
    """Serve the eight read-only tools over stdio.

    Example: memory-garden mcp
    """
    from memory_garden.mcp_server import build

    garden = session.open()
    session.can_ask = False  # Standard input is the wire.
    build(garden, host=host, read=read, memory=memory, token=os.environ.get("MG_MEMORY_TOKEN")).run()
    # The analysis may still be running, and Python's shutdown aborts if it stops that thread inside compiled code.
    # It resumes at the next start, from what it has saved.
    session.close()
    os._exit(0)


def mcp_config(host: Host, read: WithReading = False, memory: WithMemory = False, as_json: Json = False) -> None:
    """Print the configuration for an MCP host.

    Example: memory-garden mcp-config claude-desktop
    """
    garden = session.open(as_json)
    # Absolute, because a host starts its servers from any folder and with a bare PATH. That folder is the user's
    # project, and without -P its own `json.py` would be imported in place of Python's.
    command = [sys.executable, "-P", "-m", "memory_garden", "--home", str(garden.settings.home)]
    command += ["--env-file", str(session.env_file.resolve())] if session.env_file else []
    # A host passes on none of this shell's settings, and one of them may be what keeps a folder private.
    named = (f"MG_{name.upper()}" for name, origin in garden.settings.origins.items() if origin == "environment")
    environment = {name: os.environ[name] for name in named if name != "MG_LLM_API_KEY" and name in os.environ}
    serving = ["mcp", *["--read"] * read, *["--memory"] * memory, *["--host", host] * (host != "generic")]
    configuration, extra = _configuration(host, [*command, *serving], environment), None
    if memory:
        from memory_garden.memory.hosts.instructions import memory_setup

        extra = memory_setup(host, command)
        if names := ", ".join(environment):
            session.notice(
                tr(f"Hooks do not get {names}: save them with `config`.", f"钩子读不到 {names}，请用 `config` 保存。")
            )
    session.notice(
        tr(
            f"Add this to {_FILES[host]}. A host that uses a cloud model sends it whatever these tools return. "
            "Private notes are never returned, and `sent` lists what was.",
            f"把下面的内容加入 {_FILES[host]}。使用云端模型的宿主会把这些工具的结果发给云端；"
            "私密笔记绝不会返回，`sent` 可查看已返回的内容。",
        )
    )
    data = {"host": host, "file": _FILES[host], "configuration": configuration, "memory_setup": extra}
    session.emit(data, "\n\n".join(filter(None, (configuration, extra))))


def _configuration(host: Host, command: list[str], environment: dict[str, str]) -> str:
    if host == "opencode":
        local = {"type": "local", "command": command, "environment": environment, "enabled": True}
        return json.dumps({"mcp": {_NAME: local}}, indent=2)
    servers = {_NAME: {"command": command[0], "args": command[1:], "env": environment}}
    if host == "codex":
        import tomli_w

        return tomli_w.dumps({"mcp_servers": servers}).strip()
    return json.dumps({"mcpServers": servers}, indent=2)
