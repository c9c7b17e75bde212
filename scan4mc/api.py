"""Scanning genomes and scoring windows. The commands are thin layers over these functions."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa

from scan4mc.choice import ModelSource, build_pipeline, choose_model
from scan4mc.core.alphabet import as_windows
from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, StrPath, refuse_overwriting
from scan4mc.genome.open import GenomeSource
from scan4mc.genome.window_files import read_windows
from scan4mc.outputs import check_outputs
from scan4mc.scanning.options import ScanOptions
from scan4mc.scanning.scanner import Progress, scan_to_batches, scan_to_files
from scan4mc.scanning.summary import ScanSummary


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
    refuse_overwriting(paths if summary is None else [*paths, summary], [genome, model, settings.regions])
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
