import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from scan4mc.core.alphabet import C, G, as_windows, encode
from scan4mc.core.species import NAMED_SPECIES
from scan4mc.training.background import TEST_WINDOWS, background_windows, known_sites, rank_metrics
from scan4mc.training.background.markov import fit_chain, simulate
from scan4mc.training.background.sampling import match_composition
from scan4mc.training.background.stretches import join_overlapping, split_blocks
from scan4mc.training.background.window_set import WindowSet, distinct
from scan4mc.training.fast.corpus import Corpus
from tests.encodings.samples import random_windows


def as_set(windows):
    return {window.tobytes() for window in windows}


def test_every_fifth_block_is_for_testing():
    codes = np.repeat(np.arange(11, dtype=np.uint8), 10_000)[:-5]
    assert [block[0] for block in split_blocks(codes, "test")] == [4, 9]
    assert [block[-1] for block in split_blocks(codes, "train")] == [0, 1, 2, 3, 5, 6, 7, 8, 10]


def test_overlapping_windows_join_into_their_sequence():
    sequence = "".join(np.random.default_rng(1).choice(list("ACGT"), 400))
    starts = [at - 20 for at in range(20, 380) if sequence[at] == "C"]
    windows = np.concatenate([as_windows([sequence[at : at + 41] for at in starts]), random_windows(1)])
    (contig,) = join_overlapping(windows)
    assert np.array_equal(contig, encode(sequence[starts[0] : starts[-1] + 41]))


@pytest.mark.kernels
def test_a_chain_is_recovered_from_its_own_output():
    rng = np.random.default_rng(0)
    chain = rng.dirichlet([8] * 4, 256)
    assert np.abs(fit_chain(simulate(chain, 41 * 20_000, rng).reshape(-1, 41)) - chain).mean() < 0.01


@pytest.mark.kernels
def test_window_sets_agree_with_python_sets():
    windows = random_windows(300)[np.random.default_rng(0).integers(300, size=500)]
    members = as_set(windows[:100])
    assert WindowSet(windows[:100]).holds(windows).tolist() == [row.tobytes() in members for row in windows]
    assert [row.tobytes() for row in distinct(windows)] == list(
        dict.fromkeys(row.tobytes() for row in windows)
    )


def test_matching_moves_the_gc_content_to_the_target():
    target = random_windows(5000, 1)
    target[:, :3] = G
    matched = match_composition(random_windows(20_000), target, 5000, np.random.default_rng(0))
    assert np.isin(matched, (C, G)).mean() == pytest.approx(np.isin(target, (C, G)).mean(), abs=0.006)


def test_rank_metrics_with_ties():
    rng = np.random.default_rng(0)
    sites, background = rng.integers(10, 30, 200), rng.integers(0, 20, 1000)
    found = rank_metrics(sites, background)
    assert found["auc"] == pytest.approx(roc_auc_score(np.arange(1200) < 200, np.r_[sites, background]))
    # More than 1% of the background ties at 19, so only the sites above it are called.
    assert found["recall"] == np.mean(sites > 19)


def test_the_shipped_networks_can_see_no_test_window(data_folder):
    corpus = Corpus.load(background_count=20_000)
    tested = set()
    for name in NAMED_SPECIES:
        tested |= as_set(known_sites(name, "test")) | as_set(background_windows(name, "test", TEST_WINDOWS))
    for name in NAMED_SPECIES:
        (sites, background), calibration = corpus.training[name], corpus.held_back[name].background
        assert min(len(sites), len(calibration)) > 100
        assert tested.isdisjoint(as_set(sites) | as_set(background) | as_set(calibration))
        assert as_set(calibration).isdisjoint(as_set(background))
