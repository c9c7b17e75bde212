"""Sites in BED or in a table with a header, as Arrow batches of text with whole-number positions.

Arrow parses each block of lines. A block that it cannot take as it stands, because of a comment, quotes or
padding, goes through the project's rules for BED and for tables, which read it or say what is wrong.
"""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import TextIO

import pyarrow as pa
import pyarrow.csv

from scan4mc.core.errors import InputError
from scan4mc.core.tables import HEAD_LINES, Header, Row, find_header, find_separator, read_rows
from scan4mc.genome.bed import find_layout, read_bed

STATES = ("methylated", "partial", "unmethylated", "not_measured")

_BLOCK_CHARACTERS = 1 << 22
_POSITIONS = ("chrom", "start", "end")
_BED_COLUMNS = (*_POSITIONS, "name", "score", "strand")
_SITES_BED_COLUMNS = (*_BED_COLUMNS, "motif", "state", "fraction", "coverage")
# After BED6, a bedMethyl row repeats its start and end, and then has a colour, a coverage and a percentage.
_PILEUP_ROW = re.compile(r"[^\t]+\t(\d+\t\d+)\t(?:[^\t]+\t){3}\1\t[^\t]+\t\d+\t")
_BEDGRAPH_ROW = re.compile(r"[^\t]+\t\d+\t\d+\t-?\d(\.\d+|(\.\d+)?e-\d+)")
_SPELLINGS = {
    "chrom": ("chrom", "chr", "chromosome", "contig"),
    "start": ("start", "chromStart"),
    "end": ("end", "chromEnd"),
    **{name: (name,) for name in ("name", "score", "pvalue", "modification", "motif", "state")},
}
_NEEDS_RULES = ('"', "#", " \t", "\t ", " \n", "\n ", "\ufeff")


class SiteText:
    def __init__(self, text: TextIO, source: str) -> None:
        self._text, self._source = text, source
        head = [line for _ in range(HEAD_LINES) if (line := text.readline())]
        self._separator = find_separator(head)
        self._header = find_header(read_rows(head, source), _SPELLINGS, _POSITIONS, source)
        self._skipped = 0 if self._header is None else self._header.line
        self._header_line, self._head = head[: self._skipped][-1:], "".join(head[self._skipped :])
        names = _bed_names(head, source) if self._header is None else _table_names(self._header)
        self.schema = pa.schema(
            (name, pa.int64() if name in _POSITIONS[1:] else pa.string()) for name in names
        )

    def batches(self) -> Iterator[pa.RecordBatch]:
        first_line = self._skipped + 1
        read = partial(self._text.read, _BLOCK_CHARACTERS)
        block = self._head + read()
        while block := block + self._text.readline():
            table = self._parse_plain(block)
            if table is None:
                table = self._parse_by_rules(io.StringIO(block).readlines(), first_line)
            yield from table.to_batches()
            first_line += block.count("\n")
            block = read()

    def _parse_plain(self, block: str) -> pa.Table | None:
        if self._separator != "\t" or block[0] == " " or any(mark in block for mark in _NEEDS_RULES):
            return None
        data = block.encode()
        try:
            return pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(
                    column_names=self.schema.names, use_threads=False, block_size=len(data)
                ),
                pyarrow.csv.ParseOptions(delimiter="\t"),
                pyarrow.csv.ConvertOptions(column_types=self.schema, null_values=[]),
            )
        except pa.ArrowInvalid:
            return None

    def _parse_by_rules(self, lines: list[str], first_line: int) -> pa.Table:
        lines = [line.lstrip("\ufeff") for line in lines]
        if self._header is None:
            rows = [Row(row.line, row.fields) for row in read_bed(lines, self._source, first_line=first_line)]
        else:
            # Blank lines stand for those already read, so that a message gives the right line.
            padding = ["\n"] * min(first_line - 2, HEAD_LINES // 2)
            found = read_rows([*self._header_line, *padding, *lines], self._source)[1:]
            unseen = first_line - 2 - len(padding)
            rows = list(self._header.body((Row(row.line + unseen, row.cells) for row in found), self._source))
        columns = [self._column(rows, place, field) for place, field in enumerate(self.schema)]
        if wide := next((row for row in rows if any(row.cells[len(columns) :])), None):
            raise InputError("this row has more columns than the first", self._source, wide.line)
        return pa.table(columns, schema=self.schema)

    def _column(self, rows: list[Row], place: int, field: pa.Field) -> list[str] | list[int]:
        cells = [row.cells[place] if place < len(row.cells) else "" for row in rows]
        if field.type == pa.string():
            return cells
        for row, cell in zip(rows, cells, strict=True):
            if not (cell.isdecimal() and len(cell) < 19):
                problem = f"the {field.name}, {cell[:40]!r}, is not a position in plain digits"
                raise InputError(problem, self._source, row.line)
        return list(map(int, cells))


def _bed_names(head: list[str], source: str) -> list[str]:
    layout = find_layout(head, source)
    if layout is None:
        return list(_BED_COLUMNS)
    if layout.titles is not None:
        return [*_POSITIONS, *layout.titles[len(_POSITIONS) :]]
    fields = layout.first_row.fields
    if len(fields) == len(_SITES_BED_COLUMNS) and fields[_SITES_BED_COLUMNS.index("state")] in STATES:
        return list(_SITES_BED_COLUMNS)
    if _PILEUP_ROW.match("\t".join(fields)):
        raise InputError(
            "this is a pileup, whose rows are not all calls. Annotate what `scan4mc sites` makes of it.",
            source,
        )
    if any(_BEDGRAPH_ROW.fullmatch(line.strip()) for line in head):
        raise InputError(
            "this is a bedGraph, whose rows are not all calls. Annotate the scan's Parquet, BED or TSV.",
            source,
        )
    extra = (f"column{place + 1}" for place in range(len(_BED_COLUMNS), len(fields)))
    return [*_BED_COLUMNS[: len(fields)], *extra]


def _table_names(header: Header) -> list[str]:
    usual = {place: name for name, place in header.columns.items()}
    titles = header.titles[: max(place for place, title in enumerate(header.titles) if title) + 1]
    return [usual.get(place, title or f"column{place + 1}") for place, title in enumerate(titles)]
