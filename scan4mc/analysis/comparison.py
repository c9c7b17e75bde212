"""Several models on the same windows, with intervals and paired tests."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from scan4mc.analysis.cutoffs import requested_cutoff
from scan4mc.analysis.entrants import (
    AnyMethod,
    AnyModel,
    Entrant,
    fitted_entrant,
    named_entries,
    ready_entrant,
)
from scan4mc.analysis.evaluation import cross_validate, evaluate, measure
from scan4mc.analysis.labelled_sets import Data, LabelledSet, load_all, load_labelled
from scan4mc.analysis.outside_models import is_estimator, is_outside_model
from scan4mc.analysis.overlap import TrainingWindows, declared_windows
from scan4mc.analysis.results import Evaluation
from scan4mc.analysis.significance import (
    RESAMPLES,
    ConfidenceInterval,
    bootstrap_intervals,
    delong_test,
    mcnemar_test,
)
from scan4mc.choice import choose_model
from scan4mc.core.errors import InputError
from scan4mc.core.runtime import progress_bar
from scan4mc.core.values import as_flag, as_whole_number
from scan4mc.methods import METHODS, resolve_method
from scan4mc.models.info import DEFAULT_METHOD
from scan4mc.models.shipped import shipped_path
from scan4mc.training.tally import Metrics


class PairedTests(NamedTuple):
    """Two-sided p-values, not corrected for the number of pairs."""

    mcnemar: float
    delong: float


@dataclass(frozen=True, eq=False)
class SetComparison:
    data: LabelledSet
    """The windows that were used. Its notes say which were left out."""
    results: dict[str, Evaluation]
    """Each model's result under its name, with the best AUC first."""
    intervals: dict[str, dict[str, ConfidenceInterval]]
    """The 95% intervals, under the name of the model and then of the metric."""
    tests: dict[tuple[str, str], PairedTests]
    """The tests of each pair of models. A pair starts with the one that has the better AUC."""

    @property
    def best(self) -> str:
        return next(iter(self.results))

    @property
    def rivals(self) -> list[str]:
        """The models whose AUC is not significantly below the best."""
        return [other for (one, other), p in self.tests.items() if one == self.best and p.delong >= 0.05]

    def rows(self) -> list[dict[str, Any]]:
        """A row for each model, tested against the one with the best AUC."""
        rows = []
        for name, result in self.results.items():
            auc_low, auc_high = self.intervals[name]["auc"]
            mcnemar_p, delong_p = self.tests.get((self.best, name), (None, None))
            rows.append(
                {"data": self.data.name, "model": name, "cutoff": result.cutoff, **result.metrics._asdict()}
                | {"auc_low": auc_low, "auc_high": auc_high, "mcnemar_p": mcnemar_p, "delong_p": delong_p}
            )
        return rows


class Transfer(NamedTuple):
    method: str
    sets: list[LabelledSet]
    metrics: dict[str, list[Metrics]]
    """For the model of each species, its metrics on each of the sets."""


def on_unseen_windows(
    data: LabelledSet, results: Mapping[str, Evaluation], keep_trained: bool
) -> tuple[LabelledSet, dict[str, Evaluation]]:
    """Drop the windows that any of the models was trained on, so that all are judged on the same ones."""
    seen = {name: result.trained_on for name, result in results.items() if result.trained_on is not None}
    names_by_warning = defaultdict(list)
    for name, result in results.items():
        for warning in result.warnings():
            names_by_warning[warning].append(name)
    notes = [f"{', '.join(names)}: {warning}" for warning, names in names_by_warning.items()]
    data = replace(data, notes=(*data.notes, *notes))
    trained = np.any([np.zeros_like(data.labels), *seen.values()], axis=0)
    if keep_trained or not trained.any():
        return data, dict(results)
    if min(np.count_nonzero(~trained & (data.labels == label)) for label in (True, False)) < 2:
        raise InputError(
            f"the models were trained on {data.describe(trained)} of these, which leaves nothing to test on. "
            "Choose a test set, cross-validate with --folds, or add --keep-trained.",
            data.name,
        )
    data = data.without(trained, "that were trained on")
    unseen = np.zeros_like(data.labels)
    return data, {
        name: Evaluation(data, result.scores[~trained], result.cutoff, unseen if name in seen else None)
        for name, result in results.items()
    }


def _tested(data: LabelledSet, results: Mapping[str, Evaluation], resamples: int, seed: int) -> SetComparison:
    ranked = dict(sorted(results.items(), key=lambda item: -item[1].metrics.auc))
    intervals = {
        name: bootstrap_intervals(data.labels, result.scores, result.cutoff, resamples=resamples, seed=seed)
        for name, result in ranked.items()
    }
    tests = {
        (first, second): PairedTests(
            mcnemar_test(data.labels, ranked[first].calls, ranked[second].calls),
            delong_test(data.labels, ranked[first].scores, ranked[second].scores),
        )
        for first, second in combinations(ranked, 2)
    }
    return SetComparison(data, ranked, intervals, tests)


