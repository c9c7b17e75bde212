"""Compiled models against the libraries that fitted them, and what fitting promises."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.model_selection import cross_val_predict

from references.meta_4mcpred import PlainMeta
from scan4mc.core.alphabet import FLANK, WINDOW, A, C
from scan4mc.core.errors import InputError
from scan4mc.encodings import ENCODINGS
from scan4mc.methods import METHODS
from scan4mc.methods.meta_4mcpred import BASE_MODELS, RECIPE
from scan4mc.methods.parts import BiLstm, Blend, Fit, Iterate, MaxPool, NetworkRecipe, Svm
from scan4mc.methods.tuned import tuned_settings
from scan4mc.training.fitting import fit_scorer, held_out_inputs
from scan4mc.training.fitting.fitter import Fitter
from scan4mc.training.fitting.nodes import assemble
from scan4mc.training.fitting.scorers import balanced_rows
from scan4mc.training.fitting.task import inner_folds
from tests.encodings.samples import labelled_windows
from tests.methods.small import small_methods


def skewed_windows(count):
    """Repeats and runs, whose counts of a word go beyond any in the training set."""
    rng = np.random.default_rng(4)
    windows = np.uint8([rng.choice(4, WINDOW, p=shares) for shares in rng.dirichlet([0.4] * 4, count)])
    windows[:, FLANK] = C
    return windows


@pytest.fixture(scope="module")
def exact_meta(training):
    fitter = Fitter(*training, tuned_settings(None), exact=True)
    with small_methods():
        fitter.fit(RECIPE)
    return fitter


def test_exact_meta_4mcpred_agrees_with_scikit_learn(exact_meta):
    windows = np.concatenate([labelled_windows(300, seed=9)[0], skewed_windows(300)])
    compiled, plain = assemble(exact_meta.fit(RECIPE)), PlainMeta(exact_meta, RECIPE)
    expected = plain.probabilities(windows)
    assert expected.shape == (600, 56)
    np.testing.assert_allclose(compiled.values(windows, compiled.rows[-1]), expected, atol=1e-5, rtol=0)
    np.testing.assert_allclose(compiled.score(windows), plain.stack(expected), atol=1e-5, rtol=0)


@pytest.mark.parametrize("kind", ["RF", "ERT", "GB"])
def test_trees_are_fitted_on_the_paper_s_columns_and_scan_on_counts(kind, exact_meta):
    nodes = [exact_meta.fit(BASE_MODELS[f"{name}/{kind}"]) for name in ("F9", "F10", "F12", "F13")]
    assert [node.estimator.n_features_in_ for node in nodes] == [240, 704, 944, 1108]
    assert [step.encoding.name for step in assemble(nodes[2]).steps[:-1]] == ["kmer2", "kmer3"]


@pytest.mark.parametrize("kind", ["RF", "ERT", "GB"])
def test_trees_are_stacked_on_out_of_fold_probabilities(kind, exact_meta, training):
    windows, labels = training
    node, features = exact_meta.fit(BASE_MODELS[f"F9/{kind}"]), ENCODINGS["dpcp"].encode(windows)
    folds = inner_folds(labels, seed=0)
    expected = cross_val_predict(node.estimator, features, labels, cv=folds, method="predict_proba")
    np.testing.assert_allclose(node.held_out[:, 0], expected[:, 1], atol=1e-6)


@pytest.mark.parametrize("name", ["meta-4mcpred", "idna4mc", "4mcpred-svm"])
def test_reducing_the_svms_changes_scores_little(name, exact_meta, fitted):
    windows, _ = labelled_windows(400, seed=9)
    exact = assemble(exact_meta.fit(METHODS[name].recipe))
    assert 0 < np.abs(fitted(name).score(windows) - exact.score(windows)).mean() < 0.02


@pytest.mark.kernels
@pytest.mark.parametrize(
    ("learner", "columns"),
    [
        (METHODS["4mccnn"].recipe.learner, 164),
        # These layers need 30 positions, so the 22 values of PseDNC are padded.
        (METHODS["4mcdeep-cbi"].recipe.inputs[0].learner, 22),
        (NetworkRecipe((MaxPool(2), BiLstm(3)), channels=2), 22),
    ],
)
def test_a_compiled_network_agrees_with_jax(learner, columns):
    import jax

    from scan4mc.training.fitting import networks

    rng = np.random.default_rng(0)
    initial, _ = networks._initial(learner, networks._positions(learner, columns), rng)
    weights = jax.tree.map(lambda array: np.float32(array + rng.normal(0, 0.05, array.shape)), initial)
    means, scales = rng.uniform(0.5, 2, (2, columns)).astype(np.float32)
    network = networks.FittedNetwork(learner, weights, means, scales)
    features = rng.normal(1, 1, (70, columns)).astype(np.float32)
    expected = expit(jax.jit(networks.logits, static_argnums=0)(learner, weights, network.signals(features)))
    assert expected.std() > 1e-3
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


def test_iteration_feeds_a_probability_back_once_and_then_while_that_helps(training, monkeypatch):
    part = Iterate(Svm(), (Fit(Svm(), ("kmer2",)), Fit(Svm(), ("bpf",))), max_rounds=4)
    for gain, inputs in ((-1, 5), (1, 3)):
        monkeypatch.setattr("scan4mc.training.fitting.fitter._MIN_GAIN", gain)
        assert len(Fitter(*training, {}).fit(part).inputs) == inputs


def test_rare_sites_are_scored_at_even_odds():
    windows, labels = labelled_windows(2000)
    rows = np.flatnonzero(~labels | (np.arange(2000) < 160))
    with small_methods():
        scores = fit_scorer("idna-ms", windows[rows], labels[rows]).score(labelled_windows(400, seed=9)[0])
    assert scores.mean() == pytest.approx(0.5, abs=0.08)
    assert np.bincount(labels[balanced_rows(labels, 300, seed=0)]).tolist() == [300, 300]


def test_a_seed_fixes_the_model(training):
    scores = [fit_scorer("idna4mc", *training, seed=seed).score(training[0]) for seed in (1, 1, 2)]
    assert np.array_equal(scores[0], scores[1]) and not np.array_equal(scores[0], scores[2])


@pytest.mark.parametrize("name", ["4mcpred-ifl", "4mccnn", "idna-ms"])
def test_identical_windows_give_an_undecided_model(name):
    windows, labels = np.repeat(labelled_windows(1)[0], 20, axis=0), np.arange(20) < 10
    with small_methods():
        assert np.abs(fit_scorer(name, windows, labels).score(windows) - 0.5).max() < 0.2


def test_too_few_sites_are_refused(training):
    with pytest.raises(InputError, match="at least 10 of each"):
        fit_scorer("idna4mc", training[0][:18], training[1][:18])


def test_held_out_inputs_are_the_last_stage_s(training):
    assert held_out_inputs("4mcpred-ifl", *training).shape[1] >= 8
    with pytest.raises(InputError, match="not one of the published methods"):
        held_out_inputs("fast", *training)
