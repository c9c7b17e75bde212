"""A whole scan: from an open genome, through a plan, to files or to Arrow batches."""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scan4mc.core.runtime import keep_freed_memory, progress_bar, usable_cores
from scan4mc.core.threads import ordered_map
from scan4mc.genome.chunks import Chunk, cut_into_chunks, read_chunk
from scan4mc.genome.genome import Genome
from scan4mc.genome.regions import Regions
from scan4mc.outputs.base import ScanHeader, Sites
from scan4mc.scanning.cluster import cluster_map
from scan4mc.scanning.plan import ScanCounts, ScanPlan, Selection
from scan4mc.scanning.sinks import Sink
from scan4mc.scanning.summarise import summarise
from scan4mc.scanning.summary import ScanSummary

if TYPE_CHECKING:
    import pyarrow as pa
    from distributed import Client

Progress = bool | Callable[[int, int], None]
"""True for a bar on stderr, or a function of the bases done and the bases in all."""
Encoder = Callable[[Sites], Any]

# A cluster's task is at most this many chunks or bases, which is long enough to hide what a task costs.
_CHUNKS_PER_TASK = 16
_BASES_PER_TASK = 1 << 18


@dataclass(frozen=True)
class _ChunkWork:
    """All that a worker does: it scores a chunk, and encodes each output's rows."""

    plan: ScanPlan
    outputs: Sequence[tuple[Selection, Encoder]]

    def __call__(self, chunk: Chunk) -> tuple[ScanCounts, list[Any]]:
        scored = self.plan.score(chunk)
        selections = {selection for selection, _ in self.outputs}
        rows = {selection: self.plan.rows(chunk, scored, selection) for selection in selections}
        return scored.counts, [encode(rows[selection]) for selection, encode in self.outputs]


class Scan:
    """One pass over a genome. With a `client`, its chunks are scored on that cluster."""

    def __init__(
        self,
        genome: Genome,
        regions: Regions,
        plan: ScanPlan,
        progress: Progress = False,
        client: "Client | None" = None,
    ) -> None:
        self.genome, self.plan, self.progress, self.client = genome, plan, progress, client
        self.counts = ScanCounts()
        model = plan.model
        self.header = ScanHeader(
            genome.names,
            genome.lengths,
            regions,
            bin_size=plan.options.bin_size,
            modification=model.modifications[0],
            motifs=plan.motifs,
            possible_scores=model.scorer.possible_scores(),
            possible_pvalues=model.background.shares,
        )

    def write(self, sinks: Sequence[Sink]) -> ScanSummary:
        """Fill and finish every sink. The caller gives the files their names."""
        outputs = []
        for sink in sinks:
            output_format = sink.output.format
            selection = self.plan.selection(
                output_format.rows(self.header.bin_size), output_format.needs_context
            )
            sink.start(self.header, float(selection.min_score))
            outputs.append((selection, sink.encoder.encode))
        with closing(self._pieces(outputs)) as results:
            for pieces in results:
                for sink, piece in zip(sinks, pieces, strict=True):
                    sink.append(piece)
        summary = summarise(self.genome, self.header.regions, self.plan, self.counts)
        for sink in sinks:
            # A file describes itself alone, so it gives away no folder names.
            sink.finish(replace(summary, outputs={Path(sink.name).name: sink.rows}).to_dict())
        return replace(summary, outputs={sink.name: sink.rows for sink in sinks})

    def batches(self) -> Generator["pa.RecordBatch", None, None]:
        """The rows of a Parquet output. Closing the generator stops the workers."""
        from scan4mc.outputs.columns import arrow_batch

        with closing(self._pieces([(self.plan.selection("all"), _unchanged)])) as results:
            for (sites,) in results:
                if len(sites):
                    yield arrow_batch(sites, self.header)

    def _pieces(self, outputs: Sequence[tuple[Selection, Encoder]]) -> Generator[list[Any], None, None]:
        total = self.header.regions.bases
        with (
            progress_bar(total, "Scanning", show=self.progress is True, unit="bp") as bar,
            closing(self._run(_ChunkWork(self.plan, outputs))) as results,
        ):
            for counts, pieces in results:
                self.counts += counts
                bar.update(counts.bases)
                if callable(self.progress):
                    self.progress(self.counts.bases, total)
                yield pieces
        self.genome.check_unchanged()

    def _run(self, work: _ChunkWork) -> Generator[tuple[ScanCounts, list[Any]], None, None]:
        keep_freed_memory()
        options = self.plan.options
        chunk_bases = options.chunk_size or self.plan.model.scorer.chunk_bases
        cuts = cut_into_chunks(self.header.regions, chunk_bases, self.plan.flank)
        read = partial(read_chunk, self.genome, circular=options.circular, flank=self.plan.flank)
        if self.client is None:
            return ordered_map(lambda pieces: work(read(pieces)), cuts, options.threads or usable_cores())
        per_task = min(math.ceil(_BASES_PER_TASK / chunk_bases), _CHUNKS_PER_TASK)
        return cluster_map(work, map(read, cuts), self.client, per_task)


def _unchanged(sites: Sites) -> Sites:
    return sites
