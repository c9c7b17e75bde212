"""Compiled models against the libraries that fitted them, and what fitting promises."""

import numpy as np
import pytest
from scipy.special import expit

from benchmarks.plain_meta import PlainMeta
from scan4mc.core.alphabet import FLANK, WINDOW, A, C
from scan4mc.core.errors import InputError
from scan4mc.encodings import ENCODINGS
from scan4mc.methods import METHODS
from scan4mc.methods.meta_4mcpred import RECIPE
from scan4mc.methods.parts import Blend, Fit, Iterate, Svm
from scan4mc.methods.tuned import tuned_settings
from scan4mc.training.fitting import fit_scorer, held_out_inputs
from scan4mc.training.fitting.fitter import Fitter
from scan4mc.training.fitting.nodes import assemble
from scan4mc.training.fitting.scorers import balanced_rows
from tests.encodings.samples import labelled_windows


def skewed_windows(count):
    """Repeats and runs, whose counts of a word go beyond any in the training set."""
    rng = np.random.default_rng(4)
    windows = np.uint8([rng.choice(4, WINDOW, p=shares) for shares in rng.dirichlet([0.4] * 4, count)])
    windows[:, FLANK] = C
    return windows


@pytest.fixture(scope="module")
def exact_meta(training):
    return Fitter(*training, tuned_settings(None), exact=True)


def test_exact_meta_4mcpred_agrees_with_scikit_learn(exact_meta):
    windows = np.concatenate([labelled_windows(400, seed=9)[0], skewed_windows(300)])
    compiled = assemble(exact_meta.fit(RECIPE))
    np.testing.assert_allclose(
        compiled.score(windows), PlainMeta(exact_meta).score(windows), atol=1e-5, rtol=0
    )
    assert compiled.values(windows, compiled.rows[-1]).shape == (700, 56)


def test_reducing_the_svms_changes_scores_little(exact_meta, fitted):
    windows, _ = labelled_windows(400, seed=9)
    changes = np.abs(fitted("meta-4mcpred").score(windows) - assemble(exact_meta.fit(RECIPE)).score(windows))
    assert 0 < changes.mean() < 0.02


@pytest.mark.parametrize(("name", "encodings"), [("4mccnn", ("bpf",)), ("4mcdeep-cbi", ("psednc-ifl",))])
def test_a_compiled_network_agrees_with_jax(name, encodings, training):
    import jax

    from scan4mc.training.fitting.networks import logits

    recipe = METHODS[name].recipe
    part = next(part for part in (recipe, *recipe.inputs) if part.inputs == encodings)
    node, windows = Fitter(*training, {}).fit(part), labelled_windows(70, seed=9)[0]
    network = node.estimator
    signals = network.signals(ENCODINGS[encodings[0]].encode(windows))
    expected = expit(jax.jit(logits, static_argnums=0)(network.learner, network.weights, signals))
    assert expected.std() > 1e-3
    np.testing.assert_allclose(assemble(node).score(windows), expected, atol=2e-5)


@pytest.mark.kernels
def test_the_bilstm_reads_a_long_signal_as_jax_does():
    from scan4mc.methods.parts import BiLstm, MaxPool, NetworkRecipe
    from scan4mc.training.fitting.networks import FittedNetwork, logits

    rng, learner = np.random.default_rng(0), NetworkRecipe((MaxPool(2), BiLstm(3)), channels=2)

    def drawn(*shape):
        return {
            "weights": np.float32(rng.normal(size=shape)),
            "bias": np.float32(rng.normal(size=shape[:-1])),
        }

    ones = np.ones(22, np.float32)
    network = FittedNetwork(learner, [{}, drawn(2, 12, 5), drawn(1, 30)], 0 * ones, ones)
    features = rng.normal(size=(40, 22)).astype(np.float32)
    expected = expit(logits(learner, network.weights, network.signals(features)))
    np.testing.assert_allclose(network.compile().predict(features), expected, atol=2e-5)


@pytest.mark.parametrize("ranking", ["f-score", "boosting"])
def test_forward_search_keeps_the_planted_columns(ranking):
    part = Fit(Svm(ranking=ranking, kept=(8 / 164, 1)), ("bpf",))
    node = Fitter(*labelled_windows(300), {}).fit(part)
    assert len(node.inputs) == 8
    assert {column.number for column in node.inputs} >= {4 * (FLANK - back) + A for back in range(3, 7)}


def test_a_blend_weighs_the_input_that_knows_most(training):
    parts = Fit(Svm(), ("lpdf",)), Fit(Svm(), ("bpf",))
    weights = Fitter(*training, {}).fit(Blend(parts)).estimator
    assert weights.sum() == pytest.approx(1) and weights[1] > 0.7


def test_iteration_feeds_each_probability_back_while_that_helps(training, monkeypatch):
    part = Iterate(Svm(), (Fit(Svm(), ("kmer2",)), Fit(Svm(), ("bpf",))), max_rounds=4)
    for gain, inputs in ((-1, 5), (1, 2)):
        monkeypatch.setattr("scan4mc.training.fitting.fitter._MIN_GAIN", gain)
        assert len(Fitter(*training, {}).fit(part).inputs) == inputs


def test_rare_sites_are_scored_at_even_odds():
    windows, labels = labelled_windows(2000)
    rows = np.flatnonzero(~labels | (np.arange(2000) < 160))
    scores = fit_scorer("idna-ms", windows[rows], labels[rows]).score(labelled_windows(400, seed=9)[0])
    assert scores.mean() == pytest.approx(0.5, abs=0.08)
    assert np.bincount(labels[balanced_rows(labels, 300, seed=0)]).tolist() == [300, 300]


def test_a_seed_fixes_the_model(training):
    scores = [fit_scorer("idna4mc", *training, seed=seed).score(training[0]) for seed in (1, 1, 2)]
    assert np.array_equal(scores[0], scores[1]) and not np.array_equal(scores[0], scores[2])


@pytest.mark.parametrize("name", ["4mcpred-ifl", "4mccnn", "idna-ms"])
def test_identical_windows_give_an_undecided_model(name):
    windows, labels = np.repeat(labelled_windows(1)[0], 20, axis=0), np.arange(20) < 10
    assert np.abs(fit_scorer(name, windows, labels).score(windows) - 0.5).max() < 0.2


def test_too_few_sites_are_refused(training):
    with pytest.raises(InputError, match="at least 10 of each"):
        fit_scorer("idna4mc", training[0][:18], training[1][:18])


def test_held_out_inputs_are_the_last_stage_s(training):
    assert held_out_inputs("4mcpred-ifl", *training).shape[1] >= 8
    with pytest.raises(InputError, match="not one of the published methods"):
        held_out_inputs("fast", *training)
