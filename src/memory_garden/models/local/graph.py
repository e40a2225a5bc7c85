"""Write a ModernBERT encoder as an ONNX graph with 8-bit weights, from NumPy arrays and without PyTorch.

The graph takes word vectors and a mask for each kind of attention, and gives one vector for each token.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from memory_garden.models.local.catalogue import (
    ATTENTION_HEADS,
    LONGEST_INPUT,
    NORM_EPSILON,
    ROTARY_BASE,
    WIDTH,
    Recipe,
    attention_kind,
)
from memory_garden.models.local.weights import Floats, quantise, rotations

_CONTRIB = "com.microsoft"
# With 7 bits, two products fit the 16-bit sums of processors that lack VNNI, so the fast kernel is exact on all.
_WEIGHT_LEVELS = 63


def build(recipe: Recipe, weights: Mapping[str, Floats], quantised: bool = True) -> ModelProto:
    return _Encoder(weights, quantised).model(recipe)


class _Encoder:
    def __init__(self, weights: Mapping[str, Floats], quantised: bool) -> None:
        self._weights, self._quantised = weights, quantised
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self, recipe: Recipe) -> ModelProto:
        state = self._norm("embeddings.norm", "words")
        for layer in range(recipe.layers):
            state = self._op("Add", state, self._attention(layer, state))
            state = self._op("Add", state, self._feed_forward(layer, state))
        output = self._norm("final_norm", state)
        shape: list[str | int] = ["batch", "length", WIDTH]
        masks = [
            helper.make_tensor_value_info(k, TensorProto.FLOAT, ["batch", 1, "length", "length"]) for k in ROTARY_BASE
        ]
        graph = helper.make_graph(
            self._nodes,
            recipe.name,
            [helper.make_tensor_value_info("words", TensorProto.FLOAT, shape), *masks],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, shape)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9)

    def _attention(self, layer: int, state: str) -> str:
        name, kind = f"layers.{layer}", attention_kind(layer)
        source = self._norm(f"{name}.attn_norm", state) if layer else state
        query, key, value = self._linears(source, self._weights[f"{name}.attn.Wqkv.weight"], 3)
        tables = rotations(ROTARY_BASE[kind], LONGEST_INPUT, WIDTH // ATTENTION_HEADS)
        turn = [self._constant(values) for values in (np.zeros(1, np.int64), *tables)]
        query, key = (self._op("RotaryEmbedding", part, *turn, domain=_CONTRIB) for part in (query, key))
        mixed = self._op(
            "MultiHeadAttention", query, key, value, "", "", kind, num_heads=ATTENTION_HEADS, domain=_CONTRIB
        )
        return self._linears(mixed, self._weights[f"{name}.attn.Wo.weight"], 1)[0]

    def _feed_forward(self, layer: int, state: str) -> str:
        name = f"layers.{layer}"
        inner, gate = self._linears(self._norm(f"{name}.mlp_norm", state), self._weights[f"{name}.mlp.Wi.weight"], 2)
        gated = self._op("Mul", self._op("QuickGelu", inner, alpha=1.0, domain=_CONTRIB), gate)
        return self._linears(gated, self._weights[f"{name}.mlp.Wo.weight"], 1)[0]

    def _linears(self, source: str, stacked: Floats, count: int) -> list[str]:
        """Each token gets its own 8-bit scale: no result depends on its batch, and one loud token drowns no other."""
        parts = np.split(stacked, count)
        if not self._quantised:
            return [self._op("MatMul", source, self._constant(part.T)) for part in parts]
        one, zero = self._float(1), self._constant(np.array(128, np.uint8))
        peak = self._op("ReduceMax", self._op("Abs", source), self._constant(np.array([-1], np.int64)))
        step = self._op("Div", self._op("Max", peak, self._float(1e-6)), self._float(127))
        inputs = self._op("QuantizeLinear", self._op("Div", source, step), one, zero)
        outputs = []
        for part in parts:
            levels, steps = quantise(part, _WEIGHT_LEVELS)
            operands = self._constant(levels.T), one, self._constant(steps.ravel()), zero
            outputs.append(self._op("Mul", self._op("MatMulIntegerToFloat", inputs, *operands, domain=_CONTRIB), step))
        return outputs

    def _norm(self, name: str, source: str) -> str:
        return self._op(
            "LayerNormalization", source, self._constant(self._weights[f"{name}.weight"]), epsilon=NORM_EPSILON
        )

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def _float(self, value: float) -> str:
        return self._constant(np.array(value, np.float32))

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant{len(self._constants)}"))
        return self._constants[-1].name
