"""What a scan hands to its outputs, and what each must do with it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Scores, Windows
from scan4mc.core.modifications import DEFAULT_MODIFICATION
from scan4mc.core.motifs import Motif
from scan4mc.genome.regions import Regions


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

    def scanned_lengths(self) -> dict[str, int]:
        """The length of each record that can have rows, by name."""
        records = np.unique(self.regions.record).tolist()
        return {self.names[record]: self.lengths.item(record) for record in records}


class Writer(ABC):
    """Writes one format to a draft path, which the scan renames once every output is finished.

    Every writer is made before the scan starts, so a constructor is the place to refuse a genome.
    """

    batch_rows: ClassVar[int] = 1 << 16
    """Rows are pooled until there are this many."""

    def __init__(self, path: Path, header: ScanHeader) -> None:
        self.path = path
        self.header = header

    @abstractmethod
    def write(self, sites: Sites) -> None:
        """Add the next rows, of which there is at least one."""

    @abstractmethod
    def finish(self, summary: dict[str, Any]) -> None:
        """Complete the file, or raise."""

    @abstractmethod
    def close(self) -> None:
        """Release files and threads. It is called last, also after a failure."""
