"""What every encoding provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scan4mc.core.alphabet import Windows, as_windows
from scan4mc.core.checks import Tree

Features = NDArray[np.float32]
"""A row for each window, and a column for each feature."""


class Encoding(ABC):
    """A way to turn windows into named columns of numbers. It is immutable, so threads share it."""

    needs_labels: ClassVar[bool] = False
    """Whether it must be fitted before it can encode."""

    def __init__(self, name: str, description: str) -> None:
        self.name = name
        self.description = description

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """Each column's name starts with the encoding's. Positions count from 1, so the site is at 21."""
        return tuple(f"{self.name}_{label}" for label in self._labels())

    @property
    def denominators(self) -> NDArray[np.int64]:
        """For each column, the n for which its every value is one of 0/n to n/n, or 0 if none is known.

        Trees use it to merge the thresholds that lie between the same two values.
        """
        return np.zeros(len(self.columns), np.int64)

    def encode(self, windows: Iterable[str] | str | Windows) -> Features:
        """The features of each window, whatever else is in the batch."""
        checked = as_windows(windows)
        features = np.empty((len(checked), len(self.columns)), np.float32)
        self.fill(checked, features)
        return features

    @abstractmethod
    def fill(self, windows: Windows, features: Features) -> None:
        """Write a row of features for each window. Neither the windows nor the array's shape is checked.

        The array may have any strides, so that a scan has each column written where its learners read it.
        """

    def fit_encode(self, windows: Iterable[str] | Windows, labels: ArrayLike) -> tuple["Encoding", Features]:
        """The encoding for unseen windows, and the features to train a learner on.

        One that needs labels leaves each training window out of its own features.
        """
        return self, self.encode(windows)

    def to_tree(self) -> Tree:
        """What a model file stores. `encoding_from_tree` restores it."""
        return {"name": self.name}

    def restored(self, tree: Tree) -> Self:
        """This encoding with whatever was fitted in `tree`."""
        return self

    def __repr__(self) -> str:
        return f"<encoding {self.name}: {len(self.columns)} columns>"

    @abstractmethod
    def _labels(self) -> Iterable[str]: ...
