"""Answers a host's hook: recall on each prompt, remind now and then, and capture when the conversation ends."""

from __future__ import annotations

import json
from dataclasses import dataclass

from memory_garden.errors import BadInput
from memory_garden.memory.hosts import starters
from memory_garden.memory.hosts.agents import AgentMemory
from memory_garden.memory.hosts.instructions import ENDING_EVENTS, GUIDANCE, PROMPT_EVENT
from memory_garden.memory.operations import Operations
from memory_garden.records import LONGEST_REQUEST
from memory_garden.store.memory_hosts import MemoryHosts
from memory_garden.support.language import tr
from memory_garden.support.paths import typed_path
from memory_garden.text.normal import digest

TURNS_BETWEEN_REMINDERS = 10
_BUDGET = 2000


@dataclass(frozen=True)
class Hook:
    host: str
    operations: Operations
    agent: AgentMemory
    hosts: MemoryHosts

    def answer(self, payload: str) -> str:
        """What to print for the host; often nothing."""
        event = _fields(payload)
        name, conversation = event.get("hook_event_name"), event.get("session_id", "")
        if name == PROMPT_EVENT and (context := self._context(event.get("prompt", ""), conversation)):
            return json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}})
        if name == "SessionEnd":
            self.hosts.end_conversation(digest(conversation))
        if name in ENDING_EVENTS.values() and (transcript := event.get("transcript_path")):
            from memory_garden.memory.hosts.capture import capture

            capture(self.operations, typed_path(transcript), f"{self.host} hook", apply=True)
        return ""

    def _context(self, prompt: str, conversation: str) -> str:
        starters.install(self.operations)
        parts = []
        if query := prompt.strip()[:LONGEST_REQUEST]:
            parts.append(self.agent.context(query, _BUDGET, conversation or None))
        if self.hosts.count_turn(digest(conversation)) % TURNS_BETWEEN_REMINDERS == 0:
            parts.append(f"Reminder from Memory Garden: {GUIDANCE['save']}")
        return "\n".join(filter(None, parts))


def _fields(payload: str) -> dict[str, str]:
    try:
        return {name: value for name, value in json.loads(payload).items() if isinstance(value, str)}
    except (ValueError, AttributeError, RecursionError):
        raise BadInput(
            tr(
                "`memory hook` expects a host's JSON event on standard input. `mcp-config HOST --memory` sets that up.",
                "`memory hook` 需要从标准输入读取宿主的 JSON 事件，可用 `mcp-config HOST --memory` 配置。",
            )
        ) from None
