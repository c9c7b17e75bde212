"""A whole batch: from folders, lists and sheets to one output a genome and the tables that sum them up."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from scan4mc.batching.claims import Claims
from scan4mc.batching.folder import SUMMARY_NAME, TABLE_NAMES, BatchFolder, claim_folder
from scan4mc.batching.plans import SamplePlan, plan_samples
from scan4mc.batching.results import SampleRun, conclude
from scan4mc.batching.runners import Outcomes, run_here, run_on_cluster
from scan4mc.batching.sample import Sample
from scan4mc.batching.sources import find_samples
from scan4mc.batching.summary import BatchSummary
from scan4mc.batching.task import GenomeTask, Outcome
from scan4mc.choice import ModelChoice, ModelSource
from scan4mc.core.errors import InputError, Scan4mcError, suggest
from scan4mc.core.files import StrPath
from scan4mc.core.runtime import progress_bar, usable_cores
from scan4mc.core.values import as_flag, as_texts, require_path
from scan4mc.outputs import FORMAT_NAMES, resolve_outputs
from scan4mc.scanning.cluster import Scheduler, connect
from scan4mc.scanning.options import ScanOptions


def scan_batch(
    genomes: StrPath | Iterable[StrPath | Sample],
    folder: StrPath,
    species: str | None = None,
    *,
    method: str | None = None,
    model: ModelSource | None = None,
    formats: str | Iterable[str] = "parquet",
    scheduler: Scheduler = None,
    progress: bool = False,
    **options: Any,
) -> BatchSummary:
    """Scan each genome to `folder`, unless its outputs are already there.

    `genomes` are folders, genome files, lists, sample sheets or Samples; `formats` are suffixes; `scheduler`
    is a Dask address or Client; `options` are the fields of ModelChoice and of ScanOptions.
    A bad genome raises nothing: look at the result's `failed`, and at its `warnings`.
    """
    choice = ModelChoice.take_from(options, species=species, method=method, model=model)
    settings = ScanOptions.from_keywords(options)
    progress = as_flag("progress", progress)
    require_path("the output folder", folder)
    suffixes = _suffixes(formats, settings.bin_size)
    sources = [genomes] if isinstance(genomes, str) or not isinstance(genomes, Iterable) else list(genomes)
    samples = find_samples(sources)
    plans = plan_samples(samples, choice, settings, progress)
    tables = TABLE_NAMES if any(map(_has_motifs, samples, plans)) else (SUMMARY_NAME,)
    inputs = [*sources, settings.regions, *choice.input_files]
    inputs += [
        path for sample in samples for path in (sample.genome, sample.model, sample.bins, sample.calls)
    ]

    # A refusal need not wait for a cluster, and leaves no trace. Under the lock, the folder is read again.
    Claims.read(Path(folder), samples).refuse_others_files(suffixes, tables, inputs)
    with connect(scheduler) as client, claim_folder(folder) as claimed:
        claims = Claims.read(Path(folder), samples)
        claims.refuse_others_files(suffixes, tables, inputs)
        cores = settings.threads or usable_cores()
        at_once = min(cores, len(samples))
        threads = cores // at_once if client is None else settings.threads or 1
        tasks, outcomes = {}, {}
        for number, (sample, stem, plan) in enumerate(zip(samples, claims.stems, plans, strict=True)):
            if isinstance(plan, SamplePlan):
                tasks[number] = _task(sample, stem, plan, claimed, suffixes, threads)
            else:
                outcomes[number] = Outcome.failure(plan)

        _set_aside_outdated(claimed, claims, plans)
        running = run_here(tasks, at_once) if client is None else run_on_cluster(tasks, client)
        outcomes |= _collect(running, len(tasks), progress)
        runs = [
            SampleRun(sample, stem, plan, [f"{stem}{suffix}" for suffix in suffixes], outcomes[number])
            for number, (sample, stem, plan) in enumerate(zip(samples, claims.stems, plans, strict=True))
        ]
        return conclude(runs, tables, claimed, claims)


def _suffixes(formats: str | Iterable[str], bin_size: int | None) -> tuple[str, ...]:
    names = dict.fromkeys(name.lower().lstrip(".") for name in as_texts("formats", formats))
    for name in names:
        if name not in FORMAT_NAMES:
            raise InputError(f"unknown format {name!r}. {suggest(name, FORMAT_NAMES)}")
    resolve_outputs([f"sample.{name}" for name in names], bin_size=bin_size)
    return tuple(f".{name}" for name in names)


def _has_motifs(sample: Sample, plan: SamplePlan | Scan4mcError) -> bool:
    return sample.calls is not None or (isinstance(plan, SamplePlan) and plan.by_motif)


def _task(
    sample: Sample, stem: str, plan: SamplePlan, folder: BatchFolder, suffixes: tuple[str, ...], threads: int
) -> GenomeTask:
    model_file = None
    if plan.model is not None:
        # Workers read this copy, so all have the very model that the receipts name.
        model_file = folder.work / f"{plan.model.checksum}.model"
        if not model_file.exists():
            plan.model.save(model_file)
    return GenomeTask(
        genome=Path(sample.genome).absolute(),
        calls=None if sample.calls is None else Path(sample.calls).absolute(),
        folder=folder,
        stem=stem,
        suffixes=suffixes,
        choice=plan.choice,
        model_file=model_file,
        options=replace(plan.options, threads=threads),
        settings=plan.settings,
    )


def _set_aside_outdated(
    folder: BatchFolder, claims: Claims, plans: Sequence[SamplePlan | Scan4mcError]
) -> None:
    """This comes first, so that an interrupted run leaves no mix of two models, nor the last run's tables."""
    folder.set_aside(claims.earlier_tables)
    for stem, plan in zip(claims.stems, plans, strict=True):
        earlier = claims.receipts.get(stem)
        if earlier is not None and not (isinstance(plan, SamplePlan) and earlier.has_settings(plan.settings)):
            folder.set_aside(earlier.outputs)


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
