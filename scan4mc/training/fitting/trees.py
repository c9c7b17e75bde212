"""Fitting tree ensembles with scikit-learn, and converting them to the arrays of a Forest.

A scan pays for each distinct test, so the conversion merges the tests that no window can tell apart. A
2-mer's frequency is a count over 40, so `AC > 0.055` and `AC > 0.07` both say that AC occurs 3 times or more.
A test on the DPCP column 0.26 * AC says the same with the threshold 0.016. All three become `AC > 2.5 / 40`.
"""

import functools
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit
from sklearn.ensemble import ExtraTreesClassifier, GradientBoostingClassifier, RandomForestClassifier

from scan4mc.encodings import Encoding, Features
from scan4mc.methods.parts import Boosting, RandomForest, Settings, Trees, candidates
from scan4mc.models.steps.forest import Forest
from scan4mc.models.steps.forest_kernel import LEAF
from scan4mc.training.fitting.nodes import Column, Node, held_out_values
from scan4mc.training.fitting.task import FitTask, as_column, auc, cheapest_of_the_best

Ensemble: TypeAlias = RandomForestClassifier | ExtraTreesClassifier | GradientBoostingClassifier


def fit_trees(learner: Trees, task: FitTask) -> Node:
    options = candidates(learner)

    @functools.cache
    def held_out(option: int) -> Features:
        return _cross_validate(learner, options[option], task)

    best, aucs = 0, []
    if len(options) > 1:
        aucs = [auc(task.labels, held_out(option)[:, 0]) for option in range(len(options))]
        best = cheapest_of_the_best(aucs)
    fitted = _fit_on_all(learner, options[best], task)
    return Node(
        lambda: held_out(best),
        task.columns,
        lambda: export(fitted, task.columns),
        fitted,
        options[best],
        aucs,
    )


def _features(task: FitTask) -> Features:
    """The columns as their encodings define them, to the last bit."""
    return held_out_values(task.columns) * np.array([column.factor for column in task.columns], np.float32)


def _ensemble(learner: Trees, settings: Settings, task: FitTask) -> Ensemble:
    columns = len(task.columns)
    shared = {
        "n_estimators": settings["ntree"],
        "max_features": int(np.clip(round(settings["mtry"] * columns**0.5), 1, columns)),
        "min_samples_split": settings["nsplit"],
        "random_state": task.seed,
    }
    if isinstance(learner, Boosting):
        return GradientBoostingClassifier(max_depth=learner.depth, learning_rate=learner.rate, **shared)
    if isinstance(learner, RandomForest):
        return RandomForestClassifier(**shared)
    return ExtraTreesClassifier(**shared)


def _fit_on_all(learner: Trees, settings: Settings, task: FitTask) -> Ensemble:
    return _ensemble(learner, settings, task).fit(_features(task), task.labels)


def _cross_validate(learner: Trees, settings: Settings, task: FitTask) -> Features:
    """Each window's probability from an ensemble of full size that was fitted on the other folds."""
    features, held_out = _features(task), np.empty(len(task.labels))
    for train, test in task.folds:
        ensemble = _ensemble(learner, settings, task)
        ensemble.fit(np.asfortranarray(features[train]), task.labels[train])
        held_out[test] = ensemble.predict_proba(features[test])[:, 1]
    return as_column(held_out)


def export(ensemble: Ensemble, columns: Sequence[Column]) -> Forest:
    """scikit-learn numbers a tree's nodes in preorder, which is the order that a Forest stores."""
    estimators: NDArray[Any] = np.array(ensemble.estimators_, object)
    trees = [estimator.tree_ for estimator in estimators.ravel()]
    features = np.concatenate([tree.feature for tree in trees])
    thresholds = np.concatenate([tree.threshold for tree in trees])
    values = np.concatenate([tree.value[:, 0, -1] for tree in trees])
    splits = features >= 0
    tests, test_of_split = np.unique(
        _merged_tests(columns, features[splits], thresholds[splits]), return_inverse=True
    )
    nodes = np.full(len(splits), LEAF, np.int32)
    nodes[splits] = test_of_split
    boosted = isinstance(ensemble, GradientBoostingClassifier)
    return Forest(
        inputs=len(columns),
        columns=tests["column"].copy(),
        thresholds=tests["threshold"].copy(),
        nodes=nodes,
        leaves=values[~splits].astype(np.float32),
        scale=ensemble.learning_rate if boosted else 1 / len(trees),
        bias=float(logit(ensemble.init_.class_prior_[1])) if boosted else 0.0,
        logistic=boosted,
    )


def _merged_tests(
    columns: Sequence[Column], features: NDArray[np.intp], thresholds: NDArray[np.float64]
) -> NDArray[np.void]:
    """For each split, an equivalent test on the output of a node. Equivalent tests come out equal."""
    merged = np.empty(len(features), [("column", np.int32), ("threshold", np.float32)])
    merged["column"], merged["threshold"] = features, _rounded_down(thresholds)
    first_use: dict[tuple[Node, int], int] = {}
    denominators_of = functools.cache(_denominators)
    for index, (node, number, factor) in enumerate(columns):
        if denominator := denominators_of(node)[number]:
            own = features == index
            fractions = np.arange(denominator + 1, dtype=np.float32) / np.float32(denominator)
            fewest_to_pass = np.searchsorted(fractions * np.float32(factor), thresholds[own], side="right")
            merged["column"][own] = first_use.setdefault((node, number), index)
            merged["threshold"][own] = (fewest_to_pass - 0.5) / denominator
    return merged


def _denominators(node: Node) -> NDArray[np.int64]:
    if isinstance(node.estimator, Encoding):
        return node.estimator.denominators
    return np.zeros(node.outputs, np.int64)


def _rounded_down(thresholds: NDArray[np.float64]) -> NDArray[np.float32]:
    """A float32 is above a threshold exactly when it is above that threshold rounded down."""
    single = thresholds.astype(np.float32)
    return np.where(single > thresholds, np.nextafter(single, np.float32(-np.inf)), single)
