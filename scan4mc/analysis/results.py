"""What measuring gives: each window's score, the metrics, and the rows of a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from scan4mc.analysis.labelled_sets import LabelledSet
from scan4mc.analysis.metrics import RATES, classification_metrics
from scan4mc.analysis.outside_models import AnyScores
from scan4mc.analysis.redundancy import Mask
from scan4mc.core.files import StrPath
from scan4mc.core.tsv import write_table
from scan4mc.models.info import PAPERS_CUTOFF
from scan4mc.training.tally import Metrics


@dataclass(frozen=True, eq=False)
class Evaluation:
    data: LabelledSet
    scores: AnyScores
    cutoff: float
    trained_on: Mask | None
    """Which windows the model was trained on. None if that is not known."""

    @property
    def calls(self) -> Mask:
        return self.scores >= self.cutoff

    @cached_property
    def metrics(self) -> Metrics:
        """The metrics on every window, which is how the papers measure."""
        return classification_metrics(self.data.labels, self.scores, self.cutoff)

    @cached_property
    def unseen_metrics(self) -> Metrics | None:
        """The metrics without the training windows. None if those are unknown, or leave only one class."""
        if self.trained_on is None or len(np.unique(self.data.labels[~self.trained_on])) < 2:
            return None
        unseen = ~self.trained_on
        return classification_metrics(self.data.labels[unseen], self.scores[unseen], self.cutoff)

    def rows(self) -> list[dict[str, Any]]:
        """If the model was trained on some of the windows, the figures without them come first."""
        overlaps = self.trained_on is not None and self.trained_on.any()
        parts = {"unseen": self.unseen_metrics if overlaps else None, "all": self.metrics}
        counts = {"unseen": 0, "all": None if self.trained_on is None else int(self.trained_on.sum())}
        return [
            {"windows": part, "cutoff": self.cutoff, **metrics._asdict(), "trained_on": counts[part]}
            for part, metrics in parts.items()
            if metrics
        ]

    def warnings(self) -> list[str]:
        """Whatever may make the figures mislead."""
        warnings = [self.describe_overlap()] if self.trained_on is None or self.trained_on.any() else []
        lowest, highest = self.scores.min(), self.scores.max()
        if self.cutoff == PAPERS_CUTOFF and (lowest < 0 or highest > 1):
            warnings.append(
                f"Its scores run from {lowest:.3g} to {highest:.3g}, so a cut-off of {PAPERS_CUTOFF} may not "
                "suit them. Set one with --min-score. AUC and average precision do not depend on it."
            )
        return warnings

    def describe_overlap(self) -> str:
        if self.trained_on is None:
            return (
                "It is not known whether the model was trained on any of these windows: "
                "its training data are private, or are not in the data folder. --trained-on names them."
            )
        if not self.trained_on.any():
            return "None of these windows is in the model's training data."
        return f"The model was trained on {self.data.describe(self.trained_on)} of this set."


@dataclass(frozen=True, eq=False)
class CrossValidation:
    data: LabelledSet
    scores: AnyScores
    """A row for each repeat, in which each window is scored by a model that was fitted without it."""
    cutoff: float

    @cached_property
    def metrics(self) -> list[Metrics]:
        """The metrics of each repeat, over the windows of all its folds."""
        return [classification_metrics(self.data.labels, scores, self.cutoff) for scores in self.scores]

    @property
    def mean(self) -> dict[str, float]:
        return dict(zip(RATES, np.mean(self.metrics, axis=0).tolist(), strict=False))

    @property
    def sd(self) -> dict[str, float]:
        """The standard deviation between repeats, of which it needs two."""
        return dict(zip(RATES, np.std(self.metrics, axis=0, ddof=1).tolist(), strict=False))

    def rows(self) -> list[dict[str, Any]]:
        rows = [
            {"repeat": number, "cutoff": self.cutoff, **metrics._asdict()}
            for number, metrics in enumerate(self.metrics, 1)
        ]
        return (
            rows if len(rows) == 1 else [*rows, {"repeat": "mean", **self.mean}, {"repeat": "sd", **self.sd}]
        )


def write_scores(result: Evaluation | CrossValidation, output: StrPath) -> None:
    """Write a TSV of window, label and score. A cross-validation has a score for each repeat."""
    scores = np.atleast_2d(result.scores)
    names = ["score"] if len(scores) == 1 else [f"score_{number}" for number in range(1, len(scores) + 1)]
    rows = zip(result.data.sequences, result.data.labels, *scores, strict=True)
    write_table(output, ["window", "label", *names], rows)
