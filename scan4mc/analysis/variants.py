"""The calls that the alleles of a VCF file create and destroy."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from typing import Any, TypeVar

import pyarrow as pa

from scan4mc.analysis.result_tables import check_table_name, read_ahead, started_reader, write_batches
from scan4mc.annotation.variant_scorer import INFO_FIELDS, SCHEMA, ScoredBlock, VariantScorer, VariantSummary
from scan4mc.annotation.vcf import VcfBlock, VcfFile, open_vcf
from scan4mc.choice import ModelChoice
from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, StrPath, open_output, refuse_overwriting, write_errors
from scan4mc.core.runtime import keep_freed_memory, usable_cores
from scan4mc.core.threads import ordered_map
from scan4mc.core.values import require_path
from scan4mc.genome.genome import Genome
from scan4mc.genome.open import GenomeSource
from scan4mc.models.genome_models import GenomeModels
from scan4mc.scanning.options import ScanOptions

Result = TypeVar("Result")

_VCF_SUFFIXES = (".vcf", ".vcf.gz", ".vcf.bgz")
_MOST_BLOCK_CHARACTERS = 1 << 19


def variants(
    genome: GenomeSource,
    vcf: StrPath,
    species: str | None = None,
    *,
    max_pvalue: float | None = None,
    min_score: float | None = None,
    circular: bool = False,
    threads: int | None = None,
    **choice: Any,
) -> pa.RecordBatchReader:
    """Stream a row for each ALT allele. `choice` names the model with a scan's keywords, such as `motif`."""
    options = ScanOptions(max_pvalue=max_pvalue, min_score=min_score, circular=circular, threads=threads)

    def schema_and_batches() -> Iterator[Any]:
        with _open_run(genome, vcf, ModelChoice(species, **choice), options) as run:
            batches = read_ahead(run.results(ScoredBlock.batch))
            yield SCHEMA
            yield from batches

    return started_reader(schema_and_batches())


def variants_to(
    genome: GenomeSource,
    vcf: StrPath,
    output: StrPath,
    species: str | None = None,
    *,
    max_pvalue: float | None = None,
    min_score: float | None = None,
    circular: bool = False,
    threads: int | None = None,
    progress: bool = False,
    **choice: Any,
) -> VariantSummary:
    """Write those rows as TSV or Parquet or, to a .vcf or .vcf.gz, the input with them as INFO fields."""
    options = ScanOptions(max_pvalue=max_pvalue, min_score=min_score, circular=circular, threads=threads)
    chosen = ModelChoice(species, **choice)
    require_path("the output", output)
    as_vcf = os.fspath(output).lower().endswith(_VCF_SUFFIXES)
    if not as_vcf:
        check_table_name(output, _VCF_SUFFIXES[:2])
    refuse_overwriting([output], [genome, vcf, *chosen.input_files])
    with _open_run(genome, vcf, chosen, options, progress) as run:
        if as_vcf:
            _write_vcf(run, output)
            return run.summary
        with write_batches(output, SCHEMA, read_ahead(run.results(ScoredBlock.batch))):
            return run.summary


class _Run:
    def __init__(
        self, vcf: VcfFile, genome: Genome, models: GenomeModels, options: ScanOptions, workers: ExitStack
    ) -> None:
        """`workers` stops the threads, before the genome that they read is closed."""
        self.vcf, self.lengths = vcf, genome.lengths_by_name()
        vcf.check_contigs(self.lengths, genome.source)
        self._scorer = VariantScorer(genome, models, [options.lowest_score(model) for model in models.models])
        self._threads = options.threads or usable_cores()
        # A short row has about as many characters as its allele has sites to score.
        self._block_characters = min(2 * models.models[0].scorer.chunk_bases, _MOST_BLOCK_CHARACTERS)
        motifs = (str(entry.motif) for model in models.models for entry in model.motifs or ())
        self.summary = VariantSummary(motifs=tuple(dict.fromkeys(motifs)) if models.by_motif else None)
        self._workers = workers

    def results(self, present: Callable[[ScoredBlock], Result]) -> Iterator[Result]:
        """Each block is scored and presented on a worker thread, and they come back in order."""

        def work(block: VcfBlock) -> tuple[VariantSummary, Result]:
            scored = self._scorer.score(block)
            return scored.summary(), present(scored)

        keep_freed_memory()
        done = ordered_map(work, self.vcf.blocks(self._block_characters), self._threads)
        for summary, result in self._workers.enter_context(closing(done)):
            self.summary = self.summary.plus(summary)
            yield result


@contextmanager
def _open_run(
    source: GenomeSource, vcf: StrPath, choice: ModelChoice, options: ScanOptions, progress: bool = False
) -> Iterator[_Run]:
    require_path("vcf", vcf)
    if source == STDIO and vcf == STDIO:
        raise InputError("only one input can be read from stdin")
    with (
        open_vcf(vcf) as file,
        choice.open(source, circular=options.circular, threads=options.threads, progress=progress) as (
            genome,
            models,
        ),
        ExitStack() as workers,
    ):
        yield _Run(file, genome, models, options, workers)


def _write_vcf(run: _Run, output: StrPath) -> None:
    from scan4mc.outputs.bgzip import END_OF_FILE, compress

    is_compressed = not os.fspath(output).lower().endswith(".vcf")
    replaced = run.vcf.earlier_fields

    def packed(text: bytes) -> bytes:
        return compress(text).data if is_compressed else text

    header = packed(run.vcf.header(INFO_FIELDS, run.lengths))
    blocks = read_ahead(run.results(lambda scored: packed(scored.block.with_info(scored.info(), replaced))))
    with open_output(output) as file:
        for data in chain([header], blocks, [END_OF_FILE] if is_compressed else []):
            with write_errors(output):
                file.write(data)
