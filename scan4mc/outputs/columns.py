"""Sites as Arrow columns."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from scan4mc.core.alphabet import LETTERS, WINDOW
from scan4mc.outputs.base import ScanHeader, Sites

SCHEMA = pa.schema(
    pa.field(name, kind, nullable=False)
    for name, kind in {
        "chrom": pa.string(),
        "start": pa.int64(),
        "end": pa.int64(),
        "strand": pa.string(),
        "score": pa.float32(),
        "pvalue": pa.float32(),
    }.items()
)
MOTIF_SCHEMA = pa.schema(
    [*SCHEMA, *(pa.field(name, pa.string(), nullable=False) for name in ("modification", "motif"))]
)

_STRANDS = pa.array(["+", "-"])


def chrom_column(sites: Sites, names: list[str], escape: Callable[[str], str] = str) -> pa.DictionaryArray:
    """Its dictionary spans these rows' records only, since a genome can have millions."""
    first, last = sites.record[0], sites.record[-1]
    spanned = pa.array(map(escape, names[first : last + 1]), pa.string())
    return pa.DictionaryArray.from_arrays(sites.record - first, spanned, safe=False)


def strand_column(sites: Sites) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(sites.minus.view(np.int8), _STRANDS, safe=False)


def context_column(sites: Sites) -> pa.Array:
    letters = pa.py_buffer(LETTERS[sites.context])
    return pa.Array.from_buffers(pa.binary(WINDOW), len(sites), [None, letters])


def site_batch(sites: Sites, names: list[str], escape: Callable[[str], str] = str) -> pa.RecordBatch:
    """The columns of SCHEMA, with the text ones dictionary-coded."""
    chrom, strand = chrom_column(sites, names, escape), strand_column(sites)
    schema = SCHEMA.set(0, SCHEMA.field(0).with_type(chrom.type)).set(
        3, SCHEMA.field(3).with_type(strand.type)
    )
    return pa.record_batch(
        [chrom, sites.start, sites.start + 1, strand, sites.score, sites.pvalue], schema=schema
    )


def schema_of(header: ScanHeader) -> pa.Schema:
    return SCHEMA if header.motifs is None else MOTIF_SCHEMA


def arrow_batch(sites: Sites, header: ScanHeader) -> pa.RecordBatch:
    """The rows as a Parquet output holds them. There is at least one."""
    # A genome can have millions of names, so only those that these rows span are converted.
    first, last = sites.record[0], sites.record[-1]
    chrom = pa.array(header.names[first : last + 1], pa.string()).take(sites.record - first)
    strand = _STRANDS.take(sites.minus.view(np.int8))
    columns = [chrom, sites.start, sites.start + 1, strand, sites.score, sites.pvalue]
    if header.motifs is not None:
        columns.append(pa.array([motif.modification for motif in header.motifs]).take(sites.motif))
        columns.append(pa.array([motif.letters for motif in header.motifs]).take(sites.motif))
    return pa.record_batch(columns, schema=schema_of(header))
