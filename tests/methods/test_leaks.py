"""With shuffled labels there is nothing to learn, so a held-out value that predicts its label has seen it.

Held-out values choose the settings, calibrate the probabilities and train the later stages. They belong to
the very windows whose labels the fitter is given, so a leak shows in them. The planted leaks prove that.
"""

import numpy as np
import pytest

from scan4mc.encodings import Encoding
from scan4mc.methods import METHODS
from scan4mc.methods.tuned import tuned_settings
from scan4mc.training.fitting import svm, trees
from scan4mc.training.fitting.fitter import Fitter
from scan4mc.training.fitting.nodes import nodes_under
from scan4mc.training.fitting.task import FitTask, as_column, auc
from tests.encodings.samples import labelled_windows
from tests.methods.small import PUBLISHED, small_methods

MOST_BY_CHANCE = 4
"""In standard errors of an AUC."""


def shuffled_fitter():
    windows, labels = labelled_windows(200, seed=2)
    return Fitter(windows, np.random.default_rng(3).permutation(labels), tuned_settings(None), exact=True)


@pytest.fixture(scope="module")
def shared_fitter():
    """Methods share their common parts, which are then fitted once."""
    return shuffled_fitter()


def lead_over_chance(fitter, name):
    """How many standard errors above 0.5 the held-out AUC of the method's best learner is."""
    with small_methods():
        nodes = nodes_under(fitter.fit(METHODS[name].recipe).columns)
        columns = [node.held_out[:, 0] for node in nodes if not isinstance(node.estimator, Encoding)]
    return max(
        (auc(fitter.labels, values) - 0.5) * np.sqrt(3 * np.isfinite(values).sum()) for values in columns
    )


@pytest.mark.parametrize("name", PUBLISHED)
def test_no_learner_predicts_shuffled_labels(name, shared_fitter):
    assert lead_over_chance(shared_fitter, name) < MOST_BY_CHANCE


def test_forests_that_judge_their_own_training_windows_are_caught(monkeypatch):
    def in_sample(learner, settings, task):
        fitted = trees._fit_on_all(learner, settings, task)
        return as_column(fitted.predict_proba(trees._features(task))[:, 1])

    monkeypatch.setattr(trees, "_cross_validate", in_sample)
    assert lead_over_chance(shuffled_fitter(), "idna-ms") > MOST_BY_CHANCE


def test_propensities_that_are_fitted_before_the_split_are_caught(monkeypatch):
    def fitted_on_all(task, rows):
        return task.columns[0].node.estimator.encode(task.windows)

    monkeypatch.setattr(FitTask, "features_fitted_on", fitted_on_all)
    assert lead_over_chance(shuffled_fitter(), "4mcpred-i") > MOST_BY_CHANCE


def test_columns_that_are_ranked_before_the_split_are_caught(monkeypatch):
    fitter, honest = shuffled_fitter(), svm._ranked
    features = np.hstack([fitter.fit(name).held_out for name in METHODS["4mcpred-svm"].recipe.inputs])
    monkeypatch.setattr(svm, "_ranked", lambda learner, *_: honest(learner, features, fitter.labels, 0))
    assert lead_over_chance(fitter, "4mcpred-svm") > MOST_BY_CHANCE
