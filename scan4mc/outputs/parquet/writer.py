"""Joining the workers' pages into row groups, and the footer that says where they are.

A row group holds each column's pages together, so pages wait here until there are about a million rows.
The field numbers are those of parquet.thrift, in Apache's parquet-format.
"""

import json
from operator import attrgetter
from typing import Any, BinaryIO

import deflate
import numpy as np

from scan4mc.core.version import __version__
from scan4mc.outputs.base import (
    DEFLATE_LEVEL,
    MOTIF_COLUMNS,
    SITE_COLUMNS,
    ScanHeader,
    Stages,
    Writer,
    run_starts,
)
from scan4mc.outputs.parquet import FORMAT_VERSION, METADATA_KEY
from scan4mc.outputs.parquet.packing import counted_runs, plain_texts
from scan4mc.outputs.parquet.pages import (
    DataPage,
    PageEncoder,
    PageEncoding,
    PageSet,
    data_page_header,
    dictionary_page_header,
)
from scan4mc.outputs.parquet.thrift import ThriftValue, binary, i32, i64, list_of, struct

GROUP_ROWS = 1 << 20

# The footer is read whole by every reader, so it cannot list a million contigs.
_MAX_LISTED_RECORDS = 1000
_MAX_LISTED_REGIONS = 20_000

_MAGIC = b"PAR1"
_INT64, _FLOAT, _BYTE_ARRAY = 2, 4, 6
_UNCOMPRESSED, _GZIP = 0, 2
_REQUIRED = _UTF8 = 0
_NUMBER_TYPES = {"start": _INT64, "end": _INT64, "score": _FLOAT, "pvalue": _FLOAT}


