"""From labelled windows to a model with its held-out figures."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scan4mc.core.alphabet import WINDOW, Windows, as_windows
from scan4mc.core.errors import InputError
from scan4mc.core.values import as_flag
from scan4mc.encodings.labels import as_labels
from scan4mc.genome.open import GenomeSource
from scan4mc.methods import resolve_method
from scan4mc.models.info import CALL_PVALUE, DEFAULT_METHOD
from scan4mc.models.model import Model
from scan4mc.models.pvalues import PValueTable
from scan4mc.training.background.genome_like import (
    genome_background,
    simulated_background,
    species_background,
)
from scan4mc.training.background.known import benchmark_species
from scan4mc.training.background.named_sets import load_named_set, species_of_set
from scan4mc.training.background.window_set import WindowSet
from scan4mc.training.fitting import fit_scorer
from scan4mc.training.performance import Performance
from scan4mc.training.tally import tally
from scan4mc.training.trained import MIN_SITES, Training, checked_seed, trained_model_info

_HELD_OUT_WINDOWS = 0.2


def train_on_windows(
    windows: Iterable[str] | Windows,
    labels: ArrayLike,
    *,
    method: str = DEFAULT_METHOD,
    background: GenomeSource | None = None,
    species: str | None = None,
    seed: int = 0,
    exact: bool = False,
    progress: bool = False,
    source: str = "memory",
) -> Training:
    """Fit on 80% of the distinct windows, and measure on the rest.

    The p-values refer to the cytosines of the `background` genome. Without one, they refer to the benchmark's
    background of the `species`, and without that to DNA that is simulated from the windows.
    """
    declared, seed, exact = resolve_method(method), checked_seed(seed), as_flag("exact", exact)
    declared.check_shareable(exact)
    species = None if species is None else benchmark_species(species)
    rng = np.random.default_rng(seed)
    distinct, is_site = _distinct(as_windows(windows), labels)
    fit, test = _split(is_site, rng)

    # The background is read first, so that a bad file is reported before the fitting.
    excluded = WindowSet(distinct[fit], distinct[is_site])
    if background is not None:
        cytosines = genome_background(background, excluded, rng)
    elif species is not None:
        cytosines = species_background(species, excluded, rng)
    else:
        cytosines = simulated_background(distinct, rng)

    scorer = fit_scorer(
        declared.name, distinct[fit], is_site[fit], species=species, seed=seed, exact=exact, progress=progress
    )
    pvalues = PValueTable.from_background(scorer.score(cytosines.windows))
    test_scores = tally(is_site[test], scorer.score(distinct[test]))
    held_out = Performance.of(test_scores, pvalues.min_score(CALL_PVALUE).item(), "held-out windows")
    info = trained_model_info(
        declared.name,
        held_out,
        training_data=f"{len(distinct):,} labelled windows from {Path(source).name}",
        background=cytosines.description,
        provenance={"windows": Path(source).name, "seed": seed, "exact": exact},
    )
    return Training(Model(scorer, pvalues, info), held_out)


def train_on_dataset(name: str, **options: Any) -> Training:
    """Train on a named set such as "background/e_coli/train", with the options of `train_on_windows`.

    The model names its set, so that `evaluate` and `compare` can tell which windows it has seen.
    """
    windows, labels = load_named_set(name)
    species = species_of_set(name)
    training = train_on_windows(windows, labels, species=species, **options)
    info = replace(
        training.model.info,
        species=species,
        training_data=f"four fifths of the {len(windows):,} windows of {name}",
        provenance=training.model.info.provenance | {"windows": name, "datasets": [name]},
    )
    return replace(training, model=replace(training.model, info=info))


def _split(is_site: NDArray[np.bool_], rng: np.random.Generator) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows to fit on and the rows to hold out, with the same share of sites in both."""
    fit_parts, test_parts = [], []
    for label, name in ((True, "positive"), (False, "negative")):
        rows = rng.permutation(np.flatnonzero(is_site == label))
        if len(rows) < MIN_SITES:
            raise InputError(
                f"too few sites: {len(rows)} distinct {name} windows; training needs {MIN_SITES}"
            )
        test_part, fit_part = np.split(rows, [round(_HELD_OUT_WINDOWS * len(rows))])
        fit_parts.append(fit_part)
        test_parts.append(test_part)
    return np.concatenate(fit_parts), np.concatenate(test_parts)


def _distinct(windows: Windows, labels: ArrayLike) -> tuple[Windows, NDArray[np.bool_]]:
    """Keep each window once, so that no copy is held out. One that is given both labels is a site."""
    distinct, copy_of = np.unique(windows.view(f"V{WINDOW}").ravel(), return_inverse=True)
    is_site = np.zeros(len(distinct), bool)
    is_site[copy_of[as_labels(labels, len(windows), 0)]] = True
    return distinct.view(np.uint8).reshape(-1, WINDOW), is_site
