"""The one background thread. It runs the long jobs, and between them follows edits to the vault."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from memory_garden.errors import GardenError
from memory_garden.garden import Garden
from memory_garden.records import Skipped
from memory_garden.support.language import current, speaking, tr
from memory_garden.web.activity import Activity, Progress

_SECONDS_TO_STOP = 2


class _Stopped(BaseException):
    """Unwinds work that is no longer wanted. Every stage is resumable, so nothing is lost."""


class Worker:
    def __init__(self, garden: Garden, activity: Activity) -> None:
        self.progress: Progress | None = None
        self.error: str | None = None
        self.skipped: tuple[Skipped, ...] = ()
        self.indexed = False  # Whether a search by meaning would answer without first encoding passages.
        self.rounds = 0  # Grows whenever the pages may have something new to show.
        self.language = current()  # The page's, which shows this thread's progress and errors.
        self._garden, self._activity = garden, activity
        self._jobs: list[Callable[[], object]] = []
        self._jobs_lock = threading.Lock()
        self._wake, self._stopping, self._working = threading.Event(), False, True
        self._thread = threading.Thread(target=self._run, name="garden-worker", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return self._wake.is_set() or self._working

    def catch_up(self, first: Callable[[], object] | None = None) -> None:
        """Run a job, if one is given, then sync and analyse again."""
        with self._jobs_lock:
            if first:
                self._jobs.append(first)
            self._wake.set()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()
        self._thread.join(_SECONDS_TO_STOP)

    def _run(self) -> None:
        with suppress(_Stopped), self._activity.heard_by(self._hear), self._garden:
            while not self._stopping:
                with speaking(self.language):
                    self._round()
                if not self._stopping:
                    self._wake.wait()

    def _round(self) -> None:
        self._working, self.error, self.indexed = True, None, False
        with self._jobs_lock:
            jobs, self._jobs = self._jobs, []
            self._wake.clear()
        for job in jobs:
            self._attempt(job)
        if self._garden.vault and not self._stopping:
            self._attempt(self._follow_vault)
        self._rest()

    def _follow_vault(self) -> None:
        for report in self._garden.watch(stop=self._wake):
            self._working, self.indexed, self.skipped = True, True, report.skipped
            with speaking(self.language):
                self._garden.discover(everything=True)
            self._rest()

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except (GardenError, OSError) as error:
            self.error = self.error or str(error)
        except Exception:  # The page must hear of a bug too, or it would wait for ever.
            logging.getLogger(__name__).exception("Background work failed")
            self.error = unexpected()

    def _rest(self) -> None:
        self.rounds += 1
        self._working, self.progress = False, None

    def _hear(self, progress: Progress) -> None:
        if self._stopping:
            raise _Stopped
        self.progress = progress if progress.done < progress.total else None


def unexpected() -> str:
    return tr(
        "Something unexpected failed. The terminal that runs `serve` has the details.",
        "出现了意外错误，详情见运行 `serve` 的终端。",
    )
