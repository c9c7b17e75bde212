"""A GenBank file as a genome."""

import os
import tempfile
from typing import BinaryIO

import numpy as np

from scan4mc.core.errors import InputError, TooLargeError
from scan4mc.core.files import write_errors
from scan4mc.genome.fasta_index import describe_character
from scan4mc.genome.fasta_kernel import NUCLEOTIDES
from scan4mc.genome.genbank_records import GenBankRecord, read_genbank
from scan4mc.genome.genome import Genome
from scan4mc.genome.stamp import FileStamp

_NO_SEQUENCE = (
    "From NCBI, download 'GenBank (full)' or the assembly's .gbff file, or give the genome as FASTA"
)


class GenBankGenome(Genome):
    """The bases are read from a private copy, so memory stays small and a later edit does no harm."""

    def __init__(self, stream: BinaryIO, source: str, stamp: FileStamp, max_bases: int | None) -> None:
        names, lengths, circular = [], [], []
        with write_errors(f"a temporary copy of {source} in {tempfile.gettempdir()} (set by TMPDIR)"):
            self._copy = tempfile.TemporaryFile(prefix="scan4mc-")  # noqa: SIM115
            try:
                for record in read_genbank(stream, source):
                    lengths.append(self._copy.write(_checked_bases(record, source)))
                    names.append(record.name)
                    circular.append(record.circular)
                    if max_bases is not None and self._copy.tell() > max_bases:
                        raise TooLargeError(f"has more than {max_bases:,} bases", source)
                stamp.check()
                if not any(lengths):
                    raise InputError(f"has GenBank records but no sequence. {_NO_SEQUENCE}", source)
                self._copy.flush()
            except BaseException:
                self._copy.close()
                raise
        super().__init__(source, names, np.array(lengths, np.int64))
        self.circular = np.array(circular)
        self._offsets = np.cumsum(self.lengths) - self.lengths

    def _read(self, record: int, start: int, end: int) -> bytes:
        return os.pread(self._copy.fileno(), end - start, self._offsets.item(record) + start)

    def close(self) -> None:
        self._copy.close()


def _checked_bases(record: GenBankRecord, source: str) -> bytes:
    # To skip such a record would report that its bases have no sites.
    if record.length and not record.sequence:
        raise InputError(
            f"the GenBank record {record.name} states {record.length:,} bases but has no sequence. "
            + _NO_SEQUENCE,
            source,
        )
    bases = record.sequence.encode("ascii", "replace")
    if strays := bases.translate(None, (NUCLEOTIDES + NUCLEOTIDES.lower()).encode()):
        place = bases.index(strays[0])
        raise InputError(
            describe_character(record.sequence[place]), f"{source}, {record.name}, base {place + 1}"
        )
    return bases
