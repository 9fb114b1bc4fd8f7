"""Confidence intervals that resample groups, since the texts of one group are not independent."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from liame.evaluation.splits import members_of
from liame.reports.findings import Estimate

INTERVAL_NOTE = "In brackets, 95% confidence intervals from 1,000 resamples of the groups."

_RESAMPLES = 1000


def from_totals(
    statistic: Callable[[NDArray[np.float64]], float],
    counts: ArrayLike,
    groups: Sequence[Hashable],
    *,
    percent: bool = True,
) -> Estimate | None:
    """A statistic of the column sums of `counts`, which has a row for each item."""
    if not groups:
        return None
    numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    rows = np.asarray(counts, float)
    totals = np.zeros((len(numbers), rows.shape[1]))
    np.add.at(totals, [numbers[group] for group in groups], rows)
    random = np.random.default_rng(0)
    draws = (random.integers(len(totals), size=len(totals)) for _ in range(_RESAMPLES))
    with np.errstate(invalid="ignore", divide="ignore"):
        value = statistic(totals.sum(axis=0))
        if np.isnan(value):
            return None
        low, high = np.nanquantile(
            [statistic(totals[d].sum(axis=0)) for d in draws], [0.025, 0.975]
        )
    return Estimate(float(value), float(low), float(high), percent)


def resampled(
    statistic: Callable[[NDArray[np.intp]], float], groups: Sequence[Hashable]
) -> Estimate:
    """A statistic that needs the items themselves, which it is given as indices."""
    parts, random = list(members_of(groups).values()), np.random.default_rng(0)
    draws = (random.integers(len(parts), size=len(parts)) for _ in range(_RESAMPLES))
    values = [statistic(np.array([at for part in draw for at in parts[part]])) for draw in draws]
    low, high = np.quantile(values, [0.025, 0.975])
    return Estimate(statistic(np.arange(len(groups))), float(low), float(high), percent=False)


def mean(values: ArrayLike, groups: Sequence[Hashable], *, percent: bool = True) -> Estimate | None:
    return ratio(values, np.ones(len(groups)), groups, percent=percent)


def ratio(
    parts: ArrayLike, wholes: ArrayLike, groups: Sequence[Hashable], *, percent: bool = True
) -> Estimate | None:
    counts = np.column_stack([parts, wholes])
    return from_totals(lambda total: total[0] / total[1], counts, groups, percent=percent)
