"""Which organism each record of a file belongs to."""

from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, display_name, open_text
from scan4mc.core.names import bare_name
from scan4mc.core.tables import Row, find_header, read_rows
from scan4mc.genome.genome import Genome

NO_ORGANISM = -1

_COLUMNS = {
    "record": ("record", "contig", "contig id", "contig name", "chrom", "scaffold", "sequence id"),
    "bin": ("bin", "bin id", "bin name", "cluster", "cluster id", "cluster name"),
}
# Binners list the records that they could not place under such a name. Those are not one organism.
_NO_BIN = ("unbinned", "unassigned", "nobin", "none", "na")


@dataclass(frozen=True)
class Organisms:
    names: list[str | None]
    """Each bin's name, in the order of its first record. A file that is one organism has only None."""
    of_record: NDArray[np.int64]
    """An index into `names`, or NO_ORGANISM for a record that the bins table leaves out."""

    def records(self) -> list[NDArray[np.int64]]:
        """The records of each organism."""
        order = np.argsort(self.of_record, kind="stable")
        firsts = np.searchsorted(self.of_record[order], np.arange(len(self.names)))
        return np.split(order, firsts)[1:]


def group_records(genome: Genome, bins: StrPath | None = None, per_record: bool = False) -> Organisms:
    """Group as `--bins` and `--per-record` ask. With neither, the file is one organism."""
    if bins is not None and per_record:
        raise InputError("give --bins or --per-record, not both")
    if per_record:
        return Organisms(list(genome.names), np.arange(len(genome.names)))
    if bins is None:
        return Organisms([None], np.zeros(len(genome.names), np.int64))
    numbers: dict[str | None, int] = {}
    of_record = np.full(len(genome.names), NO_ORGANISM)
    for record, name in sorted(_read_bins(genome, bins).items()):
        of_record[record] = numbers.setdefault(name, len(numbers))
    return Organisms(list(numbers), of_record)


def _read_bins(genome: Genome, path: StrPath) -> dict[int, str]:
    source = display_name(path)
    with open_text(path) as lines:
        rows = _records_and_bins(genome, read_rows(lines, source), source)
    bin_of_record: dict[int, str] = {}
    for row in rows:
        try:
            if len(row.cells) < 2 or not all(row.cells[:2]) or any(row.cells[2:]):
                raise InputError("a bins table has two columns, a record and its bin, between tabs or commas")
            # Some binners copy a record's whole header, of which the name is the first word.
            record, name = genome.index_of(row.cells[0].split()[0]), row.cells[1]
            if bin_of_record.setdefault(record, name) != name:
                raise InputError(f"{row.cells[0]} is in two bins, {bin_of_record[record]} and {name}")
        except InputError as error:
            raise InputError(str(error), source, row.line) from None
    binned = {record: name for record, name in bin_of_record.items() if bare_name(name) not in _NO_BIN}
    if not binned:
        raise InputError("puts no record in a bin", source)
    return binned


def _records_and_bins(genome: Genome, rows: list[Row], source: str) -> list[Row]:
    """The rows of data, each with its record first and its bin second."""
    names = genome.record_of_name
    above = list(takewhile(lambda row: not any(cell in names for cell in row.cells), rows))
    header = find_header(above, _COLUMNS, ["record"], source)
    if header is None:
        return [row for row in rows if row.cells[0] in names or not row.cells[0].startswith("#")]
    others = list(header.other_titles())
    if "bin" not in header.columns:
        if len(others) != 1:
            raise InputError(
                "no column is named bin. Give the column of bins that title.", source, header.line
            )
        header = replace(header, columns={**header.columns, "bin": others[0]})
    return [
        Row(row.line, [header.cell(row, "record"), header.cell(row, "bin")])
        for row in header.body(rows, source)
    ]
