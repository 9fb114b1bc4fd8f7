"""Read a pretrained encoder's weights one at a time, so that few are in memory at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from liame.errors import LiameError
from liame.modelstore.downloads import Backbone

Weights = Callable[[str], NDArray[np.float32]]

_ROWS_AT_ONCE = 8192


class Checkpoint:
    def __init__(self, backbone: Backbone) -> None:
        # It teaches NumPy bfloat16, in which some checkpoints are stored.
        import ml_dtypes  # noqa: F401

        self._file = backbone.file("model.safetensors")
        with self._open() as file:
            self._stored_names = {_usual_name(name): name for name in file.keys()}  # noqa: SIM118

    def __call__(self, name: str) -> NDArray[np.float32]:
        with self._open() as file:
            return np.asarray(file.get_tensor(self._stored_names[_usual_name(name)]), np.float32)

    def word_vectors(self) -> Iterator[NDArray[np.float32]]:
        """The table of word vectors, in blocks of rows."""
        name = self._stored_names["embeddings.word_embeddings.weight"]
        with self._open() as file:
            size = file.get_slice(name).get_shape()[0]
        for start in range(0, size, _ROWS_AT_ONCE):
            with self._open() as file:
                rows = file.get_slice(name)[start : min(size, start + _ROWS_AT_ONCE)]
            yield np.asarray(rows, np.float32)

    @contextmanager
    def _open(self) -> Iterator[Any]:
        """Opened for each read, so that the pages already read leave memory."""
        try:
            with safe_open(self._file, "numpy") as file:
                yield file
        except SafetensorError as error:
            raise LiameError(
                f"The downloaded encoder is damaged. Delete {self._file.resolve()} and run again."
            ) from error


def _usual_name(name: str) -> str:
    """Checkpoints differ in their prefix, and in what they call a layer norm's weights."""
    name = name.removeprefix("bert.").removeprefix("deberta.")
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
