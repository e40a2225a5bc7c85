"""A host reads the message of a `ToolError`. That of any other exception is hidden from it, as a crash."""

from collections.abc import Iterator
from contextlib import contextmanager

from mcp.server.mcpserver.exceptions import ToolError

from memory_garden.errors import GardenError


@contextmanager
def as_tool_error() -> Iterator[None]:
    try:
        yield
    except GardenError as error:
        raise ToolError(str(error)) from error
