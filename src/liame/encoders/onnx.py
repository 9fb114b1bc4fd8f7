"""Run an encoder with ONNX Runtime: one stream of sequences on each core."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain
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

_Run = Callable[[Sequence[Tokens]], list[Outputs]]

_REMEMBERED = 4096
# Subwords times the graph's bytes. Handing less work to another thread costs more than it saves.
_WORK_IN_A_BATCH = 2_000_000_000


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
        self._outputs = [each.name.removesuffix("[]") for each in self._session.get_outputs()]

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
        run = _remembering(self._run) if remember else self._run

        def stream(inputs: Iterable[Tokens]) -> Iterator[Outputs]:
            batches = self._batches(inputs)
            if len(batches) == 1:
                return iter(run(batches[0]))
            pool = _pool(os.getpid(), self._threads)
            done = in_order(lambda each: pool.submit(run, each), batches, ahead=4 * self._threads)
            return chain.from_iterable(done)

        return stream

    def _batches(self, inputs: Iterable[Tokens]) -> list[list[Tokens]]:
        batches: list[list[Tokens]] = []
        room = 0
        for tokens in inputs:
            if room <= 0:
                batches.append([])
                room = _WORK_IN_A_BATCH
            batches[-1].append(tokens)
            room -= self._size * len(tokens.ids)
        return batches

    def _run(self, batch: Sequence[Tokens]) -> list[Outputs]:
        inputs = [{name: self._input(name, each) for name in self._inputs} for each in batch]
        with turns("encoding", self._threads):
            if "words[]" in self._inputs:
                lists = {name: [each[name] for each in inputs] for name in self._inputs}
                outputs = list(zip(*self._session.run(None, lists), strict=True))
            else:
                outputs = [self._session.run(None, each) for each in inputs]
        # Copies, since the arrays returned would pin memory of the session's arena.
        return [
            {name: each[0].copy() for name, each in zip(self._outputs, own, strict=True)}
            for own in outputs
        ]

    def _input(self, name: str, tokens: Tokens) -> NDArray[Any]:
        name = name.removesuffix("[]")
        if name == "words":
            ids = np.array([tokens.ids])
            return np.asarray(self._words[ids] * self._scales[ids, None])
        places = np.arange(len(tokens.ids), dtype=np.int64)[None]
        if name == "positions":
            return places
        second_at = np.array([tokens.second_at or places.size], np.int64)
        return second_at if name == "second_at" else (places >= second_at).astype(np.int64)


def _remembering(run: _Run) -> _Run:
    known: dict[Tokens, Outputs] = {}

    def recall(batch: Sequence[Tokens]) -> list[Outputs]:
        found = {tokens: outputs for tokens in batch if (outputs := known.get(tokens))}
        if new := list(set(batch) - found.keys()):
            found.update(zip(new, run(new), strict=True))
        if len(known) > _REMEMBERED:
            known.clear()
        known.update(found)
        return [found[tokens] for tokens in batch]

    return recall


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
