"""Trying to read the training windows back from a model file."""

import numpy as np
import pytest
from sklearn.metrics import euclidean_distances

from scan4mc import load_model
from scan4mc.encodings.packed import pack
from scan4mc.methods import METHODS
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.models.steps.rbf import RbfMachine
from scan4mc.training.datasets import load_dataset
from scan4mc.training.fitting import fit_scorer
from scan4mc.training.fitting.fitter import Fitter
from tests.encodings.samples import labelled_windows, write_labelled
from tests.methods.small import PUBLISHED

WITH_KNN = ["4mcpred-ifl", "dna4mc-lip", "4mcdeep-cbi"]


def arrays_in(tree):
    if isinstance(tree, np.ndarray):
        yield tree
    elif isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from arrays_in(branch)


def given_away_by_centres(machine, features):
    """A centre gives a window away if it rounds to that window's bits, or lies on its features."""
    points = (features - machine.means) * machine.widths
    found = (
        euclidean_distances(points, machine.centres).min(axis=1) < 0.1 * np.linalg.norm(points, axis=1).mean()
    )
    is_bit = ((features == 0) | (features == 1)).all(axis=0) & (np.ptp(features, axis=0) > 0)
    if is_bit.sum() >= 80:
        bits = (machine.centres / machine.widths + machine.means)[:, is_bit] > 0.5
        found |= (
            euclidean_distances(features[:, is_bit], bits, squared=True).min(axis=1) < 0.05 * is_bit.sum()
        )
    return found


def windows_read_back(pipeline, windows):
    found = np.zeros(len(windows), bool)
    for array in arrays_in(pipeline.to_tree()):
        if array.dtype == np.uint64:
            found |= np.isin(pack(windows), array).all(axis=0)
    table = pipeline.values(windows, np.arange(sum(step.outputs for step in pipeline.steps)))
    for step, rows in zip(pipeline.steps, pipeline.rows, strict=True):
        # A handful of frequencies or probabilities is shared by countless windows.
        if isinstance(step, RbfMachine) and step.inputs >= 30:
            found |= given_away_by_centres(step, table[:, rows])
    return int(found.sum())


@pytest.mark.parametrize("name", [name for name in PUBLISHED if name not in WITH_KNN])
def test_no_window_can_be_read_from_a_default_file(name, fitted, training, tmp_path):
    METHODS[name].check_shareable(exact=False)
    fitted(name).save(tmp_path / "default.model")
    assert windows_read_back(load_model(tmp_path / "default.model").scorer, training[0]) == 0


@pytest.mark.parametrize(("options", "leaks"), [([], False), (["--exact"], True)])
def test_train_writes_windows_only_with_exact(options, leaks, cli, training, tmp_path):
    table, path = write_labelled(tmp_path / "windows.tsv", *training), tmp_path / "own.model"
    assert cli("train", table, "--method", "idna4mc", "-o", path, *options).status == 0
    assert (windows_read_back(load_model(path).scorer, training[0]) > 0) == leaks


@pytest.mark.parametrize("count", [20, 60])
def test_nor_from_a_model_of_very_few_windows(count):
    windows, labels = labelled_windows(count)
    assert windows_read_back(fit_scorer("idna4mc", windows, labels), windows) == 0


@pytest.mark.parametrize("species", CHEN_SPECIES)
def test_nor_from_the_shipped_weights(species, data_folder):
    windows = load_dataset(f"chen/{species}").windows
    assert windows_read_back(load_model(species, "meta-4mcpred").scorer, windows) == 0


@pytest.mark.parametrize("name", ["idna4mc", "4mcpred-svm"])
def test_an_exact_svm_gives_its_support_vectors_away(name, fitted, training):
    scorer = fitted(name, exact=True).scorer
    assert windows_read_back(scorer, training[0]) >= len(scorer.steps[-1].centres) > 40


@pytest.mark.parametrize("name", WITH_KNN)
def test_a_method_that_needs_its_windows_needs_exact(name, fitted, training, cli, tmp_path, monkeypatch):
    assert windows_read_back(fitted(name).scorer, training[0]) == len(training[0])
    METHODS[name].check_shareable(exact=True)

    monkeypatch.setattr(Fitter, "fit", lambda *_: pytest.fail("the refusal comes before any fitting"))
    table, path = write_labelled(tmp_path / "windows.tsv", *training), tmp_path / "own.model"
    outcome = cli("train", table, "--method", name, "-o", path)
    assert outcome.status == 1 and "Add --exact" in outcome.stderr and not path.exists()
