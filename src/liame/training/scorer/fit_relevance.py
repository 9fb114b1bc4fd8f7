"""Fit the layer that says whether a text answers its context."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from liame.scoring.contextual.decision import as_rows, relevance_logit
from liame.training.scorer.calibration_set import Reading
from liame.training.scorer.small_layers import minimise, standardise
from liame.training.trainable import TrainableLayers

# The share of true answers that may be marked.
_OFF_PROMPT = 0.045
# The written replies are few, and the only ones that thank, agree or dodge as people in a forum do.
_REPLY_WEIGHT = 2
_DECAY = 1e-3


def fit_relevance(layers: TrainableLayers, readings: list[Reading], steps: int) -> None:
    readings = readings + [r for r in readings if r.case.origin == "reply"] * (_REPLY_WEIGHT - 1)
    signals = torch.from_numpy(np.array([as_rows(each.relevance or {}) for each in readings]))
    labels = torch.tensor([float(bool(each.case.trial.relevant)) for each in readings])
    standardise(layers, "relevance", signals)

    def loss() -> Tensor:
        return functional.binary_cross_entropy_with_logits(relevance_logit(layers, signals), labels)

    minimise(layers, loss, steps, {"relevance": _DECAY})
    with torch.no_grad():
        true_answers = relevance_logit(layers, signals)[labels == 1]
        layers.weight("relevance.bias").sub_(true_answers.quantile(_OFF_PROMPT))
