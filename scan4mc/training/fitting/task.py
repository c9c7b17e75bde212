"""What a learner is given, and how it chooses among its candidates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold

from scan4mc.core.alphabet import Windows
from scan4mc.encodings import Encoding, Features
from scan4mc.encodings.labels import Labels
from scan4mc.models.info import PAPERS_CUTOFF
from scan4mc.training.fitting.nodes import Column, held_out_values
from scan4mc.training.tally import tally

INNER_FOLDS = 3
AUC_TOLERANCE = 0.002

Indices = NDArray[np.intp]
Folds = list[tuple[Indices, Indices]]


@dataclass(frozen=True, eq=False)
class FitTask:
    """The training set of one learner. With `exact`, an SVM keeps its support vectors."""

    columns: Sequence[Column]
    windows: Windows
    labels: Labels
    folds: Folds
    """Every part of a model has the same folds, so that the values of its stages line up."""
    seed: int
    exact: bool

    @cached_property
    def features(self) -> Features:
        return held_out_values(self.columns)

    def features_fitted_on(self, rows: Indices) -> Features:
        """`features`, with each encoding that learns from labels fitted again on these rows alone.

        Leaving a window out of its own features is not enough: its label is still in those of the others.
        """
        features = self.features
        for node in dict.fromkeys(column.node for column in self.columns):
            if isinstance(node.estimator, Encoding) and node.estimator.needs_labels:
                encoding, of_rows = node.estimator.fit_encode(self.windows[rows], self.labels[rows])
                values = encoding.encode(self.windows)
                values[rows] = of_rows
                numbers = {at: column.number for at, column in enumerate(self.columns) if column.node is node}
                features = features.copy()
                features[:, list(numbers)] = values[:, list(numbers.values())]
        return features


def inner_folds(labels: Labels, seed: int) -> Folds:
    return list(StratifiedKFold(INNER_FOLDS, shuffle=True, random_state=seed).split(labels, labels))


def auc(labels: Labels, values: NDArray[np.floating]) -> float:
    """The AUC over the windows that have a value."""
    known = np.isfinite(values)
    return tally(labels[known], values[known]).metrics(PAPERS_CUTOFF).auc


def cheapest_of_the_best(aucs: Sequence[float]) -> int:
    """The first candidate that is as good as any, give or take noise."""
    return int(np.argmax(np.asarray(aucs) >= max(aucs) - AUC_TOLERANCE))


def as_column(values: NDArray[np.floating]) -> Features:
    return values.astype(np.float32)[:, None]
