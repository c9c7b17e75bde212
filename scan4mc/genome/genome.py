"""A validated genome, read a stretch at a time."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Codes, encode
from scan4mc.core.errors import InputError, suggest
from scan4mc.genome.fasta_index import describe_stray
from scan4mc.genome.fasta_kernel import NUCLEOTIDES

_STRAY = re.compile(f"[^{NUCLEOTIDES}{NUCLEOTIDES.lower()}]")


class Genome(ABC):
    """Records are numbered in file order. Positions are 0-based, and ends are exclusive."""

    def __init__(self, source: str, names: list[str], lengths: NDArray[np.int64]) -> None:
        self.source = source
        self.names = names
        self.lengths = lengths
        self.circular = np.zeros(len(names), bool)
        """The records that their file declares to be circular."""

    @abstractmethod
    def _read(self, record: int, start: int, end: int) -> str:
        """A stretch that is inside the record and not empty."""

    @cached_property
    def record_of_name(self) -> dict[str, int]:
        return {name: record for record, name in enumerate(self.names)}

    def index_of(self, name: str) -> int:
        if name not in self.record_of_name:
            raise InputError(f"{self.source} has no record named {name!r}. {suggest(name, self.names)}")
        return self.record_of_name[name]

    def letters(self, record: int, start: int, end: int, circular: bool = False) -> str:
        """Past the record's ends stands N or, if it is circular, its other end."""
        length = self.lengths.item(record)
        if circular and length:
            turns = range(start // length * length, end, length)
            return "".join(self.letters(record, max(start - at, 0), min(end - at, length)) for at in turns)
        first, last = max(start, 0), min(end, length)
        if first >= last:
            return "N" * (end - start)
        return "N" * (first - start) + self._read(record, first, last) + "N" * (end - last)

    def codes(self, record: int, start: int, end: int) -> Codes:
        return encode(self.letters(record, int(start), int(end)))


class MemoryGenome(Genome):
    def __init__(self, sequences: Mapping[str, object]) -> None:
        if not sequences:
            raise InputError("the genome is empty: it has no sequence")
        self._sequences = [_checked_sequence(name, sequence) for name, sequence in sequences.items()]
        lengths = np.array([len(sequence) for sequence in self._sequences], np.int64)
        super().__init__("the genome", list(sequences), lengths)

    def _read(self, record: int, start: int, end: int) -> str:
        return self._sequences[record][start:end]


def _checked_sequence(name: object, sequence: object) -> str:
    if not isinstance(name, str) or name.split() != [name] or not name.isprintable():
        raise InputError(f"{name!r} cannot name a record: a name is printable text without spaces")
    text = sequence.decode("latin-1") if isinstance(sequence, bytes | bytearray) else str(sequence)
    letters = "".join(text.split())
    if stray := _STRAY.search(letters):
        problem = (
            "holds a FASTA header. Give the bases alone" if stray[0] == ">" else describe_stray(stray[0])
        )
        raise InputError(problem, f"record {name!r}, base {stray.start() + 1}")
    return letters
