"""A whole scan: from a genome, through the pipeline, to files or to Arrow batches."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import pyarrow as pa

from scan4mc.core.files import STDIO, StrPath, staged, write_errors
from scan4mc.core.runtime import keep_freed_memory, progress_bar, usable_cores
from scan4mc.core.version import __version__
from scan4mc.genome.chunks import read_chunks
from scan4mc.genome.genome import Genome
from scan4mc.genome.open import GenomeSource, open_genome
from scan4mc.genome.regions import select_regions
from scan4mc.outputs import format_of, remove_indexes
from scan4mc.outputs.base import ScanHeader
from scan4mc.outputs.columns import SCHEMA, site_batch
from scan4mc.scanning.pipeline import ChunkResult, ScanPlan, Selection
from scan4mc.scanning.runner import ordered_map
from scan4mc.scanning.sinks import Sink
from scan4mc.scanning.summary import ScanCounts, ScanSummary, describe_model

Progress = bool | Callable[[int, int], None]
"""True for a bar on stderr, or a function of the bases done and the bases in all."""


class _Scan:
    """One pipeline over one open genome."""

    def __init__(self, genome: Genome, pipeline: ScanPlan, progress: Progress) -> None:
        self.genome, self.pipeline, self.progress = genome, pipeline, progress
        self.regions = select_regions(genome, pipeline.options.region, pipeline.options.regions)
        self.counts = ScanCounts()

    def results(self, selections: set[Selection]) -> Generator[ChunkResult, None, None]:
        keep_freed_memory()
        options, total = self.pipeline.options, self.regions.bases
        chunk_bases = options.chunk_size or self.pipeline.model.scorer.chunk_bases
        chunks = read_chunks(self.genome, self.regions, chunk_bases, options.circular)
        process = partial(self.pipeline.process, lengths=self.genome.lengths, selections=selections)
        with (
            progress_bar(total, "Scanning", show=self.progress is True, unit="bp") as bar,
            closing(ordered_map(process, chunks, options.threads or usable_cores())) as results,
        ):
            for result in results:
                self.counts += result.counts
                bar.update(result.counts.bases)
                if callable(self.progress):
                    self.progress(self.counts.bases, total)
                yield result

    def summary(self, outputs: dict[str, int]) -> ScanSummary:
        counts = self.counts
        return ScanSummary(
            version=__version__,
            genome=Path(self.genome.source).name,
            records=len(set(self.regions.record.tolist())),
            bases=counts.bases,
            scored=counts.scored,
            called=counts.called,
            skipped={
                name: getattr(counts, name) for name in ("near_end", "near_unknown_base", "prefiltered")
            },
            model=describe_model(self.pipeline.model),
            options=self.pipeline.options.describe(),
            outputs=outputs,
        )


def scan_to_files(
    source: GenomeSource,
    outputs: Sequence[StrPath],
    pipeline: ScanPlan,
    progress: Progress = False,
    summary_path: StrPath | None = None,
) -> ScanSummary:
    """No file gets its name until all of them are complete."""
    with ExitStack() as stack:
        drafts = [Path(STDIO) if path == STDIO else stack.enter_context(staged(path)) for path in outputs]
        summary_draft = None if summary_path is None else stack.enter_context(staged(summary_path))
        scan = _Scan(stack.enter_context(open_genome(source)), pipeline, progress)
        header = ScanHeader(scan.genome.names, scan.genome.lengths, scan.regions, pipeline.options.bin_size)
        sinks = []
        for path, draft in zip(outputs, drafts, strict=True):
            wanted = pipeline.selection(format_of(path).rows(header.bin_size), format_of(path).needs_context)
            sinks.append(stack.enter_context(closing(Sink(path, draft, header, wanted))))

        for result in stack.enter_context(closing(scan.results({sink.selection for sink in sinks}))):
            for sink in sinks:
                sink.add(result.rows[sink.selection])

        for sink in sinks:
            # A file describes itself alone, so it gives away no folder names.
            sink.finish(scan.summary({Path(sink.name).name: sink.rows}).to_dict())
        summary = scan.summary({sink.name: sink.rows for sink in sinks})
        if summary_path is not None and summary_draft is not None:
            with write_errors(summary_path):
                summary_draft.write_text(summary.to_json())
        for path in outputs:
            remove_indexes(path)
    return summary


def scan_to_batches(
    source: GenomeSource, pipeline: ScanPlan, progress: Progress = False
) -> pa.RecordBatchReader:
    """Bad input is refused here and now. Dropping the reader stops its threads and closes the genome."""
    wanted = pipeline.selection("all")

    def batches() -> Iterator[pa.RecordBatch | None]:
        with (
            open_genome(source) as genome,
            closing(_Scan(genome, pipeline, progress).results({wanted})) as results,
        ):
            yield None
            for result in results:
                if len(sites := result.rows[wanted]):
                    yield site_batch(sites, genome.names).cast(SCHEMA)

    started = batches()
    next(started)
    return pa.RecordBatchReader.from_batches(SCHEMA, started)
