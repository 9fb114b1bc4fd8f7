"""The speed of other ways to run the scorer's graph, on one core, against the shipped way.

    pip install --no-deps openvino    # Without its telemetry
    python benchmarks/runtimes.py DATA

Only time is compared. The static ranges are not calibrated, and packed pairs are not masked.
"""

from itertools import pairwise

import liame  # noqa: F401  (turns telemetry off before ONNX Runtime loads)

# isort: split
import numpy as np
import onnx
import onnxruntime
import openvino
from onnx import helper, numpy_helper

from common import rows, timed
from liame.runtime.cache import built_folder
from liame.runtime.folder import SHIPPED_MODELS, ModelFolder
from liame.runtime.subwords import Subwords

HEADS, PACKED = 12, 4
CONSTANTS = {
    "step": np.float32(0.1),
    "zero": np.uint8(128),
    "softness": np.float32(64**-0.5),
    "by_head": np.array([1, -1, HEADS, 64]),
    "whole": np.array([1, -1, HEADS * 64]),
}


def rewritten(model, **rules):
    """Each rule gives the steps that replace an operator: (operator, inputs, attributes)."""
    copy = onnx.load_from_string(model.SerializeToString())
    del copy.graph.node[:]
    for node in model.graph.node:
        if node.op_type not in rules:
            copy.graph.node.append(node)
            continue
        steps = rules[node.op_type](*node.input)
        names = [f"{node.output[0]}.{at}" for at in range(len(steps) - 1)] + [node.output[0]]
        for name, (operator, inputs, attributes) in zip(names, steps, strict=True):
            inputs = [names[each] if isinstance(each, int) else each for each in inputs]
            copy.graph.node.append(helper.make_node(operator, inputs, [name], **attributes))
    copy.graph.initializer.extend(numpy_helper.from_array(v, n) for n, v in CONSTANTS.items())
    return copy.SerializeToString()


def static_product(hidden, matrix, scales, _, bias):
    fused = {"domain": "com.microsoft"}
    return [
        ("QuantizeLinear", [hidden, "step", "zero"], {}),
        ("MatMulIntegerToFloat", [0, matrix, "step", scales, "zero", "", bias], fused),
    ]


def float_product(hidden, matrix, scales, _, bias):
    return [
        ("DequantizeLinear", [matrix, scales], {"axis": 1}),
        ("MatMul", [hidden, 0], {}),
        ("Add", [1, bias], {}),
    ]


def plain_static_product(hidden, matrix, scales, _, bias):
    return [
        ("QuantizeLinear", [hidden, "step", "zero"], {}),
        ("DequantizeLinear", [0, "step", "zero"], {}),
        ("DequantizeLinear", [matrix, scales], {"axis": 1}),
        ("MatMul", [1, 2], {}),
        ("Add", [3, bias], {}),
    ]


def plain_attention(*parts):
    orders = [0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3]
    return [
        *(("Reshape", [part, "by_head"], {}) for part in parts),
        *(("Transpose", [at], {"perm": order}) for at, order in enumerate(orders)),
        ("MatMul", [3, 4], {}),
        ("Mul", [6, "softness"], {}),
        ("Softmax", [7], {}),
        ("MatMul", [8, 5], {}),
        ("Transpose", [9], {"perm": orders[0]}),
        ("Reshape", [10, "whole"], {}),
    ]


def with_onnxruntime(graph):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(graph, options)
    return lambda inputs: session.run(None, inputs)


def with_openvino(product, precision):
    core = openvino.Core()
    graph = rewritten(shipped, DynamicQuantizeMatMul=product, MultiHeadAttention=plain_attention)
    settings = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": precision}
    return core.compile_model(core.read_model(graph), "CPU", settings)


def inputs_of(ids, second_at):
    return {
        "words": words[[ids]] * scales[[ids]][..., None],
        "segments": (np.arange(len(ids)) >= second_at).astype(np.int64)[None],
        "second_at": np.array([second_at]),
    }


def speed(run, sequences):
    run(sequences[0])
    seconds = min(timed(lambda: list(map(run, sequences)))[1] for _ in range(2))
    return sum(each["segments"].size for each in sequences) / seconds


folder = built_folder(ModelFolder.open(SHIPPED_MODELS / "scorer", "scorer"))
shipped, subwords = onnx.load(folder / "encoder.onnx"), Subwords(folder / "tokenizer.json")
words, scales = np.load(folder / "words.npy"), np.load(folder / "scales.npy")
texts = [map(subwords.encode, row["sentences"]) for row in rows("cstnews_summaries")[::20]]
pairs = [subwords.pair(*each) for text in texts for each in pairwise(text)]
single = [inputs_of(*pair) for pair in pairs]
packs = [pairs[at : at + PACKED] for at in range(0, len(pairs), PACKED)]
packed = [inputs_of([id for pair in pack for id in pair.ids][:512], 1) for pack in packs]

ours = with_onnxruntime(shipped.SerializeToString())
base = speed(ours, single)
print(f"shipped: {base:.0f} subwords a second")
static = rewritten(shipped, DynamicQuantizeMatMul=static_product)
for name, run, sequences in (
    (f"{PACKED} pairs packed", lambda: ours, packed),
    ("static int8", lambda: with_onnxruntime(static), single),
    ("OpenVINO, bfloat16", lambda: with_openvino(float_product, "bf16"), single),
    ("OpenVINO, static int8", lambda: with_openvino(plain_static_product, "f32"), single),
):
    print(f"{name}: {speed(run(), sequences) / base:.2f} times that")
