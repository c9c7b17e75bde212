"""How the properties of dinucleotides a few steps apart vary together within a window.

Each property, such as twist, turns a window into a series of 40 numbers, from which its mean is taken. The
column `roll_twist_lag2` is the mean product of the roll at one place and the twist two places further on.
"""

from collections.abc import Iterable
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.jit import kernel
from scan4mc.encodings.base import Encoding, Features
from scan4mc.encodings.properties import Properties
from scan4mc.encodings.words import WordCodes, word_codes

_BLOCK = 128


@kernel
def _covariances(codes: WordCodes, table: NDArray[np.float32], terms: NDArray[np.int64]) -> Features:
    """A column for each term: (property, property further on, lag)."""
    length, properties = codes.shape[1], table.shape[1]
    features = np.empty((len(codes), len(terms)), np.float32)
    # Windows lie along the last axis, so the sums vectorise without being reordered.
    centred = np.empty((properties, length, _BLOCK), np.float32)
    sums = np.empty(_BLOCK, np.float32)
    for first in range(0, len(codes), _BLOCK):
        block = codes[first : first + _BLOCK]
        for prop in range(properties):
            for row in range(len(block)):
                total = 0.0
                for start in range(length):
                    total += table[block[row, start], prop]
                for start in range(length):
                    centred[prop, start, row] = table[block[row, start], prop] - total / length
        for column in range(len(terms)):
            near, far, lag = centred[terms[column, 0]], centred[terms[column, 1]], terms[column, 2]
            sums[:] = 0
            for start in range(length - lag):
                left, right = near[start], far[start + lag]
                for row in range(len(block)):
                    sums[row] += left[row] * right[row]
            for row in range(len(block)):
                features[first + row, column] = sums[row] / np.float32(length - lag)
    return features


class Covariance(Encoding):
    """Each property with itself (`auto`), then each ordered pair of properties (`cross`), at each lag."""

    def __init__(
        self, name: str, description: str, properties: Properties, lags: int, *, auto: bool, cross: bool
    ) -> None:
        super().__init__(name, description)
        indices = range(len(properties.names))
        pairs = [(index, index) for index in indices if auto] + list(
            permutations(indices, 2) if cross else ()
        )
        self._terms = np.array([(*pair, lag) for pair in pairs for lag in range(1, lags + 1)], np.int64)
        self._names = properties.names
        self._table = np.ascontiguousarray(properties.values, np.float32)

    def _labels(self) -> Iterable[str]:
        return (f"{self._names[near]}_{self._names[far]}_lag{lag}" for near, far, lag in self._terms)

    def fill(self, windows: Windows, features: Features) -> None:
        features[:] = _covariances(word_codes(windows, range(2)), self._table, self._terms)
