"""From a species, a method or a file to a model, and to the pipeline that scans with it."""

import os
from functools import cache

from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath
from scan4mc.core.species import POOLED, resolve_species
from scan4mc.methods import resolve_method
from scan4mc.models.info import DEFAULT_METHOD
from scan4mc.models.model import Model
from scan4mc.models.shipped import shipped_path
from scan4mc.scanning.options import ScanOptions
from scan4mc.scanning.pipeline import ScanPlan
from scan4mc.scanning.scanner import Progress

ModelSource = Model | StrPath

_load_shipped = cache(Model.load)


def load_model(name: StrPath, method: str | None = None) -> Model:
    """The model of a species, or the one in a file. Text with a slash or the suffix .model is a file."""
    if isinstance(name, str) and os.sep not in name and not name.endswith(".model"):
        return choose_model(species=name, method=method)
    return choose_model(method=method, model=name)


def choose_model(
    species: str | None = None,
    method: str | None = None,
    model: ModelSource | None = None,
    *,
    progress: bool = False,
) -> Model:
    """A model that does not ship is trained on first use, and cached."""
    if model is not None:
        if method is not None:
            raise InputError("give a method or a model file, not both: the file says which method it is")
        return model if isinstance(model, Model) else Model.load(model)
    if species is None:
        raise InputError(
            f"name a species (--species e_coli, or {POOLED} for an organism without a model of its own) "
            "or a model file (--model). `scan4mc models` lists the species."
        )
    species = resolve_species(species)
    method = DEFAULT_METHOD if method is None else resolve_method(method).name
    if shipped_path(method, species).exists():
        return _load_shipped(shipped_path(method, species))
    from scan4mc.training.first_use import cached_model

    return cached_model(method, species, progress=progress)


def build_pipeline(
    species: str | None,
    method: str | None,
    model: ModelSource | None,
    options: ScanOptions,
    progress: Progress,
) -> ScanPlan:
    species = None if species is None else resolve_species(species)
    chosen = choose_model(species, method, model, progress=progress is True)
    if options.prefilter is None:
        return ScanPlan(chosen, options)
    screen_species = species or chosen.info.species
    if screen_species is None:
        raise InputError(
            "the prefilter uses a species' shipped model, which knows nothing of this model's sites. "
            "Leave it out, or name the species too."
        )
    return ScanPlan(chosen, options, choose_model(screen_species))
