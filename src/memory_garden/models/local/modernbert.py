"""The encoder's and the tagger's architecture: its weights, and its graph."""

from collections.abc import Mapping

import numpy as np
from onnx import ModelProto

from memory_garden.models.local.catalogue import (
    ATTENTION_HEADS,
    NORM_EPSILON,
    ROTARY_BASE,
    WIDTH,
    Recipe,
    attention_kind,
)
from memory_garden.models.local.graph import CONTRIB, Graph
from memory_garden.models.local.weights import Checkpoint, Floats

WORDS = "embeddings.tok_embeddings.weight"


def weights(recipe: Recipe, base: Checkpoint, trained: Checkpoint | None) -> dict[str, Floats]:
    """All but the word table, which stays outside the graph. Training's changes are stored as 8-bit differences."""
    wanted = ("embeddings.norm.", "final_norm.", *(f"layers.{layer}." for layer in range(recipe.layers)))
    found = {name: base.read(name) for name in base.names if name.startswith(wanted)}
    for name in found:
        if trained and f"{name}.change" in trained.names:
            found[name] += trained.read(f"{name}.change") * trained.read(f"{name}.step")
    return found


def rotations(recipe: Recipe, kind: str) -> tuple[Floats, Floats]:
    """The cosines and sines by which each position turns a head's queries and keys."""
    width = WIDTH // ATTENTION_HEADS
    angles = np.arange(recipe.base.longest)[:, None] / ROTARY_BASE[kind] ** (np.arange(0, width, 2) / width)
    return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)


def build(recipe: Recipe, weights: Mapping[str, Floats], graph: Graph) -> ModelProto:
    def norm(name: str, source: str) -> str:
        return graph.op("LayerNormalization", source, graph.constant(weights[f"{name}.weight"]), epsilon=NORM_EPSILON)

    def attention(name: str, kind: str, source: str) -> str:
        query, key, value = graph.products(source, weights[f"{name}.attn.Wqkv.weight"], 3)
        turn = graph.ints(0), *map(graph.constant, rotations(recipe, kind))
        query, key = (graph.op("RotaryEmbedding", part, *turn, domain=CONTRIB) for part in (query, key))
        mixed = graph.op(
            "MultiHeadAttention", query, key, value, "", "", kind, num_heads=ATTENTION_HEADS, domain=CONTRIB
        )
        return graph.products(mixed, weights[f"{name}.attn.Wo.weight"])[0]

    def feed_forward(name: str, source: str) -> str:
        inner, gate = graph.products(source, weights[f"{name}.mlp.Wi.weight"], 2)
        gated = graph.op("Mul", graph.op("QuickGelu", inner, alpha=1.0, domain=CONTRIB), gate)
        return graph.products(gated, weights[f"{name}.mlp.Wo.weight"])[0]

    state = norm("embeddings.norm", "words")
    for layer in range(recipe.layers):
        name = f"layers.{layer}"
        source = norm(f"{name}.attn_norm", state) if layer else state
        state = graph.op("Add", state, attention(name, attention_kind(layer), source))
        state = graph.op("Add", state, feed_forward(name, norm(f"{name}.mlp_norm", state)))
    return graph.model(WIDTH, dict.fromkeys(ROTARY_BASE, ("batch", 1, "length", "length")), norm("final_norm", state))
