"""Fitting an RBF SVM. Distances are computed once and shared by its folds and candidates."""

import itertools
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
from scan4mc.training.fitting.nodes import Node, compiled_values
from scan4mc.training.fitting.ranking import RANKINGS
from scan4mc.training.fitting.reduce import reduced, synthetic_relatives
from scan4mc.training.fitting.task import FitTask, Indices, as_column, auc, cheapest_of_the_best


class PlattSvm(NamedTuple):
    """The probability is expit(slope * decision + intercept)."""

    svc: SVC
    """Fitted on a precomputed kernel."""
    gamma: float
    slope: float
    intercept: float


class _Space:
    """Columns, centred and scaled so that their variances sum to 1."""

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
    scales = np.array([column.scale for column in task.columns], np.float64)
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
    windows, labels, seed, centres = task.windows, task.labels, task.seed, not task.exact and learner.centres

    def compile_step() -> RbfMachine:
        weights, bias = slope * svc.dual_coef_[0], slope * float(svc.intercept_[0]) + intercept
        exact = RbfMachine(means, widths, (support_vectors - means) * widths, weights, bias)
        if not centres:
            return exact
        rng = np.random.default_rng(seed)
        return reduced(
            exact, compiled_values(columns, synthetic_relatives(windows, labels, rng)), centres, seed
        )

    estimator = PlattSvm(svc, settings["gamma"] / space.variance, slope, intercept)
    held_out = as_column(expit(slope * decisions[best] + intercept))
    return Node(held_out, columns, compile_step, estimator, settings, aucs)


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
    """Standardised first, so that the light penalty only keeps separable classes from infinite slopes."""
    spread = float(decisions.std()) or 1.0
    line = LogisticRegression(C=10).fit(decisions[:, None] / spread, labels)
    return float(line.coef_[0, 0]) / spread, float(line.intercept_[0])
