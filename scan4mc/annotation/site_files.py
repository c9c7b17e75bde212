"""A file of sites: a scan's Parquet, BED or TSV, or the table of `sites`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from scan4mc.annotation.site_text import SiteText
from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, StrPath, as_text, display_name, first_bytes, open_binary
from scan4mc.genome.genes import is_annotation

_BATCH_ROWS = 1 << 16
_PARQUET_START = b"PAR1"


@dataclass(frozen=True)
class SiteFile:
    source: str
    schema: pa.Schema
    batches: Iterator[pa.RecordBatch]
    """Their text columns may be dictionary-coded."""
    scan: dict[str, Any] = field(default_factory=dict)
    """What a scan's Parquet file says about the scan."""
    has_every_base: bool = False
    """Whether there is a row for each base that the scan could have called."""


@contextmanager
def open_sites(path: StrPath) -> Iterator[SiteFile]:
    """The format is known by the content."""
    source = display_name(path)
    with open_binary(path) as stream:
        head = first_bytes(stream)
        if head.startswith(_PARQUET_START):
            if path == STDIO or not Path(path).is_file():
                raise InputError("Parquet cannot be read from a pipe. Give the file's name.", source)
            with Path(path).open("rb") as file:
                yield _parquet_sites(file, source)
        elif is_annotation(head) or head.startswith(b">") or b"\0" in head:
            raise InputError("is not a file of sites. Give a scan's Parquet, BED or TSV, in UTF-8.", source)
        else:
            text = SiteText(as_text(stream), source)
            yield SiteFile(source, text.schema, text.batches())


def _parquet_sites(file: Any, source: str) -> SiteFile:
    import pyarrow.parquet as pq

    from scan4mc.outputs.parquet import METADATA_KEY

    try:
        footer = pq.read_metadata(file)
        schema = footer.schema.to_arrow_schema().remove_metadata()
        scan = json.loads((footer.metadata or {}).get(METADATA_KEY.encode(), "{}"))
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError("not a whole Parquet file. Was the scan or the copy cut short?", source) from error
    if missing := [name for name in ("chrom", "start", "end") if name not in schema.names]:
        raise InputError(f"has no column {missing[0]!r}, so it is not a table of sites", source)
    text_columns = [column.name for column in schema if column.type == pa.string()]
    # Pre-buffering would keep the whole file in memory.
    parquet = pq.ParquetFile(file, metadata=footer, read_dictionary=text_columns, pre_buffer=False)

    def batches() -> Iterator[pa.RecordBatch]:
        try:
            yield from parquet.iter_batches(_BATCH_ROWS, use_threads=False)
        except (OSError, pa.ArrowException) as error:
            raise InputError(f"its rows are damaged ({str(error).strip()})", source) from error

    is_whole = footer.num_rows == scan.get("scored") and not scan.get("skipped", {}).get("prefiltered")
    return SiteFile(source, schema, batches(), scan, is_whole and "motif" not in schema.names)
