"""A published method's model for a species: trained on its published set, with p-values and metrics."""

import numpy as np

from scan4mc.core.alphabet import Windows
from scan4mc.core.species import NAMED_SPECIES, POOLED
from scan4mc.methods import Method
from scan4mc.models.info import CALL_PVALUE, ModelInfo
from scan4mc.models.model import Model
from scan4mc.models.pvalues import PValueTable
from scan4mc.training.background import (
    background_windows,
    describe_background,
    describe_test,
    measure_on_background,
    stated_metrics,
)
from scan4mc.training.background.window_set import WindowSet
from scan4mc.training.datasets import Labelled, load_dataset
from scan4mc.training.fitting.scorers import balanced_rows, fit_scorer

BACKGROUND_WINDOWS = 50_000


def training_windows(method: Method, species: str) -> Labelled:
    """A balanced sample of the method's training sets, each of which gives at most an equal share."""
    sets = [load_dataset(name) for name in method.training_sets(species)]
    windows, labels = [], []
    for data in sets:
        rows = balanced_rows(data.labels, method.max_per_class // len(sets), seed=0)
        windows.append(data.windows[rows])
        labels.append(data.labels[rows])
    return Labelled(np.concatenate(windows), np.concatenate(labels))


def published_model(
    method: Method,
    species: str,
    *,
    exact: bool = False,
    background_count: int = BACKGROUND_WINDOWS,
    progress: bool = False,
) -> Model:
    # All data are read before training, so that a missing file is reported at once.
    windows, labels = training_windows(method, species)
    background = WindowSet(windows).remove_from(_background(species, background_count))
    scorer = fit_scorer(method.name, windows, labels, species=species, exact=exact, progress=progress)
    table = PValueTable.from_background(scorer.score(background))
    datasets = method.training_sets(species)
    metrics, measured_on, source = {}, "", "the twelve species' backgrounds, in equal parts"
    if species != POOLED:
        source = describe_background(species)
        found = measure_on_background(scorer.score, species, windows, table.min_score(CALL_PVALUE))
        metrics = stated_metrics(found) | {"background_over_half": found["background_over_half"]}
        measured_on = describe_test(found)
    info = ModelInfo(
        method=method.name,
        species=species,
        training_data=f"{len(windows):,} windows of {', '.join(datasets)}",
        background=f"{len(background):,} cytosines: {source}",
        metrics=metrics,
        measured_on=measured_on,
        provenance={"datasets": datasets, "seed": 0, "exact": exact},
    )
    return Model(scorer, table, info)


def _background(species: str, count: int) -> Windows:
    members = NAMED_SPECIES if species == POOLED else [species]
    return np.concatenate([background_windows(name, "train", count // len(members)) for name in members])
