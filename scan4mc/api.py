"""Scanning genomes and scoring windows. The commands are thin layers over these functions."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scan4mc.choice import ModelChoice, ModelSource, choose_model
from scan4mc.core.alphabet import as_windows
from scan4mc.core.errors import InputError, OutputError
from scan4mc.core.files import StrPath, refuse_overwriting, staged, write_errors
from scan4mc.core.values import as_flag, require_path
from scan4mc.genome.open import GenomeSource
from scan4mc.genome.regions import select_regions
from scan4mc.models.genome_models import GenomeModels
from scan4mc.models.info import MODEL_SUFFIX, PAPERS_CUTOFF
from scan4mc.models.model import Model
from scan4mc.outputs import resolve_outputs
from scan4mc.scanning.cluster import Scheduler, connect
from scan4mc.scanning.motif_plan import MotifPlan
from scan4mc.scanning.options import ScanOptions
from scan4mc.scanning.plan import ScanPlan, WindowPlan
from scan4mc.scanning.scanner import Progress, Scan
from scan4mc.scanning.sinks import Sink
from scan4mc.scanning.summary import ScanSummary

if TYPE_CHECKING:
    import pyarrow as pa


def scan(
    genome: GenomeSource,
    species: str | None = None,
    *,
    method: str | None = None,
    model: ModelSource | None = None,
    scheduler: Scheduler = None,
    progress: Progress = False,
    **options: Any,
) -> "pa.RecordBatchReader":
    """Stream the rows of a Parquet output. `options` are the fields of ModelChoice and of ScanOptions.

    Bad input is refused here and now. Dropping the reader stops its threads and closes the genome.
    """
    import pyarrow as pa

    from scan4mc.outputs.columns import schema_of

    choice = ModelChoice.take_from(options, species=species, method=method, model=model)
    settings = ScanOptions.from_keywords(options)
    resolve_outputs([], bin_size=settings.bin_size)

    def schema_and_batches() -> Iterator[Any]:
        with (
            _open_scan(genome, choice, settings, scheduler, progress) as run,
            closing(run.batches()) as batches,
        ):
            yield schema_of(run.header)
            yield from batches

    started = schema_and_batches()
    return pa.RecordBatchReader.from_batches(next(started), started)


def scan_to(
    genome: GenomeSource,
    outputs: StrPath | Iterable[StrPath],
    species: str | None = None,
    *,
    method: str | None = None,
    model: ModelSource | None = None,
    format: str | None = None,
    summary: StrPath | None = None,
    scheduler: Scheduler = None,
    progress: Progress = False,
    **options: Any,
) -> ScanSummary:
    """Write every output in one pass. No file gets its name until all of them are complete.

    `summary` names a JSON file, and `options` are the fields of ModelChoice and of ScanOptions.
    """
    choice = ModelChoice.take_from(options, species=species, method=method, model=model)
    settings = ScanOptions.from_keywords(options)
    paths = list(outputs) if isinstance(outputs, Iterable) and not isinstance(outputs, str) else [outputs]
    written = paths if summary is None else [*paths, summary]
    for path in written:
        require_path("an output", path)
    model_paths = [path for path in paths if os.fspath(path).lower().endswith(MODEL_SUFFIX)]
    tracks = resolve_outputs([path for path in paths if path not in model_paths], format, settings.bin_size)
    indexes = [index for track in tracks for index in track.index_paths]
    refuse_overwriting([*written, *indexes], [genome, settings.regions, *choice.input_files])

    with ExitStack() as stack:
        # The summary is named last, so that in a stream it follows the rows.
        summary_draft = None if summary is None else stack.enter_context(staged(summary))
        model_drafts = [stack.enter_context(staged(path)) for path in model_paths]
        sinks = [stack.enter_context(Sink(track)) for track in tracks]
        with _open_scan(genome, choice, settings, scheduler, progress) as run:
            for draft in model_drafts:
                _saveable_model(run.plan).save(draft)
            result = run.write(sinks)
        result.outputs.update({os.fspath(path): result.called for path in model_paths})
        if summary is not None and summary_draft is not None:
            with write_errors(summary):
                summary_draft.write_text(result.to_json())
    return result


def predict(
    windows: Path | str | Iterable[str],
    species: str | None = None,
    *,
    method: str | None = None,
    model: ModelSource | None = None,
    column: str | None = None,
    min_score: float | None = None,
    max_pvalue: float | None = None,
) -> "pa.Table":
    """Give id, score, pvalue, call and paper_call for each window of a file or a list.

    `min_score` or `max_pvalue` replaces the model's cut-off for `call`. `paper_call` is the verdict at 0.5.
    """
    import pyarrow as pa

    from scan4mc.genome.window_files import read_windows

    cutoff = ScanOptions(min_score=min_score, max_pvalue=max_pvalue)
    chosen = choose_model(species, method, model)
    if isinstance(windows, str | os.PathLike):
        ids, checked = read_windows(windows, column, chosen.bases)
    else:
        checked = as_windows(windows, chosen.bases)
        ids = [str(number) for number in range(1, len(checked) + 1)]
    scores = chosen.score(checked)
    return pa.table(
        {
            "id": pa.array(ids, pa.string()),
            "score": scores,
            "pvalue": chosen.pvalue(scores),
            "call": scores >= cutoff.lowest_score(chosen),
            "paper_call": scores >= PAPERS_CUTOFF,
        }
    )


@contextmanager
def _open_scan(
    source: GenomeSource, choice: ModelChoice, options: ScanOptions, scheduler: Scheduler, progress: Progress
) -> Iterator[Scan]:
    if not callable(progress):
        progress = as_flag("progress", progress)
    opening = choice.open(
        source, circular=options.circular, threads=options.threads, progress=progress is True
    )
    with connect(scheduler) as client, opening as (genome, models):
        regions = select_regions(genome, options.region, options.regions)
        yield Scan(genome, regions, _plan(choice, models, options), progress, client)


def _plan(choice: ModelChoice, models: GenomeModels, options: ScanOptions) -> ScanPlan:
    if models.by_motif:
        if options.prefilter is not None:
            raise InputError("the prefilter is for a slow learned model, and would drop a motif's sites")
        return MotifPlan(models, options)
    model = models.models[0]
    return WindowPlan(model, options, None if options.prefilter is None else choice.prefilter_model(model))


def _saveable_model(plan: ScanPlan) -> Model:
    if not isinstance(plan, MotifPlan):
        raise OutputError(f"a {MODEL_SUFFIX} output saves the motifs of a scan by genes or by motif")
    if len(plan.scorers) > 1:
        raise OutputError(f"a {MODEL_SUFFIX} file holds one organism's motifs. Scan each bin on its own.")
    return plan.model
