"""The shipped Meta-4mCpred weights."""

import numpy as np
import pytest

from scan4mc import load_model
from scan4mc.analysis.metrics import classification_metrics
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.models.shipped import shipped_path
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


def test_mean_accuracy_on_the_independent_sets_is_the_documented_one(data_folder):
    accuracies = []
    for species in CHEN_SPECIES:
        windows, labels = load_dataset(f"manavalan/{species}")
        accuracies.append(classification_metrics(labels, load_model(species, METHOD).score(windows)).acc)
    assert np.mean(accuracies) == pytest.approx(0.838, abs=0.001)
