"""Several models on the same windows, with intervals and paired tests."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from scan4mc.analysis.evaluation import Evaluation, cross_validate, evaluate
from scan4mc.analysis.labelled_sets import Data, LabelledSet, load_all
from scan4mc.analysis.significance import RESAMPLES, Interval, bootstrap_intervals, delong_test, mcnemar_test
from scan4mc.choice import ModelSource, choose_model
from scan4mc.core.errors import InputError
from scan4mc.core.names import split_names
from scan4mc.core.runtime import progress_bar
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
    """By model, best AUC first."""
    intervals: dict[str, dict[str, Interval]]
    """By model, then by metric."""
    tests: dict[tuple[str, str], PairedTests]
    """For each pair of models, the one with the better AUC first."""

    @property
    def best(self) -> str:
        return next(iter(self.results))

    @property
    def rivals(self) -> list[str]:
        """The models whose AUC is not significantly below the best."""
        return [other for (one, other), p in self.tests.items() if one == self.best and p.delong >= 0.05]

    def rows(self) -> list[dict[str, Any]]:
        """A row for each model, tested against the one with the best AUC."""
        return [
            {
                "data": self.data.name,
                "model": name,
                "cutoff": result.cutoff,
                **result.metrics._asdict(),
                "auc_low": self.intervals[name]["auc"][0],
                "auc_high": self.intervals[name]["auc"][1],
                **dict(
                    zip(
                        ("mcnemar_p", "delong_p"),
                        self.tests.get((self.best, name), (None, None)),
                        strict=True,
                    )
                ),
            }
            for name, result in self.results.items()
        ]


class Transfer(NamedTuple):
    method: str
    sets: list[LabelledSet]
    metrics: dict[str, list[Metrics]]
    """By the species of the model, for each set."""


def resolve_methods(names: str | Iterable[str]) -> list[str]:
    """Text may hold several names between commas, or be `all`."""
    listed = split_names(names)
    return list(
        METHODS if "all" in listed else dict.fromkeys(resolve_method(name).name for name in listed if name)
    )


def on_unseen_windows(
    data: LabelledSet, results: Mapping[str, Evaluation], keep_trained: bool
) -> tuple[LabelledSet, dict[str, Evaluation]]:
    """Without the windows that any of the models was trained on, so that all are judged on the same ones."""
    seen = {name: result.trained_on for name, result in results.items() if result.trained_on is not None}
    names_by_overlap = defaultdict(list)
    for name, result in results.items():
        if name not in seen or seen[name].any():
            names_by_overlap[result.describe_overlap()].append(name)
    notes = [f"{', '.join(names)}: {overlap}" for overlap, names in names_by_overlap.items()]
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


def _species_of(data: LabelledSet) -> str:
    if data.species is None:
        raise InputError("name the species whose models to use, with --species", data.name)
    return data.species


def compare(
    datasets: Data | list[Data],
    methods: str | Iterable[str] = (),
    *,
    models: Mapping[str, ModelSource] | None = None,
    species: str | None = None,
    folds: int | None = None,
    keep_trained: bool = False,
    min_score: float | None = None,
    max_pvalue: float | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
    progress: bool = False,
) -> list[SetComparison]:
    """On each set, each method's model of that set's species, and each of `models`, under its given name.

    With neither, the methods whose weights ship. With `folds`, the methods are cross-validated on each set,
    in the same folds, and the shipped weights play no part.
    """
    names = resolve_methods(methods)
    given = {name: choose_model(model=source) for name, source in (models or {}).items()}
    if clash := set(names) & set(given):
        raise InputError(f"{clash.pop()} names both a method and a model. Rename the model.")
    if folds is not None and (given or max_pvalue is not None):
        raise InputError("--folds refits methods, so it takes neither --model nor --max-pvalue")
    options: dict[str, Any] = {"min_score": min_score, "progress": progress}

    def measure(data: LabelledSet, method: str) -> Evaluation:
        if folds is None:
            return evaluate(data, _species_of(data), method=method, max_pvalue=max_pvalue, **options)
        found = cross_validate(data, method=method, folds=folds, seed=seed, **options)
        return Evaluation(data, found.scores[0], found.cutoff, np.zeros_like(data.labels))

    comparisons = []
    for data in load_all(datasets, species=species):
        shipped = [name for name in METHODS if shipped_path(name, data.species or "").exists()]
        chosen = names if names or given else shipped or [DEFAULT_METHOD]
        results = {name: measure(data, name) for name in chosen}
        results |= {
            name: evaluate(data, model=m, max_pvalue=max_pvalue, **options) for name, m in given.items()
        }
        if folds is not None:
            data = replace(data, notes=(*data.notes, f"Scores are from {folds}-fold cross-validation."))
        elif chosen and species is not None:
            data = replace(data, notes=(*data.notes, f"The methods' models are those of {data.species}."))
        comparisons.append(_tested(*on_unseen_windows(data, results, keep_trained), resamples, seed))
    return comparisons


def transfer_matrix(
    datasets: Data | list[Data],
    method: str = DEFAULT_METHOD,
    *,
    keep_trained: bool = False,
    progress: bool = False,
) -> Transfer:
    """One method's model of each set's species, on every set."""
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
