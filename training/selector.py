"""Train the selector, which starts from the finished judge."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from memory_garden.models.local.catalogue import SELECTOR_FILE
from memory_garden.models.local.tokens import Unigrams
from training import adapting, rounds, selector_examples
from training.deberta_network import Selector
from training.selector_examples import Example
from training.writers import Writer

_RATE = 5e-4
_REAL, _DIARY = 2500, 200  # Thousands of tokens.
_WEIGHTS = (1.0, 1.0, 1.0, 1.5, 0.4, 0.6, 0.3)  # For ANSWERING, and then TELLING.


def train(tokenizer: Unigrams, writers: Sequence[Writer], judge: Path, out: Path) -> None:
    """`judge` is the folder of the judge's last round."""
    model = Selector(rounds.weights_in(judge))
    by_kind = examples(tokenizer, writers)
    adapting.fit(model, lambda _, batch: loss(model, batch), by_kind, _RATE, None, out / SELECTOR_FILE)


def examples(tokenizer: Unigrams, writers: Sequence[Writer]) -> dict[str, list[Example]]:
    sources = {
        "real": (selector_examples.real(tokenizer, writers), _REAL),
        "diary": (selector_examples.diary(tokenizer), _DIARY),
    }
    return {kind: list(rounds.drawn(*source, lambda each: len(each.tokens))) for kind, source in sources.items()}


def loss(model: Selector, batch: Sequence[Example]) -> Tensor:
    states = model.states([example.tokens for example in batch])
    outputs = torch.cat([model.answering(states), model.telling(states)], 2)
    odds = [
        out[slice(*where)].mean(0) for each, out in zip(batch, outputs, strict=True) for where, _ in each.statements
    ]
    targets = torch.tensor([wanted for example in batch for _, wanted in example.statements])
    losses = functional.binary_cross_entropy_with_logits(torch.stack(odds), targets.nan_to_num(), reduction="none")
    return (losses * ~targets.isnan() * torch.tensor(_WEIGHTS)).sum(1).mean()
