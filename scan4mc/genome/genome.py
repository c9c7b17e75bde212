"""A validated genome, read a stretch at a time."""

import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Codes, encode
from scan4mc.core.errors import InputError, suggest
from scan4mc.genome.fasta_index import describe_character
from scan4mc.genome.fasta_kernel import NUCLEOTIDES
from scan4mc.genome.stamp import FileStamp

_NOT_A_NUCLEOTIDE = re.compile(f"[^{NUCLEOTIDES}{NUCLEOTIDES.lower()}]")


class Genome(ABC):
    """Records are numbered in file order. Positions are 0-based, and ends are exclusive."""

    def __init__(
        self, source: str, names: list[str], lengths: NDArray[np.int64], stamp: FileStamp | None = None
    ) -> None:
        """`stamp` is that of a file which is still being read, and so must not change."""
        self._stamp = stamp
        self.source = source
        self.names = names
        self.lengths = lengths
        self.circular = np.zeros(len(names), bool)
        """The records that their file declares to be circular."""

    @abstractmethod
    def _read(self, record: int, start: int, end: int) -> bytes:
        """The ASCII letters of a stretch that is inside the record and not empty. Any thread may ask."""

    @cached_property
    def record_of_name(self) -> dict[str, int]:
        return {name: record for record, name in enumerate(self.names)}

    def lengths_by_name(self) -> dict[str, int]:
        return dict(zip(self.names, self.lengths.tolist(), strict=True))

    def index_of(self, name: str) -> int:
        if name not in self.record_of_name:
            raise InputError(f"{self.source} has no record named {name!r}. {suggest(name, self.names)}")
        return self.record_of_name[name]

    def check_unchanged(self) -> None:
        if self._stamp is not None:
            self._stamp.check()

    def read_stretches(self, stretches: Iterable[tuple[int, int, int, bool]]) -> bytes:
        """The letters of each (record, start, end, circular), end to end.

        Past a record's ends stands N or, if it is circular, its other end.
        """
        try:
            return b"".join(itertools.starmap(self._padded, stretches))
        finally:
            # A read of a changed file can fail in any way, and the change is the cause to report.
            self.check_unchanged()

    def _padded(self, record: int, start: int, end: int, circular: bool) -> bytes:
        length = self.lengths.item(record)
        if circular and length:
            turns = range(start // length * length, end, length)
            return b"".join(
                self._padded(record, max(start - at, 0), min(end - at, length), False) for at in turns
            )
        first, last = max(start, 0), min(end, length)
        if first >= last:
            return b"N" * (end - start)
        return b"".join((b"N" * (first - start), self._read(record, first, last), b"N" * (end - last)))

    def letters(self, record: int, start: int, end: int, circular: bool = False) -> str:
        return self.read_stretches([(record, start, end, circular)]).decode()

    def codes(self, record: int, start: int, end: int) -> Codes:
        return encode(self.letters(record, int(start), int(end)))


class MemoryGenome(Genome):
    def __init__(self, sequences: Mapping[str, object]) -> None:
        if not sequences:
            raise InputError("the genome is empty: it has no sequence")
        self._sequences = [_checked_sequence(name, sequence) for name, sequence in sequences.items()]
        lengths = np.array([len(sequence) for sequence in self._sequences], np.int64)
        super().__init__("the genome", list(sequences), lengths)

    def _read(self, record: int, start: int, end: int) -> bytes:
        return self._sequences[record][start:end]


def _checked_sequence(name: object, sequence: object) -> bytes:
    if not isinstance(name, str) or name.split() != [name] or not name.isprintable():
        raise InputError(f"{name!r} cannot name a record: a name is printable text without spaces")
    text = sequence.decode("latin-1") if isinstance(sequence, bytes | bytearray) else str(sequence)
    letters = "".join(text.split())
    if found := _NOT_A_NUCLEOTIDE.search(letters):
        problem = (
            "holds a FASTA header. Give the bases alone" if found[0] == ">" else describe_character(found[0])
        )
        raise InputError(problem, f"record {name!r}, base {found.start() + 1}")
    return letters.encode()
