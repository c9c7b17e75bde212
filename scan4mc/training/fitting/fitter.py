"""Fitting a method's recipe, from its encodings up to its last stage.

A recipe is a tree of parts. The fitter fits a part's inputs first, and then hands their held-out values to
the part's learner. For Meta-4mCpred that means its encodings, then 56 learners on them, then one SVM on the
56 out-of-fold probabilities. Every learner uses the same folds.
"""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import sklearn
from scipy.optimize import nnls

from scan4mc.core.alphabet import Windows
from scan4mc.core.errors import require_extra
from scan4mc.encodings.labels import Labels
from scan4mc.methods.parts import Blend, Fit, Iterate, Learner, RecipeInput, Settings, Svm, Trees, Vote
from scan4mc.models.steps.combine import Median, WeightedMean
from scan4mc.training.fitting.features import encoding_columns, fit_encoding
from scan4mc.training.fitting.nodes import Column, Node, held_out_values
from scan4mc.training.fitting.svm import fit_svm
from scan4mc.training.fitting.task import FitTask, as_column, auc, inner_folds
from scan4mc.training.fitting.trees import fit_trees

_MIN_GAIN = 0.0005
"""The rise in AUC that a further iterated feature must bring."""


class Fitter:
    """Fits parts to one training set. A part is fitted once, however many methods share it."""

    def __init__(
        self,
        windows: Windows,
        labels: Labels,
        settings: Mapping[str, Settings],
        *,
        seed: int = 0,
        exact: bool = False,
        on_fitted: Callable[[], object] = lambda: None,
    ) -> None:
        self.windows, self.labels = windows, labels
        self._settings, self._seed, self._exact, self._on_fitted = settings, seed, exact, on_fitted
        self._folds = inner_folds(labels, seed)
        self._nodes: dict[RecipeInput, Node] = {}

    def fit(self, part: RecipeInput) -> Node:
        if part not in self._nodes:
            with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
                self._nodes[part] = self._fit_anew(part)
            if not isinstance(part, str):
                self._on_fitted()
        return self._nodes[part]

    def _fit_anew(self, part: RecipeInput) -> Node:
        if isinstance(part, str):
            return fit_encoding(part, self.windows, self.labels)
        columns = [column for source in part.inputs for column in self._columns(source)]
        match part:
            case Fit():
                tuned = self._settings.get(part.name or "", {})
                grids: dict[str, Any] = {key: (value,) for key, value in tuned.items()}
                learner = replace(part.learner, **grids)
                return self._learn(learner, columns, part.name)
            case Iterate():
                return self._iterate(part, columns)
            case Blend():
                return self._blend(columns)
            case Vote():
                medians = np.median(held_out_values(columns), axis=1)
                return Node(lambda: as_column(medians), columns, lambda: Median(len(columns)))

    def _columns(self, part: RecipeInput) -> list[Column]:
        return encoding_columns(part, self.fit) if isinstance(part, str) else self.fit(part).columns

    def _learn(self, learner: Learner, columns: Sequence[Column], name: str | None = None) -> Node:
        # Each named part has its own seed, so that the forests of a stack draw different samples.
        seed = zlib.crc32(f"{self._seed} {name}".encode())
        task = FitTask(columns, self.windows, self.labels, self._folds, seed, self._exact)
        if isinstance(learner, Svm):
            return fit_svm(learner, task)
        if isinstance(learner, Trees):
            return fit_trees(learner, task)
        for module in ("jax", "optax"):
            require_extra(module, "train")
        from scan4mc.training.fitting.networks import fit_network

        return fit_network(learner, task)

    def _iterate(self, part: Iterate, columns: list[Column]) -> Node:
        """The first added column always stays, since without it the method would be plain stacking."""
        columns = columns + self._learn(part.learner, columns).columns
        best = self._learn(part.learner, columns)
        for _ in range(part.max_rounds - 2):
            columns = columns + best.columns
            following = self._learn(part.learner, columns)
            if auc(self.labels, following.held_out[:, 0]) < auc(self.labels, best.held_out[:, 0]) + _MIN_GAIN:
                break
            best = following
        return best

    def _blend(self, columns: Sequence[Column]) -> Node:
        values = held_out_values(columns)
        # The regression is centred on 0.5, so that rescaling the weights to a sum of 1 moves no call.
        weights, _ = nnls(values - 0.5, self.labels - 0.5)
        if not weights.any():
            weights = np.ones(len(columns))
        weights /= weights.sum()
        used = [column for column, weight in zip(columns, weights, strict=True) if weight]
        return Node(
            lambda: as_column(values @ weights), used, lambda: WeightedMean(weights[weights > 0]), weights
        )
