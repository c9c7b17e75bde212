"""From a method's name and labelled windows to a scorer."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from scan4mc.core.alphabet import Windows, as_windows
from scan4mc.core.errors import InputError
from scan4mc.core.runtime import progress_bar
from scan4mc.core.species import resolve_species
from scan4mc.encodings import Features
from scan4mc.encodings.labels import Labels, as_labels
from scan4mc.methods import Method, resolve_method
from scan4mc.methods.parts import Recipe, walk
from scan4mc.methods.tuned import tuned_settings
from scan4mc.models.scorer import Scorer
from scan4mc.training.fitting.fitter import Fitter
from scan4mc.training.fitting.nodes import assemble, held_out_values
from scan4mc.training.fitting.task import Indices

MIN_PER_CLASS = 10


def fit_scorer(
    method_name: str,
    windows: Iterable[str] | Windows,
    labels: ArrayLike,
    *,
    species: str | None = None,
    seed: int = 0,
    exact: bool = False,
    progress: bool = False,
) -> Scorer:
    """Fit a method on these windows alone. Its scores assume that sites and non-sites are equally common.

    A published method is fitted on equal numbers of sites and non-sites, drawn at random, up to its
    `max_per_class`. `species` picks tuned settings, and `exact` keeps the support vectors of every SVM.
    Whoever hands the result to a user to save must first call `Method.check_shareable`.
    """
    method, checked = resolve_method(method_name), as_windows(windows)
    is_site = as_labels(labels, len(checked), MIN_PER_CLASS)
    if method.recipe is None:
        from scan4mc.training.fast import fit_lookup

        return fit_lookup(checked, is_site, seed=seed, progress=progress)
    rows = balanced_rows(is_site, method.max_per_class, seed)
    with _fitter(method, checked[rows], is_site[rows], species, seed, exact, progress) as fitter:
        return assemble(fitter.fit(method.recipe))


def held_out_inputs(
    method_name: str,
    windows: Iterable[str] | Windows,
    labels: ArrayLike,
    *,
    species: str | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Features:
    """What a method's last stage is fitted on: for Meta-4mCpred, the 56 out-of-fold probabilities."""
    method, checked = resolve_method(method_name), as_windows(windows)
    if len(checked) > 2 * method.max_per_class:
        raise InputError(f"{method.name} is fitted on at most {2 * method.max_per_class:,} windows")
    is_site = as_labels(labels, len(checked), MIN_PER_CLASS)
    with _fitter(method, checked, is_site, species, seed, True, progress) as fitter:
        return held_out_values(fitter.fit(recipe_of(method)).inputs)


def recipe_of(method: Method) -> Recipe:
    if method.recipe is None:
        raise InputError(f"{method.name} is not one of the published methods")
    return method.recipe


def balanced_rows(labels: Labels, max_per_class: int, seed: int) -> Indices:
    classes = np.flatnonzero(labels), np.flatnonzero(~labels)
    count, rng = min(max_per_class, *map(len, classes)), np.random.default_rng(seed)
    return np.sort(np.concatenate([rng.choice(rows, count, replace=False) for rows in classes]))


@contextmanager
def _fitter(
    method: Method,
    windows: Windows,
    labels: Labels,
    species: str | None,
    seed: int,
    exact: bool,
    progress: bool,
) -> Iterator[Fitter]:
    settings = tuned_settings(species and resolve_species(species))
    parts = {part for part in walk(recipe_of(method)) if not isinstance(part, str)}
    title = f"Training {method.name} on {len(windows):,} windows"
    with progress_bar(len(parts), title, show=progress, unit="model") as bar:
        yield Fitter(windows, labels, settings, seed=seed, exact=exact, on_fitted=bar.update)