class ParquetWriter(Writer[list[PageSet]]):
    def __init__(self, file: BinaryIO, header: ScanHeader) -> None:
        super().__init__(file)
        self._header = header
        self._columns = SITE_COLUMNS if header.motifs is None else SITE_COLUMNS + MOTIF_COLUMNS
        self._waiting: list[PageSet] = []
        self._groups: list[ThriftValue] = []
        self._waiting_rows = self._rows = self._size = 0

    def append(self, encoded: list[PageSet]) -> None:
        for page_set in encoded:
            self._waiting.append(page_set)
            self._waiting_rows += int(page_set.rows_per_record.sum())
            if self._waiting_rows >= GROUP_ROWS:
                self._write_group()

    def finish(self, summary: dict[str, Any]) -> None:
        self._write_group()
        root = struct({4: binary("schema"), 5: i32(len(self._columns))})
        description = json.dumps({"format_version": FORMAT_VERSION, **summary, **_describe(self._header)})
        footer = struct(
            {
                1: i32(2),
                2: list_of([root, *map(_schema_element, self._columns)]),
                3: i64(self._rows),
                4: list_of(self._groups),
                5: list_of([struct({1: binary(METADATA_KEY), 2: binary(description)})]),
                6: binary(f"scan4mc version {__version__}"),
                # Readers trust statistics only if each column says that they are in its type's own order.
                7: list_of([struct({1: struct({})})] * len(self._columns)),
            }
        ).data
        self._write(footer, len(footer).to_bytes(4, "little"), _MAGIC)

    def _write(self, *parts: bytes) -> None:
        for part in parts:
            self._size += self.file.write(part)

    def _write_group(self) -> None:
        if not self._size:
            self._write(_MAGIC)
        if not self._waiting:
            return
        begin = self._size
        lowest = min(page_set.lowest_start for page_set in self._waiting)
        highest = max(page_set.highest_start for page_set in self._waiting)
        bounds = {
            "start": [value.to_bytes(8, "little") for value in (lowest, highest)],
            "end": [value.to_bytes(8, "little") for value in (lowest + 1, highest + 1)],
        }
        columns = [self._write_names()]
        for name in self._columns[1:]:
            pages = [page_set.pages[name] for page_set in self._waiting]
            columns.append(self._write_column(name, pages, bounds.get(name)))
        self._groups.append(
            struct({1: list_of(columns), 2: i64(self._size - begin), 3: i64(self._waiting_rows)})
        )
        self._rows += self._waiting_rows
        self._waiting, self._waiting_rows = [], 0

    def _write_names(self) -> ThriftValue:
        """Only this column is compressed. The others are bit-packed and nearly random."""
        records = np.concatenate([page_set.records for page_set in self._waiting])
        counts = np.concatenate([page_set.rows_per_record for page_set in self._waiting])
        firsts = run_starts(records)
        names = [self._header.names[record].encode() for record in records[firsts].tolist()]
        dictionary, runs = plain_texts(names), counted_runs(np.add.reduceat(counts, firsts))
        small_dictionary, small_runs = (
            bytes(deflate.gzip_compress(body, DEFLATE_LEVEL)) for body in (dictionary, runs)
        )
        coded, begin = PageEncoding.RLE_DICTIONARY, self._size
        self._write(
            dictionary_page_header(len(names), len(dictionary), len(small_dictionary)), small_dictionary
        )
        data_begin = self._size
        self._write(data_page_header(self._waiting_rows, coded, len(runs), len(small_runs)), small_runs)
        saved = len(dictionary) + len(runs) - len(small_dictionary) - len(small_runs)
        fields = self._column_fields("chrom", begin, data_begin, {coded}, [min(names), max(names)])
        return _column_chunk({**fields, 4: i32(_GZIP), 6: i64(self._size - begin + saved)})

    def _write_column(self, name: str, pages: list[DataPage], bounds: list[bytes] | None) -> ThriftValue:
        begin = self._size
        # Each page's dictionary is the start of the same list, so the longest serves them all.
        fullest = max(pages, key=attrgetter("dictionary_size"))
        if size := len(fullest.dictionary):
            self._write(dictionary_page_header(fullest.dictionary_size, size, size), fullest.dictionary)
        data_begin = self._size
        for page in pages:
            self._write(page.header, page.body)
        encodings = {page.encoding for page in pages}
        return _column_chunk(self._column_fields(name, begin, data_begin, encodings, bounds))

    def _column_fields(
        self, name: str, begin: int, data_begin: int, encodings: set[PageEncoding], bounds: list[bytes] | None
    ) -> dict[int, ThriftValue]:
        """The ColumnMetaData of the pages that have just been written."""
        fields = {
            1: i32(_NUMBER_TYPES.get(name, _BYTE_ARRAY)),
            3: list_of([binary(name)]),
            4: i32(_UNCOMPRESSED),
            5: i64(self._waiting_rows),
            6: i64(self._size - begin),
            7: i64(self._size - begin),
            9: i64(data_begin),
        }
        if begin < data_begin:
            encodings = encodings | {PageEncoding.PLAIN}
            fields[11] = i64(begin)
        fields[2] = list_of([i32(encoding) for encoding in sorted(encodings)])
        if bounds is not None:
            fields[12] = struct({3: i64(0), 5: binary(bounds[1]), 6: binary(bounds[0])})
        return fields


def _column_chunk(metadata: dict[int, ThriftValue]) -> ThriftValue:
    return struct({2: i64(0), 3: struct(metadata)})


def _schema_element(name: str) -> ThriftValue:
    fields = {1: i32(_NUMBER_TYPES.get(name, _BYTE_ARRAY)), 3: i32(_REQUIRED), 4: binary(name)}
    if name not in _NUMBER_TYPES:
        fields |= {6: i32(_UTF8), 10: struct({1: struct({})})}
    return struct(fields)


def _describe(header: ScanHeader) -> dict[str, Any]:
    """The longest records, and the regions if only part of the genome was scanned."""
    names, lengths, regions = header.names, header.lengths, header.regions
    longest = np.sort(np.argsort(-lengths, kind="stable")[:_MAX_LISTED_RECORDS])
    described: dict[str, Any] = {
        "record_lengths": {names[record]: int(lengths[record]) for record in longest}
    }
    if regions.bases < lengths.sum() and len(regions.record) <= _MAX_LISTED_REGIONS:
        scanned = described["scanned_regions"] = {}
        for record, start, end in np.column_stack([regions.record, regions.start, regions.end]).tolist():
            scanned.setdefault(names[record], []).append([start, end])
    return described


def open_parquet(file: BinaryIO, header: ScanHeader) -> Stages:
    return Stages(PageEncoder(header), ParquetWriter(file, header))
