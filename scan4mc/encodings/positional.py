"""Values for the word at each position of a window."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import BASES, Windows
from scan4mc.core.jit import kernel
from scan4mc.encodings.base import Encoding, Features
from scan4mc.encodings.properties import Properties
from scan4mc.encodings.words import WordCodes, all_words, starts, word_codes

# So many rows of features stay in cache, whether the array is stored by rows or by columns.
_ROWS_TOGETHER = 32

ONE_HOT = Properties(tuple(BASES), np.eye(4))
RING_AND_BONDS = Properties(
    ("purine", "weak", "amino"), np.array([[1, 1, 1], [0, 0, 1], [1, 0, 0], [0, 1, 0]], np.float64)
)


def base_shares(length: int) -> Properties:
    """The share of each base in each word of this length."""
    counts = [[word.count(base) for base in BASES] for word in all_words(length)]
    return Properties(tuple(BASES), np.array(counts) / length)


def dinucleotide_bits(order: str) -> Properties:
    """Each dinucleotide's rank as four bits, where the bases rank in this order."""
    ranks = np.array([all_words(2, order).index(word) for word in all_words(2)])
    return Properties(("bit1", "bit2", "bit3", "bit4"), (ranks[:, None] >> np.arange(3, -1, -1) & 1) * 1.0)


@kernel
def _look_up(codes: WordCodes, table: NDArray[np.float32], features: Features) -> None:
    width = table.shape[1]
    for first in range(0, len(codes), _ROWS_TOGETHER):
        words, rows = codes[first : first + _ROWS_TOGETHER], features[first : first + _ROWS_TOGETHER]
        for start in range(codes.shape[1]):
            for channel in range(width):
                for row in range(len(words)):
                    rows[row, np.uint64(start * width + channel)] = table[words[row, start], channel]


@kernel
def _set_densities(codes: WordCodes, words: int, features: Features) -> None:
    seen = np.empty(words, np.int32)
    for row in range(len(codes)):
        for word in range(words):
            seen[word] = 0
        for start in range(codes.shape[1]):
            seen[codes[row, start]] += 1
            features[row, start] = np.float32(seen[codes[row, start]]) / np.float32(start + 1)


class PositionProfile(Encoding):
    """Column `start * width + channel` is `table[word at start, channel]`."""

    def __init__(self, name: str, description: str, properties: Properties) -> None:
        super().__init__(name, description)
        self.k = properties.word_length
        self.table = np.ascontiguousarray(properties.values, np.float32)
        self._channels = properties.names

    def _labels(self) -> Iterable[str]:
        return (f"{start}_{channel}" for start in starts(self.k) for channel in self._channels)

    @property
    def denominators(self) -> NDArray[np.int64]:
        is_bit = np.isin(self.table, (0, 1)).all(axis=0)
        return np.tile(np.where(is_bit, 1, 0), len(starts(self.k)))

    def fill(self, windows: Windows, features: Features) -> None:
        _look_up(word_codes(windows, range(self.k)), self.table, features)


class RunningFrequency(Encoding):
    """The share of the words so far, from the 5' end, that equal the word at each position."""

    def __init__(self, name: str, description: str, k: int) -> None:
        super().__init__(name, description)
        self.k = k

    def _labels(self) -> Iterable[str]:
        return map(str, starts(self.k))

    @property
    def denominators(self) -> NDArray[np.int64]:
        return np.array(starts(self.k))

    def fill(self, windows: Windows, features: Features) -> None:
        _set_densities(word_codes(windows, range(self.k)), 4**self.k, features)


class ProfileWithRunningFrequency(PositionProfile):
    """A profile with the running frequency, which the papers call density, as one more channel."""

    def __init__(self, name: str, description: str, properties: Properties) -> None:
        padded = Properties((*properties.names, "density"), np.pad(properties.values, ((0, 0), (0, 1))))
        super().__init__(name, description, padded)

    @property
    def denominators(self) -> NDArray[np.int64]:
        denominators, width = super().denominators, self.table.shape[1]
        denominators[width - 1 :: width] = starts(self.k)
        return denominators

    def fill(self, windows: Windows, features: Features) -> None:
        codes = word_codes(windows, range(self.k))
        words, width = self.table.shape
        _look_up(codes, self.table, features)
        _set_densities(codes, words, features[:, width - 1 :: width])
