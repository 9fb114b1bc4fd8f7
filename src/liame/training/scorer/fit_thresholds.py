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
    limit = _limit(judged.readings, judged.incoherence, _CALLED_INCOHERENT)
    longer = [
        _is_sound(each, "running") and len(each.faulty) >= _LONGER for each in judged.readings
    ]
    if not any(longer):
        return limit
    return max(limit, float(np.quantile(judged.incoherence[longer], 1 - _CALLED_INCOHERENT)))


def fit_thresholds(judged: Judged, readings: Sequence[Reading]) -> Thresholds:
    """`readings` has the run-on texts too, which the decision layer does not judge."""
    worst = np.array([np.logaddexp.reduce(each, axis=1).max() for each in judged.faults])
    mark = _limit(judged.readings, worst, _MARKED)
    shown = {lang: _precise_kinds(judged, lang, mark) for lang in ("en", "pt")}
    return Thresholds(float(sigmoid(mark)), shown, *_fit_run_on(readings))


def _fit_run_on(readings: Sequence[Reading]) -> tuple[float | None, tuple[float, float]]:
    texts = [e for e in readings if e.evidence and e.case.trial.kind in ("sound", "run_on")]
    logits = np.array([each.run_on for each in texts])
    is_fused = np.array([each.case.trial.kind == "run_on" for each in texts])
    if np.ptp(logits) == 0 or not is_fused.any():
        return None, (1.0, 0.0)
    line = LogisticRegression(class_weight="balanced").fit(logits[:, None].clip(-8), is_fused)
    return _limit(texts, logits, _RUN_ON), (float(line.coef_[0, 0]), float(line.intercept_[0]))


def _limit(readings: Sequence[Reading], values: NDArray[np.floating], share: float) -> float:
    """The least value that no more than `share` of the sound texts reach, written or running."""
    limits = []
    for origin in ("written", "running"):
        chosen = [_is_sound(each, origin) and len(each.faulty) <= SHORT_TEXT for each in readings]
        if any(chosen):
            limits.append(float(np.quantile(values[chosen], 1 - share)))
    return max(limits)


def _is_sound(reading: Reading, origin: str) -> bool:
    return (reading.case.trial.kind, reading.case.origin) == ("sound", origin)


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
