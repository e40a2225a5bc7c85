"""Train the judge, one round at a time. A round saves as it goes, and resumes where it stopped."""

import random
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from memory_garden.models.local.catalogue import RELATIONS, TELLING
from training import rounds
from training.judge_examples import Example, Sources
from training.judge_network import Judge

_BATCH_TOKENS = 900
_TELLING_WEIGHT, _NAMING_WEIGHT = 2.0, 0.1


class Round(NamedTuple):
    """The peak learning rate, and how many thousand tokens to take from each of the `Sources`."""

    rate: float
    told: int = 0
    mistake: int = 0
    written: int = 0
    excerpt: int = 0
    diary: int = 0
    question: int = 0
    real_pair: int = 0
    invented_pair: int = 0


def train(plan: Round, sources: Sources, start: Path | None, out: Path) -> None:
    """`start` is the folder of the round before."""
    batches = _batches(plan, sources)
    model = Judge()
    optimiser = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    done = rounds.resume(model, optimiser, start, out)

    losses, began = defaultdict(list), time.monotonic()
    for step, (kind, batch) in enumerate(batches[done:], done + 1):
        optimiser.param_groups[0]["lr"] = plan.rate * min(step / rounds.WARM_UP_STEPS, 1.02 - step / len(batches))
        loss = _telling_loss(model, batch) if kind == "telling" else _relation_loss(model, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses[kind].append(loss.item())
        if rounds.save_if_due(model, optimiser, step, len(batches), out):
            means = " ".join(f"{kind} {fmean(losses.pop(kind)):.3f}" for kind in sorted(losses))
            print(f"{out.name} {step}/{len(batches)} {time.monotonic() - began:.0f} s: {means}", flush=True)
    model.save(out)


def _batches(plan: Round, sources: Sources) -> list[tuple[str, list[Example]]]:
    by_kind = defaultdict(list)
    for name in (name for name in plan._fields[1:] if getattr(plan, name)):
        for example in rounds.drawn(getattr(sources, name)(), getattr(plan, name), lambda each: len(each.tokens)):
            by_kind["telling" if example.relation is None else "relation"].append(example)
    batches = [(kind, batch) for kind, examples in by_kind.items() for batch in _of_like_length(examples)]
    return random.sample(batches, len(batches))


def _of_like_length(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """So that little goes into padding."""
    batch: list[Example] = []
    for example in sorted(examples, key=lambda example: len(example.tokens) * random.uniform(0.96, 1.04)):
        batch.append(example)
        if len(batch) * len(example.tokens) >= _BATCH_TOKENS:
            yield batch
            batch = []


def _relation_loss(model: Judge, batch: Sequence[Example]) -> Tensor:
    """Where no relation is named, any but "unrelated" is right."""
    targets = torch.tensor([[(example.relation or {}).get(name, 0.0) for name in RELATIONS] for example in batch])
    chances = model.relations(model.states([example.tokens for example in batch])).log_softmax(1)
    return -torch.where(targets.sum(1) > 0, (targets * chances).sum(1), chances[:, 1:].logsumexp(1)).mean()


def _telling_loss(model: Judge, batch: Sequence[Example]) -> Tensor:
    states = model.states([example.tokens for example in batch])
    outputs = model.telling(states)
    rows = [
        (out[slice(*where)].mean(0), wanted)
        for e, out in zip(batch, outputs, strict=True)
        for where, wanted in e.statements
    ]
    targets = torch.tensor([[wanted[tag] for tag in TELLING] for _, wanted in rows])
    telling = functional.binary_cross_entropy_with_logits(torch.stack([odds for odds, _ in rows]), targets)
    naming = sum(_naming_loss(out, e) for e, out in zip(batch, model.naming(states), strict=True) if e.names)
    return _TELLING_WEIGHT * telling + _NAMING_WEIGHT * naming / len(batch)


def _naming_loss(outputs: Tensor, example: Example) -> Tensor:
    """Any place where the name stands is right."""
    chances = outputs[: len(example.tokens)].log_softmax(0)
    return -torch.stack([chances[start, 0] + chances[end - 1, 1] for start, end in example.names]).logsumexp(0)
