"""Write a transformer encoder as an ONNX graph with 8-bit weights, from NumPy arrays and without PyTorch.

The graph takes word vectors and a padding mask, and gives one vector for each token, or one score for
each row if the base model has a scoring head.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from memory_garden.models.local.catalogue import ATTENTION_HEADS, Recipe
from memory_garden.models.local.weights import Floats

_CONTRIB = "com.microsoft"
_GELU_ZERO_LEVEL = 38  # GELU never falls below -0.17, so most levels go to positive values.


def build(recipe: Recipe, weights: Mapping[str, Floats], quantised: bool = True) -> ModelProto:
    return _Encoder(recipe, weights, quantised).model()


class _Encoder:
    def __init__(self, recipe: Recipe, weights: Mapping[str, Floats], quantised: bool) -> None:
        self._recipe, self._weights, self._quantised = recipe, weights, quantised
        self._width = len(weights["input_norm.bias"])
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> ModelProto:
        length = self._op("Shape", "words", start=1, end=2)
        state = self._norm("input_norm", self._placed("words", length))
        padding = self._op("Unsqueeze", "padding", self._ints(1, 2))
        distances = self._distances(length) if self._recipe.base.relative else None
        for layer in range(self._recipe.layers):
            packed = self._linear(f"{layer}.qkv", state, f"{layer - 1}.down_norm" if layer else "input_norm")
            attended = self._attention(layer, packed, padding, distances)
            state = self._norm(f"{layer}.mix_norm", self._op("Add", state, self._linear(f"{layer}.mix", attended)))
            inner = self._op("Gelu", self._linear(f"{layer}.up", state, f"{layer}.mix_norm"), domain=_CONTRIB)
            outer = self._linear(f"{layer}.down", inner, after_gelu=True)
            state = self._norm(f"{layer}.down_norm", self._op("Add", state, outer))
        shape: list[str | int] = ["batch", "length", self._width]
        output, output_shape = state, shape
        if "score.weight" in self._weights:
            output, output_shape = self._score(state), ["batch", 1, 1]
        graph = helper.make_graph(
            self._nodes,
            self._recipe.name,
            [
                helper.make_tensor_value_info("words", TensorProto.FLOAT, shape),
                helper.make_tensor_value_info("padding", TensorProto.FLOAT, shape[:2]),
            ],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, output_shape)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9)

    def _score(self, state: str) -> str:
        first = self._op("Slice", state, self._ints(0), self._ints(1), self._ints(1))
        return self._exact_linear("score", self._op("Tanh", self._exact_linear("pool", first)))

    def _placed(self, words: str, length: str) -> str:
        if self._recipe.base.relative:
            return words
        return self._op("Add", words, self._op("Slice", self._weight("positions"), self._ints(0), length))

    def _distances(self, length: str) -> tuple[str, str, str]:
        """The part of the distance tables in use, and where in it each pair of tokens looks."""
        longest, one = self._recipe.longest, self._ints(1)
        first = self._op("Sub", self._ints(longest), length)
        last = self._op("Add", self._ints(longest - 1), length)
        steps = np.arange(longest)
        square = self._op("Concat", length, length, axis=0)
        offsets = self._op("Slice", self._constant(steps[:, None] - steps), self._ints(0, 0), square)
        index = self._op("Add", offsets, self._op("Sub", length, one))
        shape = self._op("Concat", self._op("Shape", "words", end=1), self._ints(ATTENTION_HEADS), square, axis=0)
        return first, last, self._op("Expand", index, shape)

    def _attention(self, layer: int, packed: str, padding: str, distances: tuple[str, str, str] | None) -> str:
        head_width = self._width // ATTENTION_HEADS
        heads = self._op("Transpose", self._op("Reshape", packed, self._ints(0, 0, -1, head_width)), perm=[0, 2, 1, 3])
        query, key, value = names = [f"{layer}.{part}" for part in "qkv"]
        self._nodes.append(helper.make_node("Split", [heads], names, axis=1, num_outputs=3))
        scores = self._op("FusedMatMul", query, key, transB=1, domain=_CONTRIB)
        if distances:
            scores = self._op("Add", scores, self._distance_scores(layer, query, key, distances))
        scale = self._float((head_width * (3 if distances else 1)) ** -0.5)
        shares = self._op("Softmax", self._op("Add", self._op("Mul", scores, scale), padding))
        mixed = self._op("Transpose", self._op("MatMul", shares, value), perm=[0, 2, 1, 3])
        return self._op("Reshape", mixed, self._ints(0, 0, -1))

    def _distance_scores(self, layer: int, query: str, key: str, distances: tuple[str, str, str]) -> str:
        first, last, index = distances

        def looked_up(vectors: str, table: Floats) -> str:
            used = self._op("Slice", self._constant(np.ascontiguousarray(table)), first, last, self._ints(2))
            return self._op("GatherElements", self._op("MatMul", vectors, used), index, axis=3)

        by_query = looked_up(query, self._weights[f"{layer}.distance_keys"])
        # Seen from the key, every distance has the opposite sign.
        by_key = looked_up(key, self._weights[f"{layer}.distance_queries"][..., ::-1])
        return self._op("Add", by_query, self._op("Transpose", by_key, perm=[0, 1, 3, 2]))

    def _linear(self, name: str, source: str, norm: str | None = None, after_gelu: bool = False) -> str:
        """Each token gets its own 8-bit scale: no result depends on its batch, and one loud token drowns no other."""
        if not self._quantised:
            return self._exact_linear(name, source)
        weight, bias = self._weights[f"{name}.weight"], self._weight(f"{name}.bias")
        if norm:
            # A few channels leave a layer norm far louder than the rest. Half of that moves into the weights.
            loudness = np.hypot(self._weights[f"{norm}.weight"], self._weights[f"{norm}.bias"])
            shift = np.sqrt(loudness / np.sqrt(np.square(weight).mean(0)))
            source, weight = self._op("Mul", source, self._constant(1 / shift)), weight * shift
        one, zero_level = self._float(1), _GELU_ZERO_LEVEL if after_gelu else 128
        peak = self._op("ReduceMax", source if after_gelu else self._op("Abs", source), self._ints(-1))
        step = self._op(
            "Div", self._op("Max", peak, one if after_gelu else self._float(1e-6)), self._float(255 - zero_level)
        )
        zero = self._constant(np.array(zero_level, np.uint8))
        inputs = self._op("QuantizeLinear", self._op("Div", source, step), one, zero)
        levels, scales = quantise(weight)
        operands = (
            self._constant(levels.T),
            one,
            self._constant(scales.ravel()),
            zero,
            self._constant(np.zeros((), np.int8)),
        )
        product = self._op("MatMulIntegerToFloat", inputs, *operands, domain=_CONTRIB)
        return self._op("Add", self._op("Mul", product, step), bias)

    def _exact_linear(self, name: str, source: str) -> str:
        product = self._op("MatMul", source, self._constant(self._weights[f"{name}.weight"].T))
        return self._op("Add", product, self._weight(f"{name}.bias"))

    def _norm(self, name: str, source: str) -> str:
        gain, shift = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        return self._op("LayerNormalization", source, gain, shift, epsilon=self._recipe.base.epsilon)

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def _weight(self, name: str) -> str:
        return self._constant(self._weights[name])

    def _float(self, value: float) -> str:
        return self._constant(np.array(value, np.float32))

    def _ints(self, *values: int) -> str:
        return self._constant(np.array(values, np.int64))

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant{len(self._constants)}"))
        return self._constants[-1].name


def quantise(values: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Symmetric 8-bit levels, with one scale for each run along the last axis."""
    scales = np.maximum(np.abs(values).max(-1, keepdims=True), 1e-12) / 127
    return np.rint(values / scales).astype(np.int8), scales.astype(np.float32)
