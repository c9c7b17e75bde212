"""Sites as Arrow columns, for Python callers. No writer imports this, since pyarrow is slow to load."""

import numpy as np
import pyarrow as pa

from scan4mc.outputs.base import MOTIF_COLUMNS, SITE_COLUMNS, ScanHeader, Sites

_SITE_TYPES = pa.string(), pa.int64(), pa.int64(), pa.string(), pa.float32(), pa.float32()
SCHEMA = pa.schema(
    pa.field(name, kind, nullable=False) for name, kind in zip(SITE_COLUMNS, _SITE_TYPES, strict=True)
)
MOTIF_SCHEMA = pa.schema([*SCHEMA, *(pa.field(name, pa.string(), nullable=False) for name in MOTIF_COLUMNS)])

_STRANDS = pa.array(["+", "-"])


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
