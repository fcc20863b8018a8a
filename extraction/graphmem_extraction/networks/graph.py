"""The fine-tuned encoder as an ONNX graph, with its matrices in 8 bits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from graphmem_extraction.networks.layout import EPSILON, HEADS, LAYERS, WIDTH, Weights

_FUSED = "com.microsoft"
# Half of what 8 bits hold, since a processor without VNNI would overflow on more.
_LEVELS = 63


def encoder_graph(words: NDArray[Any], weights: Weights) -> ModelProto:
    """From the arrays of one `Encoded` to a state for each piece. `hidden` is added to attention's scores."""
    graph = _Graph(weights)
    word = graph.node("Cast", graph.node("Gather", graph.constant(words.astype(np.float16)), "ids"), to=1)
    place = graph.node("Gather", graph.constant(weights["positions"]), "positions")
    marks = graph.node("Gather", graph.constant(weights["marks"]), "marks")
    marked = graph.node("ReduceSum", marks, graph.constant(np.array([2])), keepdims=0)
    states = graph.normalised_sum(graph.node("Add", word, place), marked, "input")
    for layer in range(LAYERS):
        parts = [
            graph.linear(states, f"{layer}/attend", slice(at, at + WIDTH))
            for at in range(0, 3 * WIDTH, WIDTH)
        ]
        mixed = graph.node("MultiHeadAttention", *parts, "", "", "hidden", domain=_FUSED, num_heads=HEADS)
        states = graph.normalised_sum(graph.linear(mixed, f"{layer}/mix"), states, f"{layer}/mixed")
        wide = graph.node("Gelu", graph.linear(states, f"{layer}/widen"), domain=_FUSED)
        states = graph.normalised_sum(graph.linear(wide, f"{layer}/narrow"), states, f"{layer}/output")
    inputs = [
        helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "length"]),
        helper.make_tensor_value_info("positions", TensorProto.INT64, [1, "length"]),
        helper.make_tensor_value_info("marks", TensorProto.INT64, [1, "length", 3]),
        helper.make_tensor_value_info("hidden", TensorProto.FLOAT, [1, 1, "length", "length"]),
    ]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, [1, "length", WIDTH])
    whole = helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants)
    operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    return helper.make_model(whole, ir_version=8, opset_imports=operator_sets)


class _Graph:
    """Each method adds to the graph, and returns the name of its result."""

    def __init__(self, weights: Weights) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._weights = weights

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        result = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [result], **attributes))
        return result

    def constant(self, values: NDArray[Any]) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name

    def linear(self, states: str, name: str, rows: slice = slice(None)) -> str:
        matrix, bias = self._weights[f"{name}/weight"][rows], self._weights[f"{name}/bias"][rows]
        step = np.abs(matrix).max(axis=1) / _LEVELS
        rounded, step_name = self.constant(np.round(matrix.T / step).astype(np.int8)), self.constant(step)
        return self.node(
            "DynamicQuantizeMatMul", states, rounded, step_name, "", self.constant(bias), domain=_FUSED
        )

    def normalised_sum(self, first: str, second: str, name: str) -> str:
        scale, shift = (self.constant(self._weights[f"{name}/{part}"]) for part in ("weight", "bias"))
        return self.node(
            "SkipLayerNormalization", first, second, scale, shift, domain=_FUSED, epsilon=EPSILON
        )
