"""Train the tagger, one round at a time. A round saves as it goes, and resumes where it stopped."""

import random
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from memory_garden.models.local.catalogue import TAGGER_FILE, TAGS
from training.examples import Example, Part, sources
from training.marks import UNKNOWN, Line
from training.network import Tagger
from training.writers import Writer

_BATCH_TOKENS = 800
_SAVED_EVERY = 50
_WARM_UP_STEPS = 40
_HEAD_SPEED = 8
_LOSS_WEIGHTS = {
    "view": 1.0,
    "firm": 0.5,
    "old": 1.0,
    "new": 1.5,
    "told": 1.5,
    "quoted": 0.3,
    "favours": 0.7,
    "past": 0.5,
}
_SIDE_WEIGHT = 1.0
_STATEMENTS_A_BATCH = 30


class Round(NamedTuple):
    rate: float
    thousands_of_tokens: Mapping[str, int]  # From each source in `examples`.


def train(plan: Round, writers: Sequence[Writer], mistakes: Sequence[Line], start: Path | None, out: Path) -> None:
    """`start` is the folder of the round before."""
    batches = list(_batches(plan, sources(writers, mistakes)))
    model, saved, done = Tagger(), out / "state.pt", 0
    groups = [{"params": model.body.parameters()}, {"params": model.head.parameters()}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    if saved.exists():
        state = torch.load(saved)
        model.load_state_dict(state["model"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["step"]
    elif start:
        model.load_state_dict(torch.load(start / saved.name)["model"])

    losses, began = [], time.monotonic()
    for step, batch in enumerate(batches[done:], done + 1):
        rate = plan.rate * min(step / _WARM_UP_STEPS, 1.03 - step / len(batches))
        for group, speed in zip(optimiser.param_groups, (1, _HEAD_SPEED), strict=True):
            group["lr"] = rate * speed
        parts = _losses(model, batch)
        parts.sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(parts.detach())
        if step % _SAVED_EVERY == 0 or step == len(batches):
            torch.save({"model": model.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, out / "draft")
            (out / "draft").replace(saved)
            means = " ".join(f"{n} {v:.3f}" for n, v in zip((*TAGS, "side"), torch.stack(losses).mean(0), strict=True))
            print(f"{out.name} {step}/{len(batches)} {time.monotonic() - began:.0f} s: {means}", flush=True)
            losses = []
    model.export(out / TAGGER_FILE)


def _batches(plan: Round, drawn: Mapping[str, Iterator[Example]]) -> Iterator[list[Example]]:
    def tokens(example: Example) -> int:
        return sum(len(part.window.tokens) for part in example)

    examples = []
    for name, thousands in plan.thousands_of_tokens.items():
        room = thousands * 1000
        while room > 0:
            examples.append([part for part in next(drawn[name]) if part.lines])
            room -= tokens(examples[-1])
    random.shuffle(examples)
    batch: list[Example] = []
    for example in examples:
        batch.append(example)
        if sum(map(tokens, batch)) >= _BATCH_TOKENS:
            yield batch
            batch = []


def _losses(model: Tagger, batch: Sequence[Example]) -> Tensor:
    """One for each tag, and one for the sides."""
    outputs = iter(model([part.window.tokens for example in batch for part in example]))
    logits, targets, agreements, agreed = [], [], [], []
    for example in batch:
        sides = []
        for part in example:
            for line, whole, mean, target in _pooled(part, next(outputs)):
                logits.append(mean[: len(TAGS)])
                targets.append([target.get(tag, UNKNOWN) for tag in TAGS])
                if whole and part.side and part.side[0] is line:
                    sides.append((mean[len(TAGS) :], part.side[1]))
        for (one, side), (other, other_side) in combinations(sides, 2):
            agreements.append(one @ other / 2)
            agreed.append(float(side == other_side))
    wanted = torch.tensor(targets)
    each = functional.binary_cross_entropy_with_logits(torch.stack(logits), wanted.nan_to_num(), reduction="none")
    tags = (each * ~wanted.isnan()).sum(0) * torch.tensor([_LOSS_WEIGHTS[tag] for tag in TAGS])
    side = torch.zeros(())
    if agreed:
        side = functional.binary_cross_entropy_with_logits(
            torch.stack(agreements), torch.tensor(agreed), reduction="sum"
        )
    return torch.cat([tags, _SIDE_WEIGHT * side[None]]) / _STATEMENTS_A_BATCH


def _pooled(part: Part, outputs: Tensor) -> Iterator[tuple[Line, bool, Tensor, Mapping[str, float]]]:
    """The mean output of each whole statement, and of each clause whose place in a told change is known."""
    for line, clauses in zip(part.lines, part.window.statements, strict=True):
        yield line, True, outputs[clauses[0][0] : clauses[-1][1]].mean(0), line.targets
        for (start, end), past in zip(clauses, line.past, strict=False):
            if start < end and past in (0, 1):
                yield line, False, outputs[start:end].mean(0), {"past": past}
