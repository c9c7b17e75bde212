"""Putting the workers' blocks into one file, with its trees and its zoom levels.

    header | zoom headers | autoSql | totals | name tree | rows | their index | each zoom level, its index

The name tree comes before the rows, where IGV and JBrowse look for it. Readers search it for a name in byte
order, so records are numbered in that order. The blocks stay in the order of the scan, since readers reach
them through an index. A zoom level is read with few requests only if its blocks lie together, so the fine
levels wait in temporary files until the rows have ended.
"""

import io
import shutil
import struct
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.errors import OutputError
from scan4mc.outputs.base import ScanHeader, Writer, run_starts
from scan4mc.outputs.big import zoom
from scan4mc.outputs.big.blocks import BLOCK_PLACE, BigBlocks, unreachable_block
from scan4mc.outputs.big.trees import block_index, name_tree

_VERSION = 4
_HEADER = struct.Struct("<IHHQQQHHQQIQ")
_ZOOM_HEADER = struct.Struct("<I4xQQ")
_TOTALS = struct.Struct("<Qdddd")
_ROW_COUNT, _SUMMARY_COUNT = struct.Struct("<Q"), struct.Struct("<I")
_AUTOSQL_AT = _HEADER.size + zoom.MAX_LEVELS * _ZOOM_HEADER.size


class BigKind(NamedTuple):
    name: str
    magic: int
    columns: int = 0
    """A bigWig has none, and counts its blocks where a bigBed counts its rows."""
    autosql: bytes = b""
    empty_block: bytes = b""


class BigPiece(NamedTuple):
    rows: BigBlocks
    zoomed: zoom.Zoomed


class RecordList:
    """The records that a file lists, which include those with no rows, so that asking for one is no error."""

    def __init__(self, header: ScanHeader, kind: BigKind) -> None:
        longest = header.lengths[header.scanned_records].max(initial=0)
        if longest > zoom.MAX_POSITION:
            raise OutputError(
                f"the limit of {kind.name} is {zoom.MAX_POSITION:,} bases in a record, and this scan has one "
                f"of {longest:,}. Write .bedgraph or .bed.gz instead, or choose records with --regions."
            )
        listed = np.flatnonzero((header.lengths > 0) & (header.lengths <= zoom.MAX_POSITION)).tolist()
        # Text sorts as its UTF-8 bytes do.
        listed.sort(key=header.names.__getitem__)
        self.names = [header.names[record].encode() for record in listed]
        self.lengths = header.lengths[listed]
        self.number_of_record = np.zeros(len(header.names), np.uint32)
        self.number_of_record[listed] = np.arange(len(listed))


class _BlockRun:
    """Blocks that are appended to one file."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self._places = bytearray()
        self._items = self.longest = 0

    def __len__(self) -> int:
        """The number of rows or summaries."""
        return self._items

    @property
    def places(self) -> NDArray[np.void]:
        return np.frombuffer(self._places, BLOCK_PLACE)

    def append(self, blocks: BigBlocks) -> None:
        self.file.write(blocks.data)
        self._places += blocks.places
        self._items += blocks.items
        self.longest = max(self.longest, blocks.longest)


class BigWriter(Writer[BigPiece]):
    def __init__(self, file: BinaryIO, kind: BigKind, records: RecordList, reductions: list[int]) -> None:
        super().__init__(file)
        self._kind, self._reductions, self._record_count = kind, reductions, len(records.names)
        self._totals_at = _AUTOSQL_AT + len(kind.autosql)
        self._names_at = self._totals_at + _TOTALS.size
        self._names = name_tree(records.names, records.lengths, self._names_at)
        self._count_at = self._names_at + len(self._names)
        self._rows_at = file.seek(self._count_at + _ROW_COUNT.size)
        self._rows = _BlockRun(file)
        # The system's own folder for temporary files is often small, or is in memory.
        folder = Path(file.name).parent
        self._fine_levels = [
            _BlockRun(tempfile.TemporaryFile(dir=folder))  # noqa: SIM115
            for _ in range(zoom.FINE_LEVELS)
        ]
        self._coarse = bytearray()
        self._longest_block = 0
        self._totals = zoom.Totals(0, 0, 0, 0, 0)

    def append(self, encoded: BigPiece) -> None:
        self._rows.append(encoded.rows)
        for level, blocks in zip(self._fine_levels, encoded.zoomed.fine_levels, strict=True):
            level.append(blocks)
        self._coarse += encoded.zoomed.coarse.tobytes()
        self._totals = self._totals.merged(encoded.zoomed.totals)

    def finish(self, summary: dict[str, Any]) -> None:
        file, kind = self.file, self._kind
        if not self._rows:
            self._rows.append(unreachable_block(self._record_count, kind.empty_block))
        index_at = file.tell()
        file.write(block_index(self._rows.places, self._rows_at))
        zoom_headers = self._write_zoom_levels() if self._rows else []
        file.write(struct.pack("<I", kind.magic))

        sections = self._names_at, self._count_at, index_at
        autosql_at = _AUTOSQL_AT if kind.autosql else 0
        longest = max(self._longest_block, self._rows.longest)
        details = kind.columns, kind.columns, autosql_at, self._totals_at, longest, 0
        file.seek(0)
        file.write(_HEADER.pack(kind.magic, _VERSION, len(zoom_headers), *sections, *details))
        file.write(b"".join(zoom_headers))
        file.seek(_AUTOSQL_AT)
        file.write(kind.autosql + _TOTALS.pack(*self._totals) + self._names)
        file.write(_ROW_COUNT.pack(len(self._rows if kind.columns else self._rows.places)))

    def close(self) -> None:
        for level in self._fine_levels:
            # What could not be flushed is no longer wanted.
            with suppress(OSError):
                level.file.close()

    def _zoom_levels(self) -> Iterator[_BlockRun | zoom.Summaries]:
        yield from self._fine_levels
        summaries = np.frombuffer(self._coarse, zoom.SUMMARY)
        for reduction in self._reductions[zoom.FINE_LEVELS :]:
            summaries = zoom.merge(summaries, reduction)
            yield summaries

    def _write_zoom_levels(self) -> list[bytes]:
        """Write each level that halves what a browser must read, or else the first. Return their headers."""
        # Each record with rows has a summary at every level, so those are left out of the comparison.
        records = len(run_starts(np.frombuffer(self._coarse, zoom.SUMMARY)["chrom"]))
        headers, items = [], len(self._rows) - records
        for reduction, level in zip(self._reductions, self._zoom_levels(), strict=True):
            if items and 2 * (len(level) - records) <= items:
                headers.append(self._write_level(level, reduction))
                items = len(level) - records
        return headers or [self._write_level(self._fine_levels[0], self._reductions[0])]

    def _write_level(self, level: _BlockRun | zoom.Summaries, reduction: int) -> bytes:
        if not isinstance(level, _BlockRun):
            blocks, level = zoom.summary_blocks(level), _BlockRun(io.BytesIO())
            level.append(blocks)
        self._longest_block = max(self._longest_block, level.longest)
        file = self.file
        count_at = file.tell()
        file.write(_SUMMARY_COUNT.pack(len(level)))
        level.file.seek(0)
        shutil.copyfileobj(level.file, file)
        index_at = file.tell()
        file.write(block_index(level.places, count_at + _SUMMARY_COUNT.size))
        return _ZOOM_HEADER.pack(reduction, count_at, index_at)
