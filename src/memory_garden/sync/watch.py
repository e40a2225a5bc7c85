"""Waiting for the vault to change."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_RECHECK_SECONDS = 60  # Network drives and some sync clients raise no events.
_POLL_SECONDS = 3
_SECOND_LOOK_SECONDS = 3  # A sync does not trust a file that has only just changed, such as one that was emptied.


def edits(root: Path, stop: threading.Event | None = None) -> Iterator[None]:
    """Yields once the watch is in place, then after each burst of edits, and once a minute regardless."""
    stop, last = stop or threading.Event(), -float("inf")
    # The system may be out of watches, or meet a name or a link that it cannot follow. Looking often still works.
    with suppress(OSError, RuntimeError):
        while not stop.is_set():
            yield from _events(root, stop)
    while not stop.wait(_POLL_SECONDS):
        if root.is_dir() or time.monotonic() - last >= _RECHECK_SECONDS:  # Each sync without the folder complains.
            last = time.monotonic()
            yield


def _events(root: Path, stop: threading.Event) -> Iterator[None]:
    """Ends when the folder is replaced, as by a restore or a drive that is mounted again: the watch stays with the old."""
    from watchfiles import watch

    due, folder = 0.0, root.stat()
    for changes in watch(
        root,
        watch_filter=_may_matter,
        stop_event=stop,
        rust_timeout=500,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        if not os.path.samestat(folder, root.stat()):
            return
        if changes or time.monotonic() >= due:
            yield
            due = time.monotonic() + (_SECOND_LOOK_SECONDS if changes else _RECHECK_SECONDS)


def _may_matter(_change: object, path: str) -> bool:
    return not Path(path).match(".obsidian/workspace*")  # Obsidian rewrites it at each click.
