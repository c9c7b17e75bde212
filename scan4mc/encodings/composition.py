"""How often each word occurs in a window, wherever it stands."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.jit import kernel
from scan4mc.encodings.base import Encoding, Features
from scan4mc.encodings.properties import Properties
from scan4mc.encodings.words import WordCodes, all_words, word_codes

Columns = NDArray[np.uint32]


@kernel
def _set_frequencies(codes: WordCodes, column_of_word: Columns, features: Features) -> None:
    """Set, in rows of zeros, each word's column to its share of the window's words."""
    placements = np.float32(codes.shape[1])
    first, last = column_of_word.min(), column_of_word.max()
    for row in range(len(codes)):
        for start in range(codes.shape[1]):
            features[row, column_of_word[codes[row, start]]] += np.float32(1)
        counts = features[row, first : last + 1]
        for column in range(len(counts)):
            counts[column] /= placements


def kmer_frequencies(windows: Windows, k: int) -> Features:
    features = np.zeros((len(windows), 4**k), np.float32)
    _set_frequencies(word_codes(windows, range(k)), np.arange(4**k, dtype=np.uint32), features)
    return features


def either_strand(word: str) -> str:
    return min(word, word[::-1].translate(str.maketrans("ACGT", "TGCA")))


@kernel
def _weigh(frequencies: Features, weights: NDArray[np.float32]) -> Features:
    features = np.empty((len(frequencies), *weights.shape), np.float32)
    for row in range(len(frequencies)):
        for prop in range(weights.shape[0]):
            for word in range(weights.shape[1]):
                features[row, prop, word] = frequencies[row, word] * weights[prop, word]
    return features.reshape(len(frequencies), weights.size)


class Kmers(Encoding):
    def __init__(self, k: int) -> None:
        super().__init__(f"kmer{k}", f"frequency of each {k}-mer")
        self.k = k

    def _labels(self) -> Iterable[str]:
        return all_words(self.k)

    def _encode(self, windows: Windows) -> Features:
        return kmer_frequencies(windows, self.k)


class WeightedKmers(Encoding):
    """Column `p * 4**k + word` is that word's frequency times `weights[p, word]`."""

    def __init__(self, name: str, description: str, properties: Properties) -> None:
        super().__init__(name, description)
        self.k = properties.word_length
        self.weights = np.ascontiguousarray(properties.values.T, np.float32)
        self._property_names = properties.names

    def _labels(self) -> Iterable[str]:
        return (f"{word}_{name}" for name in self._property_names for word in all_words(self.k))

    def _encode(self, windows: Windows) -> Features:
        return _weigh(kmer_frequencies(windows, self.k), self.weights)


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

    def _encode(self, windows: Windows) -> Features:
        features = np.zeros((len(windows), len(self.pools)), np.float32)
        _set_frequencies(word_codes(windows, range(self.k)), self._column_of_word, features)
        return features


class GappedKmers(Encoding):
    """Frequencies of words with skipped bases. A shape is (letters before, gap, letters after)."""

    def __init__(self, name: str, description: str, shapes: Iterable[tuple[int, int, int]]) -> None:
        super().__init__(name, description)
        self.shapes = tuple(shapes)

    def _labels(self) -> Iterable[str]:
        for before, gap, after in self.shapes:
            yield from (word[:before] + "n" * gap + word[before:] for word in all_words(before + after))

    def _encode(self, windows: Windows) -> Features:
        features = np.zeros((len(windows), len(self.columns)), np.float32)
        first = 0
        for before, gap, after in self.shapes:
            offsets = [*range(before), *range(before + gap, before + gap + after)]
            columns = np.arange(first, first + 4 ** len(offsets), dtype=np.uint32)
            _set_frequencies(word_codes(windows, offsets), columns, features)
            first += len(columns)
        return features
