"""How often each word occurs in a window, wherever it stands."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.jit import kernel
from scan4mc.encodings.base import Encoding, Features
from scan4mc.encodings.properties import Properties
from scan4mc.encodings.words import WordCodes, all_words, starts, word_codes

Columns = NDArray[np.uint32]

# Windows take turns at being counted, so that no addition has to wait for the one just before it.
_ROWS_TOGETHER = 16


@kernel
def _set_frequencies(codes: WordCodes, column_of_word: Columns, features: Features) -> None:
    """In rows of zeros, set each word's column to its share of the window's words.

    Only the columns of the words that occur are touched, which for 5-mers is 37 of 1,024.
    """
    placements = codes.shape[1]
    counts = np.zeros((_ROWS_TOGETHER, features.shape[1]), np.uint8)
    shares = np.empty(placements + 1, np.float32)
    for count in range(placements + 1):
        shares[count] = np.float32(count) / np.float32(placements)
    for first in range(0, len(codes), _ROWS_TOGETHER):
        words, rows = codes[first : first + _ROWS_TOGETHER], features[first : first + _ROWS_TOGETHER]
        for start in range(placements):
            for row in range(len(words)):
                column = column_of_word[words[row, start]]
                count = counts[row, column] + np.uint8(1)
                counts[row, column], rows[row, column] = count, shares[count]
        counts[:] = 0


def either_strand(word: str) -> str:
    return min(word, word[::-1].translate(str.maketrans("ACGT", "TGCA")))


class Kmers(Encoding):
    def __init__(self, k: int) -> None:
        super().__init__(f"kmer{k}", f"frequency of each {k}-mer")
        self.k = k

    def _labels(self) -> Iterable[str]:
        return all_words(self.k)

    @property
    def denominators(self) -> NDArray[np.int64]:
        return np.full(4**self.k, len(starts(self.k)))

    def fill(self, windows: Windows, features: Features) -> None:
        features[:] = 0
        _set_frequencies(word_codes(windows, range(self.k)), np.arange(4**self.k, dtype=np.uint32), features)


class WeightedKmers(Encoding):
    """Column `p * 4**k + word` is that word's frequency times `weights[p, word]`."""

    def __init__(self, name: str, description: str, properties: Properties) -> None:
        super().__init__(name, description)
        self.kmers = Kmers(properties.word_length)
        self.weights = np.ascontiguousarray(properties.values.T, np.float32)
        self._property_names = properties.names

    def _labels(self) -> Iterable[str]:
        return (f"{word}_{name}" for name in self._property_names for word in all_words(self.kmers.k))

    def fill(self, windows: Windows, features: Features) -> None:
        products = self.kmers.encode(windows)[:, None] * self.weights
        features[:] = products.reshape(features.shape)


class PooledKmers(Encoding):
    """Words that `pool` gives the same name are counted together."""

    def __init__(self, name: str, description: str, k: int, pool: Callable[[str], str]) -> None:
        super().__init__(name, description)
        self.k = k
        pools, columns = np.unique([pool(word) for word in all_words(k)], return_inverse=True)
        self.pools: list[str] = pools.tolist()
        self._column_of_word = columns.astype(np.uint32)

    def _labels(self) -> Iterable[str]:
        return self.pools

    def fill(self, windows: Windows, features: Features) -> None:
        features[:] = 0
        _set_frequencies(word_codes(windows, range(self.k)), self._column_of_word, features)


class GappedKmers(Encoding):
    """Frequencies of words with skipped bases. A shape is (letters before, gap, letters after)."""

    def __init__(self, name: str, description: str, shapes: Iterable[tuple[int, int, int]]) -> None:
        super().__init__(name, description)
        self.shapes = tuple(shapes)

    def _labels(self) -> Iterable[str]:
        for before, gap, after in self.shapes:
            yield from (word[:before] + "n" * gap + word[before:] for word in all_words(before + after))

    def fill(self, windows: Windows, features: Features) -> None:
        features[:] = 0
        first = 0
        for before, gap, after in self.shapes:
            offsets = [*range(before), *range(before + gap, before + gap + after)]
            columns = np.arange(first, first + 4 ** len(offsets), dtype=np.uint32)
            _set_frequencies(word_codes(windows, offsets), columns, features)
            first += len(columns)
