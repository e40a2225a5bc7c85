"""One run of the command line: its global options, its garden, and where its words go."""

from __future__ import annotations

import json
import math
import re
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from memory_garden.support.language import speaking, tr
from memory_garden.support.reporting import Reporter

if TYPE_CHECKING:
    from rich.progress import Progress

    from memory_garden.garden import Garden
    from memory_garden.records import Candidate

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, and never prompt.")]

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_QUICK_SECONDS, _SECONDS_BETWEEN_LINES = 0.5, 10
_ANNOUNCED = 3  # Of the best changes found so far.


def safe(text: object) -> str:
    """Text that cannot move the cursor, recolour the screen or reorder a line."""
    return _CONTROL.sub("\ufffd", str(text))


def say(text: object = "") -> None:
    session.end_progress()
    print(safe(text))


class Session(Reporter):
    def __init__(self) -> None:
        self.home: Path | None = None
        self.env_file: Path | None = None
        self.as_json = False
        self.language = "auto"
        self._opened = ExitStack()
        self._bar: Progress | None = None
        self._task, self._task_seen, self._task_began = "", 0.0, (0.0, 0)
        self._announced: set[str] = set()

    def open(self, as_json: bool = False, **settings: Any) -> Garden:
        from memory_garden.garden import Garden

        self.as_json = as_json
        self.can_ask = not as_json and sys.stdin.isatty() and sys.stdout.isatty()
        garden = self._opened.enter_context(Garden(self.home, env_file=self.env_file, reporter=self, **settings))
        self.language = garden.language
        self._opened.enter_context(speaking(self.language))
        return garden

    def emit(self, data: Any, show: str | Callable[[], object]) -> None:
        """Print `data` as JSON. For a person, say `show` instead, or call it."""
        from memory_garden.records import to_json

        self.end_progress()
        self._task = ""  # Or a watch would count its idle time as slow work.
        if self.as_json:
            print(json.dumps(to_json(data), ensure_ascii=False), flush=True)
        elif isinstance(show, str):
            say(show)
        else:
            show()

    def fail(self, message: str, data: Any = None) -> NoReturn:
        self.notice(" ".join(message.splitlines()))
        self.emit({"error": message} if data is None else data, lambda: None)
        sys.exit(1)

    def close(self) -> None:
        self.end_progress()
        self._opened.close()

    def notice(self, message: str) -> None:
        self.end_progress()
        print(safe(message), file=sys.stderr)

    def spent(self, model: str, requests: int, tokens: int) -> None:
        self.notice(
            tr(
                f"Sent about {tokens:,} tokens to {model}. Requests: {requests:,}.",
                f"已向 {model} 发送约 {tokens:,} 个 token，共 {requests:,} 次请求。",
            )
        )

    def confirm(self, question: str) -> bool:
        self.end_progress()
        return self.can_ask and typer.confirm(safe(question), err=True)

    def progress(self, task: str, done: int, total: int) -> None:
        """A bar on a terminal and an occasional line elsewhere. Work that is over quickly shows neither."""
        if task != self._task or done >= total:
            self.end_progress()
            self._task, self._task_seen = task, time.monotonic()
            self._task_began = self._task_seen, done
        waited = time.monotonic() - self._task_seen
        if not sys.stderr.isatty():
            if waited > _SECONDS_BETWEEN_LINES:
                self.notice(f"{task}: {done}/{total}{self._time_left(done, total)}")
                self._task_seen = time.monotonic()
        elif self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done, total=total)
        elif done < total and (waited > _QUICK_SECONDS or done == 0):
            from memory_garden.cli.progress import progress_bar

            self._bar = progress_bar(task, done, total)

    def found_so_far(self, candidates: Sequence[Candidate]) -> None:
        from memory_garden.support import periods  # It loads the records, which `--help` does not need.
        from memory_garden.text.normal import plain

        for found in (found for found in candidates[:_ANNOUNCED] if found.later.quote not in self._announced):
            self._announced.add(found.later.quote)
            words = " … ".join(dict.fromkeys(plain(end.quote) for end in (found.earlier, found.later)))
            self.notice(f"{tr('Found', '已找到')} · {periods.when(found.later)} · {found.topic}: {words}")

    def _time_left(self, done: int, total: int) -> str:
        began, done_then = self._task_began
        if done <= done_then:
            return ""
        minutes = math.ceil((time.monotonic() - began) / (done - done_then) * (total - done) / 60)
        return tr(f", about {minutes} min left", f"，大约还要 {minutes} 分钟")

    def end_progress(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


session = Session()


def group(summary: str) -> typer.Typer:
    return typer.Typer(help=summary, rich_markup_mode=None, no_args_is_help=True)
