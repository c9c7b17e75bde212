"""One genome of a batch."""

import re
from dataclasses import dataclass
from pathlib import Path

from scan4mc.core.files import StrPath

FASTA_SUFFIXES = (".fa", ".fasta", ".fna", ".fas", ".fsa")

_FASTA_ENDING = re.compile(rf"({'|'.join(map(re.escape, FASTA_SUFFIXES))})(\.(gz|bgz|bz2|xz|zst))?$", re.I)


@dataclass(frozen=True)
class Sample:
    """A row of a sample sheet. With neither a species nor a model, it takes those of the batch."""

    genome: StrPath
    name: str | None = None
    species: str | None = None
    method: str | None = None
    model: StrPath | None = None

    @property
    def label(self) -> str:
        return self.name or _FASTA_ENDING.sub("", Path(self.genome).name)


def has_fasta_suffix(path: StrPath) -> bool:
    return _FASTA_ENDING.search(Path(path).name) is not None
