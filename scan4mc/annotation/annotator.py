"""One pass over a file of sites, which gives each row its gene and counts the rows as it goes."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import numpy as np
import pyarrow as pa

from scan4mc.annotation import DEFAULT_UPSTREAM
from scan4mc.annotation.gene_map import NO_GENE, REGIONS, GeneMap, Integers
from scan4mc.annotation.site_files import SiteFile, open_sites
from scan4mc.annotation.site_rows import SiteInterpreter
from scan4mc.annotation.summary import AnnotationSummary
from scan4mc.annotation.tally import BASES, CALLS, UNMETHYLATED, GeneTally
from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, StrPath
from scan4mc.core.values import as_whole_number, require_path
from scan4mc.genome.genes import Annotation, read_annotation
from scan4mc.genome.genome import Genome, MemoryGenome
from scan4mc.genome.open import GenomeSource, open_genome
from scan4mc.genome.record_names import list_names

ADDED_COLUMNS = pa.schema({"gene": pa.string(), "region": pa.string(), "distance": pa.int64()})


class Annotator:
    def __init__(
        self,
        file: SiteFile,
        annotation: Annotation,
        genome: Genome | None,
        upstream: int,
        profile_edges: Iterable[int],
    ) -> None:
        self.file, self._genome, self._upstream = file, genome, upstream
        self.gene_map = GeneMap(annotation, upstream)
        self._rows = SiteInterpreter(file, self.gene_map, genome)
        self._tally = GeneTally(self.gene_map, profile_edges)
        self._row_count = 0
        self._gene_names = pa.array([gene.name for gene in annotation.genes])
        # The columns of an earlier annotation are replaced.
        self._kept = [at for at, name in enumerate(file.schema.names) if name not in ADDED_COLUMNS.names]
        self.schema = pa.schema([*map(file.schema.field, self._kept), *ADDED_COLUMNS])

    def counted_batches(self) -> Iterator[tuple[pa.RecordBatch, Integers]]:
        """Check and count each batch, and give it with its keys."""
        for batch in filter(len, self.file.batches):
            keys = self._rows.keys(batch)
            calls, unmethylated = self._rows.calls_and_unmethylated(batch)
            for name, rows in self._rows.modifications(batch):
                self._tally.add(CALLS, name, keys[rows & calls])
                self._tally.add(UNMETHYLATED, name, keys[rows & unmethylated])
                if self.file.has_every_base:
                    self._tally.add(BASES, name, keys[rows])
            self._row_count += len(batch)
            yield batch, keys
        self._rows.check_records(self._rows.records)

    def count_all(self) -> None:
        for _ in self.counted_batches():
            pass

    def with_genes(self, batch: pa.RecordBatch, keys: Integers) -> pa.RecordBatch:
        """The rows with the added columns, whose text is dictionary-coded. Any thread may call it."""
        gene, region, distance = self.gene_map.locate(keys)
        no_gene = gene == NO_GENE
        used = pa.array(gene, mask=no_gene).dictionary_encode()
        added = [
            pa.DictionaryArray.from_arrays(used.indices, self._gene_names.take(used.dictionary)),
            pa.DictionaryArray.from_arrays(region, REGIONS),
            pa.array(distance, mask=no_gene),
        ]
        return pa.record_batch([*batch.select(self._kept).columns, *added], names=self.schema.names)

    def by_gene(self) -> pa.Table:
        return self._tally.by_gene(self._rows.has_states)

    def summary(self) -> AnnotationSummary:
        """Call it once, after the last batch."""
        why_no_enrichment = None if self.file.has_every_base or not self._row_count else self._count_bases()
        annotation = self.gene_map.annotation
        return AnnotationSummary(
            rows=self._row_count,
            genes=len(annotation.genes),
            upstream=self._upstream,
            call_rule=self._rows.call_rule,
            has_states=self._rows.has_states,
            regions=self._tally.by_region(),
            profile=self._tally.profile(),
            why_no_enrichment=why_no_enrichment,
            unannotated_records=[name for name in self._rows.records if name not in annotation.lengths],
        )

    def _count_bases(self) -> str | None:
        """Count the bases that the scan looked at, or say why they cannot be counted."""
        options, sequences = self.file.scan.get("options", {}), self.gene_map.annotation.sequences
        scanned = self.file.scan.get("scanned_regions")
        if scanned is None and (options.get("region") or options.get("regions")):
            return "the scan kept only some sites, of regions that its file does not list. Scan with --all."
        if self._genome is None and not sequences:
            return "the cytosines of each region are in neither file. Add --genome."
        genome = self._genome or MemoryGenome(sequences)
        if missing := [name for name in self._rows.records if name not in genome.record_of_name]:
            return f"the annotation has no sequence for {list_names(missing)}. Add --genome."
        regions = [
            (record, start, end)
            for record, name in enumerate(genome.names)
            for start, end in (
                [(0, genome.lengths.item(record))] if scanned is None else scanned.get(name, [])
            )
        ]
        self._tally.add_bases(genome, regions, options.get("strand"))
        return None


@contextmanager
def open_annotator(
    sites: StrPath,
    annotation: StrPath | Annotation,
    genome: GenomeSource | Genome | None = None,
    upstream: int = DEFAULT_UPSTREAM,
    profile_edges: Iterable[int] = (),
) -> Iterator[Annotator]:
    """`profile_edges` are ascending distances from gene starts, between which the summary counts sites."""
    upstream = as_whole_number("upstream", upstream, lowest=0)
    require_path("sites", sites)
    if [sites, annotation, genome].count(STDIO) > 1:
        raise InputError("only one input can be read from stdin")
    with ExitStack() as stack:
        file = stack.enter_context(open_sites(sites))
        if genome is not None and not isinstance(genome, Genome):
            genome = stack.enter_context(open_genome(genome))
        if not isinstance(annotation, Annotation):
            require_path("annotation", annotation)
            annotation = read_annotation(annotation, _known_lengths(file, genome))
        yield Annotator(file, _with_circles(annotation, file, genome), genome, upstream, profile_edges)


def _known_lengths(file: SiteFile, genome: Genome | None) -> dict[str, int]:
    of_genome = {} if genome is None else genome.lengths_by_name()
    return {**file.scan.get("record_lengths", {}), **of_genome}


def _with_circles(annotation: Annotation, file: SiteFile, genome: Genome | None) -> Annotation:
    """A record is also a circle if the genome says so, or if it was scanned as one."""
    circles = set() if genome is None else {genome.names[at] for at in np.flatnonzero(genome.circular)}
    if file.scan.get("options", {}).get("circular"):
        circles.update(annotation.lengths)
    return replace(annotation, circular=annotation.circular | set(filter(annotation.lengths.get, circles)))
