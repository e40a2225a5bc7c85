"""`mcp --read`: the host's model reads tasks of views, and answers with ids. These tools write only to the home."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future, wait
from dataclasses import replace
from typing import Annotated, Literal

from mcp.server import MCPServer
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from memory_garden.discovery.host_reading import Plan
from memory_garden.engines.reading import RULES, Pair, ReadingTask
from memory_garden.errors import BadInput
from memory_garden.garden import Garden
from memory_garden.mcp_server.errors import as_tool_error
from memory_garden.models.chat_endpoint import in_background
from memory_garden.records import Candidate, Evidence

_MOST_SECONDS_TO_WAIT = 20
_WAIT = "wait"
_ANSWER = "Answer with submit_reading(task, pairs), by ids alone; `pairs` may be empty."
_GO_ON = "Call get_reading_task again, until `task` is null."
_NOT_READY = "The notes are still being prepared on the user's machine. Call get_reading_task again."
_DONE = (
    "Nothing is left to read. Call discover_cognitive_shifts, and show the user the best few, each with both dated "
    "quotes. They are candidates: only the user can confirm one, in `memory-garden discover` or `memory-garden serve`."
)

Words = Annotated[str | None, Field(description="To narrow a passage: its sentence or two, copied exactly.")]


class TaskView(BaseModel):
    id: str
    date: str
    quote: str
    about: str


class Task(BaseModel):
    task: str | None
    instructions: str
    views: list[TaskView] = []
    remaining: int = Field(default=0, description="Other tasks that are not answered yet.")


class Accepted(BaseModel):
    id: str
    topic: str


class Rejected(BaseModel):
    earlier: str
    later: str
    reason: str


class Submitted(BaseModel):
    accepted: list[Accepted] = []
    rejected: list[Rejected] = []
    instructions: str = _GO_ON


class Proposed(BaseModel):
    candidate: Candidate
    instructions: str = "This is a candidate, not a conclusion. Only the user can confirm it."


def register(
    server: MCPServer, garden: Garden, host: str, surfaced: Mapping[str, list[Evidence]], dry_run: bool
) -> None:
    """`surfaced` holds what the read-only tools have returned, by id."""
    tasks = _Tasks(garden, host)
    writes = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False)

    @server.tool(annotations=ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False))
    def get_reading_task() -> Task:
        """Start here when the user says "find my changes". Gives dated views on related subjects, to read for changes
        of view. Answer each with submit_reading, and repeat until `task` is null. Several may be out at once."""
        with as_tool_error():
            return tasks.next()

    @server.tool(annotations=writes)
    def submit_reading(task: str, pairs: list[Pair]) -> Submitted:
        """Finish a reading task with the changes found in it, as ids of its views. An empty list means none."""
        with as_tool_error():
            return tasks.submit(task, pairs, dry_run)

    @server.tool(annotations=writes)
    def propose_change(
        earlier: str,
        later: str,
        topic: str,
        kind: Literal["true_change", "parallel_stance"] = "true_change",
        confidence: Annotated[float, Field(ge=0, le=1)] = 0.8,
        earlier_quote: Words = None,
        later_quote: Words = None,
    ) -> Proposed:
        """Put a change that you noticed before the user as a candidate. The ends are ids that any tool returned."""

        def quote(id_: str, words: str | None) -> Evidence:
            id_ = id_.strip().upper()
            if not (seen := surfaced.get(id_) or tasks.quotes(id_)):
                raise BadInput(f"No tool has returned {id_[:40]!r}. Use an id from a result.")
            if not words:
                return min(seen, key=lambda each: len(each.quote))
            if not (holder := next((each for each in seen if words in each.quote), None)):
                raise BadInput(f"What was returned as {id_} does not hold those exact words.")
            return replace(holder, quote=words)

        with as_tool_error():
            garden.sync(vectors=False)
            pair = Pair(earlier=earlier, later=later, topic=topic, kind=kind, confidence=confidence)
            ends = quote(earlier, earlier_quote), quote(later, later_quote)
            return Proposed(candidate=garden.reading(host).propose(*ends, pair, dry_run))

    @server.prompt()
    def find_my_changes() -> str:
        """Read all of the notes' views, and find where they changed."""
        return f"Find where my views changed. Call get_reading_task and follow its instructions. {_ANSWER} {_GO_ON}"


class _Tasks:
    """Plans in the background, so that no call waits long, and remembers the tasks that are out."""

    def __init__(self, garden: Garden, host: str) -> None:
        self._garden, self._host = garden, host
        self._planning: Future[Plan] | None = None
        self._plan: Plan | None = None
        self._out: dict[str, ReadingTask] = {}  # The one that went out longest ago first.
        self._lock = threading.Lock()

    def next(self) -> Task:
        if not (plan := self._current_plan()):
            return Task(task=_WAIT, instructions=_NOT_READY, remaining=1)
        with self._lock:
            reading = self._garden.reading(self._host)
            finished, turn = reading.finished(), {id_: place for place, id_ in enumerate(self._out)}
            if not (left := [task for task in plan.tasks if task.id not in finished]):
                return (
                    Task(task=_WAIT, instructions=_NOT_READY) if plan.pending else Task(task=None, instructions=_DONE)
                )
            task = min(left, key=lambda task: turn.get(task.id, -1))
            reading.hand_out(task)
            self._out[task.id] = self._out.pop(task.id, task)
        views = [TaskView(**view) for view in task.views]
        return Task(task=task.id, instructions=f"{RULES}\n{_ANSWER} {_GO_ON}", views=views, remaining=len(left) - 1)

    def submit(self, task_id: str, pairs: list[Pair], dry_run: bool) -> Submitted:
        if task_id == _WAIT:
            return Submitted()
        reading = self._garden.reading(self._host)
        if not (task := self._out.get(task_id)):
            if task_id in reading.finished():
                return Submitted()
            plan = self._current_plan()  # The host may have restarted its server since the task went out.
            if not (task := next((each for each in (plan.tasks if plan else ()) if each.id == task_id), None)):
                raise BadInput(f"There is no task {task_id[:40]!r}, or the notes have changed. {_GO_ON}")
        accepted, rejected = reading.submit(task, pairs, dry_run)
        return Submitted(
            accepted=[Accepted(id=opinion.candidate_id, topic=opinion.topic) for opinion in accepted],
            rejected=[Rejected(earlier=pair.earlier, later=pair.later, reason=why) for pair, why in rejected],
            instructions="A rejected pair may be corrected and sent for the same task. " * bool(rejected) + _GO_ON,
        )

    def quotes(self, view_id: str) -> list[Evidence]:
        return [task.excerpts[view_id].evidence for task in list(self._out.values()) if view_id in task.excerpts]

    def _current_plan(self) -> Plan | None:
        with self._lock:
            planning = self._planning = self._planning or in_background(self._planned)
        if not wait([planning], _MOST_SECONDS_TO_WAIT).done:
            return None
        self._planning = None
        plan = planning.result()
        self._garden.sync(vectors=False)  # The plan may have waited here, and a note been marked private meanwhile.
        return plan if plan.made_from == self._garden.reading(self._host).state() else None

    def _planned(self) -> Plan:
        self._garden.sync(vectors=False)
        reading, plan = self._garden.reading(self._host), self._plan
        stage_is_over = plan and plan.pending and reading.finished() >= {task.id for task in plan.tasks}
        if not plan or plan.made_from != reading.state() or stage_is_over:
            plan = self._plan = reading.plan()
        return plan
