"""Parquet, with the scan's provenance and summary as JSON under the metadata key `scan4mc`."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from scan4mc.outputs.base import ScanHeader, Sites, Writer
from scan4mc.outputs.columns import SCHEMA, site_batch

FORMAT_VERSION = 1
METADATA_KEY = "scan4mc"

# The footer is read whole by every reader, so it cannot list a million contigs.
_MAX_LISTED_RECORDS = 1000
_GROUP_ROWS = 1 << 20


class ParquetWriter(Writer):
    def __init__(self, path: Path, header: ScanHeader) -> None:
        super().__init__(path, header)
        self._writer: pq.ParquetWriter | None = None
        self._group: list[pa.RecordBatch] = []

    def _opened(self, schema: pa.Schema) -> pq.ParquetWriter:
        if self._writer is None:
            self._writer = pq.ParquetWriter(
                self.path,
                schema,
                # The other columns are bit-packed and nearly random: zstd would cost time and gain little.
                compression={"chrom": "zstd"},
                use_dictionary=["chrom", "strand", "score", "pvalue"],
                column_encoding={"start": "DELTA_BINARY_PACKED", "end": "DELTA_BINARY_PACKED"},
                write_statistics=["chrom", "start"],
                write_batch_size=1 << 14,
                # Without Arrow's schema, dictionary-coded text is read back as plain strings.
                store_schema=False,
            )
        return self._writer

    def write(self, sites: Sites) -> None:
        self._group.append(site_batch(sites, self.header.names))
        if sum(map(len, self._group)) >= _GROUP_ROWS:
            self._write_group()

    def _write_group(self) -> None:
        if self._group:
            table, self._group = pa.Table.from_batches(self._group).unify_dictionaries(), []
            self._opened(table.schema).write_table(table, row_group_size=len(table))

    def finish(self, summary: dict[str, Any]) -> None:
        self._write_group()
        names, lengths = self.header.names, self.header.lengths
        longest = np.sort(np.argsort(-lengths, kind="stable")[:_MAX_LISTED_RECORDS])
        metadata = {
            "format_version": FORMAT_VERSION,
            **summary,
            "record_lengths": {names[record]: int(lengths[record]) for record in longest},
        }
        self._opened(SCHEMA).add_key_value_metadata({METADATA_KEY: json.dumps(metadata)})
        self.close()

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()
