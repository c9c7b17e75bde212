"""One form for everything that can be measured: our models, freshly fitted methods, and others' models."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from scan4mc.analysis.labelled_sets import LabelledSet
from scan4mc.analysis.outside_models import (
    AnyScores,
    OutsideModel,
    fitted_copy,
    is_estimator,
    is_outside_model,
    name_of,
    outside_scores,
)
from scan4mc.analysis.overlap import trained_on
from scan4mc.analysis.redundancy import Mask
from scan4mc.choice import ModelSource, choose_model
from scan4mc.core.alphabet import Windows
from scan4mc.core.errors import InputError
from scan4mc.core.names import split_names
from scan4mc.core.values import require_text
from scan4mc.methods import METHODS, resolve_method
from scan4mc.models.info import DEFAULT_METHOD
from scan4mc.models.model import Model
from scan4mc.training.background.window_set import WindowSet

AnyMethod = str | OutsideModel
AnyModel = ModelSource | OutsideModel


@dataclass(frozen=True)
class Entrant:
    score: Callable[[Windows], AnyScores]
    model: Model | None = None
    """The shipped model or model file, if it is one. Only these have p-values."""
    is_outside: bool = False
    fitted_on: WindowSet | None = None
    """The windows that it was fitted on here, if it was."""

    def trained_on(self, data: LabelledSet, declared: WindowSet | None) -> Mask | None:
        """Which windows it was trained on, or None if that is not known.

        `declared` holds the training windows that the user names for models that were trained elsewhere.
        """
        if self.fitted_on is not None:
            return self.fitted_on.holds(data.windows)
        known = None if self.model is None else trained_on(self.model, data)
        if known is None and declared is not None:
            return declared.holds(data.windows)
        return known


def ready_entrant(species: str | None, method: Any, model: Any, *, progress: bool = False) -> Entrant:
    """A model as it is: a species' model of a method, a model file, a fitted estimator or a function."""
    outside = _outside_model(method, model)
    if outside is not None:
        return Entrant(partial(outside_scores, outside), is_outside=True)
    chosen = choose_model(species, method, model, progress=progress)
    return Entrant(chosen.score, chosen)


def fitted_entrant(
    method: Any, model: Any, training: LabelledSet, *, seed: int, exact: bool = False, progress: bool = False
) -> Entrant:
    """A method or a copy of an estimator, fitted on these windows alone."""
    from scan4mc.training.fitting import fit_scorer

    windows, labels, outside = training.windows, training.labels, _outside_model(method, model)
    if is_estimator(outside):
        score = partial(outside_scores, fitted_copy(outside, windows, labels))
        return Entrant(score, is_outside=True, fitted_on=WindowSet(windows))
    if outside is not None or model is not None:
        raise InputError(
            "only a method or an estimator can be fitted, and not a model file, a function or a table of "
            "scores. To say what one of those learned from, use --trained-on."
        )
    name = resolve_method(method or DEFAULT_METHOD).name
    scorer = fit_scorer(
        name, windows, labels, species=training.species, seed=seed, exact=exact, progress=progress
    )
    return Entrant(scorer.score, fitted_on=WindowSet(windows))


def resolve_methods(names: str | Iterable[str]) -> list[str]:
    """Text may hold several names between commas, or be `all`."""
    listed = split_names(names)
    return list(
        METHODS if "all" in listed else dict.fromkeys(resolve_method(name).name for name in listed if name)
    )


def named_entries(
    methods: Any, models: Mapping[str, AnyModel] | None
) -> tuple[list[str], dict[str, AnyModel]]:
    """The names of our methods, and every other model under its name, wherever the caller listed it."""
    if models is not None and not isinstance(models, Mapping):
        raise InputError('models gives each model a name, as in models={"mine": estimator}')
    # A pipeline can be indexed like a list, but is one model.
    is_one = isinstance(methods, str) or is_outside_model(methods) or not isinstance(methods, Iterable)
    listed: list[Any] = [methods] if is_one else list(methods)
    ours = [method for method in listed if not is_outside_model(method)]
    for method in ours:
        require_text("a method that is not an estimator or a function", method)
    names = resolve_methods(ours)
    unnamed = [(name_of(method), method) for method in listed if is_outside_model(method)]
    named: list[tuple[str, Any]] = [*unnamed, *(models or {}).items()]
    others: dict[str, AnyModel] = {}
    for name, model in named:
        if name in names or name in others:
            raise InputError(f"two of the models are named {name}. Give one of them another name.")
        others[name] = model if is_outside_model(model) else choose_model(model=model)
    return names, others


def is_function(model: object) -> bool:
    """Whether this is a function of windows, which gives scores but cannot be fitted."""
    return is_outside_model(model) and not is_estimator(model)


def _outside_model(method: object, model: object) -> OutsideModel | None:
    """An estimator or a function may be passed as either the method or the model."""
    if method is not None and model is not None:
        raise InputError("give a method or a model, not both")
    given = model if method is None else method
    return given if is_outside_model(given) else None
