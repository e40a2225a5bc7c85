"""The loop that trains the judge and the selector. It saves as it goes, and resumes where it stopped."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Protocol, TypeVar

import torch
from torch import Tensor

from training import rounds
from training.deberta_network import Adapted

_BATCH_TOKENS = 900


class Tokenised(Protocol):
    @property
    def tokens(self) -> list[int]: ...


E = TypeVar("E", bound=Tokenised)


def batches(by_kind: Mapping[str, Sequence[E]]) -> list[tuple[str, list[E]]]:
    every = [(kind, batch) for kind, examples in by_kind.items() for batch in _of_like_length(examples)]
    return random.sample(every, len(every))


def fit(
    model: Adapted,
    loss_of: Callable[[str, list[E]], Tensor],
    by_kind: Mapping[str, Sequence[E]],
    rate: float,
    start: Path | None,
    file: Path,
) -> None:
    """`rate` is the peak learning rate, and `start` the folder of the round before."""
    steps, out = batches(by_kind), file.parent
    optimiser = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    done = rounds.resume(model, optimiser, start, out)

    losses, began = defaultdict(list), time.monotonic()
    for step, (kind, batch) in enumerate(steps[done:], done + 1):
        optimiser.param_groups[0]["lr"] = rate * min(step / rounds.WARM_UP_STEPS, 1.02 - step / len(steps))
        loss = loss_of(kind, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses[kind].append(loss.item())
        if rounds.save_if_due(model, optimiser, step, len(steps), out):
            means = " ".join(f"{kind} {fmean(losses.pop(kind)):.3f}" for kind in sorted(losses))
            print(f"{out.name} {step}/{len(steps)} {time.monotonic() - began:.0f} s: {means}", flush=True)
    model.save(file)


def _of_like_length(examples: Sequence[E]) -> Iterator[list[E]]:
    """So that little goes into padding."""
    batch: list[E] = []
    for example in sorted(examples, key=lambda example: len(example.tokens) * random.uniform(0.96, 1.04)):
        batch.append(example)
        if len(batch) * len(example.tokens) >= _BATCH_TOKENS:
            yield batch
            batch = []
