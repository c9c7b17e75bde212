"""Reading a VCF file in blocks of columns, and writing it back with more INFO fields.

Arrow splits the lines, so every byte that is not added comes back as it was. pysam and cyvcf2 go through
htslib, which rounds the user's numbers to six digits: a QUAL of 1234567.89 comes back as 1.23457e+06.
pysam 0.24 also cannot write Ensembl's yeast file, which declares no contigs. To read that file's 260,526
rows and add four fields takes either of them 1.1 CPU seconds, and Arrow 0.3.
"""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, display_name, first_bytes, open_binary

_COLUMNS = ("CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO")
_INFO = _COLUMNS.index("INFO")
_CONTIG = re.compile(r"##contig=<(?=(?:.*,)?ID=([^,>]+))(?=(?:.*,)?length=(\d{1,18})[,>])")
_CONTIG_NAME = re.compile(r"[^\s\\,\"'`()\[\]{}<>*=][^\s\\,\"'`()\[\]{}<>]*")
_INFO_ID = re.compile(r"##INFO=<ID=([^,>]+)")
_OUR_MARK = 'Source="scan4mc"'
_NO_HEADER = "is not VCF: it has no header line that starts #CHROM, POS, ID, REF, ALT, QUAL, FILTER, INFO"


@dataclass(frozen=True)
class VcfBlock:
    source: str
    line: NDArray[np.int64]
    cells: pa.ListArray
    """Each row's first eight columns as bytes, and then all the rest of it, if it has samples."""

    def __len__(self) -> int:
        return len(self.line)

    def column(self, name: str) -> pa.StringArray:
        try:
            return pc.ascii_trim_whitespace(
                pc.list_element(self.cells, _COLUMNS.index(name)).cast(pa.string())
            )
        except pa.ArrowInvalid as error:
            raise InputError(f"the column {name} is not UTF-8 text", self.source) from error

    def positions(self) -> NDArray[np.int64]:
        """They count from 1."""
        text = self.column("POS")
        is_plain = pc.and_(pc.ascii_is_decimal(text), pc.less(pc.binary_length(text), 19))
        if (row := pc.index(is_plain, False).as_py()) >= 0:
            raise self.error(row, f"POS is {text[row].as_py()[:40]!r}, not a position in plain digits")
        return text.cast(pa.int64()).to_numpy()

    def error(self, row: int, problem: str) -> InputError:
        return InputError(problem, self.source, self.line.item(row))

    def with_info(self, added: pa.StringArray, replaced: Iterable[str] = ()) -> bytes:
        """The lines with `added` at the end of INFO where it is not null, and without the keys `replaced`."""
        columns = [pc.list_element(self.cells, at) for at in range(len(_COLUMNS))]
        info = columns[_INFO]
        for key in replaced:
            info = pc.replace_substring_regex(info, f"^{key}=[^;]*;?|;{key}=[^;]*", "")
        info = pc.if_else(pc.is_in(info, pa.array([b"", b"."])), None, info)
        added = added.cast(pa.binary())
        columns[_INFO] = pc.coalesce(pc.binary_join_element_wise(info, added, b";"), info, added, b".")
        rest = pc.list_slice(self.cells, len(_COLUMNS), len(_COLUMNS) + 1, return_fixed_size_list=True).values
        rows = pc.binary_join_element_wise(*columns, rest, b"\t", null_handling="skip")
        lines = pc.binary_join_element_wise(rows, b"", b"\n")
        return pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), b"")[0].as_py()


class VcfFile:
    def __init__(self, text: TextIO, source: str) -> None:
        self._text, self.source = text, source
        self._meta: list[str] = []
        self._lines_read = 0
        while line := text.readline():
            self._lines_read += 1
            if line.upper().lstrip("#").split()[: len(_COLUMNS)] == list(_COLUMNS):
                self._titles = "\t".join([f"#{_COLUMNS[0]}", *_COLUMNS[1:], *line.strip().split(None, 8)[8:]])
                return
            if line.startswith("##"):
                self._meta.append(line.strip())
            elif line.strip() and not line.startswith("#"):
                break
        raise InputError(_NO_HEADER, source)

    def check_contigs(self, lengths: Mapping[str, int], genome: str) -> None:
        """Refuse a header that gives a record another length than the genome does."""
        for name, stated in (found.groups() for found in map(_CONTIG.match, self._meta) if found):
            if int(stated) not in (0, lengths.get(name, int(stated))):
                raise InputError(
                    f"its header gives {name} {int(stated):,} bases, and {genome} has {lengths[name]:,}. "
                    "The VCF was made on another assembly.",
                    self.source,
                )

    @property
    def earlier_fields(self) -> list[str]:
        """The INFO fields that an earlier run added."""
        return [found[1] for line in self._meta if _OUR_MARK in line and (found := _INFO_ID.match(line))]

    def header(self, fields: Mapping[str, tuple[str, str]], lengths: Mapping[str, int]) -> bytes:
        """With `fields`, each a type and a description, and with contigs if the file declares none."""
        lines = [line for line in self._meta if _OUR_MARK not in line]
        if taken := [found[1] for found in map(_INFO_ID.match, lines) if found and found[1] in fields]:
            raise InputError(
                f"already has an INFO field {taken[0]}, which would be lost. Rename it.", self.source
            )
        if not lines or not lines[0].startswith("##fileformat="):
            lines.insert(0, "##fileformat=VCFv4.2")
        if not any(line.startswith("##contig=") for line in lines):
            valid = filter(_CONTIG_NAME.fullmatch, lengths)
            lines += [f"##contig=<ID={name},length={lengths[name]}>" for name in valid]
        for key, (kind, description) in fields.items():
            lines.append(f'##INFO=<ID={key},Number=A,Type={kind},Description="{description}",{_OUR_MARK}>')
        return "\n".join([*lines, self._titles, ""]).encode(errors="surrogateescape")

    def blocks(self, characters: int) -> Iterator[VcfBlock]:
        while text := self._text.read(characters) + self._text.readline():
            data = pa.array([text.encode(errors="surrogateescape")])
            # Arrow trims only text, and the ASCII functions leave any other byte alone.
            lines = pc.ascii_trim_whitespace(pc.split_pattern(data, "\n").values.view(pa.string()))
            is_row = pc.and_not(pc.not_equal(lines, ""), pc.starts_with(lines, "#"))
            numbers = np.flatnonzero(is_row.to_numpy(zero_copy_only=False)) + self._lines_read + 1
            self._lines_read += len(lines) - 1
            cells = pc.split_pattern(lines.filter(is_row).view(pa.binary()), "\t", max_splits=len(_COLUMNS))
            block = VcfBlock(self.source, numbers, cells)
            if (row := pc.index(pc.less(pc.list_value_length(cells), len(_COLUMNS)), True).as_py()) >= 0:
                raise block.error(row, "a VCF row has eight columns or more, between tabs. Is it cut short?")
            if len(block):
                yield block


@contextmanager
def open_vcf(path: StrPath) -> Iterator[VcfFile]:
    source = display_name(path)
    with open_binary(path) as stream:
        if first_bytes(stream).startswith(b"BCF"):
            raise InputError(f"this is BCF. Pipe it in as text: bcftools view {source} | ... --vcf -", source)
        yield VcfFile(io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape"), source)
