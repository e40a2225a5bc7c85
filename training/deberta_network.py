"""The judge and the selector in PyTorch: frozen bfloat16 weights with low-rank adapters.

It mirrors `models/local/deberta.py`.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from memory_garden.models.local import deberta
from memory_garden.models.local.catalogue import ANSWERING, ATTENTION_HEADS, DEBERTA, JUDGE, RELATIONS, TELLING
from memory_garden.models.local.weights import Checkpoint
from training import base

_RANK, _FROZEN_LAYERS, _LAYERS_AS_THE_JUDGE = 16, 2, 4
# How each of the RELATIONS starts from the base model's entailment, neutral and contradiction.
_FIRST_HEAD = [[0, 1, 0], [1, 0, 0], [0.6, 0.4, 0], [0, 0, 1], [0.3, 0.4, 0.3], [0, 0.4, 0.6]]


class Adapted(nn.Module):
    """Only the adapters and the heads are parameters, so `state_dict` is what ships."""

    def __init__(self) -> None:
        super().__init__()
        self.checkpoint = Checkpoint(base.files(DEBERTA)[DEBERTA.weights])
        self.frozen = {
            name: torch.from_numpy(values).to(torch.float32 if "norm" in name else torch.bfloat16)
            for name, values in deberta.weights(JUDGE, self.checkpoint, None).items()
        }
        self.adapters = nn.ParameterDict()
        for layer in range(_FROZEN_LAYERS, JUDGE.layers):
            for part in deberta.LINEAR_PARTS:
                outputs, inputs = self.frozen[f"{layer}.{part}.weight"].shape
                self.adapters[f"{layer}:{part}:narrow"] = nn.Parameter(torch.randn(_RANK, inputs) * inputs**-0.5)
                self.adapters[f"{layer}:{part}:widen"] = nn.Parameter(torch.zeros(outputs, _RANK))

    def states(self, batch: Sequence[Sequence[int]]) -> Tensor:
        length = max(map(len, batch))
        tokens = [token for row in batch for token in (*row, *[0] * (length - len(row)))]
        words = torch.from_numpy(self.checkpoint.read(deberta.WORDS, tokens)).view(len(batch), length, -1)
        padded = torch.arange(length) >= torch.tensor([len(row) for row in batch])[:, None]
        padding = (padded * -1e4).bfloat16()[:, None, None]
        state = functional.dropout(self._norm("input_norm", words), 0.1, self.training)
        for layer in range(JUDGE.layers):
            attended = self._attention(layer, state, padding)
            state = self._norm(f"{layer}.mix_norm", state + self._linear(f"{layer}.mix", attended))
            inner = functional.gelu(self._linear(f"{layer}.up", state))
            state = self._norm(f"{layer}.down_norm", state + self._linear(f"{layer}.down", inner))
        return state

    def save(self, file: Path) -> None:
        tensors = {_shipped_name(name): values.half().contiguous() for name, values in self.state_dict().items()}
        save_file(tensors, file)

    def _attention(self, layer: int, state: Tensor, padding: Tensor) -> Tensor:
        rows, length, _ = state.shape
        packed = self._linear(f"{layer}.qkv", state).view(rows, length, 3, ATTENTION_HEADS, -1)
        query, key, value = packed.permute(2, 0, 3, 1, 4).contiguous()
        used = slice(DEBERTA.longest - length, DEBERTA.longest + length - 1)
        steps = torch.arange(length)
        index = (steps[:, None] - steps + length - 1).expand(rows, ATTENTION_HEADS, -1, -1)
        by_query = (query @ self.frozen[f"{layer}.distance_keys"][..., used]).gather(3, index)
        by_key = (key @ self.frozen[f"{layer}.distance_queries"][..., used]).gather(3, index.mT)
        scores = query @ key.mT + by_query + by_key.mT
        shares = (scores * (query.shape[-1] * 3) ** -0.5 + padding).softmax(-1)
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
        return functional.layer_norm(source, gain.shape, gain, shift, deberta.NORM_EPSILON)


class Judge(Adapted):
    def __init__(self) -> None:
        super().__init__()
        self.pooler = nn.Linear(deberta.WIDTH, deberta.WIDTH).requires_grad_(False)
        for kind, values in self.pooler.named_parameters():
            values.copy_(torch.from_numpy(self.checkpoint.read(f"pooler.dense.{kind}")))
        self.head = nn.Linear(deberta.WIDTH, len(RELATIONS))
        self.head.weight.data = (
            0.5 * torch.tensor(_FIRST_HEAD) @ torch.from_numpy(self.checkpoint.read("classifier.weight"))
        )
        self.telling = nn.Linear(deberta.WIDTH, len(TELLING))
        nn.init.zeros_(self.telling.weight)
        nn.init.constant_(self.telling.bias, -1.5)
        self.naming = nn.Linear(deberta.WIDTH, 2)  # Where the subject's name begins, and where it ends.

    def relations(self, states: Tensor) -> Tensor:
        return self.head(functional.gelu(self.pooler(states[:, 0]), approximate="tanh"))


class Selector(Adapted):
    """It goes on learning the judge's `telling`, which no question narrows. Only `answering` is used afterwards."""

    def __init__(self, judge: Mapping[str, Tensor]) -> None:
        super().__init__()
        self.telling = nn.Linear(deberta.WIDTH, len(TELLING))
        self.load_state_dict({name: judge[name] for name in self.state_dict()})
        for name, adapter in self.adapters.items():
            adapter.requires_grad_(int(name.partition(":")[0]) >= _LAYERS_AS_THE_JUDGE)
        self.answering = nn.Linear(deberta.WIDTH, len(ANSWERING))
        with torch.no_grad():
            for name, row, bias in zip(ANSWERING, self.answering.weight, self.answering.bias, strict=True):
                row.copy_(self.telling.weight[TELLING.index(name)] if name in TELLING else 0)
                bias.fill_(-2.5 if name in TELLING else -1.5)


def _shipped_name(parameter: str) -> str:
    return parameter.removeprefix("adapters.").replace(":", ".")
