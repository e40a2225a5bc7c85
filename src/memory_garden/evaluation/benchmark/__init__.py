"""How long the product takes on this machine."""

import time
from collections.abc import Callable


def timed(work: Callable[..., object], *arguments: object) -> float:
    """The seconds that a call takes."""
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started
