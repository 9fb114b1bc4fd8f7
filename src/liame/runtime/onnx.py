"""Run a built model with ONNX Runtime: one stream of sequences on each core."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from liame.concurrency import in_order
from liame.runtime import Stream
from liame.runtime.cache import built_folder
from liame.runtime.folder import ModelFolder
from liame.runtime.subwords import Pair, Subwords

_REMEMBERED = 4096


class OnnxRuntime:
    name = f"onnx-{onnxruntime.__version__}-int8"

    def __init__(self, model: ModelFolder, threads: int) -> None:
        folder = built_folder(model)
        self._threads = threads
        self._pool = ThreadPoolExecutor(threads, "liame-encoder")
        self.subwords = Subwords(folder / "tokenizer.json")
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._scales = np.load(folder / "scales.npy")

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        # Without VNNI instructions, int8 products can overflow; this has them done exactly.
        options.add_session_config_entry("session.x64quantprecision", "1")
        self._session = onnxruntime.InferenceSession(
            folder / "encoder.onnx", options, providers=["CPUExecutionProvider"]
        )

    def stream(self, *, remember: bool) -> Stream:
        @lru_cache(_REMEMBERED if remember else 0)
        def submit(pair: Pair) -> Future[NDArray[np.float32]]:
            return self._pool.submit(self._run, pair)

        return lambda pairs: in_order(submit, pairs, ahead=4 * self._threads)

    def _run(self, pair: Pair) -> NDArray[np.float32]:
        ids = np.array([pair.ids])
        inputs = {
            "words": self._words[ids] * self._scales[ids, None],
            "segments": (np.arange(ids.size) >= pair.second_at).astype(np.int64)[None],
            "second_at": np.array([pair.second_at], np.int64),
        }
        # A copy, since the array returned would pin memory of the session's arena.
        return np.array(self._session.run(None, inputs)[0][0], np.float32)
