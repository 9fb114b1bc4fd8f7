"""What the text network and the sentence vectors say of each sentence's place in a text."""

from collections.abc import Mapping, Sequence
from statistics import median

import numpy as np

from liame.concurrency import stop_if_cancelled
from liame.encoders.layers import Floats, Layers, with_prefix
from liame.encoders.windows import cover
from liame.scoring.contextual.text_network import MOST_UNITS, Inputs, relate
from liame.scoring.contextual.vectors import MEANING, Unit, directions

# How many sentences back the closest one is looked for. It keeps the cost linear.
_REACH = 200


class TextNetwork:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._layers = Layers(with_prefix(weights, "text"))
        self.rarity = weights["rarity"]

    def read(self, units: Sequence[Unit], *, paragraphs: bool = False) -> dict[str, Floats]:
        """Each signal has an entry for each unit. A long text is read in windows."""
        windows = []
        for start, end, own_start, own_end in cover(len(units), MOST_UNITS, overlap=6):
            stop_if_cancelled()
            signals = self._read_window(units[start:end], paragraphs)
            own = slice(own_start - start, own_end - start)
            windows.append({name: values[own] for name, values in signals.items()})
        return {name: np.concatenate([each[name] for each in windows]) for name in windows[0]}

    def same_text(self, first: Sequence[Unit], second: Sequence[Unit]) -> Floats:
        """For the last units of `first` and the opening ones of `second`, a logit for each pair."""
        first = first[-(MOST_UNITS // 2) :]
        inputs = Inputs.of([*first, *second][:MOST_UNITS], self.rarity, paragraphs=False)
        return np.asarray(relate(self._layers, inputs).same_text[: len(first), len(first) :])

    def _read_window(self, units: Sequence[Unit], paragraphs: bool) -> dict[str, Floats]:
        inputs = Inputs.of(units, self.rarity, paragraphs=paragraphs)
        relations, softmax, count = relate(self._layers, inputs), self._layers.softmax, len(units)
        others, earlier = 1 - np.eye(count), np.tri(count, k=-1)
        candidates = relations.next - 1e4 * (1 - others)
        precedes = np.tanh(relations.before.T / 2)
        cosines, shares = inputs.pairs[..., 2], inputs.pairs[..., 3]

        def with_previous(matrix: Floats, first: float = 0.0) -> Floats:
            return np.concatenate([[first], matrix.diagonal(1)])

        def mean(matrix: Floats, among: Floats) -> Floats:
            return np.asarray((matrix * among).sum(1) / among.sum(1).clip(1))

        def against_chance(shares: Floats, choices: int) -> Floats:
            return np.asarray(np.log(shares * max(1, choices) + 1e-3))

        nearest = (cosines * others).max(1)
        opens = against_chance(softmax(relations.opens), count)
        return {
            "next": with_previous(relations.next - mean(relations.next, others).mean()),
            "next, alone": with_previous(relations.next),
            "successor": with_previous(against_chance(softmax(candidates), count - 1)),
            "predecessor": with_previous(against_chance(softmax(candidates.T).T, count - 1)),
            "after the last": with_previous(precedes.T),
            "after those before": mean(precedes, earlier),
            "opens": opens,
            "closes": against_chance(softmax(relations.closes), count),
            "stray": relations.stray,
            "same text as the last": with_previous(relations.same_text),
            "same text": mean(relations.same_text, others),
            "cosine to the last": with_previous(cosines, 0.3),
            "cosine, mean": mean(cosines, others),
            "cosine, greatest": nearest,
            "alone in meaning": (1 - nearest / max(0.1, median(nearest.tolist()))).clip(0, 1) ** 2,
            "cosine across": np.pad(cosines.diagonal(2) - nearest[1:-1], 1)[:count],
            "stems in the last": with_previous(shares.T),
            "stems in another": (shares * others).max(1),
        }


def closest_earlier(units: Sequence[Unit]) -> tuple[list[int], Floats]:
    """For each unit, the earlier one that is nearest in meaning, and their cosine."""
    vectors = directions(units, MEANING)
    places, cosines = [0], [0.0]
    for at in range(1, len(units)):
        start = max(0, at - _REACH)
        products = vectors[start:at] @ vectors[at]
        places.append(start + int(products.argmax()))
        cosines.append(products.max())
    return places, np.array(cosines)
