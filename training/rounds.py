"""What the tagger's and the judge's rounds share: a set number of tokens from each source, and saved progress."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import torch

T = TypeVar("T")

WARM_UP_STEPS = 40
_SAVED_EVERY = 50
_STATE_FILE = "state.pt"


def drawn(source: Iterator[T], thousands: int, tokens: Callable[[T], int]) -> Iterator[T]:
    room = thousands * 1000
    while room > 0:
        yield (example := next(source))
        room -= tokens(example)


def weights_in(folder: Path) -> dict[str, torch.Tensor]:
    return torch.load(folder / _STATE_FILE)["model"]


def resume(model: torch.nn.Module, optimiser: torch.optim.Optimizer, start: Path | None, out: Path) -> int:
    """Load where this round stopped, or else where the round in `start` ended. Returns the steps done."""
    if (out / _STATE_FILE).exists():
        state = torch.load(out / _STATE_FILE)
        model.load_state_dict(state["model"])
        optimiser.load_state_dict(state["optimiser"])
        return state["step"]
    if start:
        model.load_state_dict(weights_in(start))
    return 0


def save_if_due(model: torch.nn.Module, optimiser: torch.optim.Optimizer, step: int, steps: int, out: Path) -> bool:
    if step % _SAVED_EVERY and step != steps:
        return False
    torch.save({"model": model.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, out / "draft")
    (out / "draft").replace(out / _STATE_FILE)
    return True
