"""BERT as an int8 ONNX graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto

from liame.encoders.checkpoint import Weights
from liame.encoders.graph import SAFE_RANGE, Graph, over_lists
from liame.encoders.pooling import POSITIONS, Pooling, first_position


def states_graph(weights: Weights, config: dict[str, Any], layers: Sequence[int]) -> ModelProto:
    """Its output `states` has some layers, counted from 1, side by side for each subword."""
    graph = BertGraph(weights, config)
    states = graph.states(max(layers))
    return graph.finish({"states": graph.node("Concat", *(states[n] for n in layers), axis=2)})


def pooled_graph(weights: Weights, config: dict[str, Any], rows: Sequence[Pooling]) -> ModelProto:
    """Its output `vector` has a row for each pooling."""
    graph = SmoothedBertGraph(weights, config, SAFE_RANGE)
    # The layer that gives one subword's state need not work out the others'.
    states = graph.states(max(layer - (way in POSITIONS) for way, layer in rows))

    def pooled(way: str, layer: int) -> str:
        if way not in POSITIONS:
            return graph.node("ReduceMean", states[layer], axes=[1])
        at = POSITIONS[way]
        if layer < len(states):
            return graph.between(states[layer], at, at + 1)
        return graph.layer(layer - 1, graph.between(states[-1], at, at + 1), states[-1])

    vector = graph.node("Concat", *(pooled(*row) for row in rows), axis=1)
    # A sentence is read so quickly that the wait for Python's lock after each would tell.
    return over_lists(graph.finish({"vector": vector}))


class BertGraph(Graph):
    def states(self, layers: int) -> list[str]:
        """The embeddings, and then each layer's output."""
        states = [self.embeddings()]
        for layer in range(layers):
            states.append(self.layer(layer, states[-1], states[-1]))
        return states

    def embeddings(self) -> str:
        tables = (
            ("segments", "token_type", 0),
            ("positions", "position", first_position(self.config)),
        )
        segments, places = (
            self.node(
                "Gather",
                self.constant(self.weights(f"bert.embeddings.{table}_embeddings.weight")[start:]),
                self.input(name, TensorProto.INT64, 1, "length"),
            )
            for name, table, start in tables
        )
        context = self.node("Add", segments, places)
        return self.add_and_norm("words", context, "bert.embeddings.LayerNorm")

    def layer(self, number: int, hidden: str, context: str) -> str:
        name = f"bert.encoder.layer.{number}"
        query = self.dense(hidden, f"{name}.attention.self.query")
        key = self.dense(context, f"{name}.attention.self.key")
        value = self.dense(context, f"{name}.attention.self.value")
        heads = self.config["num_attention_heads"]
        attended = self.node("MultiHeadAttention", query, key, value, num_heads=heads)
        attended = self.dense(attended, f"{name}.attention.output.dense")
        hidden = self.add_and_norm(attended, hidden, f"{name}.attention.output.LayerNorm")
        expanded = self.node("Gelu", self.expand(hidden, name))
        output = self.dense(expanded, f"{name}.output.dense")
        return self.add_and_norm(output, hidden, f"{name}.output.LayerNorm")

    def expand(self, hidden: str, layer: str) -> str:
        return self.dense(hidden, f"{layer}.intermediate.dense")


class SmoothedBertGraph(BertGraph):
    def expand(self, hidden: str, layer: str) -> str:
        """The norm enlarges a few channels, which would leave the rest no precision in int8."""
        gains = self.weights(f"{layer}.attention.output.LayerNorm.weight")
        smoothing = np.sqrt(np.abs(gains).clip(1e-3))
        matrix, bias = (self.weights(f"{layer}.intermediate.dense.{p}") for p in ("weight", "bias"))
        hidden = self.node("Mul", hidden, self.constant(1 / smoothing))
        return self.product(hidden, matrix * smoothing, bias)
