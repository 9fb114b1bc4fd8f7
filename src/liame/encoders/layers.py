"""Small trained layers, written once for NumPy, which scores, and torch, which trains."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Array = Any
"""A NumPy array or a torch tensor."""


def with_prefix(weights: Mapping[str, Array], prefix: str) -> dict[str, Array]:
    """The weights of one network, under its own names."""
    return {
        name.removeprefix(f"{prefix}."): values
        for name, values in weights.items()
        if name.startswith(f"{prefix}.")
    }


class Layers:
    """Layers that find their weights by name. Training overrides how they are got."""

    xp: Any = np

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = weights

    def weight(self, name: str, *shape: int) -> Array:
        return self._weights[name]

    def dropout(self, values: Array) -> Array:
        return values

    def linear(self, name: str, inputs: Array, width: int) -> Array:
        weight = self.weight(f"{name}.weight", inputs.shape[-1], width)
        return inputs @ weight + self.weight(f"{name}.bias", width)

    def hidden(self, name: str, inputs: Array, width: int) -> Array:
        return self.dropout(self.linear(name, inputs, width).clip(min=0))

    def joined(self, *parts: Array) -> Array:
        return self.xp.concatenate(parts, axis=-1)

    def softmax(self, logits: Array) -> Array:
        powers = self.xp.exp(logits - self.xp.amax(logits, axis=-1, keepdims=True))
        return powers / powers.sum(axis=-1, keepdims=True)

    def normalised(self, values: Array) -> Array:
        # On arrays this small, NumPy's `mean` takes three times as long as its `sum`.
        width = values.shape[-1]
        centred = values - values.sum(axis=-1, keepdims=True) / width
        return centred / ((centred * centred).sum(axis=-1, keepdims=True) / width + 1e-5) ** 0.5
