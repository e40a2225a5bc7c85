"""Waiting for the vault to change."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_RECHECK_SECONDS = 60  # Network drives and some sync clients raise no events.
_POLL_SECONDS = 3


def edits(root: Path, stop: threading.Event | None = None) -> Iterator[None]:
    """Yields once the watch is in place, then after each burst of edits, and once a minute regardless."""
    stop = stop or threading.Event()
    # The system may be out of watches, or meet a name or a link that it cannot follow. Looking often still works.
    with suppress(OSError, RuntimeError):
        yield from _events(root, stop)
    while not stop.wait(_POLL_SECONDS):
        yield


def _events(root: Path, stop: threading.Event) -> Iterator[None]:
    from watchfiles import watch

    last = -float("inf")
    for changes in watch(
        root,
        watch_filter=_may_matter,
        stop_event=stop,
        rust_timeout=500,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        if changes or time.monotonic() - last >= _RECHECK_SECONDS:
            last = time.monotonic()
            yield


def _may_matter(_change: object, path: str) -> bool:
    return not Path(path).match(".obsidian/workspace*")  # Obsidian rewrites it at each click.
