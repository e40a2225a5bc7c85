"""Notices hand edits. Looking at every file is exact but grows with the memory, so a server listens for changes."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_WORTH_WATCHING = 300  # Files; fewer are looked at as quickly as a watcher answers.
_SECONDS_BETWEEN_SCANS = 300  # Some file systems, such as network shares, drop events.


def stamp(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}"


class HandEdits:
    """Files are named relative to the home. Not safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._events: Iterator[set[tuple[Any, str]]] | None = None
        self._files_seen, self._scanned_at, self._can_watch = 0, 0.0, True

    def touched(self) -> set[str] | None:
        """The card files that may have changed since the last call, or None when only a `scan` can tell."""
        if self._events is None:
            self._start_watching()
            return None
        try:
            paths = {Path(path) for _, path in next(self._events)}
            files = {path.relative_to(self._folder.parent).as_posix() for path in paths if _is_card(path.name)}
        except (OSError, RuntimeError, ValueError, StopIteration):
            self._events, self._can_watch = None, False
            return None
        if any(not path.suffix or path.is_dir() for path in paths):  # A folder came or went, with all that it holds.
            self._events = None
            self._start_watching()
            return None
        if time.monotonic() - self._scanned_at > _SECONDS_BETWEEN_SCANS:
            return None
        return {file for file in files if "/." not in file}

    def scan(self) -> dict[str, str]:
        """Every card file, with its stamp."""
        stamps = dict(_walk(str(self._folder), self._folder.name))
        self._files_seen, self._scanned_at = len(stamps), time.monotonic()
        return stamps

    def distrust(self) -> None:
        """Ask for a scan at the next call."""
        self._scanned_at = -math.inf

    def saw_new_file(self) -> None:
        self._files_seen += 1

    def _start_watching(self) -> None:
        """Only after a first scan, so a single command never pays for it."""
        if self._files_seen < _WORTH_WATCHING or not self._can_watch or not self._folder.is_dir():
            return
        import logging

        from watchfiles import watch

        logging.getLogger("watchfiles").setLevel(logging.WARNING)
        events = watch(self._folder, watch_filter=None, debounce=5, step=1, rust_timeout=1, yield_on_timeout=True)
        try:
            next(events)
            self._events = events
        except (OSError, RuntimeError):
            self._can_watch = False


def _is_card(name: str) -> bool:
    return name.endswith(".md") and not name.startswith(".")


def _walk(folder: str, relative: str) -> Iterator[tuple[str, str]]:
    try:
        entries = list(os.scandir(folder))
    except FileNotFoundError:
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
            yield from _walk(entry.path, f"{relative}/{entry.name}")
        elif _is_card(entry.name):
            try:
                yield f"{relative}/{entry.name}", stamp(entry.stat())
            except FileNotFoundError:
                continue
