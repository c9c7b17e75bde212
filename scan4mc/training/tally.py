"""Counting sites and non-sites by score. Training and evaluation take every metric from these counts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scan4mc.core.errors import InputError
from scan4mc.encodings.labels import as_labels


class Metrics(NamedTuple):
    sn: float
    sp: float
    acc: float
    bacc: float
    mcc: float
    """The Matthews correlation, which is 0 when every window gets the same answer."""
    auc: float
    average_precision: float
    tp: int
    fn: int
    fp: int
    tn: int


class Tally(NamedTuple):
    """The sites and non-sites at each distinct score, best first. Every metric and curve follows from it."""

    scores: NDArray[np.float64]
    sites: NDArray[np.int64]
    others: NDArray[np.int64]

    def roc_curve(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The false and the true positive rate at each score, starting from (0, 0)."""
        false, true = np.append(0, self.others.cumsum()), np.append(0, self.sites.cumsum())
        return false / false[-1], true / true[-1]

    def precision_recall_curve(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The recall and the precision at each score."""
        true = self.sites.cumsum()
        return true / true[-1], true / np.maximum(true + self.others.cumsum(), 1)

    def metrics(self, cutoff: float) -> Metrics:
        called = np.count_nonzero(self.scores >= cutoff)
        tp, fn = int(self.sites[:called].sum()), int(self.sites[called:].sum())
        fp, tn = int(self.others[:called].sum()), int(self.others[called:].sum())
        sn, sp = tp / (tp + fn), tn / (tn + fp)
        spread = ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5
        mcc = (tp * tn - fp * fn) / spread if spread else 0.0
        # A tied pair counts as half a win.
        wins = float(self.others @ (self.sites.cumsum() - self.sites / 2))
        auc = wins / ((tp + fn) * (tn + fp))
        average_precision = float(self.sites @ self.precision_recall_curve()[1]) / (tp + fn)
        acc = (tp + tn) / (tp + fn + fp + tn)
        return Metrics(sn, sp, acc, (sn + sp) / 2, mcc, auc, average_precision, tp, fn, fp, tn)


def tally(labels: ArrayLike, scores: ArrayLike) -> Tally:
    values = np.asarray(scores, np.float64)
    if values.ndim != 1 or not np.isfinite(values).all():
        raise InputError("scores must be one finite number for each window")
    is_site = as_labels(labels, len(values))
    negated, level = np.unique(-values, return_inverse=True)
    sites, others = (np.bincount(level[part], minlength=len(negated)) for part in (is_site, ~is_site))
    return Tally(-negated, sites, others)
