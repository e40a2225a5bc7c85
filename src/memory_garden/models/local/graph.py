"""Write an ONNX graph with 8-bit products, from NumPy arrays and without PyTorch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from memory_garden.models.local.weights import Floats, quantise

CONTRIB = "com.microsoft"
# With 7 bits, two products fit the 16-bit sums of processors that lack VNNI, so the fast kernel is exact on all.
_WEIGHT_LEVELS = 63
_GELU_ZERO_LEVEL = 38  # GELU never falls below -0.17, so most levels go to positive values.


class Graph:
    """Each method adds nodes, and returns the name of what they compute."""

    def __init__(self, quantised: bool) -> None:
        self._quantised = quantised
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self, width: int, masks: Mapping[str, Sequence[str | int]], output: str) -> ModelProto:
        """It takes word vectors and the `masks`, of the shapes given, and gives one vector for each token."""
        vectors: Sequence[str | int] = ["batch", "length", width]
        shapes = {"words": vectors, **masks, output: vectors}
        *inputs, result = (helper.make_tensor_value_info(name, TensorProto.FLOAT, shapes[name]) for name in shapes)
        graph = helper.make_graph(self._nodes, "encoder", inputs, [result], self._constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9)

    def products(self, source: str, stacked: Floats, count: int = 1, after_gelu: bool = False) -> list[str]:
        """`source` times each of the `count` matrices that are stacked.

        Each token gets its own 8-bit scale: no result depends on its batch, and one loud token drowns no other.
        """
        matrices = np.split(stacked, count)
        if not self._quantised:
            return [self.op("MatMul", source, self.constant(matrix.T)) for matrix in matrices]
        zero_level = _GELU_ZERO_LEVEL if after_gelu else 128
        one, zero = self.number(1), self.constant(np.array(zero_level, np.uint8))
        peak = self.op("ReduceMax", source if after_gelu else self.op("Abs", source), self.ints(-1))
        step = self.op(
            "Div", self.op("Max", peak, one if after_gelu else self.number(1e-6)), self.number(255 - zero_level)
        )
        inputs = self.op("QuantizeLinear", self.op("Div", source, step), one, zero)

        def product(matrix: Floats) -> str:
            levels, steps = quantise(matrix, _WEIGHT_LEVELS)
            operands = self.constant(levels.T), one, self.constant(steps.ravel()), zero
            return self.op("Mul", self.op("MatMulIntegerToFloat", inputs, *operands, domain=CONTRIB), step)

        return list(map(product, matrices))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def number(self, value: float) -> str:
        return self.constant(np.array(value, np.float32))

    def ints(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant{len(self._constants)}"))
        return self._constants[-1].name
