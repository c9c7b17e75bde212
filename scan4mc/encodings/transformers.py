"""The encodings as a scikit-learn transformer. Nothing that a scan imports may import this."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from scan4mc.core.alphabet import Windows, as_windows
from scan4mc.core.errors import InputError
from scan4mc.encodings.base import Features
from scan4mc.encodings.table import resolve_encodings


def _windows(table: Iterable[str] | Windows) -> Windows:
    """A ColumnTransformer or a data frame hands text over as a table of one column."""
    array = np.asarray(table if hasattr(table, "__len__") else list(table))
    if array.dtype.kind in "iu":
        return as_windows(array)
    return as_windows(array.ravel().tolist())


class WindowEncoder(TransformerMixin, BaseEstimator):
    """41-base windows, as text or codes, to the columns of one or several encodings.

    For encodings that learn from labels, `fit_transform` leaves each window out of its own features, so
    it differs from `fit` then `transform`, as scikit-learn's TargetEncoder does.
    """

    def __init__(self, encodings: str | Sequence[str] = "bpf") -> None:
        self.encodings = encodings

    def fit(self, X: Iterable[str] | Windows, y: ArrayLike | None = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Iterable[str] | Windows, y: ArrayLike | None = None) -> Features:
        windows, encodings = _windows(X), resolve_encodings(self.encodings)
        if y is None and (fitted := [encoding.name for encoding in encodings if encoding.needs_labels]):
            raise InputError(f"{fitted[0]} is fitted to labels: pass y")
        labels = () if y is None else y
        self.encodings_, parts = zip(*(each.fit_encode(windows, labels) for each in encodings), strict=True)
        return np.hstack(parts)

    def transform(self, X: Iterable[str] | Windows) -> Features:
        check_is_fitted(self)
        windows = _windows(X)
        return np.hstack([encoding.encode(windows) for encoding in self.encodings_])

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        return np.array([name for each in resolve_encodings(self.encodings) for name in each.columns], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags
