"""A whole batch: from folders, lists and sheets to one output a genome and a summary table."""

import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from scan4mc.batching.folder import SUMMARY_NAME, BatchFolder, claim_folder
from scan4mc.batching.naming import choose_stems
from scan4mc.batching.receipts import input_digest
from scan4mc.batching.runners import Outcomes, connect, run_here, run_on_cluster
from scan4mc.batching.sample import Sample, has_fasta_suffix
from scan4mc.batching.sources import find_samples
from scan4mc.batching.summary import BatchSummary, SampleResult
from scan4mc.batching.task import GenomeTask, Outcome
from scan4mc.choice import ModelSource, build_pipeline
from scan4mc.core.errors import InputError, Scan4mcError, suggest
from scan4mc.core.files import StrPath, refuse_overwriting, write_errors
from scan4mc.core.runtime import progress_bar, usable_cores
from scan4mc.core.species import resolve_species
from scan4mc.core.version import __version__
from scan4mc.outputs import SUFFIXES, check_outputs
from scan4mc.scanning.options import ScanOptions
from scan4mc.scanning.plan import WindowPlan as ScanPlan

if TYPE_CHECKING:
    from distributed import Client


class _Choice(NamedTuple):
    species: str | None
    method: str | None
    model: ModelSource | None

    def for_sample(self, sample: Sample) -> "_Choice":
        if sample.model is not None:
            return _Choice(sample.species, sample.method, sample.model)
        if sample.species is not None:
            return _Choice(sample.species, sample.method or self.method, None)
        return self._replace(method=sample.method or self.method)


def scan_batch(
    genomes: StrPath | Iterable[StrPath | Sample],
    folder: StrPath,
    species: str | None = None,
    *,
    method: str | None = None,
    model: ModelSource | None = None,
    formats: str | Iterable[str] = "parquet",
    scheduler: "str | Client | None" = None,
    progress: bool = False,
    **options: Any,
) -> BatchSummary:
    """Scan each genome to `folder`, unless its outputs are already there.

    `genomes` are folders, FASTA files, lists, sample sheets or Samples; `formats` are suffixes; `scheduler`
    is a Dask address or Client; `options` are those of ScanOptions.
    A bad genome raises nothing: look at the result's `failed`.
    """
    settings = ScanOptions(**options)
    suffixes = _suffixes(formats)
    check_outputs(suffixes, settings.bin_size)
    sources = [genomes] if isinstance(genomes, str | os.PathLike) else list(genomes)
    samples = find_samples(sources)
    default = _Choice(species and resolve_species(species), method, model)
    choices = [default.for_sample(sample) for sample in samples]
    regions_digest = None if settings.regions is None else input_digest(settings.regions)
    pipelines = _pipelines(choices, settings, progress)
    table = Path(folder, SUMMARY_NAME)

    with connect(scheduler) as client, claim_folder(folder) as claimed:
        cores = settings.threads or usable_cores()
        at_once = min(cores, len(samples))
        threads = cores // at_once if client is None else settings.threads or 1
        planner = _Planner(claimed, suffixes, settings, regions_digest, threads)
        tasks, outcomes = {}, {}
        for number, stem in enumerate(choose_stems(samples, claimed)):
            if isinstance(pipeline := pipelines[choices[number]], ScanPlan):
                tasks[number] = planner.task(samples[number], stem, pipeline)
            else:
                outcomes[number] = Outcome.failure(pipeline)

        sheets = [path for path in sources if not isinstance(path, Sample) and not has_fasta_suffix(path)]
        outputs = [output for task in tasks.values() for output in task.outputs]
        refuse_overwriting([table, *outputs], [*sheets, settings.regions])
        with write_errors(table):
            # If this run is interrupted, the last one's table no longer describes the folder.
            table.unlink(missing_ok=True)

        running = run_here(tasks, at_once) if client is None else run_on_cluster(tasks, client)
        outcomes |= _collect(running, len(tasks), progress)
        rows = [
            _row(sample, pipelines[choices[number]], tasks.get(number), outcomes[number])
            for number, sample in enumerate(samples)
        ]
        summary = BatchSummary(rows, table)
        summary.save()
    return summary


def _suffixes(formats: str | Iterable[str]) -> tuple[str, ...]:
    names = [name.lower().lstrip(".") for name in ([formats] if isinstance(formats, str) else formats)]
    known = [suffix.lstrip(".") for suffix in SUFFIXES]
    for name in names or [""]:
        if name not in known:
            raise InputError(f"unknown format {name!r}. {suggest(name, known)}")
    return tuple(f".{name}" for name in dict.fromkeys(names))


def _pipelines(
    choices: Sequence[_Choice], settings: ScanOptions, progress: bool
) -> dict[_Choice, ScanPlan | Scan4mcError]:
    """Each model is loaded, or trained, once. A bad one fails its own genomes, unless it is the only one."""
    pipelines: dict[_Choice, ScanPlan | Scan4mcError] = {}
    distinct = dict.fromkeys(choices)
    for choice in distinct:
        try:
            pipelines[choice] = build_pipeline(*choice, settings, progress)
        except Scan4mcError as error:
            if len(distinct) == 1:
                raise
            pipelines[choice] = error
    return pipelines


class _Planner(NamedTuple):
    folder: BatchFolder
    suffixes: tuple[str, ...]
    options: ScanOptions
    regions_digest: str | None
    threads: int

    def task(self, sample: Sample, stem: str, pipeline: ScanPlan) -> GenomeTask:
        model, screen = pipeline.model, pipeline.screen
        # Workers read this copy, so all have the very model that the receipts name.
        model_file = self.folder.work / f"{model.checksum}.model"
        if not model_file.exists():
            model.save(model_file)
        regions = self.options.regions and Path(self.options.regions).absolute()
        return GenomeTask(
            genome=Path(sample.genome).absolute(),
            folder=self.folder,
            stem=stem,
            suffixes=self.suffixes,
            model_file=model_file,
            species=None if screen is None else screen.info.species,
            options={**vars(self.options), "regions": regions, "threads": self.threads},
            settings={
                "version": __version__,
                "model": model.checksum,
                "prefilter_model": None if screen is None else screen.checksum,
                "options": {**self.options.describe(), "regions": self.regions_digest},
            },
        )


def _collect(running: Outcomes, total: int, progress: bool) -> dict[int, Outcome]:
    outcomes, failed = {}, 0
    with progress_bar(total, "Genomes", show=progress, unit="genome") as bar, closing(running):
        for number, outcome in running:
            outcomes[number] = outcome
            if outcome.status == "failed":
                failed += 1
                bar.set_postfix(failed=failed, refresh=False)
            bar.update()
    return outcomes


def _row(sample: Sample, pipeline: object, task: GenomeTask | None, outcome: Outcome) -> SampleResult:
    columns: dict[str, Any] = dict(outcome.counts)
    if isinstance(pipeline, ScanPlan):
        info = pipeline.model.info
        columns |= {"species": info.species, "method": info.method, "model_checksum": pipeline.model.checksum}
    if task is not None and outcome.status != "failed":
        columns["outputs"] = tuple(output.name for output in task.outputs)
    return SampleResult(
        sample=sample.label, genome=str(sample.genome), status=outcome.status, error=outcome.error, **columns
    )
