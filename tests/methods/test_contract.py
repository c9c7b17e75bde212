"""What every published method must do."""

import pickle

import numpy as np
import pyarrow as pa
import pytest

import scan4mc
from scan4mc.analysis.metrics import classification_metrics
from scan4mc.core.alphabet import LETTERS, decode_windows
from scan4mc.genome.sites import find_sites, windows_at
from tests.encodings.samples import labelled_windows
from tests.methods.small import PUBLISHED


@pytest.mark.parametrize("name", PUBLISHED)
def test_train_save_load_predict_and_scan_agree(name, fitted, tmp_path):
    windows, labels = labelled_windows(200, seed=5)
    model = fitted(name)
    scores = model.score(windows)
    assert classification_metrics(labels, scores).auc > 0.75
    assert scores.dtype == np.float32 and scores.min() >= 0 and scores.max() <= 1

    model.save(tmp_path / "saved.model")
    loaded = scan4mc.load_model(tmp_path / "saved.model")
    assert loaded.checksum == model.checksum
    assert np.array_equal(loaded.score(decode_windows(windows)), scores)
    assert loaded.score(windows[77:78])[0] == scores[77]
    assert np.array_equal(model.scorer.score(windows[::3]), scores[::3])
    assert len(loaded.score(windows[:0])) == 0
    assert np.array_equal(pickle.loads(pickle.dumps(model.scorer)).score(windows), scores)

    codes = np.random.default_rng(1).integers(4, size=1200, dtype=np.uint8)
    genome = {"synthetic": LETTERS[codes].tobytes().decode()}
    scanned = pa.Table.from_batches(scan4mc.scan(genome, model=loaded, threads=2))
    backwards = np.ascontiguousarray(windows_at(codes, find_sites(codes))[::-1])
    assert np.array_equal(scanned["score"].to_numpy(), model.score(backwards)[::-1])