def _shipped_methods(data: LabelledSet) -> list[str]:
    return [name for name in METHODS if shipped_path(name, data.species or "").exists()] or [DEFAULT_METHOD]


def compare(
    datasets: Data | list[Data],
    methods: AnyMethod | Iterable[AnyMethod] = (),
    *,
    models: Mapping[str, AnyModel] | None = None,
    species: str | None = None,
    train: Data | None = None,
    trained_on: TrainingWindows | None = None,
    folds: int | None = None,
    keep_trained: bool = False,
    min_score: float | None = None,
    max_pvalue: float | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
    progress: bool = False,
) -> list[SetComparison]:
    """Measure, on each set, each method's model of that set's species, and each of `models`.

    With neither, the methods whose weights ship are measured. A model may be a file, a scikit-learn estimator
    or a function of windows. With `train`, the methods and copies of the estimators are fitted on that set,
    and with `folds` they are cross-validated in the same folds. The shipped weights then play no part.
    `trained_on` names the windows that the models from elsewhere learned from.
    """
    names, others = named_entries(methods, models)
    seed, resamples = as_whole_number("seed", seed, 0), as_whole_number("resamples", resamples)
    keep_trained = as_flag("keep_trained", keep_trained)
    if folds is not None and train is not None:
        raise InputError("give a training set or a number of folds, not both")
    if folds is not None and (max_pvalue is not None or not all(map(is_outside_model, others.values()))):
        raise InputError("--folds refits methods, so it takes neither --model nor --max-pvalue")
    if train is not None and others and not names and not any(map(is_estimator, others.values())):
        raise InputError(
            "--train fits methods and estimators, and none is given. Add --methods, or use --trained-on to "
            "say what the models learned from."
        )
    sets, declared = load_all(datasets, species=species), declared_windows(trained_on)
    training = None if train is None else load_labelled(train, species=species)
    if training is not None:
        # A cut-off that cannot be used is refused before the fitting, which may take minutes.
        requested_cutoff(None, min_score, max_pvalue, any_scale=not names)
    fitted: dict[str, Entrant] = {}

    def result_of(name: str, data: LabelledSet) -> Evaluation:
        method, model = (None, others[name]) if name in others else (name, None)
        can_be_fitted = model is None or is_estimator(model)
        if can_be_fitted and folds is not None:
            found = cross_validate(
                data,
                method=method,
                model=model,
                folds=folds,
                min_score=min_score,
                seed=seed,
                progress=progress,
            )
            return Evaluation(data, found.scores[0], found.cutoff, np.zeros_like(data.labels))
        if can_be_fitted and training is not None:
            if name not in fitted:
                fitted[name] = fitted_entrant(method, model, training, seed=seed, progress=progress)
            entrant = fitted[name]
        elif model is None and data.species is None:
            raise InputError("name the species whose models to use, with --species", data.name)
        else:
            entrant = ready_entrant(data.species, method, model, progress=progress)
        return measure(entrant, data, declared, min_score, max_pvalue)

    comparisons = []
    for data in sets:
        results = {name: result_of(name, data) for name in [*names, *others] or _shipped_methods(data)}
        if folds is not None:
            data = data.with_note(f"Methods and estimators were cross-validated in {folds:g} folds.")
        elif training is not None:
            data = data.with_note(f"{', '.join(fitted)}: fitted on {training.name}, {training.describe()}.")
        elif species is not None and results.keys() - others.keys():
            data = data.with_note(f"The methods' models are those of {data.species}.")
        comparisons.append(_tested(*on_unseen_windows(data, results, keep_trained), resamples, seed))
    return comparisons


def transfer_matrix(
    datasets: Data | list[Data],
    method: str = DEFAULT_METHOD,
    *,
    keep_trained: bool = False,
    progress: bool = False,
) -> Transfer:
    """Measure one method's model of each set's species on every set."""
    sets = load_all(datasets)
    species = list(dict.fromkeys(data.species for data in sets if data.species))
    if len(species) < 2:
        raise InputError(
            "a transfer matrix needs named data sets of two or more species, such as `manavalan`"
        )
    name = resolve_method(method).name
    models = {each: choose_model(each, name, progress=progress) for each in species}
    transfer = Transfer(name, [], {each: [] for each in species})
    with progress_bar(len(sets), f"Transfer of {name}", show=progress, unit="set") as bar:
        for data in sets:
            results = {each: evaluate(data, model=model) for each, model in models.items()}
            used, results = on_unseen_windows(data, results, keep_trained)
            transfer.sets.append(used)
            for each, result in results.items():
                transfer.metrics[each].append(result.metrics)
            bar.update()
    return transfer
