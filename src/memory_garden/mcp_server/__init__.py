"""The garden over MCP. Its eight tools are generated from the agent's registry."""

from __future__ import annotations

import inspect
import logging
import threading
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

from memory_garden import __version__
from memory_garden.agent.prompts import EVIDENCE_RULES
from memory_garden.agent.schemas import Result
from memory_garden.agent.tools import TOOLS, Tool
from memory_garden.errors import GardenError
from memory_garden.garden import Garden
from memory_garden.mcp_server.errors import as_tool_error
from memory_garden.records import Evidence

_MOST_SECONDS_TO_WAIT = 4


def build(
    garden: Garden,
    *,
    host: str = "MCP client",
    read: bool = False,
    memory: bool = False,
    token: str | None = None,
    dry_run: bool = False,
) -> MCPServer:
    """`host` is the client's name in `sent`. The vault is first read by a call, so the server is ready at once.

    With `dry_run`, the tools of `read` check an answer and keep nothing.
    """
    server = MCPServer("memory-garden", instructions=EVIDENCE_RULES, version=__version__, log_level="WARNING")
    connection = _Connection(garden, host)
    read_only = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for tool in TOOLS.values():
        server.add_tool(_handler(tool, connection), tool.name, description=tool.description, annotations=read_only)

    @server.prompt()
    def retrospect(topic: str = "") -> str:
        """Look back over the notes for a change of view, on one topic or on any."""
        steps = (
            f"Has my view of {topic} changed? Use get_user_verdicts, get_topic_timeline and find_change_candidates."
            if topic
            else "What have I changed my mind about? Use discover_cognitive_shifts, then look into the likeliest."
        )
        return f"{steps} Show both dated quotes, what lay between them, and any counter-evidence.\n\n{EVIDENCE_RULES}"

    if read:
        from memory_garden.mcp_server import reading_tools

        reading_tools.register(server, garden, host, connection.surfaced, dry_run)
    if memory:
        from memory_garden.mcp_server.memory_tools import add_tools

        add_tools(server, lambda: garden.memory.for_agent(host, token, sync=lambda: garden.sync(vectors=False)))
    return server


class _Connection:
    """Each call gets tools made by today's settings. Only what was returned, and so may be read, outlives it."""

    def __init__(self, garden: Garden, host: str) -> None:
        self._garden, self._host = garden, host
        self.surfaced: dict[str, list[Evidence]] = {}
        self._analysing: threading.Thread | None = None
        self._one_at_a_time, self._starting = threading.Lock(), threading.Lock()

    def call(self, name: str, arguments: Mapping[str, Any]) -> Result:
        if name == "discover_cognitive_shifts":
            self._catch_up()
        with self._one_at_a_time:
            self._garden.sync(vectors=False)  # Last of all: a note may just have been marked private.
            toolbox = self._garden.tools(self._host)
            toolbox.access.surfaced = self.surfaced
            return toolbox.call(name, arguments)

    def _catch_up(self) -> None:
        """Analyse the whole vault in the background, so that no call waits more than a moment for it."""
        with self._starting:
            if not (self._analysing and self._analysing.is_alive()):
                self._analysing = threading.Thread(target=self._analyse, daemon=True)
                self._analysing.start()
        self._analysing.join(_MOST_SECONDS_TO_WAIT)

    def _analyse(self) -> None:
        try:
            self._garden.topics()
            self._garden.sync()
        except GardenError as error:
            logging.getLogger(__name__).warning("%s", error)


def _handler(tool: Tool, connection: _Connection) -> Callable[..., Any]:
    def handle(**arguments: Any) -> Any:
        with as_tool_error():
            return connection.call(tool.name, arguments)

    # The SDK reads a tool's schema from its function's signature.
    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            annotation=Annotated[field.annotation, field],
            default=inspect.Parameter.empty if field.is_required() else field.default,
        )
        for name, field in tool.arguments.model_fields.items()
    ]
    vars(handle)["__signature__"] = inspect.Signature(parameters, return_annotation=tool.result)
    handle.__name__ = tool.name
    return handle
