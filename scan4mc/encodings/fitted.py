"""Encodings that learn from labelled windows."""

import copy
from abc import abstractmethod
from collections.abc import Iterable
from typing import Self

from numpy.typing import ArrayLike

from scan4mc.core.alphabet import Windows, as_windows
from scan4mc.core.checks import Tree
from scan4mc.core.errors import InputError
from scan4mc.encodings.base import Encoding, Features
from scan4mc.encodings.labels import Labels, as_labels


class FittedEncoding(Encoding):
    """An encoding that needs labels. `ENCODINGS` holds it unfitted, and fitting returns a copy."""

    needs_labels = True
    _arrays: Tree | None = None

    @property
    def arrays(self) -> Tree:
        if self._arrays is None:
            raise InputError(f"{self.name} is fitted to labelled windows: call fit_encode first")
        return self._arrays

    def fit_encode(self, windows: Iterable[str] | Windows, labels: ArrayLike) -> tuple[Self, Features]:
        checked = as_windows(windows)
        return self._fit_encode(checked, as_labels(labels, len(checked), at_least=2))

    def to_tree(self) -> Tree:
        return super().to_tree() | self.arrays

    def restored(self, tree: Tree) -> Self:
        fitted = copy.copy(self)
        fitted._arrays = self._checked(tree)
        return fitted

    @abstractmethod
    def _fit_encode(self, windows: Windows, labels: Labels) -> tuple[Self, Features]: ...

    @abstractmethod
    def _checked(self, tree: Tree) -> Tree:
        """The fitted arrays of `tree`, safe for the kernels to index."""
