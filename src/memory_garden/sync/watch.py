"""Waiting for the vault to change."""

import threading
import time
from collections.abc import Iterator
from pathlib import Path

_RECHECK_SECONDS = 60  # Network drives and some sync clients raise no events.


def edits(root: Path, stop: threading.Event | None = None) -> Iterator[None]:
    """Yields once the watch is in place, then after each burst of edits, and once a minute regardless."""
    from watchfiles import watch

    last = -float("inf")
    for changes in watch(
        root,
        watch_filter=lambda _, path: not Path(path).name.startswith("workspace"),  # Obsidian rewrites it at each click.
        stop_event=stop,
        rust_timeout=500,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        if changes or time.monotonic() - last >= _RECHECK_SECONDS:
            last = time.monotonic()
            yield
