"""Train the judge, one round at a time."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from memory_garden.models.local.catalogue import JUDGE_FILE, RELATIONS, TELLING
from training import adapting, rounds
from training.deberta_network import Judge
from training.judge_examples import Example, Sources

_TELLING_WEIGHT, _NAMING_WEIGHT = 2.0, 0.1


class Round(NamedTuple):
    """The peak learning rate, and how many thousand tokens to take from each of the `Sources`."""

    rate: float
    told: int = 0
    mistake: int = 0
    written: int = 0
    excerpt: int = 0
    diary: int = 0
    real_pair: int = 0
    invented_pair: int = 0


def train(plan: Round, sources: Sources, start: Path | None, out: Path) -> None:
    """`start` is the folder of the round before."""
    by_kind, model = defaultdict(list), Judge()
    for name in (name for name in plan._fields[1:] if getattr(plan, name)):
        for example in rounds.drawn(getattr(sources, name)(), getattr(plan, name), lambda each: len(each.tokens)):
            by_kind["telling" if example.relation is None else "relation"].append(example)

    def loss(kind: str, batch: Sequence[Example]) -> Tensor:
        return _telling_loss(model, batch) if kind == "telling" else _relation_loss(model, batch)

    adapting.fit(model, loss, by_kind, plan.rate, start, out / JUDGE_FILE)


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
