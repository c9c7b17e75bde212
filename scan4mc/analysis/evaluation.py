"""Measuring a model on labelled windows, and a method by cross-validation."""

import numpy as np

from scan4mc.analysis.cutoffs import requested_cutoff
from scan4mc.analysis.entrants import AnyMethod, AnyModel, Entrant, fitted_entrant, is_function, ready_entrant
from scan4mc.analysis.folds import held_out_folds
from scan4mc.analysis.labelled_sets import Data, LabelledSet, load_labelled
from scan4mc.analysis.outside_models import is_outside_model, name_of
from scan4mc.analysis.overlap import TrainingWindows, declared_windows
from scan4mc.analysis.results import CrossValidation, Evaluation
from scan4mc.core.errors import InputError
from scan4mc.core.runtime import progress_bar
from scan4mc.core.values import as_flag, as_whole_number
from scan4mc.models.info import DEFAULT_METHOD
from scan4mc.training.background.window_set import WindowSet


def evaluate(
    data: Data,
    species: str | None = None,
    *,
    method: AnyMethod | None = None,
    model: AnyModel | None = None,
    train: Data | None = None,
    trained_on: TrainingWindows | None = None,
    min_score: float | None = None,
    max_pvalue: float | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Evaluation:
    """Score labelled windows with a model, a scikit-learn estimator or a function of windows.

    A named data set implies its species. With `train`, the method or a copy of the estimator is first fitted
    on that set. `trained_on` names the windows that a model from elsewhere learned from. In both cases, the
    result says which of the measured windows the model has seen.
    """
    _refuse_model_as_species(species)
    labelled, declared = load_labelled(data), declared_windows(trained_on)
    if train is None:
        entrant = ready_entrant(species or labelled.species, method, model, progress=progress)
    else:
        # A cut-off that cannot be used is refused before the fitting, which may take minutes.
        requested_cutoff(
            None, min_score, max_pvalue, any_scale=is_outside_model(method if model is None else model)
        )
        training, seed = load_labelled(train, species=species), as_whole_number("seed", seed, 0)
        entrant = fitted_entrant(method, model, training, seed=seed, progress=progress)
    return measure(entrant, labelled, declared, min_score, max_pvalue)


def measure(
    entrant: Entrant,
    data: LabelledSet,
    declared: WindowSet | None = None,
    min_score: float | None = None,
    max_pvalue: float | None = None,
) -> Evaluation:
    cutoff = requested_cutoff(entrant.model, min_score, max_pvalue, any_scale=entrant.is_outside)
    scores = entrant.score(data.windows)
    # The cut-off takes the precision of the scores, so that a score of exactly that value is a call.
    return Evaluation(data, scores, float(scores.dtype.type(cutoff)), entrant.trained_on(data, declared))


def cross_validate(
    data: Data,
    species: str | None = None,
    *,
    method: AnyMethod | None = None,
    model: AnyModel | None = None,
    folds: int = 10,
    repeats: int = 1,
    min_score: float | None = None,
    seed: int = 0,
    exact: bool = False,
    progress: bool = False,
) -> CrossValidation:
    """Refit the whole method in each fold: its fitted encodings, feature selection and stacking too.

    An estimator is copied for each fold. A function of windows has nothing to fit, and only scores each fold.
    The species chooses among a method's stored settings, and `exact` keeps every support vector of an SVM.
    The folds depend on the data and the seed alone.
    """
    _refuse_model_as_species(species)
    folds, repeats = as_whole_number("folds", folds, 0), as_whole_number("repeats", repeats, 0)
    if folds < 2 or repeats < 1:
        raise InputError("cross-validation needs at least 2 folds and 1 repeat")
    seed, exact = as_whole_number("seed", seed, 0), as_flag("exact", exact)
    given = method if model is None else model
    is_outside = is_outside_model(given)
    cutoff = requested_cutoff(None, min_score, None, any_scale=is_outside)
    labelled = load_labelled(data, species=species)
    name = name_of(given) if is_outside else method or DEFAULT_METHOD

    scores = np.empty((repeats, len(labelled.labels)))
    with progress_bar(folds * repeats, f"Cross-validating {name}", show=progress, unit="fold") as bar:
        for number, held_out in enumerate(held_out_folds(labelled, folds, repeats, seed)):
            if is_function(given):
                entrant = ready_entrant(None, method, model)
            else:
                training = labelled.without(held_out, "for testing")
                entrant = fitted_entrant(method, model, training, seed=seed, exact=exact)
            fold_scores = entrant.score(labelled.windows[held_out])
            scores[number // folds, held_out] = fold_scores
            bar.update()
    return CrossValidation(labelled, scores.astype(fold_scores.dtype), float(fold_scores.dtype.type(cutoff)))


def _refuse_model_as_species(species: object) -> None:
    if is_outside_model(species):
        raise InputError(f"the second argument is a species. Pass {name_of(species)} as model=...")
