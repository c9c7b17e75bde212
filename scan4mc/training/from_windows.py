"""From labelled windows to a model with its held-out figures."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scan4mc.core.alphabet import WINDOW, Windows, as_windows
from scan4mc.core.errors import InputError
from scan4mc.encodings.labels import as_labels
from scan4mc.methods import resolve_method
from scan4mc.models.info import CALL_PVALUE, DEFAULT_METHOD, PAPERS_CUTOFF
from scan4mc.models.model import Model
from scan4mc.models.pvalues import PValueTable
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
    seed: int = 0,
    exact: bool = False,
    progress: bool = False,
    source: str = "memory",
) -> Training:
    """Fit on 80% of the distinct windows and measure on the rest, whose negatives give the p-values."""
    method = resolve_method(method).name
    random = np.random.default_rng(checked_seed(seed))
    distinct, is_site = _distinct(as_windows(windows), labels)
    fit_parts, test_parts = [], []
    for label, name in ((True, "positive"), (False, "negative")):
        rows = random.permutation(np.flatnonzero(is_site == label))
        if len(rows) < MIN_SITES:
            raise InputError(
                f"too few sites: {len(rows)} distinct {name} windows; training needs {MIN_SITES}"
            )
        test_part, fit_part = np.split(rows, [round(_HELD_OUT_WINDOWS * len(rows))])
        fit_parts.append(fit_part)
        test_parts.append(test_part)
    fit, test = np.concatenate(fit_parts), np.concatenate(test_parts)
    scorer = fit_scorer(method, distinct[fit], is_site[fit], seed=seed, exact=exact, progress=progress)
    scores = scorer.score(distinct[test])
    background = PValueTable.from_background(scores[~is_site[test]])
    # With under a hundred negatives, no score has a p-value as low as a call's.
    call_score = background.min_score(CALL_PVALUE).item()
    cutoff = None if call_score <= 1 else PAPERS_CUTOFF
    held_out = Performance.of(tally(is_site[test], scores), cutoff or call_score, "held-out windows")
    info = trained_model_info(
        method,
        held_out,
        training_data=f"{len(distinct):,} labelled windows from {Path(source).name}",
        background=f"{held_out.negatives:,} held-out negative windows",
        cutoff=cutoff,
        provenance={"windows": Path(source).name, "seed": seed, "exact": exact},
    )
    return Training(Model(scorer, background, info), held_out)


def _distinct(windows: Windows, labels: ArrayLike) -> tuple[Windows, NDArray[np.bool_]]:
    """Each window once, so that no copy is held out. One that is given both labels is a site."""
    distinct, copy_of = np.unique(windows.view(f"V{WINDOW}").ravel(), return_inverse=True)
    is_site = np.zeros(len(distinct), bool)
    is_site[copy_of[as_labels(labels, len(windows), 0)]] = True
    return distinct.view(np.uint8).reshape(-1, WINDOW), is_site
