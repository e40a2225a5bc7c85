"""Trying the MCP tools as a host would: the real server and a real client, in this process. Writes are dry runs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from mcp import Client
from pydantic import BaseModel

from memory_garden.garden import Garden
from memory_garden.mcp_server import build
from memory_garden.mcp_server.memory_tools import add_tools
from memory_garden.memory.records import Role

_HOST = "tool console"


class Console:
    """Keep it between calls, as a host keeps its server: `read_source` takes only ids that a tool has returned."""

    def __init__(self, garden: Garden, role: Role) -> None:
        self._server = build(garden, host=_HOST, read=True, dry_run=True)
        add_tools(self._server, lambda: garden.memory.rehearsal(_HOST, role, sync=lambda: garden.sync(vectors=False)))

    async def tools(self) -> list[dict[str, Any]]:
        async with Client(self._server) as client:
            return [_on_the_wire(tool) for tool in (await client.list_tools()).tools]

    async def call(self, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        async with Client(self._server) as client:
            return _on_the_wire(await client.call_tool(name, dict(arguments)))


def _on_the_wire(message: BaseModel) -> dict[str, Any]:
    return message.model_dump(mode="json", by_alias=True, exclude_none=True)
