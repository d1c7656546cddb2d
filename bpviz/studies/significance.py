"""Statistical tests of whether a difference is more than noise.

In a `table`, a row is a condition and a column a seed or a fold.
SciPy takes a second to import and training does not need it, so each function imports it itself.
"""

import math
import warnings
from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats

RISK = 0.05  # of claiming a difference where there is none
FEWEST_ROUNDS = 2  # trials of every condition, without which there is no spread to judge by


class Spread(NamedTuple):
    """A figure is NaN if it is undefined, such as the standard deviation of one trial."""

    mean: float
    sd: float
    low: float  # the 95% interval of the mean, by Student's t
    high: float


def widening(trials: int, overlap: float) -> float:
    """By how much a mean over folds is less sure than their spread suggests.

    Folds share most of their training rows, so their scores are alike. Nadeau and Bengio (2003)
    take the mean's variance as s² (1/k + `overlap`), where that is held-out ÷ training rows.
    """
    return math.sqrt(1 + trials * overlap)


def spread(
    values: Floats, least: float = -math.inf, most: float = math.inf, overlap: float = 0.0
) -> Spread:
    """The interval is cut off at `least` and `most`, where the score itself ends."""
    from scipy.special import stdtrit

    count = len(values)
    with np.errstate(all="ignore"):  # a diverged trial's error may be too large to square
        mean = float(values.mean()) if count else math.nan
        sd = float(values.std(ddof=1)) if count > 1 else math.nan
    if not math.isfinite(sd):
        return Spread(mean, math.nan, math.nan, math.nan)
    if not np.ptp(values):  # the mean of equal numbers can be off in its last bit
        mean, sd = float(values[0]), 0.0
    reach = float(stdtrit(count - 1, 1 - RISK / 2)) * sd / math.sqrt(count)
    reach *= widening(count, overlap)
    return Spread(mean, sd, max(mean - reach, least), min(mean + reach, most))


def pair_p_values(table: Floats, grain: float = 0.0, overlap: float = 0.0) -> Floats:
    """[row, row]: paired t-tests, with Holm's correction over every pair of rows.

    Only the pairs with the best row are of interest, but any row might have come out best, so all
    pairs count. `grain` is the smallest step that a score can take, such as one flower in 45.
    """
    from scipy import stats

    rows, trials = table.shape
    first, second = np.triu_indices(rows, 1)
    differences = table[first] - table[second]
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        t = stats.ttest_rel(table[first], table[second], axis=1).statistic
        # Coarse scores can differ by the same step in every trial by luck, and t would be
        # infinite. The spread is then taken to be that of rounding two scores to the grain.
        steady = np.ptp(differences, axis=1) <= 1e-9 * np.abs(differences).max(axis=1)
        t[steady] = differences[steady, 0] / (grain / math.sqrt(6 * trials))
        p = 2 * stats.t.sf(np.abs(t) / widening(trials, overlap), trials - 1)
    adjusted = np.ones((rows, rows))
    adjusted[first, second] = adjusted[second, first] = holm(np.nan_to_num(p, nan=1.0))
    return adjusted


def holm(p: Floats) -> Floats:
    """The smallest of m p-values is multiplied by m, the next by m − 1, and so on."""
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1.0)


def trend(table: Floats) -> int:
    """1 if the scores rise from row to row, −1 if they fall, 0 if noise could explain it."""
    from scipy import stats

    for direction in (1, -1):
        if stats.page_trend_test(direction * table.T, method="asymptotic").pvalue < RISK / 2:
            return direction
    return 0
