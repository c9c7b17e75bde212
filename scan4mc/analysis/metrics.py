"""How well scores separate sites from non-sites."""

from numpy.typing import ArrayLike

from scan4mc.models.info import PAPERS_CUTOFF
from scan4mc.training.tally import Metrics, tally

RATES = {
    "sn": "Sn",
    "sp": "Sp",
    "acc": "ACC",
    "bacc": "BACC",
    "mcc": "MCC",
    "auc": "AUC",
    "average_precision": "AP",
}
"""The metrics that are not counts, with their headings."""


def classification_metrics(labels: ArrayLike, scores: ArrayLike, cutoff: float = PAPERS_CUTOFF) -> Metrics:
    """A window is predicted to be a site when its score is at least `cutoff`."""
    return tally(labels, scores).metrics(cutoff)
