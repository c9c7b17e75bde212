"""Multivariate mutual information between neighbouring bases, whose order is ignored.

With q for a frequency in the window, and AC counted together with CA, a pair has
I(a, b) = q(ab) * ln(q(ab) / (q(a) * q(b))). A triple adds to that, with h(x) = x * ln(x):
I(a, b, c) = I(a, b) + h(q(ac) / q(c)) - h(q(abc) / q(bc)). A term with a frequency of 0 counts as 0.
"""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.jit import inline, kernel
from scan4mc.encodings.base import Encoding, Features
from scan4mc.encodings.composition import PooledKmers
from scan4mc.encodings.words import starts

_COUNTERS = [PooledKmers("", "", k, lambda word: "".join(sorted(word))) for k in (1, 2, 3)]
_BASES, _PAIRS, _TRIPLES = (counter.pools for counter in _COUNTERS)
_GROUPS = _BASES + _PAIRS + _TRIPLES
_PLACEMENTS = np.array([len(starts(len(group))) for group in _GROUPS], np.float64)
# The groups whose frequencies each column needs.
_OF_PAIR = np.array([[_GROUPS.index(group) for group in (pair, *pair)] for pair in _PAIRS])
_OF_TRIPLE = np.array([[_GROUPS.index(group) for group in (w[:2], w[::2], w[2], w, w[1:])] for w in _TRIPLES])


@inline
def _weighted_log(share: float, given: float) -> float:
    return share / given * math.log(share / given) if share > 0 and given > 0 else 0.0


@kernel
def _information(
    frequencies: NDArray[np.float64], of_pair: NDArray[np.int64], of_triple: NDArray[np.int64]
) -> Features:
    features = np.empty((len(frequencies), len(of_pair) + len(of_triple)), np.float32)
    pairwise = np.empty(frequencies.shape[1])
    for row in range(len(frequencies)):
        q = frequencies[row]
        for column in range(len(of_pair)):
            ab, by_chance = of_pair[column, 0], q[of_pair[column, 1]] * q[of_pair[column, 2]]
            pairwise[ab] = by_chance * _weighted_log(q[ab], by_chance)
            features[row, column] = pairwise[ab]
        for column in range(len(of_triple)):
            groups = of_triple[column]
            gain = _weighted_log(q[groups[1]], q[groups[2]]) - _weighted_log(q[groups[3]], q[groups[4]])
            features[row, len(of_pair) + column] = pairwise[groups[0]] + gain
    return features


class MutualInformation(Encoding):
    """The 10 pairs and the 20 triples, after the 4 base frequencies if `with_bases`."""

    def __init__(self, name: str, description: str, *, pseudocount: float, with_bases: bool) -> None:
        super().__init__(name, description)
        self.pseudocount = pseudocount
        self._bases = _BASES if with_bases else []

    def _labels(self) -> Iterable[str]:
        return self._bases + _PAIRS + _TRIPLES

    def fill(self, windows: Windows, features: Features) -> None:
        counts = np.rint(np.hstack([counter.encode(windows) for counter in _COUNTERS]) * _PLACEMENTS)
        frequencies = (counts + self.pseudocount) / (_PLACEMENTS + self.pseudocount)
        information = _information(frequencies, _OF_PAIR, _OF_TRIPLE)
        features[:] = np.hstack([frequencies[:, : len(self._bases)], information])
