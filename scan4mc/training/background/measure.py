"""The figures of the genome-background benchmark."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.errors import InputError
from scan4mc.models.info import CALL_PVALUE, PAPERS_CUTOFF
from scan4mc.training.background.known import known_sites
from scan4mc.training.background.named_sets import TEST_WINDOWS
from scan4mc.training.background.sampling import background_windows
from scan4mc.training.background.window_set import WindowSet
from scan4mc.training.tally import tally


def rank_metrics(
    site_scores: NDArray[np.floating], background_scores: NDArray[np.floating]
) -> dict[str, float]:
    """AUC, and recall with at most 1% of the background called. A tie across that limit is not called."""
    scores = np.concatenate([site_scores, background_scores])
    best_uncalled = np.sort(background_scores)[-1 - int(CALL_PVALUE * len(background_scores))]
    return {
        "auc": tally(np.arange(len(scores)) < len(site_scores), scores).metrics(PAPERS_CUTOFF).auc,
        "recall": float(np.mean(site_scores > best_uncalled)),
    }


def measure_on_background(
    score_function: Callable[[Windows], NDArray[np.floating]],
    species: str,
    exclude: Windows | None = None,
    call_score: float | np.floating | None = None,
) -> dict[str, float]:
    """A model's figures on a species' test sites and up to 30,000 windows of its test background.

    `exclude` holds the windows that the model was trained on; they are left out of both.
    The keys are `auc`, `recall` (at 1% of the background), `background_over_half`, and the counts `sites`
    and `background`. With the model's `call_score`, `sites_called` and `background_called` give the
    shares that it calls.
    """
    sites = known_sites(species, "test")
    background = background_windows(species, "test", TEST_WINDOWS)
    if exclude is not None:
        sites, background = map(WindowSet(exclude).remove_from, (sites, background))
    if not len(sites):
        raise InputError(f"the model was trained on every test site of {species}, so none is left to measure")
    site_scores, background_scores = score_function(sites), score_function(background)
    figures = rank_metrics(site_scores, background_scores) | {
        "background_over_half": float(np.mean(background_scores >= 0.5)),
        "sites": len(sites),
        "background": len(background),
    }
    if call_score is not None:
        figures["sites_called"] = float(np.mean(site_scores >= call_score))
        figures["background_called"] = float(np.mean(background_scores >= call_score))
    return figures


def stated_metrics(figures: dict[str, float]) -> dict[str, float]:
    """The figures that a model file stores. Its recall is at its own cut-off, not at 1% of the background."""
    return {
        "auc": figures["auc"],
        "recall": figures["sites_called"],
        "background_called": figures["background_called"],
    }


def describe_test(figures: dict[str, float]) -> str:
    return f"{figures['sites']:,} test sites against {figures['background']:,} held-out cytosines"
