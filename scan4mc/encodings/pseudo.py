"""Pseudo compositions: k-mer frequencies, followed by terms for the order of the words.

Frequencies forget where each word stood. So for each lag, a term gives the mean of some measure between words
that stand so far apart, such as the squared difference in their properties. The terms are weighted, and then
all columns are divided by 1 plus the terms' sum.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.jit import kernel
from scan4mc.encodings.base import Encoding, Features
from scan4mc.encodings.composition import Kmers
from scan4mc.encodings.properties import Properties
from scan4mc.encodings.words import WordCodes, all_words, word_codes, word_length

Correlation = dict[str, NDArray[np.float64]]
"""For each named term, its value for every pair of words."""


def parallel(properties: Properties, divisor: int | None = None) -> Correlation:
    """One term: the squared differences in the properties, summed and divided by their number."""
    squares = (properties.values[:, None] - properties.values[None]) ** 2
    return {"theta": squares.sum(2) / (divisor or len(properties.names))}


def series(properties: Properties) -> Correlation:
    """A term for each property: its product over the two words."""
    return {name: np.outer(row, row) for name, row in zip(properties.names, properties.values.T, strict=True)}


@kernel
def _with_order_terms(
    frequencies: Features, codes: WordCodes, tables: NDArray[np.float64], lags: int, weight: float
) -> Features:
    words = frequencies.shape[1]
    thetas = np.empty(lags * len(tables))
    features = np.empty((len(codes), words + len(thetas)), np.float32)
    for row in range(len(codes)):
        scale = 1.0
        for index in range(len(thetas)):
            lag, table = index // len(tables) + 1, tables[index % len(tables)]
            further = codes[row, lag:]
            total = 0.0
            for start in range(len(further)):
                total += table[codes[row, start], further[start]]
            thetas[index] = weight * total / len(further)
            scale += thetas[index]
        for word in range(words):
            features[row, word] = frequencies[row, word] / scale
        for index in range(len(thetas)):
            features[row, words + index] = thetas[index] / scale
    return features


class PseudoComposition(Encoding):
    def __init__(
        self,
        name: str,
        description: str,
        k: int,
        correlation: Correlation,
        lags: int = 3,
        weight: float = 0.05,
    ) -> None:
        super().__init__(name, description)
        self.kmers, self.lags, self.weight = Kmers(k), lags, weight
        self._terms = tuple(correlation)
        self._tables = np.stack(list(correlation.values()))

    def _labels(self) -> Iterable[str]:
        yield from all_words(self.kmers.k)
        yield from (f"{term}_lag{lag}" for lag in range(1, self.lags + 1) for term in self._terms)

    def fill(self, windows: Windows, features: Features) -> None:
        codes = word_codes(windows, range(word_length(self._tables.shape[1])))
        features[:] = _with_order_terms(
            self.kmers.encode(windows), codes, self._tables, self.lags, self.weight
        )
