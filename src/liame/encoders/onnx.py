"""Run an encoder with ONNX Runtime: one stream of sequences on each core."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from liame.cache import built_folder
from liame.concurrency import in_order, turns
from liame.encoders.checkpoint import Checkpoint
from liame.encoders.encoder import Outputs, Stream
from liame.encoders.pooling import Pooling
from liame.encoders.subwords import Subwords, Tokens
from liame.modelstore.downloads import Backbone

_REMEMBERED = 4096
# Subwords times the graph's bytes. Handing less work to other threads costs more than it saves.
_WORTH_SHARING = 3_000_000_000


class OnnxEncoder:
    runtime = f"onnx-{onnxruntime.__version__}-int8"

    def __init__(
        self,
        name: str,
        backbone: Backbone,
        graph: Callable[[Checkpoint, dict[str, Any]], Any],
        *,
        key: Sequence[object],
        threads: int,
    ) -> None:
        """`graph` is called on first use alone. `key` holds all else that the graph depends on."""

        def write(target: Path) -> None:
            # Imported late, as is each graph's code, since onnx is slow to import.
            from liame.encoders.build import build

            build(backbone, graph, target)

        folder = built_folder(name, [backbone, *key], write)
        self._threads = threads
        self.subwords = Subwords(folder / "tokenizer.json")
        self._words = np.load(folder / "words.npy", mmap_mode="r").view(np.ndarray)
        self._scales = np.load(folder / "scales.npy")
        self._session = _open(folder / "encoder.onnx", widened=_overflows(folder / "probe.onnx"))
        self._size = (folder / "encoder.onnx").stat().st_size
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._outputs = [each.name for each in self._session.get_outputs()]

    @classmethod
    def of_states(
        cls, name: str, backbone: Backbone, layers: Sequence[int], threads: int
    ) -> "OnnxEncoder":
        def graph(checkpoint: Checkpoint, config: dict[str, Any]) -> Any:
            from liame.encoders.bert_graph import states_graph

            return states_graph(checkpoint, config, layers)

        return cls(name, backbone, graph, key=layers, threads=threads)

    @classmethod
    def of_sentences(
        cls, backbone: Backbone, rows: Sequence[Pooling], threads: int
    ) -> "OnnxEncoder":
        def graph(checkpoint: Checkpoint, config: dict[str, Any]) -> Any:
            from liame.encoders.bert_graph import pooled_graph

            return pooled_graph(checkpoint, config, rows)

        return cls("sentence encoder", backbone, graph, key=[*map(tuple, rows)], threads=threads)

    def stream(self, *, remember: bool) -> Stream:
        run = lru_cache(_REMEMBERED if remember else 0)(self._run)

        def stream(inputs: Iterable[Tokens]) -> Iterator[Outputs]:
            sequences = list(inputs)
            if self._size * sum(len(each.ids) for each in sequences) < _WORTH_SHARING:
                return map(run, sequences)
            submit = partial(_pool(os.getpid(), self._threads).submit, run)
            return in_order(submit, sequences, ahead=4 * self._threads)

        return stream

    def _run(self, tokens: Tokens) -> Outputs:
        ids = np.array([tokens.ids])
        places, second_at = np.arange(ids.size)[None], tokens.second_at or ids.size
        inputs: dict[str, NDArray[Any]] = {
            "words": self._words[ids] * self._scales[ids, None],
            "segments": (places >= second_at).astype(np.int64),
            "second_at": np.array([second_at], np.int64),
            "positions": places,
        }
        with turns("encoding", self._threads):
            outputs = self._session.run(None, {name: inputs[name] for name in self._inputs})
        # Copies, since the arrays returned would pin memory of the session's arena.
        return {name: each[0].copy() for name, each in zip(self._outputs, outputs, strict=True)}


@cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    """Encoders share their cores. A forked process inherits no threads, so it gets a new pool."""
    return ThreadPoolExecutor(threads, "liame-encoder")


def _open(graph: Path, *, widened: bool) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    # The graph is written fused. The optimiser is needed only to widen its products.
    levels = onnxruntime.GraphOptimizationLevel
    options.graph_optimization_level = (
        levels.ORT_ENABLE_EXTENDED if widened else levels.ORT_DISABLE_ALL
    )
    options.add_session_config_entry("session.x64quantprecision", str(int(widened)))
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def _overflows(probe: Path) -> bool:
    """Without VNNI instructions, int8 products overflow. The cure halves the speed."""
    [answer] = _open(probe, widened=False).run(None, {"words": np.ones((1, 8, 64), np.float32)})
    return not np.allclose(answer, 1, atol=0.01)
