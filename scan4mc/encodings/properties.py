"""Published physicochemical properties of words. tables/README.md credits their sources."""

from itertools import product
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.encodings.words import word_length

_TABLES = Path(__file__).with_name("tables")


class Properties(NamedTuple):
    names: tuple[str, ...]
    values: NDArray[np.float64]
    """A row for each word, in alphabetical order, and a column for each property."""

    @classmethod
    def read(cls, table: str) -> Self:
        header, *rows = (line.split("\t")[1:] for line in (_TABLES / f"{table}.tsv").read_text().splitlines())
        return cls(tuple(header), np.array(rows, np.float64))

    @property
    def word_length(self) -> int:
        return word_length(len(self.values))

    def select(self, *names: str) -> Self:
        return self._replace(names=names, values=self.values.take([self.names.index(n) for n in names], 1))

    def scaled(self) -> Self:
        """Each property from 0 to 1."""
        return self._replace(values=(self.values - self.values.min(0)) / np.ptp(self.values, 0))

    def standardised(self) -> Self:
        """Z-scores over the words, to two decimals as in 4mcPred-IFL."""
        scores = (self.values - self.values.mean(0)) / self.values.std(0, ddof=1)
        return self._replace(values=scores.round(2))

    def summed(self, length: int) -> Self:
        """For a property of bases, its sum over each word of this length."""
        return self._replace(values=np.array([sum(word) for word in product(self.values, repeat=length)]))


EIIP = Properties(("potential",), np.array([[0.1260], [0.1340], [0.0806], [0.1335]]))
"""The electron-ion interaction pseudopotential of each base."""
