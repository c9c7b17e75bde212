"""KNN: the share of sites among the training windows nearest to a window.

A Hamming distance is a whole number up to 41, so nothing is sorted. The training sites and non-sites are
counted at each distance, and those counts are read from the nearest outwards. If 8 sites lie at distance 20,
and 2 sites and 6 non-sites at 21, then the 10 nearest are those 8 and 2 places worth 2/8 each, giving 0.85.
"""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import WINDOW, Windows
from scan4mc.core.checks import Tree, checked_array, require
from scan4mc.core.jit import kernel
from scan4mc.encodings.base import Features
from scan4mc.encodings.fitted import FittedEncoding
from scan4mc.encodings.labels import Labels
from scan4mc.encodings.packed import Packed, pack, popcount

_FEWEST, _MOST = 10, 200


@kernel
def _distance_counts(queries: Packed, known: Packed) -> NDArray[np.int32]:
    """For each query, how many known windows lie at each Hamming distance."""
    counts = np.zeros((queries.shape[1], WINDOW + 1), np.int32)
    distances = np.empty(known.shape[1], np.uint8)
    highs, lows = known[0], known[1]
    for row in range(len(counts)):
        high, low = queries[0, row], queries[1, row]
        for index in range(len(distances)):
            distances[index] = popcount((highs[index] ^ high) | (lows[index] ^ low))
        for distance in distances:
            counts[row, distance] += 1
    return counts


@kernel
def _site_shares(sites: NDArray[np.int32], others: NDArray[np.int32]) -> Features:
    features = np.empty((len(sites), _MOST - _FEWEST + 1), np.float32)
    for row in range(len(sites)):
        k = nearer = nearer_sites = 0
        for distance in range(WINDOW + 1):
            tied = sites[row, distance] + others[row, distance]
            while k < min(nearer + tied, _MOST):
                k += 1
                if k >= _FEWEST:
                    features[row, k - _FEWEST] = (
                        nearer_sites + (k - nearer) * sites[row, distance] / tied
                    ) / k
            nearer += tied
            nearer_sites += sites[row, distance]
        for column in range(max(k + 1 - _FEWEST, 0), features.shape[1]):
            features[row, column] = nearer_sites / nearer
    return features


class Neighbours(FittedEncoding):
    """For each K from 10 to 200, by Hamming distance, or over all the training windows if they are fewer.

    Windows tied for the last places share them equally, so the order of the training set does not matter.
    """

    def _labels(self) -> Iterable[str]:
        return map(str, range(_FEWEST, _MOST + 1))

    def _fit_encode(self, windows: Windows, labels: Labels) -> tuple[Self, Features]:
        fitted = self.restored({"sites": pack(windows[labels]), "others": pack(windows[~labels])})
        sites, others = fitted._counts(windows)
        sites[labels, 0] -= 1
        others[~labels, 0] -= 1
        return fitted, _site_shares(sites, others)

    def _checked(self, tree: Tree) -> Tree:
        arrays = {}
        for part in ("sites", "others"):
            packed = arrays[part] = checked_array(
                f"the {part} of {self.name}", tree[part], np.uint64, (2, None)
            )
            require(packed.size and packed.max() < 1 << WINDOW, f"the {part} of {self.name} are not windows")
        return arrays

    def _counts(self, windows: Windows) -> list[NDArray[np.int32]]:
        queries = pack(windows)
        return [_distance_counts(queries, self.arrays[part]) for part in ("sites", "others")]

    def fill(self, windows: Windows, features: Features) -> None:
        features[:] = _site_shares(*self._counts(windows))
