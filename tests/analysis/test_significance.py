import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from scan4mc.analysis.enrichment import enrichment
from scan4mc.analysis.metrics import classification_metrics
from scan4mc.analysis.significance import bootstrap_intervals, delong_test, mcnemar_test
from scan4mc.core.alphabet import FLANK, A
from tests.encodings.samples import labelled_windows


@given(st.integers(0, 40), st.integers(1, 40))
def test_mcnemar_is_a_binomial_test_of_the_disagreements(first_only, second_only):
    counts = [first_only, second_only, 7, 3]
    labels = np.arange(sum(counts)) % 2 == 0
    first, second = (labels == np.repeat(right, counts) for right in ([1, 0, 1, 0], [0, 1, 1, 0]))
    expected = stats.binomtest(first_only, first_only + second_only).pvalue
    assert mcnemar_test(labels, first, second) == pytest.approx(expected)


@given(st.integers(0, 1000))
def test_delong_equals_the_pairwise_definition(seed):
    rng = np.random.default_rng(seed)
    labels = np.arange(45) < 15
    scores = (rng.normal(size=(2, 45)) + labels + rng.normal(size=45)).round()
    wins = np.array([[[(x > y) + (x == y) / 2 for y in row[~labels]] for x in row[labels]] for row in scores])
    covariance = np.cov(wins.mean(axis=2)) / 15 + np.cov(wins.mean(axis=1)) / 30
    contrast = np.array([1, -1])
    z = contrast @ wins.mean(axis=(1, 2)) / np.sqrt(contrast @ covariance @ contrast)
    assert delong_test(labels, *scores) == pytest.approx(2 * stats.norm.sf(abs(z)))


def test_a_model_does_not_differ_from_itself():
    labels, scores = [1, 1, 0, 0], np.array([0.9, 0.3, 0.6, 0.1])
    assert delong_test(labels, scores, scores) == mcnemar_test(labels, scores > 0.5, scores > 0.5) == 1


def test_a_pvalue_is_never_zero():
    labels = np.arange(4000) < 2000
    noise = np.random.default_rng(0).random(4000)
    assert delong_test(labels, labels + noise, noise) == mcnemar_test(labels, labels, ~labels) == 1e-300


def test_bootstrap_intervals_match_the_binomial_and_repeat():
    labels = np.arange(1000) < 400
    scores = np.random.default_rng(0).normal(labels * 1.0)
    intervals, observed = bootstrap_intervals(labels, scores), classification_metrics(labels, scores)
    assert all(low < getattr(observed, name) < high for name, (low, high) in intervals.items())
    assert intervals["sn"] == pytest.approx(
        np.divide(stats.binom.interval(0.95, 400, observed.sn), 400), abs=0.006
    )
    assert intervals == bootstrap_intervals(labels, scores)


def test_a_two_sample_logo_shows_what_was_planted_and_nothing_else():
    windows, labels = labelled_windows(600)
    differences = enrichment(windows[labels], windows[~labels])
    assert (np.flatnonzero(differences.any(axis=1)) - FLANK).tolist() == [-6, -5, -4, -3]
    assert differences[FLANK - 6 : FLANK - 2, A] == pytest.approx(0.6, abs=0.08)
