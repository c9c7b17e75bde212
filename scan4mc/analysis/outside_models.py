"""Models from outside scan4mc: a scikit-learn estimator, or a function of windows.

A function gets a list of 41-letter strings, and returns one score for each. An estimator gets the windows
as an (n, 41) array of the codes 0 to 3, unless its first step reads only text, as CountVectorizer does.
"""

from collections.abc import Callable
from typing import Any, Protocol, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from scan4mc.core.alphabet import Windows, decode_windows
from scan4mc.core.errors import InputError
from scan4mc.encodings.labels import Labels

AnyScores = NDArray[np.floating[Any]]
"""One finite number for each window, higher for a site. It need not be a probability."""


class Estimator(Protocol):
    """A classifier in the manner of scikit-learn. It also has `predict_proba` or `decision_function`."""

    def fit(self, X: Any, y: Any, /) -> object: ...


OutsideModel = Estimator | Callable[[list[str]], ArrayLike]


def is_estimator(model: object) -> TypeGuard[Estimator]:
    return hasattr(model, "fit")


def is_outside_model(model: object) -> TypeGuard[OutsideModel]:
    if isinstance(model, type):
        raise InputError(f"{model.__name__} is a class. Pass an object of it, such as {model.__name__}().")
    return is_estimator(model) or callable(model)


def name_of(model: object) -> str:
    """The name of a function, or of the class of an estimator's last step."""
    last = _steps(model)[-1]
    return str(getattr(last, "__name__", type(last).__name__))


def fitted_copy(estimator: Estimator, windows: Windows, labels: Labels) -> Estimator:
    """Fit a fresh copy with the same settings. The caller's estimator stays as it is."""
    from sklearn.base import clone

    _require_scores(estimator)
    copy: Estimator = clone(estimator, safe=False)
    copy.fit(_input_for(copy, windows), labels.astype(int))
    return copy


def outside_scores(model: Any, windows: Windows) -> AnyScores:
    """The checked score of each window. Of two columns of probabilities, the second is that of a site."""
    returned = _estimator_scores(model, windows) if is_estimator(model) else model(decode_windows(windows))
    try:
        scores = np.asarray(returned)
        scores = scores if scores.dtype == np.float32 else scores.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name_of(model)} must return a list or an array of numbers: {error}") from error
    if scores.shape in ((len(windows), 1), (len(windows), 2)):
        scores = scores[:, -1]
    if scores.shape != (len(windows),):
        raise InputError(
            f"{name_of(model)} gets a list of {len(windows):,} windows and must return a score for each, "
            f"but its result has the shape {scores.shape}"
        )
    if unusable := np.count_nonzero(~np.isfinite(scores)):
        raise InputError(f"{name_of(model)} gave {unusable:,} windows a score that is not a finite number")
    return scores


def _estimator_scores(estimator: Any, windows: Windows) -> Any:
    from sklearn.exceptions import NotFittedError

    _require_scores(estimator)
    rows = _input_for(estimator, windows)
    try:
        if not hasattr(estimator, "predict_proba"):
            # The logistic function keeps the order, and moves the estimator's boundary from 0 to 0.5.
            return expit(estimator.decision_function(rows))
        probabilities = estimator.predict_proba(rows)
    except NotFittedError as error:
        raise InputError(
            f"{name_of(estimator)} is not fitted. Fit it first, or name its training set, "
            'as in train="background/e_coli/train".'
        ) from error
    classes = np.asarray(getattr(estimator, "classes_", [0, 1])).tolist()
    if classes not in ([0, 1], [-1, 1]):
        raise InputError(f"{name_of(estimator)} has the classes {classes}. Fit it with 1 for a site, else 0.")
    return probabilities


def _require_scores(estimator: object) -> None:
    if not hasattr(estimator, "predict_proba") and not hasattr(estimator, "decision_function"):
        raise InputError(
            f"{name_of(estimator)} has neither predict_proba nor decision_function. "
            "Pass a function that returns a score for each window instead."
        )


def _steps(model: object) -> list[Any]:
    """The steps of a scikit-learn pipeline, or else the model alone."""
    from sklearn.pipeline import Pipeline

    return [step for _, step in model.steps] if isinstance(model, Pipeline) else [model]


def _input_for(estimator: object, windows: Windows) -> Windows | list[str]:
    from sklearn.base import BaseEstimator
    from sklearn.utils import get_tags

    first = _steps(estimator)[0]
    if isinstance(first, BaseEstimator):
        accepted = get_tags(first).input_tags
        if accepted.string and not accepted.two_d_array:
            return decode_windows(windows)
    # A copy, since an estimator may change its input, and wide integers, since it may compute with them.
    return windows.astype(np.int64)
