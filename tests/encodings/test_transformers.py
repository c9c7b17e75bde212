import pickle

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from scan4mc.core.alphabet import decode_windows
from scan4mc.core.errors import InputError
from scan4mc.encodings import ENCODINGS
from scan4mc.encodings.transformers import WindowEncoder
from tests.encodings.samples import labelled_windows

WINDOWS, LABELS = labelled_windows(300)
TEXTS = decode_windows(WINDOWS)


@pytest.mark.parametrize("given", [WINDOWS, TEXTS, np.array(TEXTS, object)[:, None]])
def test_joins_encodings(given):
    encoder = WindowEncoder(["dpe", "lpdf"]).fit(given)
    expected = np.hstack([ENCODINGS[name].encode(WINDOWS) for name in ("dpe", "lpdf")])
    np.testing.assert_array_equal(encoder.transform(given), expected)
    assert encoder.get_feature_names_out()[[0, -1]].tolist() == ["dpe_1_bit1", "lpdf_40"]


def test_a_pipeline_learns_signal_and_not_shuffled_labels():
    pipeline = make_pipeline(WindowEncoder(["pstnp", "knn"]), StandardScaler(), SVC())
    assert cross_val_score(pipeline, TEXTS, LABELS).mean() > 0.8
    assert cross_val_score(pipeline, TEXTS, np.random.default_rng(0).permutation(LABELS)).mean() < 0.6


def test_training_features_leave_the_window_out_and_the_fit_is_pickled():
    encoder = WindowEncoder("pstnp")
    fitted, expected = ENCODINGS["pstnp"].fit_encode(WINDOWS, LABELS)
    np.testing.assert_array_equal(encoder.fit_transform(TEXTS, LABELS), expected)
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(encoder)).transform(TEXTS), fitted.encode(WINDOWS)
    )


def test_needs_fitting_and_labels():
    with pytest.raises(NotFittedError):
        WindowEncoder().transform(TEXTS)
    with pytest.raises(InputError, match="pass y"):
        WindowEncoder("knn").fit(TEXTS)
