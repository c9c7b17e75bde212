"""A model's figures on held-out data, and whether they beat chance."""

from dataclasses import dataclass
from typing import Self

from scipy.special import bdtrc, ndtr

from scan4mc.training.tally import Tally

_CHANCE_PVALUE = 0.001


@dataclass(frozen=True)
class Performance:
    """The labels are taken as they are, so a wrong label counts against the model."""

    auc: float
    average_precision: float
    recall: float
    precision: float
    cutoff: float
    """The lowest score that is a call, at which recall and precision are measured."""
    positives: int
    negatives: int
    better_than_chance: bool
    measured_on: str

    @classmethod
    def of(cls, scores: Tally, cutoff: float, measured_on: str) -> Self:
        found = scores.metrics(cutoff)
        positives, negatives = found.tp + found.fn, found.fp + found.tn
        # A rare motif among many false calls barely moves the AUC, but shows among the best scores.
        auc_error = ((positives + negatives + 1) / (12 * positives * negatives)) ** 0.5
        by_ranks = ndtr((0.5 - found.auc) / auc_error)
        by_hits = bdtrc(found.tp - 1, positives, (found.tp + found.fp) / (positives + negatives))
        return cls(
            auc=found.auc,
            average_precision=found.average_precision,
            recall=found.sn,
            precision=found.tp / max(found.tp + found.fp, 1),
            cutoff=float(cutoff),
            positives=positives,
            negatives=negatives,
            better_than_chance=bool(min(by_ranks, by_hits) < _CHANCE_PVALUE),
            measured_on=measured_on,
        )

    @property
    def metrics(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in ("auc", "average_precision", "recall", "precision")}

    def __str__(self) -> str:
        chance = self.positives / (self.positives + self.negatives)
        lines = [
            f"Measured on {self.measured_on}: {self.positives:,} positives, {self.negatives:,} negatives",
            f"  AUC                {self.auc:.3f}",
            f"  average precision  {self.average_precision:.3f} (chance: {chance:.2g})",
            f"  recall             {self.recall:.3f} at the cut-off, score >= {self.cutoff:.6g}",
            f"  precision          {self.precision:.3f}",
        ]
        if not self.better_than_chance:
            lines.append("The model is no better than chance.")
        return "\n".join(lines)
