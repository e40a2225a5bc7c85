"""The judge's architecture: its weights, and its graph."""

from collections.abc import Mapping

import numpy as np
from onnx import ModelProto

from memory_garden.models.local.catalogue import ATTENTION_HEADS, Recipe
from memory_garden.models.local.graph import CONTRIB, Graph
from memory_garden.models.local.weights import Checkpoint, Floats

WORDS = "deberta.embeddings.word_embeddings.weight"
LINEAR_PARTS = ("qkv", "mix", "up", "down")
WIDTH, NORM_EPSILON = 768, 1e-7

_HUB_NAMES = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


def weights(recipe: Recipe, base: Checkpoint, trained: Checkpoint | None) -> dict[str, Floats]:
    """All but the word table, which stays outside the graph. Training's changes are stored as low-rank products."""
    found = {}
    for kind in ("weight", "bias"):
        found[f"input_norm.{kind}"] = base.read(f"deberta.embeddings.LayerNorm.{kind}")
        for layer in range(recipe.layers):
            source = f"deberta.encoder.layer.{layer}"
            projections = (f"{source}.attention.self.{part}_proj.{kind}" for part in ("query", "key", "value"))
            found[f"{layer}.qkv.{kind}"] = np.concatenate(list(map(base.read, projections)))
            found |= {
                f"{layer}.{part}.{kind}": base.read(f"{source}.{name}.{kind}") for part, name in _HUB_NAMES.items()
            }
    found |= _distance_tables(recipe, base, found)
    for linear in (f"{layer}.{part}" for layer in range(recipe.layers) for part in LINEAR_PARTS):
        if trained and f"{linear}.narrow" in trained.names:
            found[f"{linear}.weight"] += trained.read(f"{linear}.widen") @ trained.read(f"{linear}.narrow")
    return found


def build(recipe: Recipe, weights: Mapping[str, Floats], graph: Graph) -> ModelProto:
    op, ints, head_width = graph.op, graph.ints, WIDTH // ATTENTION_HEADS
    first, last, index = _distances(recipe.base.longest, graph)

    def norm(name: str, source: str) -> str:
        gain, shift = (graph.constant(weights[f"{name}.{kind}"]) for kind in ("weight", "bias"))
        return op("LayerNormalization", source, gain, shift, epsilon=NORM_EPSILON)

    def linears(name: str, source: str, after: str = "", count: int = 1) -> list[str]:
        """`after` names the layer norm that made the source, or is "gelu"."""
        weight = weights[f"{name}.weight"]
        if after.endswith("norm"):
            # A few channels leave a layer norm far louder than the rest. Half of that moves into the weights.
            loudness = np.hypot(weights[f"{after}.weight"], weights[f"{after}.bias"])
            shift = np.sqrt(loudness / np.sqrt(np.square(weight).mean(0)))
            source, weight = op("Mul", source, graph.constant(1 / shift)), weight * shift
        products, biases = (
            graph.products(source, weight, count, after == "gelu"),
            np.split(weights[f"{name}.bias"], count),
        )
        return [op("Add", product, graph.constant(bias)) for product, bias in zip(products, biases, strict=True)]

    def by_distance(vectors: str, table: Floats) -> str:
        used = op("Slice", graph.constant(np.ascontiguousarray(table)), first, last, ints(2))
        return op("GatherElements", op("MatMul", vectors, used), index, axis=3)

    def attention(layer: int, state: str) -> str:
        parts = linears(f"{layer}.qkv", state, f"{layer - 1}.down_norm" if layer else "input_norm", 3)
        query, key, value = (
            op("Transpose", op("Reshape", p, ints(0, 0, -1, head_width)), perm=[0, 2, 1, 3]) for p in parts
        )
        scores = op(
            "Add",
            op("FusedMatMul", query, key, transB=1, domain=CONTRIB),
            by_distance(query, weights[f"{layer}.distance_keys"]),
        )
        # Seen from the key, every distance has the opposite sign.
        by_key = by_distance(key, weights[f"{layer}.distance_queries"][..., ::-1])
        scores = op("Add", scores, op("Transpose", by_key, perm=[0, 1, 3, 2]))
        shares = op("Softmax", op("Add", op("Mul", scores, graph.number((3 * head_width) ** -0.5)), "whole"))
        return op("Reshape", op("Transpose", op("MatMul", shares, value), perm=[0, 2, 1, 3]), ints(0, 0, -1))

    state = norm("input_norm", "words")
    for layer in range(recipe.layers):
        state = norm(f"{layer}.mix_norm", op("Add", state, *linears(f"{layer}.mix", attention(layer, state))))
        inner = op("Gelu", *linears(f"{layer}.up", state, f"{layer}.mix_norm"), domain=CONTRIB)
        state = norm(f"{layer}.down_norm", op("Add", state, *linears(f"{layer}.down", inner, "gelu")))
    return graph.model(WIDTH, {"whole": ("batch", 1, "length", "length")}, state)


def _distances(longest: int, graph: Graph) -> tuple[str, str, str]:
    """The part of the distance tables in use, and where in it each pair of tokens looks."""
    op, ints, steps = graph.op, graph.ints, np.arange(longest)
    length = op("Shape", "words", start=1, end=2)
    square = op("Concat", length, length, axis=0)
    offsets = op("Slice", graph.constant(steps[:, None] - steps), ints(0, 0), square)
    shape = op("Concat", op("Shape", "words", end=1), ints(ATTENTION_HEADS), square, axis=0)
    index = op("Expand", op("Add", offsets, op("Sub", length, ints(1))), shape)
    return op("Sub", ints(longest), length), op("Add", ints(longest - 1), length), index


def _distance_tables(recipe: Recipe, base: Checkpoint, weights: Mapping[str, Floats]) -> dict[str, Floats]:
    """Each layer's query and key for the distances 1 - longest to longest - 1, as (head, width, distance).

    DeBERTa projects these again on every call, though they never change.
    """
    table = base.read("deberta.encoder.rel_embeddings.weight")
    middle = len(table) // 2
    table = table[middle - recipe.base.longest + 1 : middle + recipe.base.longest]
    table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + NORM_EPSILON)
    table = table * base.read("deberta.encoder.LayerNorm.weight") + base.read("deberta.encoder.LayerNorm.bias")
    tables = {}
    for layer in range(recipe.layers):
        projected = table @ weights[f"{layer}.qkv.weight"].T + weights[f"{layer}.qkv.bias"]
        queries, keys, _ = projected.reshape(len(table), 3, ATTENTION_HEADS, -1).transpose(1, 2, 3, 0)
        tables[f"{layer}.distance_queries"] = np.ascontiguousarray(queries, dtype=np.float32)
        tables[f"{layer}.distance_keys"] = np.ascontiguousarray(keys, dtype=np.float32)
    return tables
