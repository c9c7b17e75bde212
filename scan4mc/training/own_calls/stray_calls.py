"""A logistic model of the calls that no motif explains, additive in the 3-mers of the window."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from scan4mc.core.alphabet import WINDOW, Windows

Floats = NDArray[np.float64]

K = 3
OFFSETS = np.arange(0, WINDOW - 1, 2)
BASES_OF_KMER = np.indices((4,) * K).reshape(K, -1)
"""By place in the k-mer, and k-mer code."""

_PRIOR_VARIANCES = (0.002, 0.01, 0.05)
_FIRST, _SECOND, _THIRD = BASES_OF_KMER
# A 3-mer's weight is a sum over its bases, its two pairs and itself, so rare ones borrow strength.
_PARTS = np.vstack(
    [np.eye(4)[:, codes] for codes in BASES_OF_KMER]
    + [np.eye(16)[:, 4 * _FIRST + _SECOND] * 0.7, np.eye(16)[:, 4 * _SECOND + _THIRD] * 0.7, np.eye(64) * 0.5]
)


class Examples(NamedTuple):
    windows: Windows
    labels: NDArray[np.bool_]
    weights: Floats


def one_hot(windows: Windows) -> sparse.csr_array:
    """A column for each table and k-mer."""
    codes = sum(windows[:, OFFSETS + place] << 2 * (K - 1 - place) for place in range(K))
    columns = (codes + 4**K * np.arange(len(OFFSETS), dtype=np.int32)).ravel()
    starts = np.arange(0, len(columns) + 1, len(OFFSETS), dtype=np.int32)
    return sparse.csr_array((np.ones(len(columns)), columns, starts), (len(windows), len(OFFSETS) * 4**K))


def fit_tables(fit: Examples, tune: Examples) -> Floats:
    """Tables whose sum is the log odds, up to a constant. `tune` chooses how far they are shrunk."""
    features, tuning_features = one_hot(fit.windows), one_hot(tune.windows)
    candidates = [_fit(features, fit, variance) for variance in _PRIOR_VARIANCES]

    def tuning_likelihood(tables: Floats) -> float:
        """Of where the positives fall, given their number."""
        sums = tuning_features @ tables.ravel()
        positives = np.average(sums[tune.labels], weights=tune.weights[tune.labels])
        return positives - np.log(np.exp(sums[~tune.labels]).mean())

    return max(candidates, key=tuning_likelihood)


def _fit(features: sparse.csr_array, examples: Examples, variance: float) -> Floats:
    _, labels, weights = examples
    prior_odds = np.log(weights[labels].sum() / weights[~labels].sum())

    def tables_of(parameters: Floats) -> Floats:
        tables = variance**0.5 * parameters[1:].reshape(len(OFFSETS), -1) @ _PARTS
        return tables - tables.mean(1, keepdims=True)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        logits = features @ tables_of(parameters).ravel() + prior_odds + parameters[0]
        errors = weights * (expit(logits) - labels)
        by_kmer = (errors @ features).reshape(len(OFFSETS), -1)
        by_part = variance**0.5 * (by_kmer - by_kmer.mean(1, keepdims=True)) @ _PARTS.T
        value = weights @ (np.logaddexp(0, logits) - labels * logits) + parameters[1:] @ parameters[1:] / 2
        return value, np.append(errors.sum(), by_part.ravel() + parameters[1:])

    start = np.zeros(1 + len(OFFSETS) * len(_PARTS))
    return tables_of(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x)
