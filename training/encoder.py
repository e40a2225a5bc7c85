"""The encoders in PyTorch: frozen bfloat16 weights with low-rank adapters. It mirrors `models/local/graph.py`."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TypeVar

import torch
from platformdirs import user_cache_path
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from memory_garden.models.local.catalogue import ATTENTION_HEADS, TOKENIZER_FILE, WEIGHTS_FILE, Base, Recipe
from memory_garden.models.local.inputs import Layout
from memory_garden.models.local.tokens import Tokenizer
from memory_garden.models.local.weights import LINEAR_PARTS, WORDS, Checkpoint, encoder_weights

MODELS = user_cache_path("memory-garden", appauthor=False) / "models"
DOWNLOADS = MODELS / "downloads"
RANK = 16
WARM_UP = 0.06
REPORTS = 8
POOLED_BATCHES = 12

T = TypeVar("T")


@cache
def tokenizer(base: Base) -> Tokenizer:
    return Tokenizer.from_hub_file(DOWNLOADS / base.repo / TOKENIZER_FILE)


class Encoder(nn.Module):
    """Subclasses add a head. Only adapters and heads are parameters, so `state_dict` is what ships."""

    def __init__(self, recipe: Recipe, first_adapted: int = 0) -> None:
        super().__init__()
        self.recipe = recipe
        self.layout = Layout(recipe, tokenizer(recipe.base))
        self.checkpoint = Checkpoint(DOWNLOADS / recipe.base.repo / WEIGHTS_FILE)
        self.frozen = {
            name: torch.from_numpy(values).to(torch.float32 if "norm" in name else torch.bfloat16)
            for name, values in encoder_weights(recipe, self.checkpoint).items()
        }
        self.width = len(self.frozen["input_norm.bias"])
        self.adapters = nn.ParameterDict()
        for layer in range(first_adapted, recipe.layers):
            for part in LINEAR_PARTS:
                outputs, inputs = self.frozen[f"{layer}.{part}.weight"].shape
                self.adapters[f"{layer}:{part}:narrow"] = nn.Parameter(torch.randn(RANK, inputs) * inputs**-0.5)
                self.adapters[f"{layer}:{part}:widen"] = nn.Parameter(torch.zeros(outputs, RANK))

    def states(self, batch: Sequence[Sequence[int]]) -> Tensor:
        length = max(map(len, batch))
        tokens = [token for row in batch for token in (*row, *[0] * (length - len(row)))]
        words = torch.from_numpy(self.checkpoint.read(WORDS, tokens)).view(len(batch), length, -1)
        padded = torch.arange(length) >= torch.tensor([len(row) for row in batch])[:, None]
        padding = (padded * -1e4).bfloat16()[:, None, None]
        if not self.recipe.base.relative:
            words = words + self.frozen["positions"][:length]
        state = functional.dropout(self._norm("input_norm", words), 0.1, self.training)
        for layer in range(self.recipe.layers):
            attended = self._attention(layer, state, padding)
            state = self._norm(f"{layer}.mix_norm", state + self._linear(f"{layer}.mix", attended))
            inner = functional.gelu(self._linear(f"{layer}.up", state))
            state = self._norm(f"{layer}.down_norm", state + self._linear(f"{layer}.down", inner))
        return state

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        tensors = {_shipped_name(name): values.half().contiguous() for name, values in self.state_dict().items()}
        save_file(tensors, self.recipe.adapter(folder))

    def restore(self, folder: Path) -> None:
        tensors = load_file(self.recipe.adapter(folder))
        self.load_state_dict({name: tensors[_shipped_name(name)] for name in self.state_dict()})

    def _attention(self, layer: int, state: Tensor, padding: Tensor) -> Tensor:
        rows, length, _ = state.shape
        packed = self._linear(f"{layer}.qkv", state).view(rows, length, 3, ATTENTION_HEADS, -1)
        query, key, value = packed.permute(2, 0, 3, 1, 4).contiguous()
        scores, terms = query @ key.mT, 1
        if self.recipe.base.relative:
            used = slice(self.recipe.longest - length, self.recipe.longest + length - 1)
            steps = torch.arange(length)
            index = (steps[:, None] - steps + length - 1).expand_as(scores)
            by_query = (query @ self.frozen[f"{layer}.distance_keys"][..., used]).gather(3, index)
            by_key = (key @ self.frozen[f"{layer}.distance_queries"][..., used]).gather(3, index.mT)
            scores, terms = scores + by_query + by_key.mT, 3
        shares = (scores * (query.shape[-1] * terms) ** -0.5 + padding).softmax(-1)
        return (shares @ value).transpose(1, 2).reshape(rows, length, -1)

    def _linear(self, name: str, source: Tensor) -> Tensor:
        flat = source.bfloat16().flatten(0, 1)
        result = functional.linear(flat, self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"])
        key = name.replace(".", ":")
        if f"{key}:narrow" in self.adapters:
            narrowed = flat @ self.adapters[f"{key}:narrow"].bfloat16().T
            result = result.addmm_(narrowed, self.adapters[f"{key}:widen"].bfloat16().T)
        return result.unflatten(0, source.shape[:2])

    def _norm(self, name: str, source: Tensor) -> Tensor:
        gain, shift = self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"]
        return functional.layer_norm(source, gain.shape, gain, shift, self.recipe.base.epsilon)


def _shipped_name(parameter: str) -> str:
    return parameter.removeprefix("adapters.").replace(":", ".")


def in_length_order(forward: Callable[[list], Tensor], rows: Sequence[Sequence[int]], size: int = 16) -> Tensor:
    """`forward` on all rows, in batches that need little padding."""
    order = torch.tensor([len(row) for row in rows]).argsort(stable=True)
    return torch.cat([forward([rows[i] for i in batch]) for batch in order.split(size)])[order.argsort()]


def batches_by_length(examples: Iterator[T], length: Callable[[T], int], size: int) -> Iterator[list[T]]:
    while True:
        pool = sorted(islice(examples, size * POOLED_BATCHES), key=length)
        for batch in random.sample(range(POOLED_BATCHES), POOLED_BATCHES):
            yield pool[batch * size : (batch + 1) * size]


def fit(
    model: Encoder, losses: Iterator[Tensor], steps: int, rate: float, validate: Callable[[], dict], out: Path
) -> None:
    """AdamW with a linear rise and fall. The adapter is validated and saved along the way."""
    optimiser = torch.optim.AdamW(model.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps))
    )
    recent = []
    for step in range(1, steps + 1):
        model.train()
        loss = next(losses)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent.append(loss.item())
        if step * REPORTS % steps < REPORTS:
            model.eval()
            with torch.no_grad():
                figures = {"loss": sum(recent) / len(recent), **validate()}
            shown = " ".join(f"{name}={value:.3f}" for name, value in figures.items())
            print(f"{model.recipe.name} {step}/{steps} cpu={time.process_time():.0f}s {shown}", flush=True)
            model.save(out)
            recent.clear()
