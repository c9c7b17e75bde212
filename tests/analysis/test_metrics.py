import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from scan4mc.analysis.metrics import classification_metrics
from scan4mc.core.errors import InputError
from scan4mc.training.tally import tally

tied_scores = st.lists(st.integers(0, 8).map(lambda eighths: eighths / 8), min_size=1, max_size=30)


@given(tied_scores, tied_scores)
def test_equals_scikit_learn(sites, others):
    labels, scores = [1] * len(sites) + [0] * len(others), np.array(sites + others)
    called = scores >= 0.5
    tn, fp, fn, tp = sk.confusion_matrix(labels, called).ravel()
    assert classification_metrics(labels, scores) == pytest.approx(
        (
            sk.recall_score(labels, called),
            sk.recall_score(labels, called, pos_label=0),
            sk.accuracy_score(labels, called),
            sk.balanced_accuracy_score(labels, called),
            sk.matthews_corrcoef(labels, called),
            sk.roc_auc_score(labels, scores),
            sk.average_precision_score(labels, scores),
            *(tp, fn, fp, tn),
        )
    )
    expected_curve = sk.roc_curve(labels, scores, drop_intermediate=False)[:2]
    np.testing.assert_allclose(tally(labels, scores).roc_curve(), expected_curve)


def test_reproduces_a_published_row():
    """Manavalan et al. 2019, Table 2: Meta-4mCpred on E. coli."""
    counts = [108, 26, 21, 113]
    found = classification_metrics(np.repeat([1, 1, 0, 0], counts), np.repeat([0.9, 0.1, 0.9, 0.1], counts))
    assert (found.mcc, found.acc, found.sn, found.sp) == pytest.approx((0.650, 0.825, 0.806, 0.843), abs=5e-4)


@pytest.mark.parametrize(
    ("labels", "scores", "cause"),
    [
        ([1, 1], [0.1, 0.2], "0 non-sites"),
        ([], [], "0 sites"),
        ([1, 0, 1], [0.1, 0.2], "2 windows"),
        ([1, -1], [0.1, 0.2], "1 for a site"),
        (["1", "0"], [0.1, 0.2], "1 for a site"),
        ([1, 0], [0.1, np.nan], "finite"),
    ],
)
def test_refuses(labels, scores, cause):
    with pytest.raises(InputError, match=cause):
        classification_metrics(labels, scores)
