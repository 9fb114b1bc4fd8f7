"""From the encoder's logits to a text's score and its breaks' probabilities."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# What stands in for the encoder's order logit where order is not asked of it.
ORDER_OF_A_LIST = 1.0
ORDER_OF_A_REPEAT = -5.0


@dataclass(frozen=True, slots=True)
class Signals:
    """The logits of a text's links, and the logit that its first sentence is a beginning."""

    order: Floats
    topic: Floats
    opening: float


@dataclass(frozen=True, slots=True)
class Calibration:
    text_weights: list[float]
    threshold: float
    """The strength below which an endless text is incoherent."""
    allowance: float
    """How much lower the threshold is for one link. Short texts vary more."""
    slope: float
    break_weights: list[float]
    break_bias: float
    break_threshold: float

    def score(self, signals: Signals) -> float:
        """From 0 to 1, with the verdict changing at 0.5 whatever the length."""
        strength = text_features(signals) @ self.text_weights
        threshold = self.threshold - self.allowance / np.sqrt(len(signals.order))
        return float(sigmoid(self.slope * (strength - threshold)))

    def break_probabilities(self, signals: Signals) -> Floats:
        return sigmoid(break_features(signals) @ self.break_weights + self.break_bias)


def text_features(signals: Signals) -> Floats:
    links = signals.order, -_surprise(signals.order), -_surprise(signals.topic)
    opening = signals.opening, -_surprise(np.float64(signals.opening))
    totals: Floats = np.array([*(values.sum() for values in links), *opening])
    return totals / (len(signals.order) + 1)


def break_features(signals: Signals) -> Floats:
    """An intruder spoils the link after it too, so each link is seen beside its neighbours."""
    columns = []
    for logits in (signals.order, signals.topic):
        here = _surprise(logits)
        before, after = np.pad(here, 1)[:-2], np.pad(here, 1)[2:]
        at_the_end = np.arange(len(here)) == len(here) - 1
        columns += [here, np.minimum(here, before), np.minimum(here, after), here * at_the_end]
    return np.stack([np.sqrt(column) for column in columns], axis=1)


def sigmoid(logits: Floats) -> Floats:
    return np.exp(-_surprise(logits))


def _surprise(logits: Floats | np.float64) -> Floats:
    return np.asarray(np.logaddexp(0, -logits))
