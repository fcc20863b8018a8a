"""BERT's forward pass as an ONNX graph, written with ONNX Runtime's fused operators."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper, save_model

FUSED = "com.microsoft"
# Half of what 8 bits hold, since a processor without VNNI would overflow on more.
_WEIGHT_LEVELS = 63

Weights = dict[str, NDArray[Any]]


def pooled_bert(config: dict[str, Any], weights: Weights, pooling: str, *, rounded: bool) -> ModelProto:
    """From unpadded `tokens` and their `positions` to the mean of each text's last states, or the first."""
    bert = (_RoundedBert if rounded else _Bert)(config, weights)
    states = bert.embeddings("tokens", "positions")
    for layer in range(config["num_hidden_layers"]):
        states = bert.attention(states, f"encoder.layer.{layer}.attention")
        states = bert.feed_forward(states, f"encoder.layer.{layer}")
    pooled = bert.mean(states) if pooling == "mean" else bert.first(states)
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "length"])
        for name in ("tokens", "positions")
    ]
    output = helper.make_tensor_value_info(pooled, TensorProto.FLOAT, ["texts", config["hidden_size"]])
    graph = helper.make_graph(bert.nodes, "bert", inputs, [output], bert.constants)
    operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    return helper.make_model(graph, ir_version=8, opset_imports=operator_sets)


def save(graph: ModelProto, path: Path) -> None:
    """With its weights in a file beside it, which ONNX Runtime maps: rows that no text needs stay on disk."""
    save_model(graph, path, save_as_external_data=True, location=f"{path.stem}.weights")
    # The library makes that file private, and the cache may be shared.
    path.with_suffix(".weights").chmod(path.stat().st_mode)


def _usual_name(name: str) -> str:
    """A model saved with a head has a prefix, and an old one names LayerNorm's weights as TensorFlow did."""
    return name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")


class _Bert:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, config: dict[str, Any], weights: Weights) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._config = config
        self._weights = {_usual_name(name): np.asarray(array, np.float32) for name, array in weights.items()}

    def embeddings(self, tokens: str, positions: str) -> str:
        words, places, segments = (
            self._weights[f"embeddings.{table}_embeddings.weight"]
            for table in ("word", "position", "token_type")
        )
        word = self.operator("Gather", self._constant(words), tokens)
        place = self.operator("Gather", self._constant(places + segments[0]), positions)
        return self._normalised_sum(word, place, "embeddings")

    def attention(self, states: str, name: str) -> str:
        parts = self._linears(states, *(f"{name}.self.{part}" for part in ("query", "key", "value")))
        heads = self._config["num_attention_heads"]
        mixed = self.operator("MultiHeadAttention", *parts, domain=FUSED, num_heads=heads)
        return self._output(mixed, states, f"{name}.output")

    def feed_forward(self, states: str, name: str) -> str:
        wide = self.operator("Gelu", *self._linears(states, f"{name}.intermediate.dense"), domain=FUSED)
        return self._output(wide, states, f"{name}.output")

    def mean(self, states: str) -> str:
        return self.operator("ReduceMean", states, axes=[1], keepdims=0)

    def first(self, states: str) -> str:
        index = self.operator("Constant", value_int=0)
        return self.operator("Gather", states, index, axis=1)

    def operator(self, kind: str, *inputs: str, **attributes: Any) -> str:
        result = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [result], **attributes))
        return result

    def _output(self, inner: str, states: str, name: str) -> str:
        return self._normalised_sum(self._linears(inner, f"{name}.dense")[0], states, name)

    def _linears(self, states: str, *names: str) -> list[str]:
        products = self._products(states, [self._weights[f"{name}.weight"].T for name in names])
        biases = (self._constant(self._weights[f"{name}.bias"]) for name in names)
        return [self.operator("Add", *pair) for pair in zip(products, biases, strict=True)]

    def _products(self, states: str, matrices: list[NDArray[Any]]) -> list[str]:
        return [self.operator("MatMul", states, self._constant(matrix)) for matrix in matrices]

    def _normalised_sum(self, first: str, second: str, name: str) -> str:
        scale, shift = (
            self._constant(self._weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")
        )
        epsilon = self._config.get("layer_norm_eps", 1e-12)
        return self.operator(
            "LayerNormalization", self.operator("Add", first, second), scale, shift, epsilon=epsilon
        )

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values, order="C"), name))
        return name


class _RoundedBert(_Bert):
    """Multiplies in 8 bits. Each token is rounded by its own range, so a text's batch does not sway it."""

    def _products(self, states: str, matrices: list[NDArray[Any]]) -> list[str]:
        step, zero = self._constant(np.array(1 / 127, np.float32)), self._constant(np.array(128, np.uint8))
        reach = self.operator("ReduceMax", self.operator("Abs", states), axes=[-1])
        rounded = self.operator("QuantizeLinear", self.operator("Div", states, reach), step, zero)

        def product(matrix: NDArray[Any]) -> str:
            steps = np.abs(matrix).max(axis=0) / _WEIGHT_LEVELS
            levels = self._constant(np.round(matrix / steps).astype(np.int8))
            inputs = rounded, levels, step, self._constant(steps), zero
            return self.operator("Mul", self.operator("MatMulIntegerToFloat", *inputs, domain=FUSED), reach)

        return list(map(product, matrices))
