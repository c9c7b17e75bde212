"""Which organism each record of a file belongs to."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, display_name, open_text
from scan4mc.core.names import bare_name
from scan4mc.core.tables import Row, read_rows
from scan4mc.genome.genome import Genome

NO_ORGANISM = -1

_RECORD_TITLES = ("record", "contig", "contigid", "contigname", "chrom", "scaffold", "sequenceid")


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
    bin_of_record: dict[int, str] = {}
    with open_text(path) as lines:
        rows = [row for row in read_rows(lines, source) if not _is_remark(genome, row)]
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
    if not bin_of_record:
        raise InputError("names no record", source)
    return bin_of_record


def _is_remark(genome: Genome, row: Row) -> bool:
    """Whether the row is a comment or a header."""
    first = row.cells[0]
    return first not in genome.record_of_name and (
        first.startswith("#") or bare_name(first) in _RECORD_TITLES
    )
