import numpy as np
import pytest

from scan4mc.core.alphabet import A, C, G
from scan4mc.core.species import NAMED_SPECIES
from scan4mc.training.background import rank_metrics
from scan4mc.training.fast import fit_lookup, recipe
from scan4mc.training.fast.corpus import REAL_STAND_INS, Corpus
from scan4mc.training.fast.descent import Schedule, TrainingBatch, descend
from scan4mc.training.fast.examples import Examples, Sampler
from scan4mc.training.fast.network import LayerSizes, LayerWeights, TrainableNetwork
from scan4mc.training.fast.shipped import POOLED_FOLDS
from tests.encodings.samples import random_windows

SHAPE = LayerSizes(k=3, stride=2, channels=5, units=6, hidden=4)


def planted(count, seed, bases=(A, A, G)):
    sites = random_windows(count, seed)
    sites[:, 17:20] = bases
    return Examples(sites, random_windows(count, seed + 100))


def random_network(tasks):
    rng = np.random.default_rng(0)
    shapes = (array.shape for array in TrainableNetwork.random(SHAPE, rng, tasks).weights)
    return TrainableNetwork(SHAPE, LayerWeights(*(rng.normal(0, 0.4, shape) for shape in shapes)))


@pytest.mark.kernels
def test_gradients_equal_finite_differences():
    network, rng = random_network(tasks=2), np.random.default_rng(1)
    windows, targets, tasks = random_windows(12), rng.random(12), np.arange(12) % 2

    def loss():
        logits = np.choose(tasks, [network.for_task(task).logits(windows) for task in (0, 1)])
        return np.mean(np.logaddexp(0, logits) - targets * logits)

    for array, gradient in zip(network.weights, network.gradients(windows, targets, tasks), strict=True):
        direction = 1e-7 * rng.normal(size=array.shape)
        array += direction
        above = loss()
        array -= 2 * direction
        assert (above - loss()) / 2 == pytest.approx((gradient * direction).sum(), rel=1e-3, abs=1e-14)


@pytest.mark.kernels
def test_folding_into_tables_keeps_the_logits():
    network, windows = random_network(tasks=1), random_windows(600)
    assert np.allclose(network.folded().logits(windows), network.logits(windows))


@pytest.mark.kernels
def test_descent_equals_plain_adamw():
    batch = TrainingBatch(random_windows(16), np.float32([0, 1] * 8), np.zeros(16, np.int64))
    plain = TrainableNetwork.random(SHAPE, np.random.default_rng(0))
    fitted = descend(plain.for_task(0), lambda _: batch, Schedule(4, 16, rate=0.01, decay=2))
    means, squares = [0] * 7, [0] * 7
    for step in (1, 2, 3):
        rate = 0.01 * (1 - step / 4) / 0.95
        gradients = plain.gradients(*batch)
        plain.weights.dense[:] *= 1 - 2 * rate
        for at, (array, gradient) in enumerate(zip(plain.weights, gradients, strict=True)):
            means[at], squares[at] = 0.9 * means[at] + 0.1 * gradient, 0.99 * squares[at] + 0.01 * gradient**2
            array -= rate * means[at] / (1 - 0.9**step) / (np.sqrt(squares[at] / (1 - 0.99**step)) + 1e-8)
    assert np.allclose(fitted.logits(batch.windows), plain.logits(batch.windows), atol=1e-3)


def test_batches_keep_each_window_s_core_class_and_species():
    cores = (A, A, G), (G, G, A)
    sampler = Sampler([planted(50, 0, cores[0]), planted(200, 1, cores[1])], 0, np.random.default_rng(0))
    windows, targets, tasks = sampler.by_species(3000)
    assert np.array_equal(windows[targets == 1, 17:20], np.array(cores)[tasks[targets == 1]])
    assert targets[tasks == 0].mean() == 0.5
    assert tasks.mean() == pytest.approx(2 / 3, abs=0.04)
    assert (sampler.unlabelled(1000)[:, 20] == C).all()


def test_a_fit_learns_at_even_odds_and_follows_its_seed():
    sites, background = planted(150, 0).sites, random_windows(1500, 7)
    windows, labels = np.concatenate([sites, background]), np.arange(1650) < 150
    first, again, other = (fit_lookup(windows, labels, seed=seed) for seed in (1, 1, 2))
    site_scores, background_scores = map(first.score, planted(500, 3))
    assert rank_metrics(site_scores, background_scores)["auc"] > 0.97
    assert np.mean(site_scores > 0.5) > 0.9 > 0.15 > np.mean(background_scores > 0.5)
    assert np.array_equal(first.tables, again.tables)
    assert not np.array_equal(first.tables, other.tables)


def test_the_recipe_tells_species_apart_and_leaves_one_out(monkeypatch):
    monkeypatch.setattr(recipe, "_TEACHERS", [(3, 0.02)])
    monkeypatch.setattr(recipe, "_PRETRAINING", Schedule(100, 64, 0.004))
    monkeypatch.setattr(recipe, "_UNLABELLED", 5000)
    corpus = Corpus({"one": planted(300, 0), "two": planted(300, 1, (G, G, A))}, {})
    tuned = recipe.species_network(corpus, recipe.pretrain(corpus, progress=False), "two")
    for network in (tuned, recipe.pooled_network(corpus, left_out=["one"])):
        assert rank_metrics(*map(network.logits, planted(500, 5, (G, G, A))))["auc"] > 0.95
        assert rank_metrics(*map(network.logits, planted(500, 6)))["auc"] < 0.7


def test_a_left_out_species_lends_no_background():
    assert sorted(name for fold in POOLED_FOLDS for name in fold) == sorted(NAMED_SPECIES)
    assert all(
        (name in fold) == (lender in fold) for fold in POOLED_FOLDS for name, lender in REAL_STAND_INS.items()
    )
