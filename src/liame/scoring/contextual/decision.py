"""The decision layer: from a text's evidence to each sentence's fault, and to the text's score."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from liame.encoders.layers import Array, Layers
from liame.scoring.contextual.reader_heads import FAULTS

SHORT_TEXT = 15
"""In sentences. One sure fault makes a text of up to this length incoherent."""

_WIDTH = 32
# In log odds. A sure verdict lies clear of 0.5, whatever the grade.
_LEAST_DISTANCE = 0.5
# How sharply the score crosses 0.5. Slower, it would blur the grade's ranking.
_TURN = 3
# Ranking widens the grade until most sound texts would score 0.99 or more.
_GRADE_SCALE = 0.5


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Fitted so that few sound validation texts get a mark."""

    mark: float
    """The least probability of a break that is shown."""
    shown: dict[str, list[str]]
    """For each language, the kinds of break that were right often enough to be named."""
    run_on: float | None = None
    """The least logit of a missing full stop that is shown. None, without a close reader."""
    run_on_line: tuple[float, float] = (1.0, 0.0)
    """The slope and the intercept that turn that logit into the odds of a run-on sentence."""


def as_rows(signals: Mapping[str, Any]) -> Array:
    """Signals in the order of their names, along the last axis."""
    return np.array([signals[name] for name in sorted(signals)], np.float32).T


def fault_logits(layers: Layers, sentences: Array) -> Array:
    """For each sentence and each of `FAULTS`, its log odds against the sentence being sound."""
    return _weigh(layers, "faults", sentences, len(FAULTS))


def fault_odds(layers: Layers, faults: Array) -> Array:
    """What each sentence adds to the odds that its text is incoherent."""
    steepness = 1 + layers.weight("steepness", 1)
    return layers.xp.exp(
        (steepness * faults + layers.weight("severity", len(FAULTS))).clip(max=30)
    ).sum(-1)


def incoherence(layers: Layers, odds: Array, counts: Array, text: Array) -> Array:
    """The log odds that a text is incoherent: for a fault in one place, or for disorder all over.

    `odds` is the sum of its `fault_odds`. In a long text it counts for each `SHORT_TEXT`
    sentences, so that false alarms do not grow with length.
    """
    xp = layers.xp
    located = xp.log(odds / (counts / SHORT_TEXT).clip(min=1) + 1e-9)
    inputs = _standardised(layers, "text", text)
    disorder, quality = (layers.linear(name, inputs, 1)[..., 0] for name in ("disorder", "quality"))
    return xp.logaddexp(located, disorder) + quality


def grade(layers: Layers, incoherence: Array, text: Array) -> Array:
    """Greater for a worse text. It ranks texts that have no one fault better than the verdict."""
    below, above = layers.xp.exp(layers.weight("grade.slopes", 2) - 1)
    by_verdict = below * incoherence.clip(-8, -1) + above * incoherence.clip(-1, 8)
    return layers.linear("grade", _standardised(layers, "text", text), 1)[..., 0] + by_verdict


def score_logit(layers: Layers, incoherence: Array, text: Array) -> Array:
    """The verdict says on which side of 0.5 the score lies, and the grade how far from it."""
    distance = np.logaddexp(0, np.sign(incoherence) * grade(layers, incoherence, text))
    return -np.tanh(_TURN * incoherence) * (_LEAST_DISTANCE + _GRADE_SCALE * distance)


def relevance_logit(layers: Layers, signals: Array) -> Array:
    return _weigh(layers, "relevance", signals, 1)[..., 0]


def _weigh(layers: Layers, name: str, signals: Array, outputs: int) -> Array:
    inputs = _standardised(layers, name, signals)
    hidden = layers.hidden(f"{name}.hidden", inputs, _WIDTH)
    return layers.linear(name, layers.joined(inputs, hidden), outputs)


def _standardised(layers: Layers, name: str, signals: Array) -> Array:
    mean, deviation = (layers.weight(f"{name}.{each}") for each in ("mean", "deviation"))
    return (signals - mean) / deviation
