"""Train the tagger, one round at a time. A round saves as it goes, and resumes where it stopped."""

import random
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from memory_garden.models.local.catalogue import TAGGER_FILE, TAGS
from training import rounds
from training.examples import Example, sources
from training.marks import UNKNOWN
from training.tagger_network import Tagger
from training.writers import Writer

_BATCH_TOKENS = 800
_HEAD_SPEED = 8
_LOSS_WEIGHTS = {"view": 1.0, "old": 1.0, "new": 1.5, "told": 1.5, "quoted": 0.3, "favours": 0.4, "past": 0.5}
_STATEMENTS_A_BATCH = 30


class Round(NamedTuple):
    """The peak learning rate, and how many thousand tokens to take from each source in `examples`."""

    rate: float
    told: int = 0
    lookalike: int = 0
    mistake: int = 0
    prose: int = 0
    written: int = 0
    paragraph: int = 0
    statement: int = 0
    day: int = 0
    aside: int = 0
    kept: float = 1.0  # The share of this round's change that ships, so that what earlier rounds learnt is not lost.


def train(plan: Round, writers: Sequence[Writer], start: Path | None, out: Path) -> None:
    """`start` is the folder of the round before."""
    batches = list(_batches(plan, sources(writers)))
    model = Tagger()
    groups = [{"params": model.body.parameters()}, {"params": model.head.parameters()}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    done = rounds.resume(model, optimiser, start, out)

    losses, began = [], time.monotonic()
    for step, batch in enumerate(batches[done:], done + 1):
        rate = plan.rate * min(step / rounds.WARM_UP_STEPS, 1.03 - step / len(batches))
        for group, speed in zip(optimiser.param_groups, (1, _HEAD_SPEED), strict=True):
            group["lr"] = rate * speed
        parts = _losses(model, batch)
        parts.sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(parts.detach())
        if rounds.save_if_due(model, optimiser, step, len(batches), out):
            means = " ".join(f"{n} {v:.3f}" for n, v in zip(TAGS, torch.stack(losses).mean(0), strict=True))
            print(f"{out.name} {step}/{len(batches)} {time.monotonic() - began:.0f} s: {means}", flush=True)
            losses = []
    if start:
        before = rounds.weights_in(start)
        model.load_state_dict({name: before[name].lerp(now, plan.kept) for name, now in model.state_dict().items()})
    model.export(out / TAGGER_FILE)


def _batches(plan: Round, drawn: Mapping[str, Iterator[Example]]) -> Iterator[list[Example]]:
    examples = []
    for name, source in drawn.items():
        examples += rounds.drawn(source, getattr(plan, name), lambda example: len(example.window.tokens))
    random.shuffle(examples)
    batch: list[Example] = []
    for example in (example for example in examples if example.lines):
        batch.append(example)
        if sum(len(each.window.tokens) for each in batch) >= _BATCH_TOKENS:
            yield batch
            batch = []


def _losses(model: Tagger, batch: Sequence[Example]) -> Tensor:
    """One for each tag."""
    outputs = model([example.window.tokens for example in batch])
    logits, targets = zip(*(row for each in zip(batch, outputs, strict=True) for row in _pooled(*each)), strict=True)
    wanted = torch.tensor([[target.get(tag, UNKNOWN) for tag in TAGS] for target in targets])
    each = functional.binary_cross_entropy_with_logits(torch.stack(logits), wanted.nan_to_num(), reduction="none")
    return (each * ~wanted.isnan()).sum(0) * torch.tensor([_LOSS_WEIGHTS[tag] for tag in TAGS]) / _STATEMENTS_A_BATCH


def _pooled(example: Example, outputs: Tensor) -> Iterator[tuple[Tensor, Mapping[str, float]]]:
    """The mean output of each statement, and of each clause whose place in a told change is known."""
    for line, clauses in zip(example.lines, example.window.statements, strict=True):
        yield outputs[clauses[0][0] : clauses[-1][1]].mean(0), line.targets
        for (start, end), past in zip(clauses, line.past, strict=False):
            if start < end and past in (0, 1):
                yield outputs[start:end].mean(0), {"past": past}
