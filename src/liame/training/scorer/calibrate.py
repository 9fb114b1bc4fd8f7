"""Fit the score and the verdict on validation texts."""

from collections.abc import Sequence
from itertools import cycle, product

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from liame.scoring.calibration import Calibration
from liame.scoring.features import text_features
from liame.scoring.signals import Floats, Signals
from liame.training.scorer.kinds import fit_kinds, with_thresholds
from liame.training.scorer.trials import Rated, Trial

LENGTH_BANDS = ((2, 3), (4, 7), (8, 19), (20, 100))

# The share of sound texts that may be called incoherent, in the worst genre or band of length.
_FALSE_ALARMS = 0.07
_SMALLEST_BAND = 40
# How much each kind of comparison weighs in the fit of the score.
_SAY = {"shuffled": 0.35, "edited": 0.1, "rivals": 0.2, "rated": 0.2, "poor": 0.1, "jumbles": 0.1}
_POOR = 2


def calibrate(trials: Sequence[Trial], rated: Sequence[Rated]) -> Calibration:
    weights = _text_weights(trials, rated)
    sound = np.array([_vector(trial.sound) @ weights for trial in trials])
    shuffled = np.array([_vector(trial.shuffled) @ weights for trial in trials])
    narrowing = np.array([len(trial.sound.order) ** -0.5 for trial in trials])
    threshold, allowance = _threshold(trials, sound, shuffled, narrowing)

    margins = np.hstack([sound, shuffled]) - np.tile(threshold - allowance * narrowing, 2)
    verdicts = LogisticRegression(fit_intercept=False, C=100)
    verdicts.fit(margins[:, None], np.arange(len(margins)) < len(sound))
    slope = float(verdicts.coef_[0, 0])
    named = dict(zip(text_features(trials[0].sound), weights.tolist(), strict=True))
    calibration = Calibration(named, threshold, allowance, slope, fit_kinds(trials))
    return with_thresholds(calibration, trials)


def _vector(signals: Signals) -> Floats:
    return np.array(list(text_features(signals).values()))


def _text_weights(trials: Sequence[Trial], rated: Sequence[Rated]) -> Floats:
    """Rank sound texts above corrupted ones, and as people did. No better link may hurt."""

    def gap(trial: Trial, worse: Signals) -> Floats:
        return np.asarray((_vector(trial.sound) - _vector(worse)) * len(trial.sound.order) ** 0.5)

    comparisons = [
        (_SAY["shuffled"], [gap(trial, trial.shuffled) for trial in trials]),
        (_SAY["edited"], [gap(trial, each.signals) for trial in trials for each in trial.edited]),
        (_SAY["rivals"], [gap(trial, trial.rival) for trial in trials if trial.rival]),
        (_SAY["jumbles"], [gap(trial, trial.jumble) for trial in trials if trial.jumble]),
    ]
    # Any sound text is above any that was rated poor, so that genres share one scale.
    poor = cycle([each.signals for each in rated if each.rating <= _POOR])
    comparisons.append((_SAY["poor"], list(map(gap, trials, poor))))
    genres = sorted({each.genre for each in rated})
    for genre in genres:
        own = [each for each in rated if each.genre == genre]
        comparisons.append((_SAY["rated"] / len(genres), _rated_gaps(own)))
    gaps = [(say, np.array(each)) for say, each in comparisons if each]

    def loss(weights: Floats) -> float:
        ranking = (say * np.logaddexp(0, -each @ weights).mean() for say, each in gaps)
        return float(sum(ranking) + 1e-4 * weights @ weights)

    size = len(_vector(trials[0].sound))
    return np.asarray(minimize(loss, np.ones(size), bounds=[(0, None)] * size).x)


def _rated_gaps(rated: Sequence[Rated]) -> list[Floats]:
    """For each two texts of a set whose ratings are well apart, the better less the worse."""
    vectors = [(each, _vector(each.signals)) for each in rated]
    scale = np.mean([len(each.signals.order) for each in rated]) ** 0.5
    return [
        (high - low) * scale
        for (better, high), (worse, low) in product(vectors, vectors)
        if better.set == worse.set and better.rating >= worse.rating + 1
    ]


def _threshold(
    trials: Sequence[Trial], sound: Floats, shuffled: Floats, narrowing: Floats
) -> tuple[float, float]:
    """Catch the most shuffles that the limit on false alarms allows."""
    bands = _bands(trials)
    # Past the midpoint, sound texts of other genres would pay for very few more catches.
    highest = (np.median(sound) + np.median(shuffled)) / 2
    spread = sound.std() * np.linspace(0, 6, 121)
    best, most_caught = (float(sound.min()), 0.0), 0.0
    for lowering, allowance in product(spread, spread):
        line = highest - lowering - allowance * narrowing
        caught = np.mean(shuffled < line)
        if caught > most_caught and all(np.mean((sound < line)[b]) <= _FALSE_ALARMS for b in bands):
            best, most_caught = (float(highest - lowering), float(allowance)), float(caught)
    return best


def _bands(trials: Sequence[Trial]) -> list[NDArray[np.bool_]]:
    langs, genres, sizes = map(
        np.array, zip(*((t.lang, t.genre, t.size) for t in trials), strict=True)
    )
    parts = [(low <= sizes) & (sizes <= high) for low, high in LENGTH_BANDS]
    parts += [genres == genre for genre in set(genres)]
    bands = [part & (langs == lang) for part in parts for lang in set(langs)]
    return [np.ones(len(trials), bool), *(band for band in bands if band.sum() >= _SMALLEST_BAND)]
