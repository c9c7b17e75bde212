from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scan4mc.analysis import redundancy
from scan4mc.analysis.redundancy import redundant_with, redundant_within
from scan4mc.core.alphabet import FLANK, C, decode_windows
from scan4mc.core.errors import InputError
from scan4mc.genome.sites import find_sites, windows_at
from tests.encodings.samples import random_windows
from tests.reference import reverse_complement

pytestmark = pytest.mark.kernels


def identity(first, second):
    shared = (
        sum(0 <= i + shift < 41 and base == strand[i + shift] for i, base in enumerate(first))
        for strand in (second, reverse_complement(second))
        for shift in range(-40, 41)
    )
    return max(shared) / 41


def overlapping_windows(bases, seed, mutated=0.0, plus_only=False):
    rng = np.random.default_rng(seed)
    codes = rng.integers(0, 4, bases, np.uint8)
    sites = find_sites(codes)
    windows = windows_at(codes, sites[codes[sites] == C] if plus_only else sites)
    changed = (rng.random(windows.shape) < mutated) & (np.arange(41) != FLANK)
    windows[changed] = (windows[changed] + 1) % 4
    return windows


@given(st.integers(0, 1000), st.sampled_from([0.5, 0.65, 0.8, 0.9, 0.99]), st.sampled_from([0, 0.05]))
def test_against_another_set_equals_the_reference(seed, limit, mutated):
    texts = decode_windows(np.random.default_rng(seed).permutation(overlapping_windows(80, seed, mutated)))
    queries, others = texts[:6], texts[5:7]
    expected = [any(identity(query, other) > limit for other in others) for query in queries]
    assert redundant_with(queries, others, limit).tolist() == expected


@pytest.mark.parametrize(("changes", "expected"), [(8, True), (9, False)])
def test_the_limit_is_exact_and_the_last_window_is_reached(changes, expected):
    others = random_windows(1100)
    query = others[-1:].copy()
    query[0, 1 : 2 * changes : 2] ^= 1
    assert redundant_with(query, others).tolist() == [expected]


def test_within_keeps_a_maximal_set_with_no_near_copies():
    texts = np.array(decode_windows(overlapping_windows(150, 1, 0.02)))
    dropped = redundant_within(texts)
    assert 0 < dropped.sum() < len(texts)
    assert all(identity(*pair) <= 0.8 for pair in combinations(texts[~dropped], 2))
    assert all(any(identity(text, kept) > 0.8 for kept in texts[~dropped]) for text in texts[dropped])


def test_sites_are_preferred_across_batches():
    windows, is_site = np.tile(random_windows(400), (2, 1)), np.arange(800) >= 400
    np.testing.assert_array_equal(redundant_within(windows, prefer=is_site), ~is_site)


@pytest.mark.parametrize(("seed", "notched"), [(0, False), (None, True)])
def test_only_genome_order_leaves_a_notch(seed, notched):
    windows = overlapping_windows(30_000, 2, plus_only=True)
    share_of_c = (windows[~redundant_within(windows, seed=seed)] == C).mean(axis=0)
    before, after = share_of_c[FLANK - 4 : FLANK].mean(), share_of_c[FLANK + 1 : FLANK + 5].mean()
    assert (abs(after - before) > 0.02) == notched


def test_empty_sets():
    assert redundant_within([]).tolist() == []
    assert redundant_with(random_windows(2), []).tolist() == [False, False]


def test_refusals(monkeypatch):
    with pytest.raises(InputError, match=r"such as 0\.8, not 80"):
        redundant_within(random_windows(2), 80)
    monkeypatch.setattr(redundancy, "MAX_PAIRS", 99)
    with pytest.raises(InputError, match="100 pairs"):
        redundant_with(random_windows(10), random_windows(10))
