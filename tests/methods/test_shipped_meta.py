"""The shipped Meta-4mCpred weights."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from scan4mc import load_model
from scan4mc.analysis.metrics import classification_metrics
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.models.shipped import shipped_path
from scan4mc.models.steps.rbf import RbfMachine
from scan4mc.training.datasets import load_dataset

METHOD = "meta-4mcpred"


def test_they_fit_in_25_megabytes():
    assert sum(shipped_path(METHOD, species).stat().st_size for species in CHEN_SPECIES) <= 25e6


@pytest.mark.parametrize("species", CHEN_SPECIES)
def test_each_is_a_whole_stack_with_its_description(species):
    model = load_model(shipped_path(METHOD, species))
    kinds = [step.kind for step in model.scorer.steps]
    assert (kinds.count("rbf"), kinds.count("forest"), model.scorer.steps[-1].inputs) == (15, 42, 56)
    assert (model.info.species, model.info.provenance["datasets"]) == (species, [f"chen/{species}"])
    assert 0.5 < model.call_score < 1


@pytest.mark.parametrize("species", CHEN_SPECIES)
def test_no_centre_is_a_training_window(species, data_folder):
    pipeline, windows = load_model(species, METHOD).scorer, load_dataset(f"chen/{species}").windows
    for step, rows in zip(pipeline.steps, pipeline.rows, strict=True):
        # Only the sets that tell positions apart could spell a window out.
        if isinstance(step, RbfMachine) and 160 <= step.inputs < 256:
            points = (pipeline.values(windows, rows) - step.means) * step.widths
            assert cdist(step.centres, points).min() > 0.25 * np.linalg.norm(points, axis=1).mean()


def test_mean_accuracy_on_the_independent_sets_is_the_documented_one(data_folder):
    accuracies = []
    for species in CHEN_SPECIES:
        windows, labels = load_dataset(f"manavalan/{species}")
        accuracies.append(classification_metrics(labels, load_model(species, METHOD).score(windows)).acc)
    assert np.mean(accuracies) == pytest.approx(0.836, abs=0.001)
