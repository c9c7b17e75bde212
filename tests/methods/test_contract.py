"""What every published method must do."""

import numpy as np
import pyarrow as pa
import pytest

import scan4mc
from scan4mc.analysis.metrics import classification_metrics
from scan4mc.core.alphabet import LETTERS, decode_windows
from scan4mc.genome.sites import find_sites, windows_at
from scan4mc.methods import METHODS
from scan4mc.methods.tuned import tuned_settings
from scan4mc.models.info import ModelInfo
from scan4mc.models.model import Model
from scan4mc.models.pvalues import PValueTable
from scan4mc.training.fitting.fitter import Fitter
from scan4mc.training.fitting.nodes import assemble
from scan4mc.training.fitting.task import auc
from tests.encodings.samples import labelled_windows

PUBLISHED = [name for name, method in METHODS.items() if method.recipe]


@pytest.mark.parametrize("name", PUBLISHED)
def test_train_save_load_predict_and_scan_agree(name, fitted, tmp_path):
    windows, labels = labelled_windows(200, seed=5)
    scores = fitted(name).score(windows)
    assert classification_metrics(labels, scores).auc > 0.75
    assert scores.dtype == np.float32 and scores.min() >= 0 and scores.max() <= 1

    model = Model(fitted(name), PValueTable.from_background(scores[~labels]), ModelInfo(name, None, "", ""))
    model.save(tmp_path / "saved.model")
    loaded = scan4mc.load_model(tmp_path / "saved.model")
    assert loaded.checksum == model.checksum
    assert np.array_equal(loaded.score(decode_windows(windows)), scores)
    assert loaded.score(windows[77:78])[0] == scores[77]
    assert len(loaded.score(windows[:0])) == 0

    codes = np.random.default_rng(1).integers(4, size=1200, dtype=np.uint8)
    genome = {"synthetic": LETTERS[codes].tobytes().decode()}
    scanned = pa.Table.from_batches(scan4mc.scan(genome, model=tmp_path / "saved.model", threads=2))
    backwards = np.ascontiguousarray(windows_at(codes, find_sites(codes))[::-1])
    assert np.array_equal(scanned["score"].to_numpy(), model.score(backwards)[::-1])


@pytest.fixture(scope="module")
def shuffled_folds():
    """Two folds of windows whose labels were shuffled. The methods share their common parts."""
    windows, labels = labelled_windows(300, seed=2)
    windows = np.random.default_rng(3).permutation(windows)
    halves = np.arange(300) < 150, np.arange(300) >= 150
    settings = tuned_settings(None)
    return [(Fitter(windows[h], labels[h], settings, exact=True), windows[~h], labels[~h]) for h in halves]


@pytest.mark.parametrize("name", PUBLISHED)
def test_shuffled_labels_cross_validate_at_chance(name, shuffled_folds):
    recipe = METHODS[name].recipe
    aucs = [
        auc(labels, assemble(fitter.fit(recipe)).score(windows)) for fitter, windows, labels in shuffled_folds
    ]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    "name", ["4mcpred-i", "4mcpred-ii", "4mcpred-svm", "iec4mc-svm", "4mcpred-ifl", "idna-ms"]
)
def test_the_values_that_later_stages_are_fitted_on_do_not_know_their_labels(name, shuffled_folds):
    """Ranking thousands of columns on all the windows, or an in-sample probability, gives 0.9 or more."""
    recipe = METHODS[name].recipe
    assert (
        np.mean([auc(fitter.labels, fitter.fit(recipe).held_out[:, 0]) for fitter, *_ in shuffled_folds])
        < 0.7
    )
