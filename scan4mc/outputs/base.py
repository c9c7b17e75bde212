"""What a scan hands to its outputs, and the two steps that every format is split into.

An encoder turns one chunk's rows into bytes on a worker. A writer then appends those bytes in order, and
remembers only where they went, for the index or the footer. So nearly all the work is done in parallel.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Scores, Windows
from scan4mc.core.modifications import DEFAULT_MODIFICATION
from scan4mc.core.motifs import Motif
from scan4mc.genome.regions import Regions

SITE_COLUMNS = ("chrom", "start", "end", "strand", "score", "pvalue")
MOTIF_COLUMNS = ("modification", "motif")

# Outputs are compressed by libdeflate, which gives the same bytes on any thread and CPU. ISA-L is faster,
# but at its fast levels the bytes of a rare block depend on the thread that compresses it.
DEFLATE_LEVEL = 1

Content = TypeVar("Content")
EncodedRows = TypeVar("EncodedRows")


@dataclass(frozen=True)
class Sites:
    """Scored sites, in record order and then by position."""

    record: NDArray[np.int32]
    start: NDArray[np.int64]
    minus: NDArray[np.bool_]
    score: Scores
    pvalue: NDArray[np.float32]
    context: Windows | None = None
    """In a scan by motif it may hold unknown bases, beside a gap or past a record's end."""
    motif: NDArray[np.int32] | None = None
    """In a scan by motif, each row's index in the header's `motifs`."""

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: slice) -> Self:
        return type(self)(**{name: column[rows] for name, column in vars(self).items() if column is not None})

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        present = [name for name, column in vars(parts[0]).items() if column is not None]
        return cls(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in present})


@dataclass(frozen=True)
class ScanHeader:
    """What is known before the first row."""

    names: list[str]
    lengths: NDArray[np.int64]
    regions: Regions
    bin_size: int | None = None
    modification: str = DEFAULT_MODIFICATION
    """What every row is, unless this is a scan by motif."""
    motifs: tuple[Motif, ...] | None = None
    """The motifs of a scan by motif, which may be none. A base has a row for each modification on it."""
    possible_scores: Scores | None = None
    """Every score that the model can give, if they are few. Parquet then stores a short code for each."""
    possible_pvalues: NDArray[np.float32] | None = None
    """The same for its p-values."""

    @property
    def scanned_records(self) -> NDArray[np.int64]:
        """The records that can have rows."""
        return self.regions.record[run_starts(self.regions.record)]


def run_starts(*columns: NDArray[Any]) -> NDArray[np.int64]:
    """The rows at which any of the columns changes, with the first row. For 5 5 7 7 7 9, they are 0 2 5."""
    changes = np.zeros(len(columns[0]), np.bool_)
    changes[:1] = True
    for column in columns:
        changes[1:] |= column[1:] != column[:-1]
    return changes.nonzero()[0]


def run_lengths(starts: NDArray[np.int64], rows: int) -> NDArray[np.int64]:
    return np.concatenate([starts[1:], [rows]]) - starts


class Encoder(ABC, Generic[Content, EncodedRows]):
    """It never changes and can be pickled, so threads and other machines share it."""

    min_rows = 1
    """Fewer rows than this would not be stored compactly, and are pooled with those that follow."""

    @abstractmethod
    def encode(self, rows: Content) -> EncodedRows:
        """Encode at least one row. The result depends on nothing else."""


class Index(NamedTuple):
    suffix: str
    data: bytes


class Writer(ABC, Generic[EncodedRows]):
    """It writes nothing before its first `append` or `finish`, since the genome may yet be found faulty."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file

    @abstractmethod
    def append(self, encoded: EncodedRows) -> None: ...

    @abstractmethod
    def finish(self, summary: dict[str, Any]) -> None:
        """Complete the file."""

    def index(self) -> Index | None:
        """What belongs beside the finished file."""
        return None

    def close(self) -> None:
        """Release any temporary files. It is called last, also after a failure."""


class Stages(NamedTuple):
    """What a format's `open_*` function returns. It raises OutputError for a genome that it cannot hold."""

    encoder: Encoder[Any, Any]
    writer: Writer[Any]
