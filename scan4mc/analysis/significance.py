"""How sure a metric is, and whether two models differ on the same windows.

Both tests are paired, which makes them much sharper than comparing two intervals. McNemar's looks only at
the windows that the models call differently: if they are equally good, each is right on half of those.
DeLong's writes an AUC as a mean over windows, and tests whether the mean difference between the models is 0.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtr

from scan4mc.analysis.metrics import RATES
from scan4mc.encodings.labels import Labels, as_labels
from scan4mc.models.info import PAPERS_CUTOFF
from scan4mc.training.tally import Tally, tally

RESAMPLES = 1000
SMALLEST_PVALUE = 1e-300
"""A smaller p-value is reported as this one, since it could round to 0, which no test can show."""

ConfidenceInterval = tuple[float, float]


def mcnemar_test(labels: ArrayLike, first_calls: ArrayLike, second_calls: ArrayLike) -> float:
    """The exact two-sided p-value that two models are right equally often."""
    first, second = np.asarray(first_calls, np.bool_), np.asarray(second_calls, np.bool_)
    disagreed = first != second
    first_right = np.count_nonzero((first == as_labels(labels, len(first)))[disagreed])
    trials = np.count_nonzero(disagreed)
    return _bounded(2 * float(bdtr(min(first_right, trials - first_right), trials, 0.5)))


def _bounded(pvalue: float) -> float:
    return min(max(pvalue, SMALLEST_PVALUE), 1.0)


def _share_below(values: NDArray[np.float64], among: NDArray[np.float64]) -> NDArray[np.float64]:
    ranked = np.sort(among)
    return (ranked.searchsorted(values, "left") + ranked.searchsorted(values, "right")) / (2 * len(ranked))


def _placements(scores: ArrayLike, labels: Labels) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each site and each non-site, the share of the other class that it is rightly ordered against."""
    values = np.asarray(scores, np.float64)
    sites, others = values[labels], values[~labels]
    return _share_below(sites, others), 1 - _share_below(others, sites)


def delong_test(labels: ArrayLike, first_scores: ArrayLike, second_scores: ArrayLike) -> float:
    """The two-sided p-value that two models have the same AUC (DeLong et al. 1988)."""
    is_site = as_labels(labels, np.size(first_scores), at_least=2)
    both = zip(_placements(first_scores, is_site), _placements(second_scores, is_site), strict=True)
    by_site, by_other = (first - second for first, second in both)
    variance = by_site.var(ddof=1) / len(by_site) + by_other.var(ddof=1) / len(by_other)
    if variance == 0:
        return _bounded(float(by_site.mean() == 0))
    return _bounded(math.erfc(abs(by_site.mean()) / math.sqrt(2 * variance)))


def bootstrap_intervals(
    labels: ArrayLike,
    scores: ArrayLike,
    cutoff: float = PAPERS_CUTOFF,
    *,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> dict[str, ConfidenceInterval]:
    """The 95% percentile interval of each rate. Sites and non-sites are resampled apart."""
    observed = tally(labels, scores)
    levels = np.arange(len(observed.scores))
    classes = np.repeat(levels, observed.sites), np.repeat(levels, observed.others)
    rng = np.random.default_rng(seed)

    def resample(members: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.bincount(rng.choice(members, len(members)), minlength=len(levels))

    replicates = [Tally(observed.scores, *map(resample, classes)).metrics(cutoff) for _ in range(resamples)]
    lows, highs = np.percentile(replicates, [2.5, 97.5], axis=0)[:, : len(RATES)].tolist()
    return dict(zip(RATES, zip(lows, highs, strict=True), strict=True))
