"""A base model's weights under one set of names, for both architectures, and the merging of adapters into them."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memory_garden.models.local.catalogue import ATTENTION_HEADS, Recipe

Floats = NDArray[np.float32]

LINEAR_PARTS = ("qkv", "mix", "up", "down")
_HUB_NAMES = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}
_SCORER_NAMES = {"pool": "classifier.dense", "score": "classifier.out_proj"}
_MODEL_PREFIX = re.compile(r"^(?:de|ro)berta\.")
_FIRST_POSITION = 2  # XLM-RoBERTa counts positions from after its padding index.


class Checkpoint:
    """A memory-mapped safetensors file. The library's NumPy reader cannot read bfloat16."""

    def __init__(self, path: Path) -> None:
        data = np.memmap(path, mode="r")
        header_end = 8 + int.from_bytes(data[:8].tobytes(), "little")
        header = json.loads(data[8:header_end].tobytes())
        self._entries = {_MODEL_PREFIX.sub("", name): entry for name, entry in header.items() if "dtype" in entry}
        self._data = data[header_end:]

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def shape(self, name: str) -> tuple[int, ...]:
        return tuple(self._entries[name]["shape"])

    def read(self, name: str, rows: slice | list[int] = slice(None)) -> Floats:
        entry = self._entries[name]
        stored = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}[entry["dtype"]]
        values = np.asarray(self._data[slice(*entry["data_offsets"])]).view(stored).reshape(entry["shape"])[rows]
        return (values.astype(np.uint32) << 16).view(np.float32) if stored == "<u2" else values.astype(np.float32)


WORDS = "embeddings.word_embeddings.weight"


def encoder_weights(recipe: Recipe, checkpoint: Checkpoint) -> dict[str, Floats]:
    """Everything but the word table, which stays outside the graph."""
    weights = {f"input_norm.{kind}": checkpoint.read(f"embeddings.LayerNorm.{kind}") for kind in ("weight", "bias")}
    suffix = "_proj" if recipe.base.relative else ""
    for layer in range(recipe.layers):
        for kind in ("weight", "bias"):
            source = f"encoder.layer.{layer}"
            weights[f"{layer}.qkv.{kind}"] = np.concatenate(
                [checkpoint.read(f"{source}.attention.self.{p}{suffix}.{kind}") for p in ("query", "key", "value")]
            )
            for part, hub_name in _HUB_NAMES.items():
                weights[f"{layer}.{part}.{kind}"] = checkpoint.read(f"{source}.{hub_name}.{kind}")
    for part, hub_name in _SCORER_NAMES.items():
        if f"{hub_name}.weight" in checkpoint:
            weights |= {f"{part}.{kind}": checkpoint.read(f"{hub_name}.{kind}") for kind in ("weight", "bias")}
    if recipe.base.relative:
        return weights | _distance_tables(recipe, checkpoint, weights)
    positions = checkpoint.read("embeddings.position_embeddings.weight")[_FIRST_POSITION:][: recipe.longest]
    return weights | {"positions": positions + checkpoint.read("embeddings.token_type_embeddings.weight")[0]}


def merged(weights: Mapping[str, Floats], adapter: Checkpoint) -> dict[str, Floats]:
    """The weights with each low-rank update added in."""
    result = dict(weights)
    for name in weights:
        linear = name.removesuffix(".weight")
        if f"{linear}.narrow" in adapter:
            result[name] = weights[name] + adapter.read(f"{linear}.widen") @ adapter.read(f"{linear}.narrow")
    return result


def _distance_tables(recipe: Recipe, checkpoint: Checkpoint, weights: Mapping[str, Floats]) -> dict[str, Floats]:
    """Each layer's query and key for the distances 1 - longest to longest - 1, as (head, width, distance).

    DeBERTa projects these again on every call, though they never change.
    """
    table = checkpoint.read("encoder.rel_embeddings.weight")
    middle = len(table) // 2
    table = table[middle - recipe.longest + 1 : middle + recipe.longest]
    table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + recipe.base.epsilon)
    table = table * checkpoint.read("encoder.LayerNorm.weight") + checkpoint.read("encoder.LayerNorm.bias")
    tables = {}
    for layer in range(recipe.layers):
        projected = table @ weights[f"{layer}.qkv.weight"].T + weights[f"{layer}.qkv.bias"]
        queries, keys, _ = projected.reshape(len(table), 3, ATTENTION_HEADS, -1).transpose(1, 2, 3, 0)
        tables[f"{layer}.distance_queries"] = np.ascontiguousarray(queries, dtype=np.float32)
        tables[f"{layer}.distance_keys"] = np.ascontiguousarray(keys, dtype=np.float32)
    return tables
