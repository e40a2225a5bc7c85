"""Runs the tools for one question or one MCP connection, and remembers what they returned."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from memory_garden.agent.access import Access
from memory_garden.agent.schemas import Result
from memory_garden.agent.tools import TOOLS
from memory_garden.errors import BadInput
from memory_garden.records import Evidence
from memory_garden.support.language import speaks_its_language

DAY = re.compile(r"\d{4}-\d\d-\d\d")


@speaks_its_language
class Toolbox:
    """With a `client`, each result is cleared and logged as sent to it."""

    def __init__(self, access: Access, client: str | None = None, language: str = "auto") -> None:
        self.access, self.client, self.language = access, client, language
        self.tools = dict(TOOLS)
        self.calls: list[BaseModel] = []  # The arguments of each, whose type tells the tool.
        self.days: set[str] = set()  # Every date that was returned, or that bounded a search.
        self._one_at_a_time = threading.Lock()

    def call(self, name: str, arguments: Mapping[str, Any]) -> Result:
        if not (tool := self.tools.get(name)):
            raise BadInput(f"There is no tool {name[:60]!r} in this run. Use one of: {', '.join(self.tools)}.")
        try:
            asked = tool.arguments.model_validate({key: value for key, value in arguments.items() if value is not None})
        except ValidationError as error:
            raise BadInput(f"Bad arguments for {name}: {describe(error)}") from None
        with self._one_at_a_time:
            if self.client:
                self.access.refresh()  # A connection outlives edits to the vault.
            result = tool.run(self.access, asked)
            quotes, returned = list(quotes_in(result)), result.model_dump_json()
            if self.client:
                self.access.gate.release(self.client, name, quotes, len(returned))
            for quote in quotes:
                if quote not in (seen := self.access.surfaced.setdefault(quote.id, [])):
                    seen.append(quote)
                self.access.consulted.add(quote.note_id)
            self.calls.append(asked)
            self.days.update(DAY.findall(returned + asked.model_dump_json()))
        return result

    def returned(self) -> list[Evidence]:
        return [quote for quotes in self.access.surfaced.values() for quote in quotes]


def quotes_in(value: object) -> Iterator[Evidence]:
    if isinstance(value, Evidence):
        yield value
    elif isinstance(value, BaseModel):
        yield from quotes_in([item for _, item in value])
    elif isinstance(value, list):
        for item in value:
            yield from quotes_in(item)


def describe(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
