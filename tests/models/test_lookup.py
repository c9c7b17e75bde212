import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scan4mc import ModelError
from scan4mc.core.alphabet import as_windows, encode
from scan4mc.genome.sites import find_sites, windows_at
from scan4mc.models.quantise import quantise
from tests.reference import naive_sites, random_dna, random_network

pytestmark = pytest.mark.kernels


def reference_score(network, window):
    rows = [
        table[int(window[at : at + network.k].translate(str.maketrans("ACGT", "0123")), 4)]
        for table, at in zip(network.tables, network.offsets, strict=True)
    ]
    units = np.sum(rows, axis=0, dtype=np.int64).clip(0)
    hidden = ((units @ network.hidden_weights + network.hidden_bias) >> network.hidden_shift).clip(0, 32767)
    level = (hidden @ network.output_weights + network.output_bias) >> network.output_shift
    return np.float32(1 / (1 + np.exp(-np.clip(level, -8191, 8191) / 512)))


@settings(max_examples=30)
@given(seed=st.integers(0, 999), k=st.integers(1, 6), length=st.integers(0, 2500), data=st.data())
def test_the_kernel_equals_the_reference_on_genomes_and_on_windows(seed, k, length, data):
    offsets = data.draw(st.lists(st.integers(0, 41 - k), min_size=1, max_size=5))
    if data.draw(st.booleans()):
        # The shipped layout has a loop of its own, which a layout with one other offset must not take.
        k, offsets = 4, [*range(0, 36, 2), data.draw(st.sampled_from([36, 37]))]
    network = quantise(random_network(seed, k, offsets))
    sequence = random_dna(length, seed) + "N" + "GC" * data.draw(st.sampled_from([0, 30, 600]))
    windows = [window for *_, window in naive_sites({"a": sequence})]
    scores = network.score_sites(encode(sequence), find_sites(encode(sequence)))
    assert scores.tolist() == network.score(as_windows(windows)).tolist()
    assert scores[::7].tolist() == [reference_score(network, window) for window in windows[::7]]


def test_a_pickled_network_aligns_its_tables_again():
    network, codes = quantise(random_network()), encode(random_dna(300, 0))
    scores = network.score_sites(codes, find_sites(codes))
    copy = pickle.loads(pickle.dumps(network))
    assert "_kernel_arguments" not in vars(copy)
    assert np.array_equal(copy.score_sites(codes, find_sites(codes)), scores)


@pytest.mark.parametrize("seed", range(4))
def test_quantising_keeps_the_logits_whatever_the_units_scales(seed):
    network = random_network(seed)
    scales = np.geomspace(0.01, 100, 32)
    tables = network.tables * scales
    tables[..., 0] = 0
    network = replace(network, tables=tables, hidden_weights=network.hidden_weights / scales[:, None])
    codes = encode(random_dna(5000, seed))
    windows = windows_at(codes, find_sites(codes))
    scores = quantise(network).score(windows).astype(float)
    assert np.abs(np.log(scores / (1 - scores)) - network.logits(windows)).max() < 0.03


@pytest.mark.parametrize(
    "change",
    [
        {"offsets": np.full(19, 38)},
        {"offsets": np.full(19, -1)},
        {"k": 5},
        {"k": 4.0},
        {"hidden_shift": 40},
        {"tables": np.zeros((18, 256, 32), np.int16)},
        {"tables": np.full((19, 256, 32), 2000, np.int16)},
        {"hidden_weights": np.zeros((32, 16), np.int32)},
        {"output_weights": np.full(16, 32767, np.int16)},
    ],
)
def test_arrays_that_would_misread_or_overflow_are_refused(change):
    with pytest.raises(ModelError):
        replace(quantise(random_network()), **change)
