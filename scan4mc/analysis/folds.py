"""The folds of a cross-validation."""

from collections.abc import Iterator

import numpy as np

from scan4mc.analysis.labelled_sets import LabelledSet
from scan4mc.analysis.redundancy import Mask
from scan4mc.core.errors import InputError


def held_out_folds(data: LabelledSet, folds: int, repeats: int = 1, seed: int = 0) -> Iterator[Mask]:
    """For each fold of each repeat, mark the windows that are held out.

    Every fold has the set's share of sites. All copies of a window are in one fold, since a model that was
    fitted on one copy would know the others.
    """
    from sklearn.model_selection import RepeatedStratifiedKFold

    _, first, copy_of = np.unique(data.windows, axis=0, return_index=True, return_inverse=True)
    labels = data.labels[first]
    if (fewest := min(labels.sum(), (~labels).sum())) < folds:
        raise InputError(
            f"{folds} folds need as many distinct windows of each class, not {fewest}", data.name
        )
    splitter = RepeatedStratifiedKFold(n_splits=folds, n_repeats=repeats, random_state=seed)
    return (np.isin(copy_of.ravel(), held_out) for _, held_out in splitter.split(labels, labels))
