"""Fitting an RBF SVM, with its choice of columns and settings and its probabilities.

Every candidate is cross-validated inside the training set, and each fold ranks the columns anew. The winner's
out-of-fold decision values then serve twice: Platt's sigmoid is fitted to them, and a later stage is stacked
on them. scikit-learn is given precomputed kernels, so that folds and candidates share their distances.
"""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from scan4mc.encodings import Features
from scan4mc.encodings.labels import Labels
from scan4mc.methods.parts import Svm, candidates
from scan4mc.models.steps.rbf import RbfMachine
from scan4mc.training.fitting.nodes import Column, Node, compiled_values
from scan4mc.training.fitting.ranking import RANKINGS
from scan4mc.training.fitting.reduce import WINDOWS_PER_CENTRE, reduced, synthetic_windows
from scan4mc.training.fitting.task import FitTask, Indices, as_column, auc, cheapest_of_the_best


class PlattSvm(NamedTuple):
    """The probability is expit(slope * decision + intercept)."""

    svc: SVC
    """It was fitted on a precomputed kernel."""
    gamma: float
    slope: float
    intercept: float


class _Space:
    """The squared distances between windows, with the columns scaled so that their variances sum to 1."""

    def __init__(self, features: Features, scales: NDArray[np.float64]) -> None:
        self.means = features.mean(axis=0, dtype=np.float64)
        self.variance = float(features.var(axis=0, dtype=np.float64) @ scales**2) or 1.0
        self.scales = scales / np.sqrt(self.variance)
        points = (features - self.means.astype(np.float32)) * self.scales.astype(np.float32)
        norms = np.einsum("ij,ij->i", points, points)
        self.distances = points @ points.T
        self.distances *= -2
        self.distances += norms
        self.distances += norms[:, None]


def fit_svm(learner: Svm, task: FitTask) -> Node:
    task = replace(task, columns=_merged_columns(task.columns))
    scales = np.array([column.factor for column in task.columns], np.float64)
    if learner.scaled:
        ranges = np.ptp(task.features, axis=0).astype(np.float64)
        scales = 1 / np.where(ranges > 0, ranges, 1)
    space = None if learner.ranking else _Space(task.features, scales)
    decisions = _cross_validate(learner, task, scales, space)
    aucs = [auc(task.labels, candidate) for candidate in decisions]
    best = cheapest_of_the_best(aucs)
    settings = candidates(learner)[best]
    slope, intercept = _platt_scaling(decisions[best], task.labels)

    kept = _leading(_ranked(learner, task.features, task.labels, task.seed), settings["kept"])
    columns = [task.columns[number] for number in kept]
    space = space or _Space(task.features[:, kept], scales[kept])
    svc = _fit_svc(_kernel(space.distances, settings["gamma"]), task.labels, settings["cost"])
    # Only what the step needs is kept alive: the distances are large.
    means, widths = space.means, space.scales * np.sqrt(settings["gamma"])
    support_vectors = task.features[svc.support_][:, kept]
    windows, labels, seed, keep_support = task.windows, task.labels, task.seed, task.exact

    def compile_step() -> RbfMachine:
        weights, bias = slope * svc.dual_coef_[0], slope * float(svc.intercept_[0]) + intercept
        exact = RbfMachine(means, widths, (support_vectors - means) * widths, weights, bias)
        if keep_support:
            return exact
        rng = np.random.default_rng(seed)
        samples = compiled_values(columns, synthetic_windows(windows, labels, rng))
        return reduced(exact, samples, min(learner.centres, len(windows) // WINDOWS_PER_CENTRE), rng)

    estimator = PlattSvm(svc, settings["gamma"] / space.variance, slope, intercept)
    held_out = as_column(expit(slope * decisions[best] + intercept))
    return Node(lambda: held_out, columns, compile_step, estimator, settings, aucs)


def _merged_columns(columns: Sequence[Column]) -> list[Column]:
    """One column for all the multiples of an output, with the factor that keeps every distance the same."""
    squares: dict[tuple[Node, int], float] = defaultdict(float)
    for node, number, factor in columns:
        squares[node, number] += factor**2
    return [Column(node, number, square**0.5) for (node, number), square in squares.items()]


def _cross_validate(
    learner: Svm, task: FitTask, scales: NDArray[np.float64], shared: _Space | None
) -> NDArray[np.float64]:
    """Out-of-fold decision values, a row for each candidate. Each fold fits and ranks its own columns."""
    decisions = np.empty((len(candidates(learner)), len(task.labels)))
    for train, test in task.folds:
        features = task.features_fitted_on(train)
        ranked, rows = _ranked(learner, features[train], task.labels[train], task.seed), itertools.count()
        for share in learner.kept:
            kept = _leading(ranked, share)
            space = (
                shared if shared and features is task.features else _Space(features[:, kept], scales[kept])
            )
            to_train = space.distances[train].take(train, axis=1), space.distances[test].take(train, axis=1)
            for gamma in learner.gamma:
                train_kernel, test_kernel = (_kernel(distances, gamma) for distances in to_train)
                for cost in learner.cost:
                    svc = _fit_svc(train_kernel, task.labels[train], cost)
                    decisions[next(rows), test] = svc.decision_function(test_kernel)
    return decisions


def _ranked(learner: Svm, features: Features, labels: Labels, seed: int) -> Indices:
    if learner.ranking is None:
        return np.arange(features.shape[1])
    return RANKINGS[learner.ranking](features, labels, seed)[: learner.ranked]


def _leading(ranked: Indices, share: float) -> Indices:
    return ranked[: max(1, round(share * len(ranked)))]


def _kernel(distances: Features, gamma: float) -> NDArray[np.float64]:
    return np.exp(distances * np.float32(-gamma)).astype(np.float64)


def _fit_svc(kernel: NDArray[np.float64], labels: Labels, cost: float) -> SVC:
    return SVC(kernel="precomputed", C=cost).fit(kernel, labels)


def _platt_scaling(decisions: NDArray[np.float64], labels: Labels) -> tuple[float, float]:
    """The slope and intercept of the sigmoid. A light penalty keeps them finite if the classes separate."""
    spread = float(decisions.std()) or 1.0
    line = LogisticRegression(C=10).fit(decisions[:, None] / spread, labels)
    return float(line.coef_[0, 0]) / spread, float(line.intercept_[0])
