"""What the garden is doing, kept for the page to read."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from memory_garden.records import Candidate
from memory_garden.support.ids import new_id
from memory_garden.support.reporting import Reporter

_NOTICES_KEPT = 5


@dataclass(frozen=True)
class Progress:
    task: str
    done: int
    total: int


@dataclass(frozen=True)
class Notice:
    id: str
    message: str


class Activity(Reporter):
    """Progress belongs to the thread that makes it, so a question's steps never mix with the background's."""

    def __init__(self) -> None:
        self._notices: deque[Notice] = deque(maxlen=_NOTICES_KEPT)
        self._thread = threading.local()
        self.stages = 0  # Grows whenever a long first reading has something to show.

    @property
    def notices(self) -> list[Notice]:
        return list(self._notices)

    def take_own_notice(self) -> str | None:
        """The last notice that this thread gave since it last asked."""
        notice: str | None = vars(self._thread).pop("notice", None)
        return notice

    @contextmanager
    def heard_by(self, listener: Callable[[Progress], None]) -> Iterator[None]:
        before, self._thread.listener = getattr(self._thread, "listener", None), listener
        try:
            yield
        finally:
            self._thread.listener = before

    def progress(self, task: str, done: int, total: int) -> None:
        if listener := getattr(self._thread, "listener", None):
            listener(Progress(task, done, total))

    def found_so_far(self, candidates: Sequence[Candidate]) -> None:
        self.stages += 1

    def notice(self, message: str) -> None:
        self._thread.notice = message
        if message not in (notice.message for notice in self.notices):
            self._notices.append(Notice(new_id("N"), message))
