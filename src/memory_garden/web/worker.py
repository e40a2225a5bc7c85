"""The one background thread. It runs the long jobs, and between them follows edits to the vault."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from memory_garden.errors import GardenError
from memory_garden.garden import Garden
from memory_garden.records import Skipped
from memory_garden.support.language import current, speaking, tr
from memory_garden.web.activity import Activity, Progress

_SECONDS_TO_STOP = 2


class _Stopped(BaseException):
    """Unwinds work that is no longer wanted. Every stage is resumable, so nothing is lost."""


class _Interrupted(BaseException):
    """Unwinds the analysis, which can take minutes, for a job that the user is waiting on."""


@dataclass(frozen=True)
class Job:
    """How the last job of one name stands. Its error is kept apart, to be shown where the job was asked for."""

    running: bool = True
    error: str | None = None


class Worker:
    def __init__(self, garden: Garden, activity: Activity) -> None:
        self.progress: Progress | None = None
        self.error: str | None = None
        self.engine: str | None = None  # The one that really did the last reading.
        self.model_problem: str | None = None  # Why the chat model failed when it was last tried.
        self.jobs: dict[str, Job] = {}
        self.skipped: tuple[Skipped, ...] = ()
        self.indexed = False  # Whether a search by meaning would answer without first encoding passages.
        self.rounds = 0  # Grows whenever the pages may have something new to show.
        self.language = current()  # The page's, which shows this thread's progress and errors.
        self._garden, self._activity = garden, activity
        self._queued: dict[str, Callable[[], object]] = {}
        self._jobs_lock = threading.Lock()
        self._wake, self._stopping, self._working = threading.Event(), False, True
        self._thread = threading.Thread(target=self._run, name="garden-worker", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return self._wake.is_set() or self._working

    def catch_up(self) -> None:
        """Sync and analyse again."""
        with self._jobs_lock:
            self._wake.set()

    def start(self, name: str, job: Callable[[], object]) -> None:
        """Run a job ahead of the analysis."""
        with self._jobs_lock:
            self._queued[name] = job
            self.jobs = self.jobs | {name: Job()}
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
            queued, self._queued = self._queued, {}
            self._wake.clear()
        for name, job in queued.items():
            error = failure_of(job)
            with self._jobs_lock:
                self.jobs = self.jobs | {name: Job(name in self._queued, error)}
        if self._garden.vault and not (self._stopping or self._queued):
            with suppress(_Interrupted), self._activity.heard_by(self._hear_unless_needed):
                self.error = failure_of(self._follow_vault)
        self._rest()

    def _follow_vault(self) -> None:
        for report in self._garden.watch(stop=self._wake):
            self._working, self.indexed, self.skipped = True, True, report.skipped
            with speaking(self.language):
                self._analyse()
            self._rest()

    def _analyse(self) -> None:
        self._activity.take_own_notice()
        sent_before = len(self._garden.sent())
        self.engine = self._garden.discover(everything=True).engine
        if self.engine != self._garden.status().engine:  # It fell back, and said why as it did.
            self.model_problem = self._activity.take_own_notice() or self.model_problem
        elif self.engine == "llm" and len(self._garden.sent()) > sent_before:  # Saved results prove nothing.
            self.model_problem = None

    def _rest(self) -> None:
        self.rounds += 1
        self._working, self.progress = False, None

    def _hear(self, progress: Progress) -> None:
        if self._stopping:
            raise _Stopped
        self.progress = progress if progress.done < progress.total else None

    def _hear_unless_needed(self, progress: Progress) -> None:
        self._hear(progress)
        if self._queued:
            raise _Interrupted


def failure_of(work: Callable[[], object]) -> str | None:
    try:
        work()
    except (GardenError, OSError) as error:
        return str(error)
    except Exception:  # The page must hear of a bug too, or it would wait for ever.
        logging.getLogger(__name__).exception("Background work failed")
        return unexpected()
    return None


def unexpected() -> str:
    return tr(
        "Something unexpected failed. The window that the garden was started from has the details.",
        "出现了意外错误，详情见启动花园的那个窗口。",
    )
