"""BERT's forward pass as an ONNX graph, written with ONNX Runtime's fused operators."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

FUSED = "com.microsoft"

Weights = dict[str, NDArray[Any]]


def pooled_bert(config: dict[str, Any], weights: Weights, pooling: str) -> ModelProto:
    """From unpadded `tokens` and their `positions` to the mean of each text's last states, or the first."""
    bert = _Bert(config, weights)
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
        parts = [self._linear(states, f"{name}.self.{part}") for part in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        mixed = self.operator("MultiHeadAttention", *parts, domain=FUSED, num_heads=heads)
        return self._normalised_sum(self._linear(mixed, f"{name}.output.dense"), states, f"{name}.output")

    def feed_forward(self, states: str, name: str) -> str:
        wide = self.operator("Gelu", self._linear(states, f"{name}.intermediate.dense"), domain=FUSED)
        return self._normalised_sum(self._linear(wide, f"{name}.output.dense"), states, f"{name}.output")

    def mean(self, states: str) -> str:
        return self.operator("ReduceMean", states, axes=[1], keepdims=0)

    def first(self, states: str) -> str:
        index = self.operator("Constant", value_int=0)
        return self.operator("Gather", states, index, axis=1)

    def operator(self, kind: str, *inputs: str, **attributes: Any) -> str:
        result = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [result], **attributes))
        return result

    def _linear(self, states: str, name: str) -> str:
        product = self.operator("MatMul", states, self._constant(self._weights[f"{name}.weight"].T))
        return self.operator("Add", product, self._constant(self._weights[f"{name}.bias"]))

    def _normalised_sum(self, first: str, second: str, name: str) -> str:
        scale, shift = (
            self._constant(self._weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")
        )
        epsilon = self._config.get("layer_norm_eps", 1e-12)
        return self.operator(
            "SkipLayerNormalization", first, second, scale, shift, domain=FUSED, epsilon=epsilon
        )

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name
