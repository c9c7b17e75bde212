"""Fitting tree ensembles with scikit-learn, and exporting them."""

import warnings
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit
from sklearn.ensemble import ExtraTreesClassifier, GradientBoostingClassifier, RandomForestClassifier

from scan4mc.methods.parts import Boosting, RandomForest, Settings, Trees, candidates
from scan4mc.models.steps.forest import LEAF, Forest
from scan4mc.training.fitting.features import units_of
from scan4mc.training.fitting.nodes import Column, Node
from scan4mc.training.fitting.task import INNER_FOLDS, FitTask, as_column, auc, cheapest_of_the_best

Ensemble: TypeAlias = RandomForestClassifier | ExtraTreesClassifier | GradientBoostingClassifier


def fit_trees(learner: Trees, task: FitTask) -> Node:
    trials = [_cross_validate(learner, settings, task) for settings in candidates(learner)]
    aucs = [auc(task.labels, held_out) for held_out, _ in trials]
    best = cheapest_of_the_best(aucs)
    settings, (held_out, fitted) = candidates(learner)[best], trials[best]
    if fitted is None:
        fitted = _ensemble(learner, settings, task).fit(task.features, task.labels)
    columns = task.columns
    return Node(as_column(held_out), columns, lambda: export(fitted, columns), fitted, settings, aucs)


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
        return RandomForestClassifier(oob_score=True, **shared)
    return ExtraTreesClassifier(**shared)


def _cross_validate(
    learner: Trees, settings: Settings, task: FitTask
) -> tuple[NDArray[np.float64], Ensemble | None]:
    """Held-out probabilities, and the finished ensemble if they came from it."""
    if isinstance(learner, RandomForest):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Some inputs do not have OOB scores")
            forest = _ensemble(learner, settings, task).fit(task.features, task.labels)
        return forest.oob_decision_function_[:, 1], forest
    if not isinstance(learner, Boosting):
        # As many trees judge each window as in a random forest's out-of-bag estimate.
        settings = settings | {"ntree": -(-settings["ntree"] // INNER_FOLDS)}
    held_out = np.empty(len(task.labels))
    for train, test in task.folds:
        ensemble = _ensemble(learner, settings, task)
        ensemble.fit(np.asfortranarray(task.features[train]), task.labels[train])
        held_out[test] = ensemble.predict_proba(task.features[test])[:, 1]
    return held_out, None


def export(ensemble: Ensemble, columns: Sequence[Column]) -> Forest:
    """scikit-learn numbers a tree's nodes in preorder, which is the order that a Forest stores."""
    estimators: NDArray[Any] = np.array(ensemble.estimators_, object)
    trees = [estimator.tree_ for estimator in estimators.ravel()]
    features = np.concatenate([tree.feature for tree in trees])
    thresholds = np.concatenate([tree.threshold for tree in trees])
    values = np.concatenate([tree.value[:, 0, -1] for tree in trees])
    splits = features >= 0
    features, thresholds = features[splits], thresholds[splits]
    pairs = np.rec.fromarrays([features, _shared_thresholds(thresholds, units_of(columns)[features])])
    tests, test_of_split = np.unique(pairs, return_inverse=True)
    nodes = np.full(len(splits), LEAF, np.int32)
    nodes[splits] = test_of_split
    boosted = isinstance(ensemble, GradientBoostingClassifier)
    return Forest(
        inputs=len(columns),
        columns=tests["f0"].astype(np.int32),
        thresholds=tests["f1"].astype(np.float32),
        nodes=nodes,
        leaves=values[~splits].astype(np.float32),
        scale=ensemble.learning_rate if boosted else 1 / len(trees),
        bias=float(logit(ensemble.init_.class_prior_[1])) if boosted else 0.0,
        logistic=boosted,
    )


def _shared_thresholds(thresholds: NDArray[np.float64], units: NDArray[np.float64]) -> NDArray[np.float32]:
    """Thresholds that split every possible value as these do, with far fewer distinct ones among them.

    In a column of whole multiples of a unit, all thresholds between two multiples are the same test.
    One that lies on a multiple stays, since rounding decides its side, and so does one with no unit (NaN).
    """
    steps = thresholds / units
    between = np.abs(steps - np.round(steps)) > 1e-3
    moved = np.where(between, (np.floor(steps) + 0.5) * units, thresholds)
    single = moved.astype(np.float32)
    return np.where(single > moved, np.nextafter(single, np.float32(-np.inf)), single)
