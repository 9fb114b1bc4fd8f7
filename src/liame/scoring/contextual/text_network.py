"""The text network. It sees a text's sentences without their places, and says how they relate."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from liame.encoders.layers import Array, Layers
from liame.scoring.contextual.vectors import (
    MEANING,
    STYLE_BUCKETS,
    SUBJECT,
    WORDING,
    Unit,
    directions,
)

MOST_UNITS = 14
"""In one window."""

_WIDTH = 192
_PAIR_WIDTH = 64
_HEADS = 4
_DEPTH = 2


class Inputs(NamedTuple):
    units: Array
    """A row for each unit."""
    pairs: Array
    """For each pair: three cosines, each one's share of stems in the other, and their weight."""

    @classmethod
    def of(
        cls, units: Sequence[Unit], rarity: NDArray[np.float32], *, paragraphs: bool
    ) -> "Inputs":
        count = len(units)
        style = np.zeros((count, STYLE_BUCKETS), np.float32)
        columns = {stem: at for at, stem in enumerate({s for each in units for s in each.stems})}
        has_stem = np.zeros((count, len(columns)), np.float32)
        for row, unit in enumerate(units):
            style[row, unit.style] = 1
            has_stem[row, [columns[stem] for stem in unit.stems]] = 1
        vectors = np.array([unit.vector[:SUBJECT] for unit in units], np.float32).reshape(count, -1)
        sizes = np.array([(np.log1p(unit.words) - 3, paragraphs) for unit in units], np.float32)

        shared = (has_stem * rarity[list(columns)]) @ has_stem.T
        share = shared / (shared.diagonal()[:, None] + 1)
        rows = (directions(units, row) for row in (WORDING, MEANING, SUBJECT))
        cosines = [each @ each.T for each in rows]
        pairs = np.stack([*cosines, share, share.T, np.log1p(shared) / 3], axis=-1)
        return cls(np.hstack([vectors, style, sizes]), pairs)


class Relations(NamedTuple):
    """Logits. The first three have a row and a column for each unit, the others a row."""

    next: Array
    """That the column's unit comes right after the row's."""
    before: Array
    """That the row's unit comes somewhere before the column's."""
    same_text: Array
    opens: Array
    closes: Array
    stray: Array


def relate(layers: Layers, inputs: Inputs) -> Relations:
    """For one text, or for a batch of texts of one length along a leading axis."""
    hidden = layers.dropout(layers.linear("input", layers.dropout(inputs.units), _WIDTH))
    pairs = layers.hidden("overlap", inputs.pairs * 3 - 1, 16)
    for depth in range(_DEPTH):
        hidden = hidden + _attend(layers, f"attention{depth}", layers.normalised(hidden), pairs)
        expanded = layers.hidden(f"expand{depth}", layers.normalised(hidden), 2 * _WIDTH)
        hidden = hidden + layers.linear(f"contract{depth}", expanded, _WIDTH)
    hidden = layers.normalised(hidden)

    def rows(name: str) -> Array:
        return layers.linear(name, hidden, _PAIR_WIDTH)[..., :, None, :]

    def columns(name: str) -> Array:
        return layers.linear(name, hidden, _PAIR_WIDTH)[..., None, :, :]

    both = rows("first") + columns("second") + rows("first_gate") * columns("second_gate")
    both = (both + layers.linear("pair_overlap", pairs, _PAIR_WIDTH)).clip(min=0)
    of_pairs = {n: layers.linear(n, both, 1)[..., 0] for n in ("next", "before", "same_text")}
    of_units = {n: layers.linear(n, hidden, 1)[..., 0] for n in ("opens", "closes", "stray")}
    before = of_pairs["before"]
    return Relations(**of_pairs | {"before": before - before.swapaxes(-1, -2)}, **of_units)


def _attend(layers: Layers, name: str, hidden: Array, pairs: Array) -> Array:
    def by_head(part: str) -> Array:
        values = layers.linear(f"{name}.{part}", hidden, _WIDTH)
        return values.reshape(*hidden.shape[:-1], _HEADS, -1).swapaxes(-2, -3)

    scores = by_head("query") @ by_head("key").swapaxes(-1, -2) * (_WIDTH / _HEADS) ** -0.5
    bias = layers.xp.moveaxis(layers.linear(f"{name}.bias", pairs, _HEADS), -1, -3)
    shares = layers.softmax(scores + bias)
    attended = (shares @ by_head("value")).swapaxes(-2, -3).reshape(hidden.shape)
    # What it shares with those that it attends to, which no value vector can carry.
    overlap = (shares.swapaxes(-2, -3) @ pairs).reshape(*hidden.shape[:-1], -1)
    return layers.linear(f"{name}.output", layers.joined(attended, overlap), _WIDTH)
