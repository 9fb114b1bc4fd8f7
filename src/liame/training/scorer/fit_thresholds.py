"""Set the thresholds so that few sound validation texts are flagged."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from liame.scoring.contextual.decision import SHORT_TEXT, Thresholds
from liame.scoring.contextual.reader_heads import FAULTS
from liame.scoring.odds import sigmoid
from liame.training.scorer.calibration_set import Judged, Reading

# The shares of sound validation texts that may be flagged.
_CALLED_INCOHERENT = 0.05
_MARKED = 0.08
_RUN_ON = 0.03
_LEAST_PRECISION = 0.6
# In sentences.
_LONGER = 8
# These say no more than that a sentence does not fit, so they are right on any faulty one.
_GENERAL = ("off_topic", "transition")


def verdict_limit(judged: Judged) -> float:
    """Longer texts have more chances of a false alarm, so the share must hold among them too."""
    longer = _sound(judged.readings, "running", least=_LONGER)
    return _limit([*_short_sound(judged.readings), longer], judged.incoherence, _CALLED_INCOHERENT)


def fit_thresholds(judged: Judged, readings: Sequence[Reading]) -> Thresholds:
    """`readings` has the run-on texts too, which the decision layer does not judge."""
    worst = np.array([np.logaddexp.reduce(each, axis=1).max() for each in judged.faults])
    mark = _limit(_short_sound(judged.readings), worst, _MARKED)
    shown = {lang: _precise_kinds(judged, lang, mark) for lang in ("en", "pt")}
    return Thresholds(float(sigmoid(mark)), shown, *_fit_run_on(readings))


def _fit_run_on(readings: Sequence[Reading]) -> tuple[float | None, tuple[float, float]]:
    texts = [e for e in readings if e.evidence and e.case.trial.kind in ("sound", "run_on")]
    logits = np.array([each.run_on for each in texts])
    is_fused = np.array([each.case.trial.kind == "run_on" for each in texts])
    if np.ptp(logits) == 0 or not is_fused.any():
        return None, (1.0, 0.0)
    line = LogisticRegression(class_weight="balanced").fit(logits[:, None].clip(-8), is_fused)
    limit = _limit(_short_sound(texts), logits, _RUN_ON)
    return limit, (float(line.coef_[0, 0]), float(line.intercept_[0]))


def _limit(groups: Sequence[list[int]], values: NDArray[np.floating], share: float) -> float:
    """The least value that no more than `share` of any group of texts reach."""
    return max(float(np.quantile(values[group], 1 - share)) for group in groups if group)


def _short_sound(readings: Sequence[Reading]) -> list[list[int]]:
    return [_sound(readings, origin, most=SHORT_TEXT) for origin in ("written", "running")]


def _sound(
    readings: Sequence[Reading], origin: str, least: int = 0, most: float = np.inf
) -> list[int]:
    """The places of an origin's sound texts of so many sentences."""
    return [
        at
        for at, each in enumerate(readings)
        if (each.case.trial.kind, each.case.origin) == ("sound", origin)
        and least <= len(each.faulty) <= most
    ]


def _precise_kinds(judged: Judged, lang: str, least_logit: float) -> list[str]:
    """The kinds whose marks are right often enough."""
    hits: dict[str, list[bool]] = {kind: [] for kind in FAULTS}
    for reading, faults in zip(judged.readings, judged.faults, strict=True):
        if reading.case.origin in ("written", "running") and reading.case.trial.lang == lang:
            for at in np.flatnonzero(np.logaddexp.reduce(faults, axis=1) >= least_logit):
                kind = FAULTS[faults[at].argmax()]
                is_named = kind in (*_GENERAL, reading.case.trial.kind)
                hits[kind].append(reading.faulty[at] and is_named)
    precise = [kind for kind, own in hits.items() if own and np.mean(own) >= _LEAST_PRECISION]
    return precise or ["transition"]
