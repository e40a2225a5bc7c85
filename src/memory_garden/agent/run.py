"""The record of one question's run, for `ask --trace` and for progress."""

import json
from collections.abc import Mapping
from typing import Any, Literal

from memory_garden.agent.schemas import Result
from memory_garden.agent.toolbox import Toolbox, quotes_in
from memory_garden.errors import GardenError
from memory_garden.records import TraceStep
from memory_garden.support.language import tr
from memory_garden.support.reporting import Reporter

_USUAL_STEPS = 8
_LONGEST_DETAIL = 300


class Run:
    def __init__(self, toolbox: Toolbox, reporter: Reporter, trace: list[TraceStep]) -> None:
        self.toolbox, self.trace, self._reporter = toolbox, trace, reporter

    def call(self, name: str, arguments: Mapping[str, Any]) -> Result:
        self.working()
        asked = json.dumps(arguments, ensure_ascii=False)
        try:
            result = self.toolbox.call(name, arguments)
        except GardenError as error:
            self.note("tool", name, f"{asked} failed: {error}")
            raise
        self.note("tool", name, f"{asked} → {' '.join(dict.fromkeys(q.id for q in quotes_in(result))) or 'no quotes'}")
        return result

    def working(self) -> None:
        done = len(self.trace)
        self._reporter.progress(tr("Looking through your notes", "正在翻看笔记"), done, max(_USUAL_STEPS, done + 1))

    def note(self, kind: Literal["tool", "model", "guard"], name: str, detail: str) -> None:
        self.trace.append(TraceStep(kind, name[:60], detail[:_LONGEST_DETAIL]))
