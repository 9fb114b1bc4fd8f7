"""Fit the score, the verdict and the break probabilities on validation texts."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from liame.scoring.calibration import Calibration, Floats, break_features, sigmoid, text_features
from liame.training.scorer.trials import Trial

LENGTH_BANDS = ((2, 3), (4, 7), (8, 19), (20, 100))

# The share of sound texts that may be called incoherent, in the worst genre or band of length.
_FALSE_ALARMS = 0.07
_SMALLEST_BAND = 40
_SOUND_SENTENCES_FLAGGED = 0.02


def calibrate(trials: Sequence[Trial]) -> Calibration:
    weights = _text_weights(trials)
    sound = np.array([text_features(trial.sound) @ weights for trial in trials])
    shuffled = np.array([text_features(trial.shuffled) @ weights for trial in trials])
    narrowing = np.array([len(trial.sound.order) ** -0.5 for trial in trials])
    threshold, allowance = _threshold(trials, sound, shuffled, narrowing)

    margins = np.hstack([sound, shuffled]) - np.tile(threshold - allowance * narrowing, 2)
    verdicts = LogisticRegression(fit_intercept=False, C=100)
    verdicts.fit(margins[:, None], np.arange(len(margins)) < len(sound))
    slope = float(verdicts.coef_[0, 0])
    return Calibration(weights.tolist(), threshold, allowance, slope, *_break_model(trials))


def _text_weights(trials: Sequence[Trial]) -> Floats:
    """Rank each sound text above its corruptions. No weight may make a better link hurt."""
    gaps = np.array(
        [
            (text_features(trial.sound) - text_features(worse)) * len(trial.sound.order) ** 0.5
            for trial in trials
            for worse in (trial.shuffled, trial.shuffled, trial.intruded, trial.spliced)
        ]
    )
    size = gaps.shape[1]
    fitted = minimize(
        lambda weights: np.logaddexp(0, -gaps @ weights).mean() + 1e-3 * weights @ weights,
        np.ones(size),
        bounds=[(0, None)] * size,
    )
    return np.asarray(fitted.x)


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


def _break_model(trials: Sequence[Trial]) -> tuple[list[float], float, float]:
    sound = np.vstack([break_features(trial.sound) for trial in trials])
    features, labels = [sound], [np.zeros(len(sound), bool)]
    for trial in trials:
        for signals in (trial.intruded, trial.spliced):
            # Links further off are those of the sound text, already counted.
            distance = np.abs(np.arange(len(signals.order)) - trial.broken_link)
            features.append(break_features(signals)[distance <= 1])
            labels.append(distance[distance <= 1] == 0)
    model = LogisticRegression(max_iter=1000).fit(np.vstack(features), np.hstack(labels))
    weights, bias = model.coef_[0], float(model.intercept_[0])
    rare = np.quantile(sigmoid(sound @ weights + bias), 1 - _SOUND_SENTENCES_FLAGGED)
    return weights.tolist(), bias, max(0.5, float(rare))
