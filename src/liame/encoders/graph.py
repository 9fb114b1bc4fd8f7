"""Write an encoder as an int8 ONNX graph, straight from its weights.

A graph reads one sequence at a time. Activations are quantised by their range in the run, so in
a batch a text's score would depend on its neighbours.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from liame.encoders.checkpoint import Weights
from liame.encoders.layers import Floats

_FUSED = {"DynamicQuantizeMatMul", "MultiHeadAttention", "Gelu"}
END = 2**31

FULL_RANGE = 127
SAFE_RANGE = 64
"""The largest weight whose products cannot overflow on a CPU without VNNI instructions."""


def quantise_rows(matrix: Floats, largest: int = FULL_RANGE) -> tuple[NDArray[np.int8], Floats]:
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / np.float32(largest)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def probe_graph(encoder: ModelProto) -> ModelProto:
    """The largest products that `encoder` can meet. Given ones, it returns 1 or overflows."""
    quantised = (each for each in encoder.graph.initializer if each.data_type == TensorProto.INT8)
    largest, width = int(np.abs(numpy_helper.to_array(next(quantised))).max()), 64
    no_weights: dict[str, Floats] = {}
    graph = Graph(no_weights.__getitem__, {"hidden_size": width}, largest)
    matrix, bias = np.full((width, width), 1 / width, np.float32), np.zeros(width, np.float32)
    return graph.finish({"product": graph.product("words", matrix, bias)})


def over_lists(model: ModelProto) -> ModelProto:
    """The same graph, run in turn on each entry of its inputs, which are lists.

    Only for weights in `SAFE_RANGE`, since ONNX Runtime cannot widen the products within a loop.
    """

    def as_list(value: ValueInfoProto) -> ValueInfoProto:
        kind = value.type.tensor_type.elem_type
        return helper.make_tensor_sequence_value_info(f"{value.name}[]", kind, None)

    graph = model.graph
    body = helper.make_graph(graph.node, "entry", graph.input, graph.output)
    taken, given = list(map(as_list, graph.input)), list(map(as_list, graph.output))
    loop = helper.make_node(
        "SequenceMap", [each.name for each in taken], [each.name for each in given], body=body
    )
    looped = helper.make_graph([loop], graph.name, taken, given, graph.initializer)
    return helper.make_model(looped, opset_imports=model.opset_import, ir_version=model.ir_version)


class Graph:
    """Its input `words` holds word vectors, so that their table can stay on disk, mostly unread."""

    def __init__(self, weights: Weights, config: dict[str, Any], largest: int = FULL_RANGE) -> None:
        self.weights = weights
        self._largest = largest
        self.config = config
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: dict[str, ValueInfoProto] = {}
        self.input("words", TensorProto.FLOAT, 1, "length", config["hidden_size"])

    def input(self, name: str, kind: int, *shape: int | str) -> str:
        self._inputs[name] = helper.make_tensor_value_info(name, kind, shape)
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self._nodes)}"
        domain = "com.microsoft" if operator in _FUSED else None
        node = helper.make_node(operator, inputs, [output], domain=domain, **attributes)
        self._nodes.append(node)
        return output

    def constant(self, values: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name

    def indices(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def between(self, values: str, start: str | int, end: str | int, axis: int = 1) -> str:
        bounds = (self.indices(each) if isinstance(each, int) else each for each in (start, end))
        return self.node("Slice", values, *bounds, self.indices(axis))

    def product(self, hidden: str, matrix: Floats, bias: Floats | None = None) -> str:
        quantised, scales = quantise_rows(matrix, self._largest)
        operands = [self.constant(quantised.T), self.constant(scales)]
        operands += [] if bias is None else ["", self.constant(bias)]
        return self.node("DynamicQuantizeMatMul", hidden, *operands)

    def dense(self, hidden: str, name: str) -> str:
        return self.product(hidden, self.weights(f"{name}.weight"), self.weights(f"{name}.bias"))

    def norm(self, hidden: str, name: str) -> str:
        scale, shift = (self.constant(self.weights(f"{name}.{p}")) for p in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self.node("LayerNormalization", hidden, scale, shift, epsilon=epsilon)

    def add_and_norm(self, hidden: str, residual: str, name: str) -> str:
        # The fused SkipLayerNormalization is eight times slower than these two on a CPU.
        return self.norm(self.node("Add", hidden, residual), name)

    def finish(self, outputs: Mapping[str, str]) -> ModelProto:
        self._nodes += [helper.make_node("Identity", [of], [name]) for name, of in outputs.items()]
        declared = [helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in outputs]
        inputs = list(self._inputs.values())
        graph = helper.make_graph(self._nodes, "liame", inputs, declared, self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)
