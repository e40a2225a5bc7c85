"""The tagger in PyTorch. A batch is its windows end to end, so no time goes into padding."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import Tensor, nn
from torch.nn import functional

from memory_garden.models.local import catalogue, modernbert
from memory_garden.models.local.catalogue import ATTENTION_HEADS, GRANITE, TAGGER, TAGS, WIDTH
from memory_garden.models.local.weights import Checkpoint, quantise
from training import base

FROZEN_LAYERS = 3
_HEAD_WIDTH = WIDTH // ATTENTION_HEADS
_DROPOUT = 0.05


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        checkpoint = Checkpoint(base.files(GRANITE)[GRANITE.weights])
        self._words = torch.from_numpy(checkpoint.read(modernbert.WORDS))
        self._stock = {name: torch.from_numpy(w) for name, w in modernbert.weights(TAGGER, checkpoint, None).items()}
        trained = tuple(f"layers.{layer}." for layer in range(FROZEN_LAYERS, TAGGER.layers))
        self._names = [name for name in self._stock if name.startswith(trained)]
        self.body = nn.ParameterList(self._stock[name].clone() for name in self._names)
        self._weights = self._stock | dict(zip(self._names, self.body, strict=True))
        self.head = nn.Linear(WIDTH, len(TAGS))
        nn.init.normal_(self.head.weight, std=0.01)
        nn.init.constant_(self.head.bias[: TAGS.index("favours")], -2)
        self._turns = {
            kind: [torch.from_numpy(table) for table in modernbert.rotations(TAGGER, kind)]
            for kind in catalogue.ROTARY_BASE
        }
        steps = torch.arange(GRANITE.longest)
        self._near = (steps[:, None] - steps).abs() <= catalogue.LOCAL_REACH

    def forward(self, windows: Sequence[Sequence[int]]) -> list[Tensor]:
        """The head's outputs for each token of each window."""
        lengths = list(map(len, windows))
        state = self._norm("embeddings.norm", self._words[[token for window in windows for token in window]])
        for layer in range(TAGGER.layers):
            state = state + self._dropped(self._attention(layer, state, lengths))
            inner, gate = self._linear(f"layers.{layer}.mlp.Wi", self._norm(f"layers.{layer}.mlp_norm", state)).chunk(
                2, -1
            )
            state = state + self._dropped(self._linear(f"layers.{layer}.mlp.Wo", functional.silu(inner) * gate))
        return list(self.head(self._norm("final_norm", state)).split(lengths))

    def export(self, path: Path) -> None:
        tensors = {f"head.{name}": values.detach().numpy() for name, values in self.head.named_parameters()}
        for name in self._names:
            change = (self._weights[name] - self._stock[name]).detach().numpy()
            # A change is far smaller than its weight, so 31 levels lose nothing and the file compresses well.
            tensors[f"{name}.change"], tensors[f"{name}.step"] = quantise(change, 15)
        save_file({name: np.ascontiguousarray(values) for name, values in tensors.items()}, path)

    def _attention(self, layer: int, state: Tensor, lengths: list[int]) -> Tensor:
        name, kind = f"layers.{layer}", catalogue.attention_kind(layer)
        packed = self._linear(f"{name}.attn.Wqkv", self._norm(f"{name}.attn_norm", state) if layer else state)
        query, key, value = packed.view(-1, 3, ATTENTION_HEADS, _HEAD_WIDTH).permute(1, 2, 0, 3)
        positions = torch.cat([torch.arange(length) for length in lengths])
        cos, sin = (table[positions] for table in self._turns[kind])

        def turned(vectors: Tensor) -> Tensor:
            first, second = vectors.chunk(2, -1)
            return torch.cat([first * cos - second * sin, second * cos + first * sin], -1)

        parts = (each[None].split(lengths, 2) for each in (turned(query), turned(key), value))
        mixed = [
            functional.scaled_dot_product_attention(q, k, v, self._near[:n, :n] if kind == "local" else None)
            for n, q, k, v in zip(lengths, *parts, strict=True)
        ]
        return self._linear(f"{name}.attn.Wo", torch.cat(mixed, 2)[0].transpose(0, 1).flatten(1))

    def _linear(self, name: str, source: Tensor) -> Tensor:
        return functional.linear(source, self._weights[f"{name}.weight"])

    def _norm(self, name: str, source: Tensor) -> Tensor:
        return functional.layer_norm(source, (WIDTH,), self._weights[f"{name}.weight"], eps=catalogue.NORM_EPSILON)

    def _dropped(self, values: Tensor) -> Tensor:
        return functional.dropout(values, _DROPOUT, self.training and values.requires_grad)
