"""Relating a file of sites to genes."""

from collections.abc import Iterator
from itertools import starmap
from typing import Any

import pyarrow as pa

from scan4mc.analysis.result_tables import (
    check_table_name,
    is_parquet,
    read_ahead,
    started_reader,
    write_batches,
)
from scan4mc.annotation import DEFAULT_UPSTREAM
from scan4mc.annotation.annotator import Annotator, open_annotator
from scan4mc.annotation.site_rows import as_numbers
from scan4mc.annotation.summary import AnnotationSummary
from scan4mc.core.files import StrPath, refuse_overwriting
from scan4mc.core.values import as_flag
from scan4mc.genome.open import GenomeSource

_NUMBER_COLUMNS = {
    "score": pa.float32(),
    "pvalue": pa.float32(),
    "fraction": pa.float64(),
    "coverage": pa.int64(),
}


def annotate(
    sites: StrPath,
    annotation: StrPath,
    *,
    per_gene: bool = False,
    upstream: int = DEFAULT_UPSTREAM,
    genome: GenomeSource | None = None,
) -> pa.RecordBatchReader:
    """Stream the rows of `sites` with their gene, region and distance or, with `per_gene`, the genes."""

    def schema_and_batches() -> Iterator[Any]:
        with open_annotator(sites, annotation, genome, upstream) as annotator:
            schema, batches = _rows(annotator, per_gene, typed=True)
            yield schema
            yield from batches

    return started_reader(schema_and_batches())


def annotate_to(
    sites: StrPath,
    annotation: StrPath,
    output: StrPath,
    *,
    per_gene: bool = False,
    upstream: int = DEFAULT_UPSTREAM,
    genome: GenomeSource | None = None,
    threads: int | None = None,
) -> AnnotationSummary:
    """Write those rows as TSV or Parquet, and give each region's enrichment."""
    check_table_name(output)
    refuse_overwriting([output], [sites, annotation, genome])
    with open_annotator(sites, annotation, genome, upstream) as annotator:
        schema, batches = _rows(annotator, per_gene, typed=is_parquet(output))
        with write_batches(output, schema, batches, threads):
            return annotator.summary()


def _rows(annotator: Annotator, per_gene: bool, typed: bool) -> tuple[pa.Schema, Iterator[pa.RecordBatch]]:
    """Unless they are `typed`, numbers that were read as text stay as they were written."""
    if as_flag("per_gene", per_gene):
        annotator.count_all()
        genes = annotator.by_gene()
        return genes.schema, iter(genes.to_batches())
    batches = starmap(annotator.with_genes, read_ahead(annotator.counted_batches()))
    if not typed:
        return annotator.schema, batches
    schema = pa.schema(
        field.with_type(_NUMBER_COLUMNS.get(field.name, field.type)) if field.type == pa.string() else field
        for field in annotator.schema
    )
    return schema, (_typed(batch, schema, annotator.file.source) for batch in batches)


def _typed(batch: pa.RecordBatch, schema: pa.Schema, source: str) -> pa.RecordBatch:
    columns = [
        as_numbers(batch, field.name, field.type, source) if field.name in _NUMBER_COLUMNS else column
        for field, column in zip(schema, batch.columns, strict=True)
    ]
    return pa.record_batch(columns, names=schema.names).cast(schema)
