"""The one loop in which a chat model uses the tools. Budgets are checked before each step, and every stop has a name."""

from __future__ import annotations

import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from memory_garden.agent import prompts
from memory_garden.agent.draft import read_draft
from memory_garden.agent.guard import faults
from memory_garden.agent.question import Question
from memory_garden.agent.run import Run
from memory_garden.errors import BadInput, GardenError
from memory_garden.models.chat import ChatClient, Reply, ToolCall
from memory_garden.records import Answer, Evidence
from memory_garden.settings import Settings

_REPEATS_TOLERATED = 2
_SECONDS_FOR_THE_LAST_WORD = 30
# Ours to fill in, so the model need not read them.
_UNSAID = frozenset({"note_id", "line", "line_end", "date_source"})


class Loop:
    def __init__(
        self,
        chat: ChatClient,
        run: Run,
        settings: Settings,
        messages: list[dict[str, Any]],
        recalled: Sequence[Evidence],
    ) -> None:
        """`recalled` are the quotes that earlier turns in `messages` drew on."""
        self._chat, self._run, self._settings = chat, run, settings
        self._messages, self._recalled = messages, recalled
        self._deadline = time.monotonic() + settings.agent_seconds
        self._steps = 0
        self._calls: Counter[str] = Counter()

    def answer(self, question: Question, finish: Callable[[Answer], Answer]) -> tuple[Answer | None, str]:
        """The answer and why the loop stopped. There is no answer when the guard refused the repair too."""
        repaired = False
        while True:
            spent = self._spent_budget()
            reply = self._step(forced=spent is not None)
            if reply.tool_calls and not spent:
                continue
            try:
                answer = finish(read_draft(reply.content, question.text, self._run.toolbox))
                found = faults(answer, question, self._run.toolbox)
            except BadInput as error:
                found = [str(error)]
            self._run.note("guard", "refused" if found else "passed", " ".join(found))
            if not found:
                return answer, spent or ("repaired" if repaired else "answered")
            if repaired:
                return None, spent or "guard_refused"
            repaired = True
            self._messages.append({"role": "user", "content": prompts.repair(found)})

    def _spent_budget(self) -> str | None:
        budgets = {
            "time_budget": time.monotonic() >= self._deadline,
            "repeated_calls": self._calls.total() - len(self._calls) >= _REPEATS_TOLERATED,
            "tool_budget": self._calls.total() >= self._settings.agent_tool_calls,
            "step_budget": self._steps >= self._settings.agent_steps,
        }
        return next((name for name, spent in budgets.items() if spent), None)

    def _step(self, forced: bool) -> Reply:
        if forced:
            self._messages.append({"role": "user", "content": prompts.FORCED_ANSWER})
        self._steps += 1
        self._run.working()
        seconds = max(self._deadline - time.monotonic(), _SECONDS_FOR_THE_LAST_WORD)
        reply = self._chat.complete(
            self._messages,
            purpose="ask",
            sources=[*self._recalled, *self._run.toolbox.returned()],
            tools=() if forced else self._tool_schemas(),
            timeout=min(seconds, self._settings.llm_timeout),
        )
        self._run.note("model", self._chat.model, ", ".join(call.name for call in reply.tool_calls) or "final message")
        self._messages.append(reply.message)
        # Each call gets a reply, even past a budget: providers refuse a history with a call left open.
        for call in reply.tool_calls:
            self._messages.append({"role": "tool", "tool_call_id": call.id, "content": self._result_of(call)})
        return reply

    def _result_of(self, call: ToolCall) -> str:
        try:
            if self._spent_budget() in ("time_budget", "repeated_calls", "tool_budget"):
                raise BadInput(prompts.FORCED_ANSWER)
            arguments = _arguments(call)
            key = call.name + json.dumps(arguments, sort_keys=True)
            self._calls[key] += 1
            if self._calls[key] > 1:
                raise BadInput("This same call was already answered above.")
            result = self._run.call(call.name, arguments).model_dump(mode="json", exclude_none=True)
        except GardenError as error:
            result = {"error": str(error)}
        return json.dumps(_lean(result), ensure_ascii=False)

    def _tool_schemas(self) -> list[dict[str, Any]]:
        return [
            {
                "type": "function",
                "function": {
                    "name": t.name,
                    "description": t.description,
                    "parameters": t.arguments.model_json_schema(),
                },
            }
            for t in self._run.toolbox.tools.values()
        ]


def _arguments(call: ToolCall) -> dict[str, Any]:
    try:
        arguments = json.loads(call.arguments or "{}")
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise BadInput("The arguments must be one JSON object.")
    return arguments


def _lean(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _lean(item) for key, item in value.items() if key not in _UNSAID}
    return [_lean(item) for item in value] if isinstance(value, list) else value
