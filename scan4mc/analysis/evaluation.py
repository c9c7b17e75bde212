"""Measuring a model on labelled windows, and a method by cross-validation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scan4mc.analysis.labelled_sets import Data, LabelledSet, load_labelled
from scan4mc.analysis.metrics import RATES, classification_metrics
from scan4mc.analysis.overlap import trained_on
from scan4mc.analysis.redundancy import Mask
from scan4mc.choice import ModelSource, choose_model
from scan4mc.core.alphabet import Scores, decode_windows
from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, staged, write_errors
from scan4mc.core.runtime import progress_bar
from scan4mc.methods import resolve_method
from scan4mc.models.info import DEFAULT_METHOD, PAPERS_CUTOFF
from scan4mc.models.model import Model
from scan4mc.training.tally import Metrics


@dataclass(frozen=True, eq=False)
class Evaluation:
    data: LabelledSet
    scores: Scores
    cutoff: float
    trained_on: Mask | None
    """Which windows the model was trained on. None if that is not known."""

    @property
    def calls(self) -> Mask:
        return self.scores >= self.cutoff

    @cached_property
    def metrics(self) -> Metrics:
        """On every window, as the papers measure."""
        return classification_metrics(self.data.labels, self.scores, self.cutoff)

    @cached_property
    def unseen_metrics(self) -> Metrics | None:
        """Without the windows that the model was trained on. None if unknown, or a whole class."""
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

    def describe_overlap(self) -> str:
        if self.trained_on is None:
            return (
                "It is not known whether the model was trained on any of these windows: "
                "its training data are private, or are not in the data folder."
            )
        if not self.trained_on.any():
            return "None of these windows is in the model's published training data."
        return f"The model was trained on {self.data.describe(self.trained_on)} of this set."


@dataclass(frozen=True, eq=False)
class CrossValidation:
    data: LabelledSet
    scores: Scores
    """A row for each repeat, in which each window is scored by a model that was fitted without it."""
    cutoff: float

    @cached_property
    def metrics(self) -> list[Metrics]:
        """For each repeat, over the windows of all its folds."""
        return [classification_metrics(self.data.labels, scores, self.cutoff) for scores in self.scores]

    @property
    def mean(self) -> dict[str, float]:
        return dict(zip(RATES, np.mean(self.metrics, axis=0).tolist(), strict=False))

    @property
    def sd(self) -> dict[str, float]:
        """Between repeats. It needs two."""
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
    """A TSV of window, label and score. A cross-validation has a score for each repeat."""
    scores = np.atleast_2d(result.scores)
    names = ["score"] if len(scores) == 1 else [f"score_{number}" for number in range(1, len(scores) + 1)]
    columns = (decode_windows(result.data.windows), result.data.labels.astype(int), *scores)
    with staged(output) as draft, write_errors(output), draft.open("w") as file:
        for row in (("window", "label", *names), *zip(*columns, strict=True)):
            print(*row, sep="\t", file=file)


def requested_cutoff(model: Model | None, min_score: float | None, max_pvalue: float | None) -> float:
    """By default a model's own cut-off if it stores one, and otherwise the papers' 0.5."""
    if min_score is not None and max_pvalue is not None:
        raise InputError("give a lowest score or a highest p-value, not both")
    for name, value in (("score", min_score), ("p-value", max_pvalue)):
        if value is not None and not 0 <= value <= 1:
            raise InputError(f"a {name} is from 0 to 1, not {value:g}")
    if max_pvalue is not None:
        if model is None:
            raise InputError("the models of a cross-validation have no p-values. Use --min-score.")
        if (lowest := float(model.background.min_score(max_pvalue))) > 1:
            raise InputError(f"no score of this model has a p-value as small as {max_pvalue:g}")
        return lowest
    if min_score is not None:
        # Scores are float32, and a scan compares them so.
        return float(np.float32(min_score))
    return PAPERS_CUTOFF if model is None or model.info.cutoff is None else float(model.call_score)


def with_cutoff(model: Model, *, min_score: float | None = None, max_pvalue: float | None = None) -> Model:
    """The same model with another cut-off for its calls, if one is given."""
    if min_score is None and max_pvalue is None:
        return model
    return replace(model, info=replace(model.info, cutoff=requested_cutoff(model, min_score, max_pvalue)))


def evaluate(
    data: Data,
    species: str | None = None,
    *,
    method: str | None = None,
    model: ModelSource | None = None,
    min_score: float | None = None,
    max_pvalue: float | None = None,
    progress: bool = False,
) -> Evaluation:
    """Score labelled windows with a model. A named data set implies its species."""
    labelled = load_labelled(data)
    chosen = choose_model(species or labelled.species, method, model, progress=progress)
    cutoff = requested_cutoff(chosen, min_score, max_pvalue)
    return Evaluation(labelled, chosen.score(labelled.windows), cutoff, trained_on(chosen, labelled))


def _test_folds(data: LabelledSet, folds: int, repeats: int, seed: int) -> Iterator[Mask]:
    """Stratified, with all copies of a window in one fold."""
    from sklearn.model_selection import RepeatedStratifiedKFold

    _, first, copy_of = np.unique(data.windows, axis=0, return_index=True, return_inverse=True)
    labels: NDArray[np.bool_] = data.labels[first]
    if (fewest := min(labels.sum(), (~labels).sum())) < folds:
        raise InputError(
            f"{folds} folds need as many distinct windows of each class, not {fewest}", data.name
        )
    splitter = RepeatedStratifiedKFold(n_splits=folds, n_repeats=repeats, random_state=seed)
    return (np.isin(copy_of.ravel(), test) for _, test in splitter.split(labels, labels))


def cross_validate(
    data: Data,
    species: str | None = None,
    *,
    method: str | None = None,
    folds: int = 10,
    repeats: int = 1,
    min_score: float | None = None,
    seed: int = 0,
    progress: bool = False,
) -> CrossValidation:
    """Refit the whole method in each fold: its fitted encodings, feature selection and stacking too.

    The species chooses among a method's stored settings. The folds depend on the data and the seed alone.
    """
    from scan4mc.training.fitting import fit_scorer

    if folds < 2 or repeats < 1:
        raise InputError("cross-validation needs at least 2 folds and 1 repeat")
    name, cutoff = resolve_method(method or DEFAULT_METHOD).name, requested_cutoff(None, min_score, None)
    labelled = load_labelled(data, species=species)
    windows, labels = labelled.windows, labelled.labels
    scores = np.empty((repeats, len(labels)), np.float32)
    tests = _test_folds(labelled, folds, repeats, seed)
    with progress_bar(folds * repeats, f"Cross-validating {name}", show=progress, unit="fold") as bar:
        for number, test in enumerate(tests):
            scorer = fit_scorer(name, windows[~test], labels[~test], species=labelled.species, seed=seed)
            scores[number // folds, test] = scorer.score(windows[test])
            bar.update()
    return CrossValidation(labelled, scores, cutoff)
