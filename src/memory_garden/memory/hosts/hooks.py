"""Answers a host's hook: recall on each prompt, remind now and then, and capture when the conversation ends."""

from __future__ import annotations

import json
from dataclasses import dataclass

from memory_garden.errors import BadInput
from memory_garden.memory.hosts import starters
from memory_garden.memory.hosts.agents import AgentMemory
from memory_garden.memory.hosts.instructions import ENDING_EVENTS, GUIDANCE, PROMPT_EVENT, REPLY_EVENT
from memory_garden.memory.operations import Operations
from memory_garden.memory.records import Speaker
from memory_garden.records import LONGEST_REQUEST
from memory_garden.support.files import write_atomically
from memory_garden.support.language import tr
from memory_garden.support.paths import typed_path
from memory_garden.text.normal import digest

TURNS_BETWEEN_REMINDERS = 10
_BUDGET = 2000
_LOGS_KNOWN = 5
_UNFINISHED = "unfinished-captures"


@dataclass(frozen=True)
class Hook:
    host: str
    operations: Operations
    agent: AgentMemory

    def answer(self, payload: str) -> str:
        """What to print for the host; often nothing."""
        event, hosts = _fields(payload), self.operations.hosts
        name, conversation, log = (event.get(key, "") for key in ("hook_event_name", "session_id", "transcript_path"))
        if name == PROMPT_EVENT:
            if log:
                hosts.name_log(log, _LOGS_KNOWN)
            context = self._context(event.get("prompt", ""), conversation)
            self._keep_turn(conversation, "user", event.get("prompt", ""))
            return context and json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}})
        if name == REPLY_EVENT:
            self._keep_turn(conversation, "assistant", event.get("last_assistant_message", ""))
        if name == "SessionEnd":
            hosts.end_conversation(digest(conversation))
        if log and name in ("SessionEnd", ENDING_EVENTS.get(self.host, REPLY_EVENT)):
            self._capture(log)
        return ""

    def _context(self, prompt: str, conversation: str) -> str:
        starters.install(self.operations)
        parts = []
        if query := prompt.strip()[:LONGEST_REQUEST]:
            parts.append(self.agent.context(query, _BUDGET, conversation or None))
        if self.operations.hosts.count_turn(digest(conversation)) % TURNS_BETWEEN_REMINDERS == 0:
            parts.append(f"Reminder from Memory Garden: {GUIDANCE['save']}")
        return "\n".join(filter(None, parts))

    def _keep_turn(self, conversation: str, speaker: Speaker, text: str) -> None:
        if self.operations.turns.size and conversation.strip() and text.strip():
            self.operations.turns.add(conversation, speaker, text)

    def _capture(self, log: str) -> None:
        """A host gives a hook little time, so a capture that was cut short gets another try after the next one.

        It is noted in a file, since what the hook was waiting for may be the database.
        """
        from memory_garden.memory.hosts.capture import capture

        folder, author = self.operations.settings.home / _UNFINISHED, f"{self.host} hook"
        write_atomically(own := folder / digest(log), log)
        capture(self.operations, typed_path(log), author)
        own.unlink(missing_ok=True)
        for note in folder.glob("[!.]*"):
            earlier = note.read_text(encoding="utf-8")
            note.unlink(missing_ok=True)
            capture(self.operations, typed_path(earlier), author)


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
