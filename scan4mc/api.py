"""Choosing a model, and scanning with it. The commands are thin layers over these functions."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa

from scan4mc.core.alphabet import as_windows
from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, StrPath, refuse_overwriting
from scan4mc.core.species import POOLED, resolve_species
from scan4mc.genome.open import GenomeSource
from scan4mc.genome.window_files import read_windows
from scan4mc.models.info import DEFAULT_METHOD
from scan4mc.models.model import Model
from scan4mc.models.shipped import shipped_path
from scan4mc.outputs import check_outputs
from scan4mc.scanning.options import ScanOptions
from scan4mc.scanning.pipeline import Pipeline
from scan4mc.scanning.scanner import Progress, scan_to_batches, scan_to_files
from scan4mc.scanning.summary import ScanSummary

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
    if method is None:
        method = DEFAULT_METHOD
    else:
        from scan4mc.methods import resolve_method

        method = resolve_method(method).name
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
) -> Pipeline:
    species = None if species is None else resolve_species(species)
    chosen = choose_model(species, method, model, progress=progress is True)
    if options.prefilter is None:
        return Pipeline(chosen, options)
    screen_species = species or chosen.info.species
    if screen_species is None:
        raise InputError(
            "the prefilter uses a species' shipped model, which knows nothing of this model's sites. "
            "Leave it out, or name the species too."
        )
    return Pipeline(chosen, options, choose_model(screen_species))


def scan(
    genome: GenomeSource,
    species: str | None = None,
    *,
    method: str | None = None,
    model: ModelSource | None = None,
    progress: Progress = False,
    **options: Any,
) -> pa.RecordBatchReader:
    """Stream the rows of a Parquet output. `options` are the fields of ScanOptions."""
    settings = ScanOptions(**options)
    check_outputs([], settings.bin_size)
    return scan_to_batches(genome, build_pipeline(species, method, model, settings, progress), progress)


def scan_to(
    genome: GenomeSource,
    outputs: StrPath | Iterable[StrPath],
    species: str | None = None,
    *,
    method: str | None = None,
    model: ModelSource | None = None,
    summary: StrPath | None = None,
    progress: Progress = False,
    **options: Any,
) -> ScanSummary:
    """Write every output in one pass. `summary` names a JSON file; `options` are those of ScanOptions."""
    settings = ScanOptions(**options)
    paths = [outputs] if isinstance(outputs, str | os.PathLike) else list(outputs)
    check_outputs(paths, settings.bin_size)
    inputs = [genome, model, settings.regions]
    refuse_overwriting(
        paths if summary is None else [*paths, summary],
        [source for source in inputs if not isinstance(source, Mapping | Model)],
    )
    if summary == STDIO:
        raise InputError("the summary needs a file name")
    return scan_to_files(
        genome, paths, build_pipeline(species, method, model, settings, progress), progress, summary
    )


def predict(
    windows: Path | str | Iterable[str],
    species: str | None = None,
    *,
    method: str | None = None,
    model: ModelSource | None = None,
    column: str | None = None,
) -> pa.Table:
    """id, score, pvalue and call, for a file of windows or for a list of them."""
    if isinstance(windows, str | os.PathLike):
        ids, checked = read_windows(windows, column)
    else:
        checked = as_windows(windows)
        ids = [str(number) for number in range(1, len(checked) + 1)]
    chosen = choose_model(species, method, model)
    scores = chosen.score(checked)
    columns = {"score": scores, "pvalue": chosen.pvalue(scores), "call": chosen.is_call(scores)}
    return pa.table({"id": pa.array(ids, pa.string()), **columns})
